"""The clock that motion and pictures are timed on. Timeouts and sound never use it."""

from __future__ import annotations

import math
import time

from rclpy.node import Node


class RobotClock:
    """`/clock` with `use_sim_time`, and otherwise a steady one."""

    def __init__(self, node: Node) -> None:
        self._ros = node.get_clock()
        self._latest_s, self._ticked_s = 0.0, -math.inf

    @property
    def simulated(self) -> bool:
        return bool(self._ros.ros_time_is_active)

    def now_s(self) -> float:
        return self._ros.now().nanoseconds / 1e9 if self.simulated else time.monotonic()

    def paused_s(self) -> float:
        """Real seconds since it was seen to run. That is only as exact as this is asked often."""
        if (now_s := self.now_s()) != self._latest_s:
            self._latest_s, self._ticked_s = now_s, time.monotonic()
        return time.monotonic() - self._ticked_s
