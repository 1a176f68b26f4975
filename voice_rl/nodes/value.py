"""Publishes the critic's `policy/value`. Pose and goal reach nothing else in the policy."""

from __future__ import annotations

from geometry_msgs.msg import PointStamped
from nav_msgs.msg import Odometry
from std_msgs.msg import Float32

from voice_rl.navigation.brain import Brain
from voice_rl.navigation.critic import Critic
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.messages import PUBLISH, SUBSCRIBE, to_pose


class ValuePublisher:
    def __init__(self, node: VoiceNode, brain: Brain) -> None:
        if brain.has("critic"):
            self._node, self._value = node, Critic(brain)
            self._goal: tuple[float, float] | None = None
            self._publisher = node.create_publisher(Float32, "policy/value", PUBLISH)
            node.create_subscription(PointStamped, "goal", self._on_goal, SUBSCRIBE)

    def _on_goal(self, goal: PointStamped) -> None:
        if self._goal is None:  # A robot that has no goals is spared the cost of its odometry.
            self._node.create_subscription(Odometry, "odom", self._on_odometry, SUBSCRIBE)
        self._goal = goal.point.x, goal.point.y

    def _on_odometry(self, odometry: Odometry) -> None:
        if self._goal:
            right, ahead = (
                x / self._node.settings.scale for x in to_pose(odometry).sees(*self._goal)
            )
            self._publisher.publish(Float32(data=self._value(right, ahead)))
