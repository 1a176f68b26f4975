"""How large a run is. `published` has the paper's sizes, and ours where it gives none."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    network: str  # of torchvision
    picture_side: int  # pixels
    spectrum_pooling: int  # neighbouring bands, and frames, that are averaged
    grounding_updates: int
    clusters: int
    segments_per_cluster: int
    epochs: int
    dialogues_of_ours: int
    dialogues_per_epoch: int = 567


PRESETS = {
    "published": Sizes("resnet50", 224, 1, 10_000, 24, 500, 7_000, 30_000),
    "small": Sizes("resnet18", 64, 2, 800, 24, 150, 2_000, 30_000),
    "quick": Sizes("resnet18", 32, 4, 20, 4, 3, 4, 800),  # shows only that everything runs
}
