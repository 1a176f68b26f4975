"""Between ROS messages and plain values."""

from __future__ import annotations

import array
import importlib
import math
import time
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseWithCovarianceStamped, Twist
from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray, MultiArrayDimension

from voice_rl.audio.spectrum import BANDS, RATE_HZ, Floats, to_int16
from voice_rl.errors import InputError
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import Velocity

# Reliable publishers and best-effort subscribers each work with either kind of partner.
PUBLISH = QoSProfile(depth=8)
SUBSCRIBE = QoSProfile(depth=8, reliability=ReliabilityPolicy.BEST_EFFORT)
# For a node that may be held up for seconds, and must lose no sound meanwhile.
PATIENT = QoSProfile(depth=125, reliability=ReliabilityPolicy.BEST_EFFORT)
LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
AUDIO_LABEL = f"mono_{RATE_HZ}_hz"
LONGEST_MESSAGE_S = 1
LONGEST_SPEECH_S = 10


def from_samples(samples: Floats) -> Int16MultiArray:
    message = Int16MultiArray(data=array.array("h", to_int16(samples).tobytes()))
    size = len(samples)
    message.layout.dim = [MultiArrayDimension(label=AUDIO_LABEL, size=size, stride=size)]
    return message


def to_samples(message: Int16MultiArray, longest_s: int = LONGEST_MESSAGE_S) -> Floats:
    """A message with no layout is taken to be mono at 16 kHz."""
    layout = [(dimension.label, dimension.size) for dimension in message.layout.dim]
    if layout and layout != [(AUDIO_LABEL, len(message.data))]:
        raise InputError(f'Audio laid out as {layout} was dropped. Send one "{AUDIO_LABEL}" row.')
    if len(message.data) > longest_s * RATE_HZ:
        raise InputError(f"Audio over {longest_s} s long was dropped. Send it as it comes.")
    return np.frombuffer(message.data, np.int16) * np.float32(1 / 32768)


def wall_stamp() -> Time:
    """Sound runs on the wall clock, even when the robot is simulated."""
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    return Time(sec=seconds, nanosec=nanoseconds)


def age_s(stamp: Time) -> float:
    return float(time.time() - stamp.sec - stamp.nanosec / 1e9)


def from_array(pixels: np.ndarray, encoding: str, stamp: Time) -> Image:
    height, width = pixels.shape[:2]
    data = array.array("B", pixels.tobytes())
    image = Image(
        height=height, width=width, encoding=encoding, step=len(data) // height, data=data
    )
    image.header.stamp = stamp
    return image


def to_frames(image: Image) -> Floats:
    shape = image.encoding, image.width, image.step, len(image.data), bool(image.is_bigendian)
    if shape != ("32FC1", BANDS, 4 * BANDS, 4 * BANDS * image.height, False) or not (
        0 < image.height <= 101 * LONGEST_MESSAGE_S
    ):
        raise InputError(f"A malformed spectrum was dropped. It must be 32FC1 and {BANDS} wide.")
    return np.frombuffer(image.data, np.float32).reshape(-1, BANDS)


def from_velocity(velocity: Velocity) -> Twist:
    twist = Twist()
    twist.linear.x, twist.linear.y, twist.angular.z = (float(x) + 0.0 for x in velocity)
    return twist


def to_velocity(twist: Twist) -> Velocity:
    return Velocity(twist.linear.x, twist.linear.y, twist.angular.z)


def from_pose(pose: Pose, stamp: Time) -> Odometry:
    odometry = Odometry(child_frame_id="base_link")
    odometry.header.stamp, odometry.header.frame_id = stamp, "odom"
    position, orientation = odometry.pose.pose.position, odometry.pose.pose.orientation
    position.x, position.y = float(pose.x), float(pose.y)
    orientation.z, orientation.w = math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)
    return odometry


def to_pose(odometry: Odometry | PoseWithCovarianceStamped) -> Pose:
    position, q = odometry.pose.pose.position, odometry.pose.pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return Pose(position.x, position.y, yaw)


def turtle_pose_type() -> Any:
    for module in ("turtlesim_msgs.msg", "turtlesim.msg"):  # from Kilted on, and before
        try:
            return importlib.import_module(module).Pose
        except ImportError:
            continue
    raise InputError("turtlesim is not installed. Run: sudo apt install ros-$ROS_DISTRO-turtlesim")
