"""What kind of base the robot has, and how fast and far it may go."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from voice_rl.motion.actions import Move
from voice_rl.motion.velocity import Velocity
from voice_rl.settings import setting

_CEILINGS = (
    "speed turn_speed acceleration turn_acceleration hold_s continuous longest_s farthest_m".split()
)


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
    longest_s: float = setting(
        10.0, "No move lasts longer, unless it has a distance or angle", (0.1, 60.0), live=True
    )
    farthest_m: float = setting(5.0, "A longer distance is refused", (0.0, 10.0), live=True)
    radius_m: float = setting(0.2, "How far the robot reaches around its scanner", (0.01, 2.0))
    scan_yaw: float = setting(
        0.0, "Where the scanner's zero points, in rad left of ahead", (-6.3, 6.3)
    )

    def within(self, other: Limits) -> Limits:
        """The stricter of each."""
        return replace(self, **{x: min(getattr(self, x), getattr(other, x)) for x in _CEILINGS})

    def top_velocity(self, move: Move) -> Velocity:
        if self.base == "differential" or move.degrees:
            return Velocity(move.y * self.speed, 0.0, -move.x * self.turn_speed)
        speed = self.speed / max(math.hypot(move.x, move.y), 1.0)
        return Velocity(move.y * speed, -move.x * speed)

    def forbids(self, move: Move) -> str:
        """Why this move cannot be made, if it cannot."""
        if move.metres and move.metres > self.farthest_m:
            return f"{move.metres:g} m is over farthest_m, which is {self.farthest_m:g}"
        if move.metres and move.x and self.base == "differential":
            return "this base cannot move sideways. Turn it first"
        if move.measured and not any(self.top_velocity(move)):
            return f"{'speed' if move.metres else 'turn_speed'} is 0"
        return ""
