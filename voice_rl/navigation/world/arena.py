"""The rules of the paper's 6 by 6 arena: where things are, what is asked, and what it earns.

Training, the Gymnasium environment and the `sim` node all play by these. Everything takes single
values or whole arrays of arenas.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from voice_rl.motion.actions import BASIC, Action, Move

SIZE = 6.0  # centred on the origin
GOAL_RADIUS = 0.5
STRIDE = 0.7  # how far one command moves; short enough that no goal lies between two strides
MOST_TURNS = 30  # for one goal, of those in which a direction is asked or the robot acts unasked

MEANINGS = tuple(action.name for action in BASIC)
UP, DOWN, LEFT, RIGHT, STOP = range(len(MEANINGS))
NOTHING = -1  # nothing was asked, or no command was issued
# How far each meaning moves the robot. NOTHING picks the last row, which is stop's.
_STRIDES = STRIDE * np.array([(x.x, x.y) if isinstance(x, Move) else (0, 0) for x in BASIC])


def meaning_of(motion: ArrayLike) -> np.ndarray:
    """The direction whose 90° sector holds (x, y). A robot that stays put has obeyed STOP."""
    x, y = np.moveaxis(np.asarray(motion), -1, 0)
    moving = np.where(abs(y) >= abs(x), np.where(y > 0, UP, DOWN), np.where(x > 0, RIGHT, LEFT))
    return np.where((x == 0) & (y == 0), STOP, moving)


def meaning_of_action(action: Action) -> int:
    return int(meaning_of((action.x, action.y))) if isinstance(action, Move) else STOP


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


class Turn(NamedTuple):
    reward: np.ndarray
    arrived: np.ndarray
    after: Arena


@dataclass(frozen=True)
class Arena:
    """A robot and its goal. A reached goal is replaced at once, so that ending earns nothing."""

    position: np.ndarray
    goal: np.ndarray
    turns: np.ndarray  # spent on this goal

    @classmethod
    def around(cls, position: np.ndarray, rng: np.random.Generator) -> Arena:
        return cls(position, random_goal(position, rng), np.zeros(position.shape[:-1], int))

    def __getitem__(self, index: Any) -> Arena:
        return Arena(self.position[index], self.goal[index], self.turns[index])

    @property
    def offset(self) -> np.ndarray:
        return np.asarray(self.goal - self.position)

    @property
    def out_of_turns(self) -> np.ndarray:
        return np.asarray(self.turns >= MOST_TURNS)

    def after_stride(self, done: np.ndarray) -> np.ndarray:
        """Where a robot gets that does exactly one stride."""
        return inside(self.position + _STRIDES[done])

    def play(
        self,
        asked: ArrayLike,
        done: ArrayLike,
        position: np.ndarray,
        rng: np.random.Generator,
        mistimed: ArrayLike = False,
        passed_goal: ArrayLike = False,
    ) -> Turn:
        """One turn, which leaves the robot at `position`. `asked` and `done` are as for Rewards."""
        arrived = reached(self.goal - position) | np.asarray(passed_goal)
        spent = np.where(
            np.equal(asked, NOTHING), np.not_equal(done, NOTHING), np.not_equal(asked, STOP)
        )
        after = Arena(position, np.broadcast_to(self.goal, position.shape), self.turns + spent)
        return Turn(Rewards()(asked, done, arrived, mistimed), arrived, after.renewed(arrived, rng))

    def renewed(self, which: np.ndarray, rng: np.random.Generator) -> Arena:
        """With a new goal wherever `which` is true."""
        if not which.any():
            return self
        goal = np.where(which[..., None], random_goal(self.position, rng), self.goal)
        return replace(self, goal=goal, turns=np.where(which, 0, self.turns))
