"""Grounds sound in pictures with a triplet loss (Harwath, Torralba and Glass, 2016).

A description is drawn toward its own picture, and away from the others in the batch. Nothing says
which pictures show the same thing; they end up close because they are described alike.
"""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.progress import track

MARGIN = 0.4


def triplet_loss(sounds: Tensor, pictures: Tensor) -> Tensor:
    """Row i of each belongs together. Every other row serves as an impostor, on both sides."""
    similarity = F.normalize(sounds) @ F.normalize(pictures).T
    own = similarity.diagonal()
    shortfall = (MARGIN + similarity - own[:, None]).relu() + (MARGIN + similarity - own).relu()
    return shortfall.mean() - 2 * MARGIN / len(own)


def ground(
    networks: nn.Module,
    embedded_batch: Callable[[], tuple[Tensor, Tensor]],
    updates: int,
    rate: float,
) -> None:
    """`embedded_batch` draws described pictures, and puts both through the networks."""
    optimizer = torch.optim.AdamW(networks.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, updates, pct_start=0.1)
    networks.train()
    for _ in track(range(updates), "Grounding sound in pictures"):
        optimizer.zero_grad()
        triplet_loss(*embedded_batch()).backward()
        optimizer.step()
        schedule.step()
    networks.eval()
