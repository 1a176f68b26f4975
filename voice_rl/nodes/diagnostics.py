"""Reports on `/diagnostics`, as REP 107 describes."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from voice_rl.nodes.messages import PUBLISH

STEADY = Clock(clock_type=ClockType.STEADY_TIME)  # Timers go on when simulated time is paused.
_REMEMBER_S = 3.0


@dataclass(frozen=True)
class Report:
    name: str
    error: str = ""
    warning: str = ""
    values: dict[str, object] = field(default_factory=dict)
    message: str = "OK"  # when there is no trouble


class Diagnostics:
    """Publishes a node's reports once a second, and logs each new trouble."""

    def __init__(self, node: Node, reports: Callable[[], list[Report]]) -> None:
        self._node, self._reports = node, reports
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", PUBLISH)
        self._incident = "", 0.0
        self.troubles: list[str] = []
        node.create_timer(1.0, self._publish, clock=STEADY)

    @property
    def incident(self) -> str:
        """What was last noted, if that was a moment ago."""
        message, noted_s = self._incident
        return message if time.monotonic() - noted_s < _REMEMBER_S else ""

    def note(self, message: str) -> None:
        self._incident = message, time.monotonic()

    def _publish(self) -> None:
        reports = self._reports()
        message = DiagnosticArray(status=[self._status(report) for report in reports])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
        troubles = [text for report in reports if (text := report.error or report.warning)]
        for text in set(troubles) - set(self.troubles):
            self._node.get_logger().warning(text)
        self.troubles = troubles

    def _status(self, report: Report) -> DiagnosticStatus:
        status = DiagnosticStatus
        return status(
            level=status.ERROR if report.error else status.WARN if report.warning else status.OK,
            name=f"{self._node.get_fully_qualified_name()[1:]}: {report.name}",
            message=report.error or report.warning or report.message,
            hardware_id="voice_rl",
            values=[KeyValue(key=key, value=str(value)) for key, value in report.values.items()],
        )
