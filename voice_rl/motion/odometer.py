"""How far a move has come: by odometry where there is any, and else by what was commanded."""

from __future__ import annotations

import numpy as np

from voice_rl.motion.limits import Limits
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import Velocity

STALE_S = 0.25
_STALE = "odom went stale"
_JUMP = (0.05, 0.1)  # m and rad beyond what top speed could explain
_JITTER_S = 0.2  # in when poses arrive
_LEAST_SHARE = 0.4  # of a commanded motion that a working base makes
_LAG_S = 0.6  # that a working base may take to follow


class Odometer:
    """Motions are forward, left and turn, each added up in the robot's own frame."""

    def __init__(self) -> None:
        self.has_odometry = self._had_pose = False
        self._unseen = np.zeros(3)  # commanded since the last pose
        self.set_off(0.0)

    def set_off(self, now_s: float) -> None:
        """Poses from before now are not needed, so none has to be read while the robot is idle."""
        self._pose: Pose | None = None
        self._jumped = False
        self.resume(now_s)
        self.restart()

    def resume(self, now_s: float) -> None:
        self._seen_s = now_s

    def restart(self) -> None:
        self._seen, self._shortfall = -self._unseen, np.zeros(3)

    def along(self, way: Velocity) -> float:
        return float((self._seen + self._unseen) @ way / np.linalg.norm(way))

    def commanded(self, velocity: Velocity, seconds: float) -> None:
        self._unseen = self._unseen + velocity.times(seconds)

    def saw(self, pose: Pose, now_s: float, limits: Limits) -> None:
        if not np.isfinite(pose).all():
            return
        self.has_odometry, self._had_pose, motion = True, True, self._unseen
        if self._pose:
            right, ahead = self._pose.sees(pose.x, pose.y)
            motion = np.array([ahead, -right, self._pose.turn_to(pose)])
            seconds = 1.5 * (now_s - self._seen_s + _JITTER_S)
            self._jumped |= np.hypot(right, ahead) > _JUMP[0] + limits.speed * seconds
            self._jumped |= abs(motion[2]) > _JUMP[1] + limits.turn_speed * seconds
        # A base that still coasts the other way is no more stuck than one that stands.
        made = np.maximum(motion * np.sign(self._unseen), 0)
        self._shortfall = np.maximum(self._shortfall + _LEAST_SHARE * abs(self._unseen) - made, 0)
        self._seen, self._unseen = self._seen + motion, np.zeros(3)
        self._pose, self._seen_s = pose, now_s

    def silence(self, now_s: float) -> str:
        """A base that has died falls silent long before ROS notices that it is gone."""
        return _STALE if self._had_pose and now_s - self._seen_s > STALE_S else ""

    def fault(self, way: Velocity, now_s: float) -> str:
        """Why a move at this velocity can no longer be measured, if it cannot."""
        if self.has_odometry and now_s - self._seen_s > STALE_S:
            return _STALE
        if self._jumped:
            return "odom jumped"
        if self._shortfall.max() > _LEAST_SHARE * _LAG_S * np.linalg.norm(way):
            return "odom shows that the base is stuck"
        return ""
