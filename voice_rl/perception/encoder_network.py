"""The judge's encoder, in torch: whisper-tiny's, with its upper layers at half their usual rate."""

from __future__ import annotations

import math

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.audio.spectrum import BANDS
from voice_rl.perception.sizes import EAR_WIDTH
from voice_rl.pretrained import WHISPER_TINY

WIDTH = 384
_HEADS = 6
_RANGE = 8  # bels below the loudest that it hears


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention_norm, self.norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        qkv = self.qkv(self.attention_norm(x)).reshape(x.shape[0], -1, 3, _HEADS, WIDTH // _HEADS)
        q, k, v = qkv.permute(2, 0, 3, 1, 4)
        # On a CPU this trains twice as fast as scaled_dot_product_attention.
        attended = (q * (WIDTH // _HEADS) ** -0.5 @ k.transpose(2, 3)).softmax(3) @ v
        x = x + self.mix(attended.transpose(1, 2).flatten(2))
        return x + self.narrow(F.gelu(self.widen(self.norm(x))))


class EncoderNetwork(nn.Module):
    """Sees a whole utterance at once, and gives a row for each step. It knows no meanings."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(3 * BANDS, WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.lower = nn.Sequential(_Layer(), _Layer())
        self.from_ear = nn.Linear(EAR_WIDTH, WIDTH)
        self.upper = nn.Sequential(_Layer(), _Layer())
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, frames: Tensor, heard: Tensor) -> Tensor:
        """Takes the spectrum and the ear's stream for the same steps."""
        with torch.no_grad():  # The lower layers stay as Whisper has them.
            x = (frames - frames.amax((1, 2), keepdim=True)).clamp(min=-_RANGE) / 4 + 1.1
            x = F.gelu(self.first(_with_neighbours(x)))
            x = F.gelu(self.second(_with_neighbours(x)[:, ::2]))
            x = self.lower(x + _positions(x.shape[1]))
        return self.norm.forward(self.upper((x[:, ::2] + x[:, 1::2]) / 2 + self.from_ear(heard)))

    def start_from_whisper(self) -> None:
        with safe_open(WHISPER_TINY.fetch() / "model.safetensors", "pt") as file:
            prefix = "model.encoder."
            whisper = {k[len(prefix) :]: file.get_tensor(k) for k in file.keys() if prefix in k}
        sources = {"first": ["conv1"], "second": ["conv2"], "norm": ["layer_norm"]}
        for index, layer in enumerate(("lower.0", "lower.1", "upper.0", "upper.1")):
            whisper[f"layers.{index}.self_attn.k_proj.bias"] = torch.zeros(WIDTH)
            for ours, theirs in {
                "attention_norm": ["self_attn_layer_norm"],
                "qkv": [f"self_attn.{x}_proj" for x in "qkv"],
                "mix": ["self_attn.out_proj"],
                "norm": ["final_layer_norm"],
                "widen": ["fc1"],
                "narrow": ["fc2"],
            }.items():
                sources[f"{layer}.{ours}"] = [f"layers.{index}.{x}" for x in theirs]
        state = {name: torch.zeros_like(x) for name, x in self.state_dict().items()}
        for ours, theirs in sources.items():
            for kind in ("weight", "bias"):
                x = torch.cat([whisper[f"{name}.{kind}"] for name in theirs])
                state[f"{ours}.{kind}"] = x.transpose(1, 2).flatten(1) if x.ndim == 3 else x
        self.load_state_dict(state)


def _with_neighbours(x: Tensor) -> Tensor:
    """A linear layer over this is a convolution three wide."""
    padded = F.pad(x, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2], x, padded[:, 2:]], 2)


def _positions(count: int) -> Tensor:
    rates = torch.exp(torch.arange(WIDTH // 2) * (-math.log(10_000) / (WIDTH // 2 - 1)))
    angles = torch.arange(count)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], 1)
