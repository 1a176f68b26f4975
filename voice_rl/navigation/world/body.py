"""The simulated robot: a point inside the arena's walls that starts facing up."""

from __future__ import annotations

import math

import numpy as np

from voice_rl.motion.limits import Limits
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import Velocity
from voice_rl.navigation.world import arena

START = Pose(0.0, 0.0, math.pi / 2)
# One command moves it one stride.
LIMITS = Limits(base="holonomic", speed=arena.STRIDE / 0.48, hold_s=0.47, acceleration=50.0)


def moved(pose: Pose, velocity: Velocity, seconds: float) -> Pose:
    free = pose.after(velocity, seconds)
    x, y = arena.inside(np.array(free[:2]))
    return Pose(float(x), float(y), free.yaw)
