"""The arena in real time: cuts a robot's motion into turns, knowing nothing but its pose."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from voice_rl.motion.pose import Pose
from voice_rl.navigation.world import arena
from voice_rl.navigation.world.arena import NOTHING, STOP, Arena, Turn
from voice_rl.navigation.world.guide import Guide

_PATIENCE_STEPS = 18  # after a word, for the robot to start moving
_PAUSE_STEPS = 3  # after a turn
_STILL_STEPS = 4
_STILL = 0.015  # arena units or radians; odometry drifts less than this in _STILL_STEPS


class Referee:
    """Is given the pose once a step. The arena is centred where the robot starts.

    A turn is one word and the motion that follows; its reward comes when the robot is at rest
    again. With no guide, a person is taken to be steering toward the goal, and each motion is a
    turn. `scale` is metres for one unit of the arena. With `phrases` the guide also says how far,
    until the robot ignores that.
    """

    def __init__(
        self,
        start: Pose,
        guide: Guide | None,
        rng: np.random.Generator,
        scale: float = 1.0,
        phrases: bool = False,
    ) -> None:
        self._phrases, self._ignored = phrases, False
        self.centre, self._scale = np.array(start[:2]), scale
        self._guide, self._rng = guide, rng
        self._recent = deque([start], maxlen=_STILL_STEPS + 1)
        self._turn_began: Pose | None = None
        self._asked = NOTHING
        self._moved = self._arrived = self._say_stop = False
        self._waited = 0
        self.goals = self.episodes = 0
        self.trail: deque[tuple[float, float]] = deque(maxlen=500)
        self.arena = Arena.around(np.zeros(2), rng)

    @property
    def pose(self) -> Pose:
        return self._recent[-1]

    @property
    def goal(self) -> tuple[float, float]:
        """In the robot's own coordinates, in metres."""
        x, y = (self.arena.goal * self._scale + self.centre).tolist()
        return x, y

    def in_arena(self, x: float, y: float) -> np.ndarray:
        return np.asarray((np.array([x, y]) - self.centre) / self._scale)

    def step(self, pose: Pose) -> Turn | None:
        """Returns each turn as it ends."""
        self._recent.append(pose)
        moving = math.hypot(*self._motion(self._recent[0], pose)) > _STILL
        if moving:
            self.trail.append(pose[:2])
            self._arrived |= bool(arena.reached(self.arena.goal - self.in_arena(pose.x, pose.y)))
        speaking = self._guide is not None and self._guide.speaking
        self._waited = 0 if moving or speaking else self._waited + 1
        if self._turn_began is None:
            if moving:
                self._begin(self._recent[0], NOTHING if self._guide else self._way(self._recent[0]))
            elif self._guide and self._waited >= _PAUSE_STEPS:
                self._begin(pose, STOP if self._say_stop else self._way(pose))
                room_m = max(map(abs, pose.sees(*self.goal)))
                self._guide.say(self._asked, room_m * (self._phrases and not self._ignored))
        elif self._waited >= (1 if self._moved else _PATIENCE_STEPS):
            return self._judge(self._turn_began, pose)
        self._moved |= moving
        return None

    def _way(self, pose: Pose) -> int:
        return int(arena.meaning_of(pose.sees(*self.goal)))

    def _motion(self, before: Pose, after: Pose) -> tuple[float, float]:
        """As a joystick position: a turn counts as sideways."""
        right, ahead = before.sees(after.x, after.y)
        return right / self._scale - before.turn_to(after), ahead / self._scale

    def _begin(self, pose: Pose, asked: int) -> None:
        self._turn_began, self._asked, self._moved, self._waited = pose, asked, False, 0

    def _judge(self, began: Pose, pose: Pose) -> Turn:
        done = int(arena.meaning_of(self._motion(began, pose))) if self._moved else STOP
        position = self.in_arena(pose.x, pose.y)
        turn = self.arena.play(self._asked, done, position, self._rng, passed_goal=self._arrived)
        given_up = turn.after.out_of_turns & (self._guide is not None)  # A person may take longer.
        self.arena = turn.after.renewed(given_up, self._rng)
        self._turn_began, self._waited, self._arrived = None, 0, False
        self._say_stop = bool(turn.arrived) and self._guide is not None and self._guide.knows(STOP)
        self._ignored |= done == STOP != self._asked
        if turn.arrived or given_up:
            self._ignored = False
            self.episodes += 1
            self.goals += bool(turn.arrived)
            self.trail.clear()
        return turn
