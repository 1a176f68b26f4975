"""The ear, the actor and the critic, in torch.

The ear and the actor take their state and return the next, so that training on whole scenes and
listening step by step are the same code.
"""

from __future__ import annotations

from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP
from voice_rl.navigation.sizes import (
    ACTOR_WIDTH,
    EAR_BLOCKS,
    EAR_REACH,
    EAR_WIDTH,
    FEATURES,
    OUTPUTS,
)


class _Block(nn.Module):
    """Each channel looks back over a few steps, then the channels are mixed."""

    def __init__(self) -> None:
        super().__init__()
        self.time = nn.Conv2d(EAR_WIDTH, EAR_WIDTH, (1, EAR_REACH + 1), groups=EAR_WIDTH)
        self.norm = nn.LayerNorm(EAR_WIDTH)
        self.widen = nn.Linear(EAR_WIDTH, 2 * EAR_WIDTH)
        self.narrow = nn.Linear(2 * EAR_WIDTH, EAR_WIDTH)

    def forward(self, x: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        seen = torch.cat([past.to(x.dtype), x], 1)
        y = self.time(seen[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1).flatten(1, 2)
        return x + self.narrow(F.silu(self.widen(self.norm(x + y)))), seen[:, -EAR_REACH:]


class Ear(nn.Module):
    """A causal network that turns spectrum frames into features. It knows no meanings."""

    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(2, 32, (4, 5), 2, (0, 2))
        self.shapes = nn.Conv2d(32, 32, 3, 2, (0, 1))
        self.entry = nn.Linear(32 * BANDS // 4, EAR_WIDTH)
        self.blocks = nn.ModuleList(_Block() for _ in range(EAR_BLOCKS))
        self.norm = nn.LayerNorm(EAR_WIDTH)
        self.features = nn.Linear(EAR_WIDTH, FEATURES)
        self.speech = nn.Linear(EAR_WIDTH, 1)

    def forward(
        self, frames: Tensor, past_frames: Tensor, past: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """(batch, frames, BANDS) to (batch, steps, EAR_WIDTH), and the two states."""
        level = torch.cat([past_frames, (frames + 5) / 3], 1)
        shape = (level - level.amax(2, keepdim=True)) * 1.5 + 1.5  # the same at any gain
        x = torch.stack([level, shape], 3).permute(0, 3, 1, 2)
        x = F.relu(self.shapes(F.relu(self.patches(x))))
        x = self.entry(x.permute(0, 2, 3, 1).flatten(2))
        states = []
        for index, block in enumerate(self.blocks):
            x, state = block(x, past[index])
            states.append(state)
        return self.norm(x), level[:, -FRAMES_PER_STEP:], torch.stack(states)

    def whole(self, frames: Tensor) -> Tensor:
        """Hears sounds from their beginning."""
        past_frames = torch.zeros(len(frames), FRAMES_PER_STEP, BANDS)
        past = torch.zeros(EAR_BLOCKS, len(frames), EAR_REACH, EAR_WIDTH)
        return self.forward(frames, past_frames, past)[0]


class Actor(nn.Module):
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


class Critic(nn.Module):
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
