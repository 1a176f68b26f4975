"""All that training gets from a world: sound, pictures, the agent's own colour, and reward."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.spectrum import Floats


class Trial(NamedTuple):
    """Two pictures to answer about."""

    photos: tuple[int, int]  # places in `World.pictures`
    liked: np.ndarray  # the agent's preferred colour
    reward: Callable[[Sequence[Floats]], float]  # 1 or 0, for the sounds of an answer


class Prompt(NamedTuple):
    """An utterance, which may or may not be a question."""

    spectrum: Floats
    draw_trial: Callable[[np.random.Generator], Trial]


class World(Protocol):
    def pictures(self) -> Iterable[np.ndarray]:
        """Always in the same order."""

    @property
    def streams(self) -> Sequence[Floats]:
        """For each picture, unbroken speech about it."""

    def prompts(self, augmentation: Augmentation, share: float) -> Sequence[Prompt]:
        """That share of the utterances of a full training, heard through rooms and noise."""
