"""The arena: a simulated robot or an outside one, its goals, its guide and its reward."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from geometry_msgs.msg import PointStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image
from std_msgs.msg import Float32, Int16MultiArray

from voice_rl.audio.spectrum import STEP_S
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import STILL
from voice_rl.navigation.world import arena, body
from voice_rl.navigation.world.guide import Guide
from voice_rl.navigation.world.picture import picture
from voice_rl.navigation.world.referee import Referee
from voice_rl.nodes import markers, messages
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.clock import RobotClock
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import PUBLISH, SUBSCRIBE
from voice_rl.nodes.sound_topics import SoundPublisher

_TIMEOUT_S = 0.5  # for cmd_vel, and for an outside robot's pose
_SETTLE_STEPS = 25  # of silence before the guide's first word


class SimNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("sim", **options)
        settings = self.settings
        self._rng = np.random.default_rng(None if settings.seed < 0 else settings.seed)
        self._guide = Guide(settings.guide, self._rng, settings.words) if settings.guide else None
        self.referee: Referee | None = None
        self._pose, self._velocity, self._frame = body.START, STILL, "odom"
        self._updated_s, self._steps = -math.inf, 0
        self._simulated = settings.pose == "simulated"
        self._time = RobotClock(self)
        self._stepped_s = self._time.now_s()
        self._odom = None
        if self._simulated:
            kind = TwistStamped if settings.twist == "stamped" else Twist
            self.create_subscription(kind, "cmd_vel", self._on_twist, SUBSCRIBE)
        elif settings.pose == "odom":
            self.create_subscription(Odometry, "odom", self._on_odometry, SUBSCRIBE)
        else:
            kind = messages.turtle_pose_type()
            self.create_subscription(kind, "turtle1/pose", self._on_turtle, SUBSCRIBE)
        if settings.pose != "odom":
            self._odom = self.create_publisher(Odometry, "odom", PUBLISH)
        self._audio = SoundPublisher(self, Int16MultiArray, "audio") if self._guide else None
        self._goal = self.create_publisher(PointStamped, "goal", PUBLISH)
        if self._guide:
            self._reward = self.create_publisher(Float32, "reward", PUBLISH)
        else:  # A person may not be steering toward the goal, so this is only a hint.
            self._reward = self.create_publisher(Float32, "sim/reward", PUBLISH)
        self._image = self.create_publisher(Image, "sim/image", PUBLISH)
        self.create_timer(STEP_S, self._step, clock=STEADY)
        markers.publish_markers(self, 0.1, self._markers)

    def close(self) -> None:
        if self._audio:
            self._audio.close()

    def _on_twist(self, message: Twist | TwistStamped) -> None:
        velocity = messages.to_velocity(getattr(message, "twist", message))
        self._velocity = velocity if np.isfinite(velocity).all() else STILL
        self._updated_s = time.monotonic()

    def _on_odometry(self, odometry: Odometry) -> None:
        self._frame = odometry.header.frame_id
        self._on_pose(messages.to_pose(odometry))

    def _on_turtle(self, pose: Any) -> None:
        self._on_pose(Pose(pose.x, pose.y, pose.theta))

    def _on_pose(self, pose: Pose) -> None:
        if np.isfinite(pose).all():
            self._pose, self._updated_s = pose, time.monotonic()

    def _step(self) -> None:
        if self._audio and not (self._steps or self._audio.has_audience()):
            return
        self._steps += 1
        if self._guide and self._audio:
            self._audio.publish(messages.from_samples(self._guide.sound()))
        fresh = time.monotonic() - self._updated_s < _TIMEOUT_S
        if self._simulated:
            self._pose = body.moved(self._pose, self._velocity if fresh else STILL, self._tick_s())
        elif not fresh:
            return  # The guide never talks to a robot that it cannot see.
        self.referee = self.referee or Referee(
            self._pose, self._guide, self._rng, self.settings.scale, self.settings.phrases
        )
        if self._steps > _SETTLE_STEPS:
            self._judge(self.referee)
        self._publish(self.referee)

    def _tick_s(self) -> float:
        """How far the robot's time has run since the last step."""
        before_s, self._stepped_s = self._stepped_s, self._time.now_s()
        return min(max(self._stepped_s - before_s, 0), 1) if self._time.simulated else STEP_S

    def _judge(self, referee: Referee) -> None:
        goals = referee.goals
        if turn := referee.step(self._pose):
            self._reward.publish(Float32(data=float(turn.feedback)))
        if referee.goals > goals:
            self.get_logger().info(f"Goal reached: {referee.goals} of {referee.episodes}.")

    def _markers(self) -> Iterator[Any]:
        if referee := self.referee:
            frame, scale = self._frame, self.settings.scale
            goal, radius_m = Pose(*referee.goal, 0), arena.GOAL_RADIUS * scale
            x, y = referee.centre
            yield markers.square("arena", frame, Pose(x, y, 0), arena.SIZE * scale)
            yield markers.disc("arena", frame, goal, radius_m, markers.GREEN)
            yield markers.arrow("arena", frame, self._pose, markers.WHITE)

    def _publish(self, referee: Referee) -> None:
        stamp = self.get_clock().now().to_msg()
        if self._odom:
            self._odom.publish(messages.from_pose(self._pose, stamp))
        if self._steps % 3 == 0:
            goal = PointStamped()
            goal.header.stamp, goal.header.frame_id = stamp, self._frame
            goal.point.x, goal.point.y = referee.goal
            self._goal.publish(goal)
            if self._image.get_subscription_count():
                self._image.publish(messages.from_array(picture(referee), "rgb8", stamp))
