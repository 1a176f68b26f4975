"""The rules of the paper's 6 by 6 arena: where things are, what is asked, and what it earns.

Every function takes single values or whole arrays of arenas.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

SIZE = 6.0  # centred on the origin
GOAL_RADIUS = 0.5
STRIDE = 0.7  # how far one command moves; short enough that no goal lies between two strides

MEANINGS = ("up", "down", "left", "right", "stop")
UP, DOWN, LEFT, RIGHT, STOP = range(5)
NOTHING = -1  # nothing was asked, or no command was issued


def meaning_of(action: ArrayLike) -> np.ndarray:
    """The meaning whose 90° sector holds (x, y), or STOP for zero."""
    x, y = np.moveaxis(np.asarray(action), -1, 0)
    moving = np.where(abs(y) >= abs(x), np.where(y > 0, UP, DOWN), np.where(x > 0, RIGHT, LEFT))
    return np.where((x == 0) & (y == 0), STOP, moving)


def inside(position: np.ndarray) -> np.ndarray:
    return np.clip(position, -SIZE / 2, SIZE / 2)


def reached(offset: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(offset, axis=-1) <= GOAL_RADIUS)


def random_goal(position: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A goal that the robot does not already stand on."""
    goal = rng.uniform(-SIZE / 2, SIZE / 2, position.shape)
    while (taken := reached(goal - position)).any():
        goal = np.where(taken[..., None], rng.uniform(-SIZE / 2, SIZE / 2, position.shape), goal)
    return goal


@dataclass(frozen=True)
class Rewards:
    """What one turn earns. Obeying pays so little that value still rises toward the goal."""

    goal: float = 1.0
    obeyed: float = 0.05
    mistimed: float = -0.25  # obeyed, but hastily or late
    needless_stop: float = -0.6
    missed: float = -1.0
    wrong_move: float = -2.0  # in another direction, or when nobody asked

    def __call__(
        self, asked: ArrayLike, done: ArrayLike, at_goal: ArrayLike, mistimed: ArrayLike = False
    ) -> np.ndarray:
        """`asked` and `done` are meanings or NOTHING."""
        asked, done = np.broadcast_arrays(asked, done)
        conduct = np.select(
            [
                (asked == NOTHING) & (done == NOTHING),
                asked == done,
                (asked == NOTHING) & (done == STOP),
                (done == NOTHING) | (done == STOP),
            ],
            [0.0, np.where(mistimed, self.mistimed, self.obeyed), self.needless_stop, self.missed],
            self.wrong_move,
        )
        return np.asarray(conduct + self.goal * np.asarray(at_goal))
