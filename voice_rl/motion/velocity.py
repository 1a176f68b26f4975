"""How fast the robot goes, and how it gets up to speed."""

from __future__ import annotations

import math
from typing import NamedTuple

PUBLISH_HZ = 25


class Velocity(NamedTuple):
    """In the robot's frame, as REP 103 has it: m/s, and rad/s anticlockwise."""

    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0

    @property
    def speed(self) -> float:
        return math.hypot(self.forward, self.left)

    def times(self, share: float) -> Velocity:
        return Velocity(*(x * share for x in self))

    def toward(self, target: Velocity, speed_gain: float, turn_gain: float) -> Velocity:
        """Only speeding up is ramped: motion that is no longer asked for ends at once."""
        kept = [
            math.copysign(min(abs(now), abs(goal)), goal) if now * goal > 0 else 0.0
            for now, goal in zip(self, target, strict=True)
        ]
        gaps = [goal - now for now, goal in zip(kept, target, strict=True)]
        linear = speed_gain / max(math.hypot(*gaps[:2]), 1e-9)
        shares = (linear, linear, turn_gain / max(abs(gaps[2]), 1e-9))
        return Velocity(*(v + g * min(s, 1.0) for v, g, s in zip(kept, gaps, shares, strict=True)))


STILL = Velocity()
