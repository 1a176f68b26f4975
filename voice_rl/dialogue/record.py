"""What a brain was trained on, kept so that it is never scored on the same."""

from __future__ import annotations

from dataclasses import dataclass

Pair = tuple[str, str]


@dataclass(frozen=True)
class TrainingRecord:
    """The world writes and reads this. The agent never does."""

    photos: frozenset[int]  # fingerprints of the training and validation photos
    pairs: frozenset[Pair]  # of things that were shown side by side
    combinations: frozenset[Pair]  # of attributes that were asked about in one question
