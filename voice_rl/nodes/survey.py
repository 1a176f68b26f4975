"""Who takes the robot's velocities, and who else sends some, as far as ROS can tell."""

from __future__ import annotations

import posixpath
from collections import Counter
from typing import Any

from rclpy.node import Node, NodeNameNonExistentError

KINDS = ("Twist", "TwistStamped")
_ONLOOKERS = ("_", "rqt", "rosbag2")  # They take on whatever type is published.
_NAMELESS = ("_NODE_NAME_UNKNOWN_", "_CREATED_BY_BARE_DDS_APP_")
_PARTICIPANT_BYTES = 12  # of an endpoint's identity, which all that one process has share


class Survey:
    """Follows `cmd_vel` through whatever passes it on, such as twist_mux or a smoother."""

    def __init__(self, node: Node) -> None:
        self._own_name = node.get_fully_qualified_name()
        self.topic, self._odom, self._guarding = map(
            node.resolve_topic_name, ("cmd_vel", "odom", "watchdog/guarding")
        )
        # The node itself would remap a question about the base's cmd_vel to one about its own.
        self._graph = Node(
            f"_{node.get_name()}_survey",
            context=node.context,
            namespace=node.get_namespace(),
            use_global_arguments=False,
            enable_rosout=False,
            start_parameter_services=False,
        )

    def close(self) -> None:
        self._graph.destroy_node()

    def takers(self) -> dict[str, list[Any]]:
        """The subscribers of `cmd_vel` itself, by the type that they take."""
        found: dict[str, list[Any]] = {}
        for one in self._subscribers(self.topic):
            found.setdefault(_kind(one.topic_type), []).append(one)
        return found

    def wheeled(self, subscribers: list[Any]) -> bool:
        """Whether one of them is in a process that publishes odometry."""
        odom = self._graph.get_publishers_info_by_topic(self._odom)
        return bool(set(map(_process, odom)) & set(map(_process, subscribers)))

    def reached(self, kind: str) -> frozenset[str]:
        """Every subscriber that a message of this type would come to now, by its DDS identity."""
        return frozenset(
            bytes(one.endpoint_gid).hex()
            for _, found in self._route(kind).values()
            for one in found
        )

    def dead_end(self, kind: str) -> str:
        """The topic beyond a multiplexer that nothing takes. A base's own reports may go unread."""
        for topic, (source, found) in self._route(kind).items():
            if topic != self.topic and "mux" in source and not found:
                return topic
        return ""

    def mismatch(self, kind: str) -> str:
        """Names the subscribers that take the other type."""
        deaf = [one for other, found in self.takers().items() if other != kind for one in found]
        names = ", ".join(sorted(map(_name, deaf)))
        way_out = "If that is the base, pass twist:=plain or twist:=stamped."
        return f"{self.topic} carries {kind}, which {names} cannot take. {way_out}" * bool(deaf)

    def rivalry(self, kind: str) -> str:
        """Names whoever else publishes on the way to the base."""
        watchdog = self._graph.get_publishers_info_by_topic(self._guarding)
        for topic, (source, _) in reversed(self._route(kind).items()):
            senders = Counter(map(_name, self._graph.get_publishers_info_by_topic(topic)))
            if rivals := senders - Counter([source, *map(_name, watchdog)]):
                return (
                    f"{', '.join(sorted(rivals))} can publish straight to the base on {topic}, "
                    "where a stop cannot overrule it. Put twist_mux in between."
                )
        return ""

    def _route(self, kind: str) -> dict[str, tuple[str, list[Any]]]:
        """For each topic on the way: who passes our velocities to it, and who takes them."""
        route = {self.topic: (self._own_name, self.takers().get(kind, []))}
        takers = list(route[self.topic][1])
        for one in takers:
            for topic in self._velocity_topics(one):
                if topic not in route:
                    route[topic] = _name(one), self._subscribers(topic)
                    takers += route[topic][1]
        return route

    def _velocity_topics(self, one: Any) -> list[str]:
        try:
            topics = self._graph.get_publisher_names_and_types_by_node(
                one.node_name, one.node_namespace
            )
        except (NodeNameNonExistentError, RuntimeError):  # It has just left, or is no ROS node.
            return []
        return [topic for topic, kinds in topics if _kind(kinds[0]) in KINDS]

    def _subscribers(self, topic: str) -> list[Any]:
        return [
            one
            for one in self._graph.get_subscriptions_info_by_topic(topic)
            if _kind(one.topic_type) in KINDS
            and (one.node_name in _NAMELESS or not one.node_name.startswith(_ONLOOKERS))
        ]


def _kind(topic_type: str) -> str:
    return topic_type.rpartition("/")[2]


def _name(endpoint: Any) -> str:
    if endpoint.node_name in _NAMELESS:
        return "a program with no name"
    return posixpath.join(endpoint.node_namespace, endpoint.node_name)


def _process(endpoint: Any) -> bytes:
    return bytes(endpoint.endpoint_gid[:_PARTICIPANT_BYTES])
