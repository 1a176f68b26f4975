"""The rest of the robot, as the agenda sees it: Nav2, and the user's own topics and services."""

from __future__ import annotations

from typing import Any

from rclpy.exceptions import NameValidationException
from rclpy.node import Node

from voice_rl.errors import InputError
from voice_rl.motion.action_tables import Errands, Message
from voice_rl.motion.actions import Place
from voice_rl.nodes.message_types import filled, type_named
from voice_rl.nodes.messages import PUBLISH
from voice_rl.nodes.nav2 import Goal


class Recipients:
    """A `motion.agenda.Others`."""

    def __init__(self, node: Node, goal: Goal) -> None:
        self._node, self._goal = node, goal
        self._ends: dict[tuple[str, str], tuple[Any, Any]] = {}  # a type, and who sends it
        self._contents: dict[Message, Any] = {}
        self._pending: tuple[Any, Any] | None = None  # a client, and the answer that it awaits

    def prepare(self, errands: Errands) -> None:
        """Comes after the node's own topics, so that a clash with one of them is named."""
        for one in (x for steps in errands.values() for x in steps if isinstance(x, Message)):
            try:
                self._prepare(one)
            except (InputError, NameValidationException, RuntimeError) as error:
                raise InputError(f'The action "{one.name}": {error}') from error

    def objection(self, item: Place | Message) -> str:
        if isinstance(item, Place):
            return self._goal.objection()
        end = self._end(item)
        if item.verb == "publish":
            return "" if end.get_subscription_count() else f"nothing subscribes to {end.topic_name}"
        return "" if end.service_is_ready() else f"nothing serves {item.to}"

    def begin(self, item: Place | Message) -> None:
        if isinstance(item, Place):
            self._goal.send(item)
        elif item.verb == "publish":
            self._end(item).publish(self._contents[item])
        else:
            if self._pending:  # A server that never answers must not cost memory.
                self._pending[0].remove_pending_request(self._pending[1])
            self._pending = self._end(item), self._end(item).call_async(self._contents[item])

    def result(self, item: Place | Message) -> str | None:
        if isinstance(item, Place):
            return self._goal.result()
        if item.verb == "publish" or not self._pending:
            return ""
        if not self._pending[1].done():
            return self.objection(item) or None
        answer = self._pending[1].result()
        said = f": {answer.message}".rstrip(".") if getattr(answer, "message", "") else ""
        return "" if getattr(answer, "success", True) else f"{item.to} failed{said}"

    def cancel_goal(self) -> None:
        self._goal.cancel()

    def _end(self, one: Message) -> Any:
        return self._ends[one.verb, one.to][1]

    def _prepare(self, one: Message) -> None:
        publishes, node = one.verb == "publish", self._node
        kind = type_named(one.type, "msg" if publishes else "srv")
        if kind.__name__ in ("Twist", "TwistStamped"):
            raise InputError("Nothing would end a velocity that is published. Give x and y.")
        self._contents[one] = filled(kind if publishes else kind.Request, one.data)
        if (key := (one.verb, one.to)) not in self._ends:
            make = node.create_publisher if publishes else node.create_client
            self._ends[key] = kind, make(kind, one.to, *[PUBLISH] * publishes)
        if self._ends[key][0] is not kind:
            raise InputError(f"{one.to} is given two types.")
