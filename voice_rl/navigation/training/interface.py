"""All that a learner can touch while it trains. No word or meaning passes through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from voice_rl.audio.spectrum import Floats


class World(Protocol):
    """A round is `listen`, then `try_out` for several answers, then `follow` for one of each.

    A look is a row of an arena, the first step that is seen, and the last. An offset leads from
    the robot to its goal, and is for the critic alone.
    """

    episodes: int
    utterances: int
    fingerprint: str  # tells whether a checkpoint is of this world

    def wander(self, count: int) -> np.ndarray:
        """The offsets of so many robots that nobody is talking to."""

    def arrival(self, offset: np.ndarray) -> np.ndarray:
        """The reward for standing at each offset."""

    def listen(self) -> tuple[Floats, np.ndarray]:
        """Each arena's spectrum, and at each step the conduct of waiting and of each span."""

    def try_out(self, looks: np.ndarray, tries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The conduct and next offset of each try, for each look and each step of a plan."""

    def follow(self, chosen: np.ndarray) -> None:
        """Makes one try for each look and step the one that happened."""

    def resume(self, episodes: int, utterances: int) -> None:
        """Carries on counting, with scenes other than those that the run began with."""


class Quiz(NamedTuple):
    """Sounds are the ear's features."""

    shown: list[list[np.ndarray]]  # for each answer, the takes that it has been rewarded for
    heard: list[np.ndarray]
    is_rewarded: Callable[[int, int], bool]  # Takes the numbers of a sound and of an answer.


class Teacher(Protocol):
    def lesson(self, amid_talk: bool) -> Quiz:
        """New words. What is heard are utterances, or stretches with a word somewhere in them."""

    def cues(self, names: Sequence[str]) -> Quiz:
        """Utterances, to be answered with one of these actions."""
