"""How a simulated robot drives to a place: in short moves, each aimed afresh."""

from __future__ import annotations

import math

from voice_rl.motion.actions import Move
from voice_rl.motion.limits import Limits
from voice_rl.motion.pose import Pose

NEAR_M = 0.08
_AIMED = math.radians(4)
_HOP_M = 3.0


def next_move(pose: Pose, goal: Pose, limits: Limits) -> Move | None:
    """None once it is there, and faces as it should."""
    right, ahead = pose.sees(goal.x, goal.y)
    metres = math.hypot(right, ahead)
    hop_m = min(metres, _HOP_M, limits.farthest_m or math.inf)  # With 0, the drive refuses it.
    if metres > NEAR_M and limits.base == "holonomic":
        return Move("toward", right / metres, ahead / metres, metres=hop_m)
    angle = math.atan2(-right, ahead) if metres > NEAR_M else pose.turn_to(goal)
    if abs(angle) > _AIMED:
        return Move("turn", -math.copysign(1, angle), 0, degrees=math.degrees(abs(angle)))
    return Move("toward", 0, 1, metres=hop_m) if metres > NEAR_M else None
