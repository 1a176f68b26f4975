"""Stops the base when the policy dies or freezes during a move. Many bases never would."""

from __future__ import annotations

import math
import signal
import time
from typing import Any

from std_msgs.msg import Bool, String

from voice_rl.motion.drive import ZEROS
from voice_rl.motion.velocity import PUBLISH_HZ, STILL
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.cmd_vel import SURVEY_S, CmdVel
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import LATCHED, PUBLISH, SUBSCRIBE
from voice_rl.nodes.nav2 import ACCEPTS_S, SETTLES_S, Nav2

TIMEOUT_S = 0.18


class WatchdogNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("watchdog", **options)
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # Ctrl-Z freezes the policy too.
        self._cmd_vel = CmdVel(self)
        self._nav2 = Nav2(self, self._on_nav2_cancelled, ["navigate_to_pose"])
        self._zeros = self.create_timer(1 / PUBLISH_HZ, self._send_zero, clock=STEADY)
        self._zeros.cancel()
        self._zeros_until_s = self._cancels_until_s = 0.0
        self._timeout = self.create_timer(TIMEOUT_S, self._on_timeout, clock=STEADY)
        self._timeout.cancel()
        self.create_subscription(Bool, "policy/moving", self._on_moving, SUBSCRIBE)
        self.create_subscription(String, "policy/twist", self._on_twist, LATCHED)
        self._guarding = self.create_publisher(String, "watchdog/guarding", PUBLISH)
        self.create_timer(SURVEY_S, self._announce, clock=STEADY)

    def close(self) -> None:
        self._stop_if_moving()
        self._cmd_vel.survey.close()

    def _stop_if_moving(self) -> None:
        if not self._timeout.is_canceled():
            self._stop()

    def _announce(self) -> None:
        """Discovery takes each process its own time. The policy waits for this before it moves."""
        if self.count_publishers("policy/moving"):
            self._guarding.publish(String(data=" ".join(self._cmd_vel.bases())))

    def _on_twist(self, kind: String) -> None:
        if kind.data != self._cmd_vel.kind:
            self._stop_if_moving()  # A policy restarted mid-move must not strand that base.
            self._cmd_vel.switch_to(kind.data)

    def _on_moving(self, moving: Bool) -> None:
        self._cancels_until_s = 0.0
        if moving.data:
            self._timeout.reset()
            self._announce()
        else:
            self._timeout.cancel()

    def _on_timeout(self) -> None:
        self._cancels_until_s = time.monotonic() + ACCEPTS_S  # A goal may still be on its way.
        self._stop()
        self.get_logger().error("The policy went silent during a move, so the base was stopped.")

    def _stop(self) -> None:
        self._timeout.cancel()
        self._nav2.cancel()  # The move may be a goal of the policy's.
        for _ in range(ZEROS):
            self._cmd_vel.publish(STILL)
            time.sleep(0.02)

    def _on_nav2_cancelled(self) -> None:
        self._zeros_until_s = time.monotonic() + SETTLES_S
        self._zeros.reset()

    def _send_zero(self) -> None:
        self._cmd_vel.publish(STILL)
        if time.monotonic() < self._cancels_until_s:
            self._nav2.cancel()
        if time.monotonic() > self._zeros_until_s:
            self._zeros.cancel()


class WatchdogLink:
    """The policy's side. During a move, each of the two stops the base if the other goes silent."""

    def __init__(self, node: VoiceNode, cmd_vel: CmdVel) -> None:
        self._cmd_vel, self._needed = cmd_vel, node.settings.watchdog
        self._bases: set[str] = set()
        self._due_s = -math.inf  # when it must have been heard from again
        self._moving = node.create_publisher(Bool, "policy/moving", PUBLISH)
        self._twist = node.create_publisher(String, "policy/twist", LATCHED)
        node.create_subscription(String, "watchdog/guarding", self._on_guarding, SUBSCRIBE)
        self.tell_type()

    def guards(self) -> bool:
        """Whether the watchdog could stop every base that the policy would move."""
        alive = time.monotonic() < self._due_s
        return not self._needed or (alive and self._cmd_vel.bases() <= self._bases)

    def tell_type(self) -> None:
        self._twist.publish(String(data=self._cmd_vel.kind))

    def tell_moving(self, moving: bool) -> None:
        self._moving.publish(Bool(data=moving))
        if moving:
            self._due_s = min(self._due_s, time.monotonic() + TIMEOUT_S)

    def _on_guarding(self, message: String) -> None:
        self._bases, self._due_s = set(message.data.split()), time.monotonic() + 3 * SURVEY_S
