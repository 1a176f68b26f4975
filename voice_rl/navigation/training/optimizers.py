"""How the ear and the actor-critic take their gradient steps."""

from __future__ import annotations

from collections.abc import Sequence

from torch import nn
from torch.optim import AdamW, Muon, Optimizer


def optimizers_for(network: nn.Module) -> list[Optimizer]:
    """Muon for the large matrices, and Adam for the rest."""
    learning = [x for x in network.parameters() if x.requires_grad]
    large = [x for x in learning if x.ndim == 2 and min(x.shape) > 128]
    others = [x for x in learning if all(x is not y for y in large)]
    return [
        Muon(large, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def schedule(optimizers: Sequence[Optimizer], rate: float, progress: float) -> None:
    """A short warm-up, a plateau, and a fall to nothing over the last 60% of the run."""
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = rate * min(0.05 + progress / 0.02, 1, (1 - progress) / 0.6)
