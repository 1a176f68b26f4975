"""The ear, in torch.

It takes its state and returns the next, so that training on whole scenes and listening step by
step are the same code.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP
from voice_rl.perception.sizes import EAR_BLOCKS, EAR_REACH, EAR_WIDTH, FEATURES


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


class EarNetwork(nn.Module):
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
