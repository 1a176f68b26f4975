"""Waits for a node's work cheaply. For each message, rclpy lists anew all it could wait for."""

from __future__ import annotations

import math
import time
from typing import Any
from weakref import WeakKeyDictionary

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.time_source import CLOCK_TOPIC
from rclpy.waitable import Waitable

from voice_rl.motion.velocity import PUBLISH_HZ
from voice_rl.nodes.diagnostics import STEADY

_EVENTS_S = 1.0  # They only warn of a QoS that does not match, and are half of the list.
_CLOCK_S = 0.75 / PUBLISH_HZ  # Gazebo sends up to a thousand a second, which would take a core.


class Executor(SingleThreadedExecutor):
    """Looks at `/clock` and at the middleware's events only now and then."""

    def __init__(self, node: Node) -> None:
        super().__init__(context=node.context)
        self._listed_s: WeakKeyDictionary[Any, float] = WeakKeyDictionary()
        topic = node.resolve_topic_name(CLOCK_TOPIC)
        self._clocks = [x for x in node.subscriptions if x.topic_name == topic]
        if self._clocks:  # A quiet node would otherwise not come back to it.
            node.create_timer(1 / PUBLISH_HZ, lambda: None, clock=STEADY)
        self.add_node(node)

    def can_execute(self, entity: Any) -> bool:
        if isinstance(entity, Waitable) or entity in self._clocks:
            now_s, pause_s = time.monotonic(), _CLOCK_S if entity in self._clocks else _EVENTS_S
            if now_s - self._listed_s.get(entity, -math.inf) < pause_s:
                return False
            self._listed_s[entity] = now_s
        return bool(super().can_execute(entity))
