"""Where a robot is in the plane."""

from __future__ import annotations

import math
from typing import NamedTuple

from voice_rl.motion.velocity import Velocity


class Pose(NamedTuple):
    x: float
    y: float
    yaw: float

    def sees(self, x: float, y: float) -> tuple[float, float]:
        """How far a point lies to the robot's right, and ahead of it."""
        dx, dy, cos, sin = x - self.x, y - self.y, math.cos(self.yaw), math.sin(self.yaw)
        return dx * sin - dy * cos, dx * cos + dy * sin

    def turn_to(self, other: Pose) -> float:
        """Anticlockwise, the short way round."""
        return math.remainder(other.yaw - self.yaw, math.tau)

    def moved_like(self, before: Pose, after: Pose) -> Pose:
        """After the motion that leads from one of those to the other, in whatever frame."""
        right, ahead = before.sees(after.x, after.y)
        x, y, _ = self.after(Velocity(ahead, -right), 1)
        return Pose(x, y, math.remainder(self.yaw + before.turn_to(after), math.tau))

    def after(self, velocity: Velocity, seconds: float) -> Pose:
        yaw = self.yaw + velocity.turn * seconds
        cos, sin = math.cos(yaw), math.sin(yaw)
        x = self.x + (velocity.forward * cos - velocity.left * sin) * seconds
        y = self.y + (velocity.forward * sin + velocity.left * cos) * seconds
        return Pose(x, y, yaw)
