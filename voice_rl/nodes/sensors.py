"""Gives the drive `odom` and `scan`, where the robot has them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from sensor_msgs.msg import LaserScan

from voice_rl.motion.drive import Drive
from voice_rl.nodes.clock import RobotClock
from voice_rl.nodes.messages import LATEST, to_pose


class Sensors:
    def __init__(self, node: Node, drive: Drive, clock: RobotClock) -> None:
        self._node, self._drive, self._clock = node, drive, clock
        self._stamps: dict[type, Any] = {}
        self._odom = node.create_subscription(
            Odometry, "odom", self._on_odometry, LATEST, callback_group=While(lambda: drive.moving)
        ).topic_name
        self._scan = node.create_subscription(LaserScan, "scan", self._on_scan, LATEST).topic_name

    def survey(self) -> None:
        """A sensor that has once had a publisher is expected from then on."""
        self._drive.odometer.has_odometry |= self._node.count_publishers(self._odom) > 0
        self._drive.scanner.is_there |= self._node.count_publishers(self._scan) > 0

    def _on_odometry(self, odometry: Odometry) -> None:
        if self._is_new(odometry):
            self._drive.odometer.saw(to_pose(odometry), self._clock.now_s(), self._drive.limits)

    def _on_scan(self, scan: LaserScan) -> None:
        if self._is_new(scan):
            ranges = np.asarray(scan.ranges)
            angles = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
            self._drive.scanner.saw(angles, ranges, scan.range_min, self._clock.now_s())

    def _is_new(self, message: Odometry | LaserScan) -> bool:
        """A driver that has hung may repeat its last message. Some never stamp theirs."""
        stamp, before = message.header.stamp, self._stamps.get(type(message))
        self._stamps[type(message)] = stamp
        return bool(stamp != before or not (stamp.sec or stamp.nanosec))


class While(ReentrantCallbackGroup):
    """Its topics are read only while wanted. Odometry all day would cost as much as listening."""

    def __init__(self, wanted: Callable[[], bool]) -> None:
        super().__init__()
        self._wanted = wanted

    def can_execute(self, entity: Any) -> bool:
        return self._wanted()
