"""One move, from its start to its end."""

from __future__ import annotations

import math
from dataclasses import dataclass

from voice_rl.motion.actions import ENDLESS, Move
from voice_rl.motion.limits import Limits
from voice_rl.motion.odometer import Odometer
from voice_rl.motion.velocity import Velocity

GUESS_SPEED = 0.5  # of the usual speed
_APPROACH_S = 0.3  # It slows when so near to the end, so that a lagging base does not overshoot.
_CRAWL = 0.2  # of top speed


@dataclass
class Leg:
    """`given` are the limits when it was asked for. Later ones may take from it, but never add."""

    move: Move
    given: Limits
    began_s: float
    guess: bool = False
    is_first: bool = True  # of its sentence
    is_last: bool = True  # Only then can `continuous` prolong it.

    @property
    def is_cruising(self) -> bool:
        return self.move.holds == ENDLESS and bool(self.move.y)

    def is_single_step(self, limits: Limits) -> bool:
        is_alone = self.is_first and self.is_last
        return (
            is_alone
            and self.move.holds <= 1
            and not (self.move.measured or self._is_prolonged(limits))
        )

    def duration_s(self, limits: Limits) -> float:
        if self.move.measured:
            return math.inf
        if self.guess:
            return min(limits.hold_s, limits.longest_s, 1.0)
        holds = math.inf if self._is_prolonged(limits) else self.move.holds
        return min(limits.hold_s * holds, limits.longest_s)

    def to_go(self, limits: Limits, odometer: Odometer) -> float:
        """Metres or radians."""
        if not self.move.measured:
            return math.inf
        amount = self.move.metres or math.radians(self.move.degrees or 0)
        return amount - odometer.along(limits.top_velocity(self.move))

    def velocity(self, limits: Limits, pace: float, to_go: float) -> Velocity:
        top = limits.top_velocity(self.move)
        share = pace * (GUESS_SPEED if self.guess else 1.0)
        if self.move.measured:
            braking = limits.acceleration if self.move.metres else limits.turn_acceleration
            approach = min(to_go / _APPROACH_S, math.sqrt(2 * braking * to_go))
            share = min(share, max(approach / math.hypot(*top), _CRAWL))
        return top.times(share)

    def _is_prolonged(self, limits: Limits) -> bool:
        return limits.continuous and self.is_last and self.move.holds >= 1 and not self.guess
