"""Gives the locator the robot's pose: from AMCL and `odom`, or from a simulation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node

from voice_rl.motion.locator import Locator
from voice_rl.motion.pose import Pose
from voice_rl.nodes.clock import RobotClock
from voice_rl.nodes.messages import LATCHED, LATEST, to_pose, turtle_pose_type
from voice_rl.nodes.sensors import While


def follow_pose(
    node: Node, locator: Locator, clock: RobotClock, wanted: Callable[[], bool]
) -> None:
    def on_odometry(odometry: Odometry) -> None:
        locator.saw(odometry.header.frame_id, to_pose(odometry), clock.now_s())

    def on_turtle(pose: Any) -> None:
        locator.saw("", Pose(pose.x, pose.y, pose.theta), clock.now_s())

    def on_amcl(pose: PoseWithCovarianceStamped) -> None:
        locator.localized(pose.header.frame_id, to_pose(pose))

    group = While(wanted)
    if locator.world == "turtlesim":
        kind = turtle_pose_type()
        node.create_subscription(kind, "turtle1/pose", on_turtle, LATEST, callback_group=group)
    else:
        node.create_subscription(Odometry, "odom", on_odometry, LATEST, callback_group=group)
    if not locator.world:
        node.create_subscription(PoseWithCovarianceStamped, "amcl_pose", on_amcl, LATCHED)
