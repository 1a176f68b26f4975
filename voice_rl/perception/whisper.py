"""The pretrained model that the ear imitates: the middle of Whisper's encoder.

Its decoder is never run, so no word or transcript is made, and the robot never needs Whisper.
"""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import WhisperModel

from voice_rl.perception.arithmetic import fast_arithmetic
from voice_rl.pretrained import WHISPER

FRAMES_PER_FEATURE = 2


class WhisperFeatures:
    """Layers 4 and 5, side by side: one tells speech sounds apart best, the other words."""

    def __init__(self) -> None:
        self._encoder = WHISPER.load(WhisperModel).encoder.eval()

    @torch.no_grad()
    def __call__(self, frames: Tensor) -> Tensor:
        """(batch, frames, BANDS) to (batch, frames / 2, 1024), without padding to 30 seconds."""
        encoder = self._encoder
        x = (torch.maximum(frames, frames.amax((1, 2), keepdim=True) - 8) + 4) / 4
        layers = []
        with fast_arithmetic():
            x = F.gelu(encoder.conv2(F.gelu(encoder.conv1(x.transpose(1, 2))))).transpose(1, 2)
            x = x + encoder.embed_positions.weight[: x.shape[1]]
            for layer in encoder.layers[:5]:
                x = layer(x, None)
                layers.append(x)
        return torch.cat([F.layer_norm(x.float(), x.shape[2:]) for x in layers[3:]], 2)
