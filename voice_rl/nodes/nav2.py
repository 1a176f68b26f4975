"""Cancels whatever Nav2 is doing. Every action has this service, so `nav2_msgs` is not needed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from action_msgs.srv import CancelGoal
from rclpy.node import Node

# Those that send goals to others come first, or they would go on to their next.
_ACTIONS = (
    "follow_waypoints follow_gps_waypoints dock_robot undock_robot navigate_through_poses "
    "navigate_to_pose follow_path spin backup drive_on_heading assisted_teleop"
).split()


class Nav2:
    """`on_cancelled` is called as a goal may be cancelled, and again once one has been."""

    def __init__(self, node: Node, on_cancelled: Callable[[], None]) -> None:
        self._on_cancelled = on_cancelled
        self._asked: dict[Any, Any] = {}
        self._clients = [
            node.create_client(CancelGoal, f"{name}/_action/cancel_goal") for name in _ACTIONS
        ]

    def cancel(self) -> None:
        ready = [client for client in self._clients if client.service_is_ready()]
        for client in ready:
            if client in self._asked:  # A server that never answers must not cost memory.
                client.remove_pending_request(self._asked[client])
            # A request with no goal and no stamp cancels them all.
            self._asked[client] = client.call_async(CancelGoal.Request())
            self._asked[client].add_done_callback(self._on_answer)
        if ready:
            self._on_cancelled()  # The answer can be lost, and Nav2 may send once more.

    def _on_answer(self, answer: Any) -> None:
        if answer.result() and answer.result().goals_canceling:
            self._on_cancelled()
