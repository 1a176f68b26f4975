"""All that the actor-critic can touch while it learns. No word or meaning passes through it."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from voice_rl.audio.spectrum import Floats


class World(Protocol):
    """A turn is `listen`, then `try_out` for several answers, then `follow` for one of them."""

    episodes: int
    utterances: int
    fingerprint: str  # tells whether a checkpoint is of this world

    @property
    def offset(self) -> np.ndarray:
        """From each robot to its goal. For the critic alone."""

    def listen(self) -> tuple[Floats, np.ndarray]:
        """Each arena's spectrum, and which of its steps belong to this turn."""

    def try_out(self, step: np.ndarray, action: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The reward and next offset of each try. A try at a negative step is to stay silent."""

    def follow(self, chosen: np.ndarray) -> None:
        """Makes one try in each arena the one that happened."""

    def resume(self, episodes: int, utterances: int) -> None:
        """Carries on counting, with scenes other than those that the run began with."""
