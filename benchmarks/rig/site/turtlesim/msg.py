"""Pose2D has the fields of turtlesim's Pose that are read: x, y and theta."""

from geometry_msgs.msg import Pose2D as Pose

__all__ = ["Pose"]
