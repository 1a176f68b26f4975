"""The actor and the critic, in torch."""

from __future__ import annotations

from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.navigation.sizes import ACTOR_WIDTH, OUTPUTS
from voice_rl.perception.sizes import EAR_WIDTH


class ActorNetwork(nn.Module):
    """Each step, the log-probabilities of issuing no command (first) and of each action."""

    def __init__(self) -> None:
        super().__init__()
        self.memory = nn.LSTM(EAR_WIDTH, ACTOR_WIDTH, batch_first=True)
        self.dropout = nn.Dropout(0.15)
        self.choice = nn.Linear(ACTOR_WIDTH, OUTPUTS)
        with torch.no_grad():
            self.choice.bias[0] = 6.0  # At first, about one command in a scene.

    def forward(self, heard: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        x, (h, c) = self.memory(self.dropout(heard), (state[:1], state[1:]))
        return F.log_softmax(self.choice(x).float(), 2), torch.cat([h, c])


class CriticNetwork(nn.Module):
    """The value of standing at an offset from the goal. The actor never sees that offset."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(2, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 1)
        )

    def forward(self, offset: Tensor) -> Tensor:
        return self.layers.forward(offset / 2)[..., 0]


Network = TypeVar("Network", bound=nn.Module)


def weights_of(network: nn.Module, prefix: str) -> dict[str, np.ndarray]:
    """The network's weights as a brain stores them."""
    return {f"{prefix}.{name}": x.half().numpy() for name, x in network.state_dict().items()}


def with_weights(network: Network, weights: dict[str, np.ndarray], prefix: str) -> Network:
    names = network.state_dict()
    network.load_state_dict({name: torch.tensor(weights[f"{prefix}.{name}"]) for name in names})
    return network
