"""Publishes `cmd_vel`, and knows who else is on that topic."""

from __future__ import annotations

import posixpath
from collections import Counter
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.node import NodeNameNonExistentError

from voice_rl.motion.drive import Velocity
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.messages import PUBLISH, from_velocity

SURVEY_S = 0.5
_TYPES = {"Twist": Twist, "TwistStamped": TwistStamped}
_ONLOOKERS = ("_", "rqt", "rosbag2")  # They take on whatever type is published.
_NAMELESS = ("_NODE_NAME_UNKNOWN_", "_CREATED_BY_BARE_DDS_APP_")
_NO_NAME = "a program with no name"
_PARTICIPANT_BYTES = 12  # of an endpoint's identity, which all that one process has share


class CmdVel:
    def __init__(self, node: VoiceNode) -> None:
        self._node, self._settled = node, False
        self.kind = "TwistStamped" if node.settings.twist == "stamped" else "Twist"
        self._publisher = node.create_publisher(_TYPES[self.kind], "cmd_vel", PUBLISH)
        self.topic: str = self._publisher.topic_name

    @property
    def subscribers(self) -> int:
        return int(self._publisher.get_subscription_count())

    def bases(self) -> frozenset[str]:
        """The subscribers that a message would reach now, by their DDS identity."""
        return frozenset(bytes(x.endpoint_gid).hex() for x in self._listening().get(self.kind, ()))

    def publish(self, velocity: Velocity) -> None:
        message = from_velocity(velocity)
        if self.kind == "TwistStamped":
            message = TwistStamped(twist=message)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._node.settings.frame_id
        self._publisher.publish(message)

    def switch_to(self, kind: str) -> None:
        if kind != self.kind and kind in _TYPES:
            self._node.destroy_publisher(self._publisher)
            self._publisher = self._node.create_publisher(_TYPES[kind], "cmd_vel", PUBLISH)
            self.kind = kind

    def match_the_base(self) -> None:
        """Where both types are taken, the base is who has odometry, or else who was there first."""
        if not (found := self._listening()):
            return
        if len(found) > 1:
            odom = self._node.get_publishers_info_by_topic("odom")
            wheeled = set(map(_process, odom))
            found = {k: x for k, x in found.items() if wheeled & set(map(_process, x))} or found
        if not (self._settled and self.kind in found):
            self.switch_to("TwistStamped" if "TwistStamped" in found else "Twist")
        self._settled = True

    def mismatch(self) -> str:
        """Names the subscribers that take the other type."""
        deaf = [one for kind, x in self._listening().items() if kind != self.kind for one in x]
        names = ", ".join(sorted(map(_name, deaf)))
        way_out = "If that is the base, pass twist:=plain or twist:=stamped."
        return f"{self.topic} carries {self.kind}, which {names} cannot take. {way_out}" * bool(
            deaf
        )

    def rivalry(self) -> str:
        """Names whoever else reaches the base, on this topic or beyond a multiplexer."""
        node = self._node
        watchdog = node.get_publishers_info_by_topic("watchdog/guarding")
        topics = {self.topic: [node.get_fully_qualified_name(), *map(_name, watchdog)]}
        for one in self._listening().get(self.kind, ()):
            passed_on = self._velocity_topics(one.node_name, one.node_namespace)
            topics = {topic: [_name(one)] for topic in passed_on} | topics
        for topic, rightful in topics.items():
            if node.count_publishers(topic) > len(rightful):
                # Asking by topic would be remapped, from the base's cmd_vel to our own.
                names = Counter(
                    posixpath.join(namespace, name)
                    for name, namespace in node.get_node_names_and_namespaces()
                    if topic in self._velocity_topics(name, namespace)
                )
                return (
                    f"{', '.join(sorted(names - Counter(rightful))) or _NO_NAME} can publish "
                    f"straight to the base on {topic}, where a stop cannot overrule it. "
                    "Put twist_mux in between."
                )
        return ""

    def _velocity_topics(self, name: str, namespace: str) -> list[str]:
        """Those that a node publishes."""
        try:
            topics = self._node.get_publisher_names_and_types_by_node(name, namespace)
        except (NodeNameNonExistentError, RuntimeError):  # It has just left, or is no ROS node.
            return []
        return [topic for topic, kinds in topics if _kind(kinds[0]) in _TYPES]

    def _listening(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for one in self._node.get_subscriptions_info_by_topic("cmd_vel"):
            onlooker = one.node_name.startswith(_ONLOOKERS) and one.node_name not in _NAMELESS
            if not onlooker and _kind(one.topic_type) in _TYPES:
                found.setdefault(_kind(one.topic_type), []).append(one)
        return found


def _kind(topic_type: str) -> str:
    return topic_type.rpartition("/")[2]


def _name(endpoint: Any) -> str:
    if endpoint.node_name in _NAMELESS:
        return _NO_NAME
    return posixpath.join(endpoint.node_namespace, endpoint.node_name)


def _process(endpoint: Any) -> bytes:
    return bytes(endpoint.endpoint_gid[:_PARTICIPANT_BYTES])
