"""Sends Nav2 a goal, and cancels whatever it is doing. Neither needs `nav2_msgs`."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped
from rclpy.node import Node

from voice_rl.motion.actions import Place
from voice_rl.nodes.messages import LATCHED, PUBLISH, from_pose

SETTLES_S = 1.0  # Nav2 goes on sending for a moment after a goal is cancelled.
_USUALLY_ACCEPTS_S, ACCEPTS_S = 0.3, 5.0
_ENDINGS = {
    GoalStatus.STATUS_SUCCEEDED: "",
    GoalStatus.STATUS_CANCELED: "the goal was cancelled",
    GoalStatus.STATUS_ABORTED: "Nav2 gave up, or took another goal",
}
# Those that send goals to others come first, or they would go on to their next.
_ACTIONS = (
    "follow_waypoints follow_gps_waypoints dock_robot undock_robot navigate_through_poses "
    "navigate_to_pose follow_path spin backup drive_on_heading assisted_teleop"
).split()


class Nav2:
    """`on_cancelled` is called as a goal may be cancelled, and again once one has been."""

    def __init__(
        self, node: Node, on_cancelled: Callable[[], None], actions: Sequence[str] = _ACTIONS
    ) -> None:
        self._on_cancelled = on_cancelled
        self._asked: dict[Any, Any] = {}
        self._clients = {
            name: node.create_client(CancelGoal, f"{name}/_action/cancel_goal") for name in actions
        }

    def can_cancel(self, action: str) -> bool:
        return bool(self._clients[action].service_is_ready())

    def cancel(self) -> None:
        ready = [client for client in self._clients.values() if client.service_is_ready()]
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


class Goal:
    """The goal that voice_rl sent. Nav2 gives it its id, so it is the next new one."""

    def __init__(self, node: Node, nav2: Nav2) -> None:
        self._nav2 = nav2
        self._publisher = node.create_publisher(PoseStamped, "goal_pose", PUBLISH)
        self._status = node.create_subscription(
            GoalStatusArray, "navigate_to_pose/_action/status", self._on_status, LATCHED
        )
        self._node = node
        self._statuses: dict[bytes, int] = {}
        self._id: bytes | None = None
        self._sent_s, self._is_unwanted, self._owes_cancel = -math.inf, False, False

    @property
    def _is_awaited(self) -> bool:
        return self._id is None and time.monotonic() - self._sent_s < 2 * ACCEPTS_S

    def objection(self) -> str:
        if self._is_awaited:  # Its id would be taken for the next one's.
            return "Nav2 has yet to take the last goal"
        is_there = self._publisher.get_subscription_count()
        if is_there and self._node.count_publishers(self._status.topic_name):
            return "" if self._nav2.can_cancel("navigate_to_pose") else "Nav2 is not ready"
        return "Nav2 is not running"

    def send(self, place: Place) -> None:
        goal = PoseStamped()  # Its stamp is zero, which means the latest transform.
        goal.header.frame_id = place.frame
        goal.pose = from_pose(place.pose, goal.header.stamp).pose.pose
        self._id, self._sent_s, self._is_unwanted = None, time.monotonic(), False
        self._owes_cancel = False
        self._publisher.publish(goal)

    def result(self) -> str | None:
        """None while it lasts, and then why it failed, if it did."""
        if self._id is None:
            return None if time.monotonic() - self._sent_s < ACCEPTS_S else "Nav2 took no goal"
        ending = _ENDINGS.get(self._statuses.get(self._id, GoalStatus.STATUS_ABORTED))
        return (self.objection() or None) if ending is None else ending

    def cancel(self) -> None:
        """A goal that has ended is left, since Nav2 may have someone else's by now."""
        self._is_unwanted = True
        if self._id is None or self._statuses.get(self._id) not in _ENDINGS:
            self._owes_cancel = not self._nav2.can_cancel("navigate_to_pose")
            self._nav2.cancel()

    def survey(self) -> None:
        """Nav2 drives on while the link to it is down."""
        if self._owes_cancel and self._nav2.can_cancel("navigate_to_pose"):
            self._owes_cancel = False
            self.cancel()

    def close(self) -> None:
        """Nobody will be left to see a goal accepted after it was cancelled."""
        if self._is_unwanted and self._id is None and time.monotonic() - self._sent_s < ACCEPTS_S:
            time.sleep(_USUALLY_ACCEPTS_S)
            self._nav2.cancel()

    def _on_status(self, message: GoalStatusArray) -> None:
        statuses = {bytes(x.goal_info.goal_id.uuid): x.status for x in message.status_list}
        new = [key for key in statuses if key not in self._statuses]
        self._statuses = statuses
        if new and self._is_awaited:
            self._id = new[-1]
            if self._is_unwanted:  # The cancel came before Nav2 had a goal to cancel.
                self.cancel()
