"""Where the robot is, and which remembered places can still be trusted."""

from __future__ import annotations

import math

from voice_rl.motion.actions import Place
from voice_rl.motion.pose import Pose

WORLDS = {"simulated": "arena", "turtlesim": "turtlesim"}  # the frame of each simulation
_FRESH_S = 0.5
_UNFIXED_M = 1.5  # If the robot gets so far with no word from AMCL, that has stopped.
# Odometry that falls silent for so long, or leaps so far, may have begun afresh.
_SILENCE_S, _LEAP_M, _TOP_SPEED = 2.0, 0.3, 3.0


class Locator:
    """Times are seconds on the robot's clock. `world` is a simulation's frame, if this is one."""

    def __init__(self, world: str = "") -> None:
        self.world = world
        self.frame, self.pose, self.seen_s = world, Pose(0, 0, 0), -math.inf
        self._map: tuple[str, Pose] | None = None
        self._anchor: Pose | None = None  # odometry, when that pose in the map came
        self._of_this_run: set[Place] = set()

    def saw(self, frame: str, pose: Pose, now_s: float) -> None:
        """Takes odometry, or a simulation's pose."""
        if not all(map(math.isfinite, pose)):
            return
        gap_s, leap_m = now_s - self.seen_s, math.dist(pose[:2], self.pose[:2])
        if not 0 <= gap_s <= _SILENCE_S or leap_m > _LEAP_M + _TOP_SPEED * gap_s:
            self._of_this_run.clear()
            self._map, self._anchor = None if self._anchor else self._map, None
        self.frame, self.pose, self.seen_s = self.world or frame or "odom", pose, now_s
        self._anchor = self._anchor or pose

    def localized(self, frame: str, pose: Pose) -> None:
        """AMCL says so only every few decimetres, and odometry fills in the rest."""
        if all(map(math.isfinite, pose)) and not self.world:
            self._map = frame or "map", pose
            self._anchor = self.pose if self.seen_s > -math.inf else None

    def is_lost(self, now_s: float) -> bool:
        return not 0 <= now_s - self.seen_s <= _FRESH_S

    def here(self, name: str, now_s: float) -> Place | None:
        if self.is_lost(now_s):
            return None
        if self._map and self._anchor and math.dist(self._anchor[:2], self.pose[:2]) < _UNFIXED_M:
            return Place(name, self._map[0], self._map[1].moved_like(self._anchor, self.pose))
        place = Place(name, self.frame, self.pose, lasts=bool(self.world))
        self._of_this_run.add(place)
        return place

    def distrust(self, place: Place) -> str:
        """Why the robot may not set off for this place, if it may not."""
        if not (place.lasts or place in self._of_this_run):
            return f"{place.name} is in {place.frame}, which a restart resets. Remember it again"
        is_elsewhere = place.frame != "map" if self.world else place.frame in WORLDS.values()
        if is_elsewhere and place.frame != self.world:
            return f"{place.name} is in the frame {place.frame}, which this robot is not"
        return ""
