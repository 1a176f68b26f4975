"""From commands to velocities: limited, ramped, and always coming to an end."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from voice_rl.motion.actions import Action, Move, Stop
from voice_rl.settings import setting

PUBLISH_HZ = 25
GUESS_SPEED = 0.5  # of the usual speed
ZEROS = 3  # One message could be lost.


class Velocity(NamedTuple):
    """In the robot's frame, as REP 103 has it: m/s, and rad/s anticlockwise."""

    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0


STILL = Velocity()


@dataclass(frozen=True)
class Limits:
    base: str = setting(
        "differential",
        "Whether left and right turn the robot or slide it",
        choices=("differential", "holonomic"),
    )
    speed: float = setting(0.15, "Top speed, in m/s", (0.0, 2.0), live=True)
    turn_speed: float = setting(0.6, "Top turning speed, in rad/s", (0.0, 3.0), live=True)
    acceleration: float = setting(0.5, "In m/s²; stopping is never ramped", (0.05, 50.0), live=True)
    turn_acceleration: float = setting(2.0, "In rad/s²", (0.1, 50.0), live=True)
    hold_s: float = setting(1.0, "How long a command lasts", (0.1, 10.0), live=True)
    continuous: bool = setting(False, "Keep going until stop, or until longest_s", live=True)
    longest_s: float = setting(10.0, "No command lasts longer than this", (0.1, 60.0), live=True)


class Drive:
    """Times are seconds on the robot's clock.

    New `limits` can slow or shorten the move under way, but never add to it.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = self._given = limits
        self._action: Move | None = None
        self._guess = False
        self._velocity = STILL
        self._began_s = self._updated_s = 0.0
        self._zeros_due = 0

    @property
    def moving(self) -> bool:
        return self._action is not None

    @property
    def duration_s(self) -> float:
        """Of the move under way."""
        return min(self._duration_s(self._given), self._duration_s(self.limits))

    def start(self, action: Action, now_s: float, guess: bool = False) -> None:
        if isinstance(action, Stop):
            self.stop()
            return
        if not self.moving:
            self._updated_s = now_s - 1 / PUBLISH_HZ
        self._action, self._guess, self._began_s = action, guess, now_s
        self._given = self.limits

    def stop(self, zeros: int = ZEROS) -> None:
        self._action, self._velocity, self._zeros_due = None, STILL, zeros

    def velocity(self, now_s: float) -> Velocity | None:
        """What to publish now. None while idle, so that others can use the base."""
        if self._action and (now_s - self._began_s >= self.duration_s or now_s < self._updated_s):
            self.stop()  # It is over, or the clock has been set back.
        if self._action:
            elapsed_s, self._updated_s = min(now_s - self._updated_s, 2 / PUBLISH_HZ), now_s
            self._velocity = self._ramped(self._target(self._action), elapsed_s)
            return self._velocity
        if self._zeros_due:
            self._zeros_due -= 1
            return STILL
        return None

    def _duration_s(self, limits: Limits) -> float:
        if self._guess:
            return min(limits.hold_s, limits.longest_s, 1.0)
        holds = self._action.holds if self._action else 0.0
        return min(math.inf if limits.continuous else limits.hold_s * holds, limits.longest_s)

    def _target(self, action: Move) -> Velocity:
        share = GUESS_SPEED if self._guess else 1.0
        speed = min(self._given.speed, self.limits.speed) * share
        if self.limits.base == "differential":
            turn_speed = min(self._given.turn_speed, self.limits.turn_speed) * share
            return Velocity(action.y * speed, 0.0, -action.x * turn_speed)
        speed /= max(math.hypot(action.x, action.y), 1.0)
        return Velocity(action.y * speed, -action.x * speed)

    def _ramped(self, target: Velocity, elapsed_s: float) -> Velocity:
        """Only speeding up is ramped: motion that is no longer asked for ends at once."""
        kept = [
            math.copysign(min(abs(now), abs(goal)), goal) if now * goal > 0 else 0.0
            for now, goal in zip(self._velocity, target, strict=True)
        ]
        gaps = [goal - now for now, goal in zip(kept, target, strict=True)]
        acceleration = min(self._given.acceleration, self.limits.acceleration)
        turn_acceleration = min(self._given.turn_acceleration, self.limits.turn_acceleration)
        linear = acceleration * elapsed_s / max(math.hypot(*gaps[:2]), 1e-9)
        angular = turn_acceleration * elapsed_s / max(abs(gaps[2]), 1e-9)
        shares = (linear, linear, angular)
        return Velocity(*(v + g * min(s, 1.0) for v, g, s in zip(kept, gaps, shares, strict=True)))
