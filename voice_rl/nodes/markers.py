"""`markers`, for RViz. Nothing is drawn while nobody looks."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from geometry_msgs.msg import Point, Vector3
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from voice_rl.motion.pose import Pose
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import PUBLISH, from_pose

GREEN, BLUE, WHITE = (0.2, 0.8, 0.3), (0.3, 0.5, 1.0), (1.0, 1.0, 1.0)
_LIFETIME_S = 2

Colour = tuple[float, float, float]


def publish_markers(node: Node, every_s: float, draw: Callable[[], Iterable[Marker]]) -> None:
    publisher = node.create_publisher(MarkerArray, "markers", PUBLISH)

    def publish() -> None:
        if publisher.get_subscription_count():
            markers = list(draw())
            for number, marker in enumerate(markers):
                marker.id, marker.lifetime.sec = number, _LIFETIME_S
            publisher.publish(MarkerArray(markers=markers))

    node.create_timer(every_s, publish, clock=STEADY)


def arrow(group: str, frame: str, pose: Pose, colour: Colour) -> Marker:
    return _marker(Marker.ARROW, group, frame, pose, (0.4, 0.08, 0.08), colour)


def disc(group: str, frame: str, pose: Pose, radius_m: float, colour: Colour) -> Marker:
    return _marker(Marker.CYLINDER, group, frame, pose, (2 * radius_m, 2 * radius_m, 0.02), colour)


def label(group: str, frame: str, pose: Pose, text: str) -> Marker:
    marker = _marker(Marker.TEXT_VIEW_FACING, group, frame, pose, (0, 0, 0.25), WHITE)
    marker.text, marker.pose.position.z = text, 0.4
    return marker


def square(group: str, frame: str, centre: Pose, side_m: float) -> Marker:
    marker = _marker(Marker.LINE_STRIP, group, frame, centre, (0.03, 0, 0), WHITE)
    corners = [(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]
    marker.points = [Point(x=x * side_m / 2, y=y * side_m / 2) for x, y in corners]
    return marker


def _marker(
    kind: int, group: str, frame: str, pose: Pose, size: tuple[float, ...], colour: Colour
) -> Marker:
    """Its stamp is zero, which RViz takes to mean the latest transform."""
    marker = Marker(type=kind, ns=group)
    marker.header.frame_id = frame
    marker.pose = from_pose(pose, marker.header.stamp).pose.pose
    marker.scale = Vector3(**dict(zip("xyz", map(float, size), strict=True)))
    marker.color = ColorRGBA(a=1.0, **dict(zip("rgb", colour, strict=True)))
    return marker
