"""Stops the base when the policy dies or freezes during a move. Many bases never would."""

from __future__ import annotations

import time
from typing import Any

from std_msgs.msg import Bool

from voice_rl.navigation.drive import STILL, ZEROS
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.cmd_vel import CmdVel
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import SUBSCRIBE

TIMEOUT_S = 0.18


class WatchdogNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("watchdog", **options)
        self._cmd_vel = CmdVel(self)
        self._timeout = self.create_timer(TIMEOUT_S, self._on_timeout, clock=STEADY)
        self._timeout.cancel()
        self.create_subscription(Bool, "policy/moving", self._on_moving, SUBSCRIBE)

    def close(self) -> None:
        if not self._timeout.is_canceled():
            self._stop()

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
