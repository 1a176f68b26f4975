"""Publishes `cmd_vel` in the type that the base takes."""

from __future__ import annotations

from geometry_msgs.msg import Twist, TwistStamped

from voice_rl.navigation.drive import STILL, Velocity
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import PUBLISH, from_velocity

_ONLOOKERS = ("_", "rqt", "rosbag2")  # They take on whatever type is published.


class CmdVel:
    def __init__(self, node: VoiceNode) -> None:
        self._node, self._moving = node, False
        self._type = TwistStamped if node.settings.twist == "stamped" else Twist
        self._publisher = node.create_publisher(self._type, "cmd_vel", PUBLISH)
        if node.settings.twist == "auto":
            node.create_timer(0.5, self._match_base, clock=STEADY)

    @property
    def subscribers(self) -> int:
        return int(self._publisher.get_subscription_count())

    def publish(self, velocity: Velocity) -> None:
        self._moving, message = velocity != STILL, from_velocity(velocity)
        if self._type is TwistStamped:
            message = TwistStamped(twist=message)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._node.settings.frame_id
        self._publisher.publish(message)

    def _match_base(self) -> None:
        subscribers = self._node.get_subscriptions_info_by_topic(self._publisher.topic_name)
        types = {x.topic_type for x in subscribers if not x.node_name.startswith(_ONLOOKERS)}
        wanted = TwistStamped if "geometry_msgs/msg/TwistStamped" in types else Twist
        if types and wanted is not self._type and not self._moving:
            self._node.destroy_publisher(self._publisher)
            self._type, self._publisher = (
                wanted,
                self._node.create_publisher(wanted, "cmd_vel", PUBLISH),
            )
