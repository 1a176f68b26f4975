"""The actor's two parts, the reflex and the judge, and the critic, in torch."""

from __future__ import annotations

from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.motion.actions import MOST_STEPS
from voice_rl.navigation.sizes import AMOUNTS, CHOICES, KINDS, OFFSET, REFLEX_WIDTH, SPANS, parts_of
from voice_rl.perception.encoder_network import WIDTH, EncoderNetwork
from voice_rl.perception.sizes import EAR_WIDTH

_JUDGE_WIDTH = 256
_KIND_OF, _AMOUNT_OF = torch.tensor([parts_of(choice) for choice in CHOICES]).T
_STEP_OF, _CUE_OF = torch.cartesian_prod(torch.arange(MOST_STEPS), torch.arange(2)).T
_LARGEST_BYTE = 63  # Without VNNI, x86 would overflow as it adds two products of full bytes.


class ReflexNetwork(nn.Module):
    """Each step, the log-probabilities of waiting (first) and of each of its other choices."""

    def __init__(self, choices: int = len(SPANS)) -> None:
        super().__init__()
        self.memory = nn.LSTM(EAR_WIDTH, REFLEX_WIDTH, batch_first=True)
        self.dropout = nn.Dropout(0.15)
        self.choice = nn.Linear(REFLEX_WIDTH, 1 + choices)
        with torch.no_grad():
            self.choice.bias[0] = 3.0

    def forward(self, heard: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        x, (h, c) = self.memory(self.dropout(heard), (state[:1], state[1:]))
        return F.log_softmax(self.choice(x).float(), 2), torch.cat([h, c])


class JudgeNetwork(nn.Module):
    """For each step of a plan, the log-probability of each choice.

    It attends to one place for a step's kind and to another for its amount, and reads every step
    with the same weights. So it knows pairs and sequences that it has never heard.
    """

    def __init__(self) -> None:
        super().__init__()
        self.encoder = EncoderNetwork()
        self.sounds = nn.Linear(WIDTH, _JUDGE_WIDTH)
        self.order = nn.LSTM(_JUDGE_WIDTH, _JUDGE_WIDTH // 2, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(_JUDGE_WIDTH)
        self.attention = nn.Linear(_JUDGE_WIDTH, 1 + 2 * MOST_STEPS)
        self.cues = nn.Linear(_JUDGE_WIDTH, 3)  # for a kind, for an amount, and for a new step
        self.ends = _perceptron(2 * _JUDGE_WIDTH, MOST_STEPS)
        self.kind = _perceptron(_JUDGE_WIDTH, len(KINDS))
        self.amount = _perceptron(_JUDGE_WIDTH, len(AMOUNTS))

    def forward(self, frames: Tensor, heard: Tensor) -> Tensor:
        sounds = self.sounds(self.encoder(frames, heard))
        with torch.autocast("cpu", enabled=False):
            ordered = self.order(sounds.float())[0]
            x = self.norm(sounds + ordered)
            found = self._interest(ordered, x).softmax(1).transpose(1, 2) @ x
            ends = self.ends(torch.cat([found[:, 0], x[:, -1]], 1))
            kind = self.kind(found[:, 1::2]) + F.pad(ends[..., None], (0, len(KINDS) - 1))
            amount = F.pad(self.amount(found[:, 2::2]).log_softmax(2), (0, 1))
        return kind.log_softmax(2)[..., _KIND_OF] + amount[..., _AMOUNT_OF]

    def _interest(self, ordered: Tensor, x: Tensor) -> Tensor:
        """Of each moment: for the whole plan, then for each step's kind and for its amount."""
        cues = self.cues(x)
        steps_before = (cues[..., 2:] - 4).sigmoid().cumsum(1)
        for_steps = cues[..., _CUE_OF] - 2 * (steps_before - _STEP_OF) ** 2
        return 4 * self.attention.forward(ordered) + F.pad(for_steps, (1, 0))


def _perceptron(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 192), nn.GELU(), nn.Linear(192, outputs))


class CriticNetwork(nn.Module):
    """The value of standing at an offset from the goal. The actor never sees that offset."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(2 * OFFSET, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 1)
        )

    def forward(self, offset: Tensor) -> Tensor:
        sizes = torch.log(1 + 5 * offset.abs()) / 2  # so that it can tell near from very near
        return self.layers.forward(torch.cat([offset / 2, sizes], -1))[..., 0]


Network = TypeVar("Network", bound=nn.Module)


def in_bytes(name: str, shape: torch.Size) -> bool:
    """The encoder's large matrices are stored and multiplied as bytes, with a scale a row."""
    return name.startswith("judge.encoder.") and len(shape) == 2 and shape[1] >= WIDTH


def weights_of(network: nn.Module, prefix: str) -> dict[str, np.ndarray]:
    """The network's weights as a brain stores them."""
    weights = {}
    for name, x in network.state_dict(prefix=f"{prefix}.").items():
        if in_bytes(name, x.shape):
            scale = x.abs().amax(1).clamp(min=1e-8) / _LARGEST_BYTE
            weights[name] = (x.T / scale).round().to(torch.int8).contiguous().numpy()
            weights[name.replace("weight", "scale")] = scale.numpy()
        else:
            weights[name] = x.half().numpy()
    return weights


def with_weights(network: Network, weights: dict[str, np.ndarray], prefix: str) -> Network:
    def weight(name: str) -> Tensor:
        x = torch.tensor(weights[name])
        if x.dtype != torch.int8:
            return x
        return (x * torch.tensor(weights[name.replace("weight", "scale")])).T

    network.load_state_dict({name: weight(f"{prefix}.{name}") for name in network.state_dict()})
    return network
