"""What a laser scan says of the way ahead."""

from __future__ import annotations

import math

import numpy as np

from voice_rl.motion.limits import Limits
from voice_rl.motion.velocity import Velocity

STALE_S = 0.5  # Many scanners turn five times a second.
_GAP_M = 0.1  # that is left between the robot and an obstacle


class Scanner:
    """Times are seconds on the robot's clock."""

    def __init__(self) -> None:
        self.is_there = False
        self._angles = self._ranges = np.zeros(0)
        self._seen_s = -math.inf

    def saw(self, angles: np.ndarray, ranges: np.ndarray, nearest_m: float, now_s: float) -> None:
        """As REP 117 has it, -inf is too near to measure. Zero and NaN are no reading."""
        self.is_there = True
        ranges = np.where(np.isneginf(ranges), max(nearest_m, 0.01), ranges)
        if (read := (ranges > 0) & (ranges >= nearest_m) & np.isfinite(angles)).any():
            hit = read & np.isfinite(ranges)
            self._angles, self._ranges, self._seen_s = angles[hit], ranges[hit], now_s

    def objection(self, velocity: Velocity, to_go_m: float, limits: Limits, now_s: float) -> str:
        """Why the robot may not go on like this, if it may not. It can always turn on the spot."""
        if not (self.is_there and velocity.speed):
            return ""
        if not 0 <= now_s - self._seen_s <= STALE_S:
            return "scan went stale, or has no readings"
        angles = self._angles + limits.scan_yaw - math.atan2(velocity.left, velocity.forward)
        ahead, aside = self._ranges * np.cos(angles), self._ranges * np.sin(angles)
        in_the_way = ahead[(ahead > 0) & (np.abs(aside) < limits.radius_m)]
        stopping_m = velocity.speed * (STALE_S + velocity.speed / limits.acceleration / 2)
        if (in_the_way < limits.radius_m + _GAP_M + min(stopping_m, to_go_m)).any():
            return f"something is in the way, {in_the_way.min():.2f} m off"
        return ""
