"""Stops the base when the policy dies or freezes during a move. Many bases never would."""

from __future__ import annotations

import time
from typing import Any

from std_msgs.msg import Bool, String

from voice_rl.navigation.drive import STILL, ZEROS
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.cmd_vel import SURVEY_S, CmdVel
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import PUBLISH, SUBSCRIBE

TIMEOUT_S = 0.18


class WatchdogNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("watchdog", **options)
        self._cmd_vel = CmdVel(self)
        self._timeout = self.create_timer(TIMEOUT_S, self._on_timeout, clock=STEADY)
        self._timeout.cancel()
        self.create_subscription(Bool, "policy/moving", self._on_moving, SUBSCRIBE)
        self._guarding = self.create_publisher(String, "watchdog/guarding", PUBLISH)
        self.create_timer(SURVEY_S, self._announce, clock=STEADY)

    def close(self) -> None:
        if not self._timeout.is_canceled():
            self._stop()

    def _announce(self) -> None:
        """Discovery takes each process its own time. The policy waits for this before it moves."""
        if self.count_publishers("policy/moving"):
            self._guarding.publish(String(data=" ".join(self._cmd_vel.bases())))

    def _on_moving(self, moving: Bool) -> None:
        if moving.data:
            self._timeout.reset()
        else:
            self._timeout.cancel()

    def _on_timeout(self) -> None:
        self._stop()
        self.get_logger().error("The policy went silent during a move, so the base was stopped.")

    def _stop(self) -> None:
        self._timeout.cancel()
        for _ in range(ZEROS):
            self._cmd_vel.publish(STILL)
            time.sleep(0.02)


class Guarded:
    """The policy's side: whether the watchdog could stop every base that the policy would move."""

    def __init__(self, node: VoiceNode, cmd_vel: CmdVel) -> None:
        self._cmd_vel, self._needed = cmd_vel, node.settings.watchdog
        self._bases: set[str] = set()
        self._heard_s = float("-inf")
        node.create_subscription(String, "watchdog/guarding", self._on_guarding, SUBSCRIBE)

    def __call__(self) -> bool:
        alive = time.monotonic() - self._heard_s < 3 * SURVEY_S
        return not self._needed or (alive and self._cmd_vel.bases() <= self._bases)

    def _on_guarding(self, message: String) -> None:
        self._bases, self._heard_s = set(message.data.split()), time.monotonic()
