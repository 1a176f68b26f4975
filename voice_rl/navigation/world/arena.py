"""The rules of the paper's 6 by 6 arena: where things are, what is asked, and what it earns.

Training, the Gymnasium environment and the `sim` node all play by these. Everything takes single
values or whole arrays of arenas.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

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
    """The world pays for arrival and for conduct. Neither says which way was meant."""

    goal: float = 1.0
    answered: float = 0.05  # with any move, if a move was asked for
    needless_stop: float = -0.6
    ignored: float = -1.0
    unasked_move: float = -2.0

    def conduct(self, asked: ArrayLike, done: ArrayLike) -> np.ndarray:
        """Each is a meaning or NOTHING, and all that counts is whether it is a move or stop."""
        asked, done = np.broadcast_arrays(asked, done)
        return np.select(
            [
                (asked == NOTHING) & (done == NOTHING),
                (_is_move(asked) & _is_move(done)) | (asked == done),
                (asked == NOTHING) & (done == STOP),
                ~_is_move(done),
            ],
            [0.0, self.answered, self.needless_stop, self.ignored],
            self.unasked_move,
        )

    def verdict(self, asked: ArrayLike, done: ArrayLike) -> np.ndarray:
        """What a teacher makes of it. To a teacher, a move another way is one not asked for."""
        astray = _is_move(done) & np.not_equal(asked, done)
        return np.where(astray, self.unasked_move, self.conduct(asked, done))


def _is_move(meaning: ArrayLike) -> np.ndarray:
    return np.asarray(np.not_equal(meaning, NOTHING) & np.not_equal(meaning, STOP))


class Turn(NamedTuple):
    reward: np.ndarray  # for arrival and conduct
    feedback: np.ndarray  # for arrival, and a teacher's verdict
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

    @property
    def offset(self) -> np.ndarray:
        return np.asarray(self.goal - self.position)

    @property
    def out_of_turns(self) -> np.ndarray:
        return np.asarray(self.turns >= MOST_TURNS)

    def play(
        self,
        asked: ArrayLike,
        done: ArrayLike,
        position: np.ndarray,
        rng: np.random.Generator,
        passed_goal: ArrayLike = False,
    ) -> Turn:
        """One turn, which leaves the robot at `position`. `asked` and `done` are as for Rewards."""
        arrived = reached(self.goal - position) | np.asarray(passed_goal)
        spent = np.where(
            np.equal(asked, NOTHING), np.not_equal(done, NOTHING), np.not_equal(asked, STOP)
        )
        after = Arena(position, np.broadcast_to(self.goal, position.shape), self.turns + spent)
        rewards, goal = Rewards(), Rewards.goal * arrived
        reward, feedback = rewards.conduct(asked, done) + goal, rewards.verdict(asked, done) + goal
        return Turn(reward, feedback, arrived, after.renewed(arrived, rng))

    def renewed(self, which: np.ndarray, rng: np.random.Generator) -> Arena:
        """With a new goal wherever `which` is true."""
        if not which.any():
            return self
        goal = np.where(which[..., None], random_goal(self.position, rng), self.goal)
        return replace(self, goal=goal, turns=np.where(which, 0, self.turns))
