"""Publishes `cmd_vel` in the type that the base takes."""

from __future__ import annotations

from geometry_msgs.msg import Twist, TwistStamped

from voice_rl.navigation.drive import STILL, Velocity
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import PUBLISH, from_velocity

SURVEY_S = 0.5
_ONLOOKERS = ("_", "rqt", "rosbag2")  # They take on whatever type is published.


class CmdVel:
    def __init__(self, node: VoiceNode) -> None:
        self._node, self._moving = node, False
        self._type = TwistStamped if node.settings.twist == "stamped" else Twist
        self._publisher = node.create_publisher(self._type, "cmd_vel", PUBLISH)
        node.create_timer(SURVEY_S, self._survey, clock=STEADY)

    @property
    def subscribers(self) -> int:
        return int(self._publisher.get_subscription_count())

    def bases(self) -> set[str]:
        """The subscribers that a message would reach now, by their DDS identity."""
        return set(self._listening().get(self._type.__name__, ()))

    def publish(self, velocity: Velocity) -> None:
        self._moving, message = velocity != STILL, from_velocity(velocity)
        if self._type is TwistStamped:
            message = TwistStamped(twist=message)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._node.settings.frame_id
        self._publisher.publish(message)

    def _listening(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for one in self._node.get_subscriptions_info_by_topic(self._publisher.topic_name):
            if one.node_name == "_NODE_NAME_UNKNOWN_" or not one.node_name.startswith(_ONLOOKERS):
                kind = one.topic_type.rpartition("/")[2]
                found.setdefault(kind, []).append(bytes(one.endpoint_gid).hex())
        return found

    def _survey(self) -> None:
        if self._node.settings.twist != "auto" or self._moving or not (found := self._listening()):
            return
        wanted = TwistStamped if "TwistStamped" in found else Twist
        if wanted is not self._type:
            self._node.destroy_publisher(self._publisher)
            self._type = wanted
            self._publisher = self._node.create_publisher(wanted, "cmd_vel", PUBLISH)
