"""How the ear and the actor-critic take their gradient steps."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from voice_rl.perception.arithmetic import fast_arithmetic

_MOMENTUM, _DECAY = 0.95, 0.05


class Muon(Optimizer):
    """Momentum, made nearly orthogonal and scaled like Adam's steps (Jordan and others, 2024).

    torch's own always multiplies in bfloat16, which takes 50 times as long on a CPU without it.
    """

    def __init__(self, matrices: Sequence[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            mean = self.state[weight].setdefault("mean", torch.zeros_like(weight))
            ahead = weight.grad.lerp(mean.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM)
            change = 0.2 * max(weight.shape) ** 0.5 * _orthogonal(ahead).float() + _DECAY * weight
            weight -= group["lr"] * change


def _orthogonal(x: Tensor) -> Tensor:
    """By Newton and Schulz's iteration, which brings every singular value near to one."""
    if len(x) > x.shape[1]:
        return _orthogonal(x.T).T
    x = x / x.norm().clamp(min=1e-7)
    with fast_arithmetic():
        for _ in range(5):
            gram = x @ x.T
            x = x.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


def optimizers_for(network: nn.Module) -> list[Optimizer]:
    """Muon for the large matrices, and Adam for the rest."""
    learning = [x for x in network.parameters() if x.requires_grad]
    large = [x for x in learning if x.ndim == 2 and min(x.shape) > 128]
    others = [x for x in learning if all(x is not y for y in large)]
    return [
        Muon(large),
        AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def schedule(optimizers: Sequence[Optimizer], rate: float, progress: float) -> None:
    """A short warm-up, a plateau, and a fall to nothing over the last 60% of the run."""
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = rate * min(0.05 + progress / 0.02, 1, (1 - progress) / 0.6)
