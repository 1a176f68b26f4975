"""Hears `spectrum`, publishes `cmd_vel`, and with `learn` learns from `reward`."""

from __future__ import annotations

import time
from functools import partial
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import String
from std_srvs.srv import SetBool

from voice_rl.errors import InputError
from voice_rl.motion.actions import Stop
from voice_rl.motion.drive import ZEROS
from voice_rl.motion.interlock import STALE_S, Interlock
from voice_rl.motion.velocity import PUBLISH_HZ, STILL
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.outcomes import Outcome
from voice_rl.navigation.pilot import STALE_SOUND, Pilot
from voice_rl.nodes.clock import RobotClock
from voice_rl.nodes.cmd_vel import SURVEY_S, CmdVel
from voice_rl.nodes.diagnostics import STEADY, Report
from voice_rl.nodes.emergency_stop import EmergencyStop
from voice_rl.nodes.learning import LearningNode
from voice_rl.nodes.messages import PATIENT, PUBLISH, age_s, to_frames
from voice_rl.nodes.nav2 import Nav2
from voice_rl.nodes.sensors import Sensors
from voice_rl.nodes.sound_topics import SoundSubscription
from voice_rl.nodes.value import ValuePublisher
from voice_rl.nodes.watchdog import WatchdogLink
from voice_rl.storage import user_path

_NAV2_SETTLES_S = 1.0  # It goes on sending for a moment after a goal is cancelled.
# For so long simulated time may have stood still before a move is refused, or ended.
_PAUSE_BEFORE_S, _PAUSE_DURING_S = 1.0, 5.0


class PolicyNode(LearningNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("policy", Brain.load, **options)

    def set_up(self, brain: Brain) -> None:
        self._brain, settings = brain, self.settings
        if settings.actions:
            self._brain.add_actions(user_path(settings.actions))
        self._time, self._cmd_vel = RobotClock(self), CmdVel(self)
        self._watchdog = WatchdogLink(self, self._cmd_vel)
        self._nav2 = Nav2(self, self._on_nav2_cancelled)
        self._emergency_stop = EmergencyStop(self, lambda latched: self._switch(latched=latched))
        self.pilot = Pilot(
            Listener(self._brain, settings.learn),
            settings,
            Interlock(may_move=lambda: not self._hindrance(), bases=self._cmd_vel.bases),
            self._time.now_s,
        )
        self.pilot.switch(time.monotonic(), latched=self._emergency_stop.latched)
        self._sensors = Sensors(self, self.pilot.drive, self._time)
        self._driving = self.create_timer(1 / PUBLISH_HZ, self._drive, clock=STEADY)
        self.create_timer(SURVEY_S, self._survey, clock=STEADY)
        self._command = self.create_publisher(String, "command", PUBLISH)
        ValuePublisher(self, self._brain)
        self.create_service(SetBool, "policy/enable", self._on_enable)
        self.learn_from("reward", self.pilot.lesson.reward)
        self.learn_from("sim/reward", partial(self.pilot.lesson.reward, hint=True))
        self._spectrum = SoundSubscription(self, Image, "spectrum", self._on_spectrum, PATIENT)

    def settings_changed(self) -> None:
        self.pilot.drive.limits = self.settings

    def close(self) -> None:
        if self.pilot.drive.moving:
            self.pilot.drive.stop()
        for _ in range(ZEROS):
            if self._drive():
                time.sleep(0.01)
        self._spectrum.close()
        self._cmd_vel.survey.close()
        super().close()

    def _on_spectrum(self, image: Image) -> None:
        now_s, waited_s = time.monotonic(), age_s(image.header.stamp)
        try:
            self._spectrum.require_one_source()
            commands = self.pilot.hear(to_frames(image), waited_s, now_s)
        except InputError as error:
            self.pilot.reject(now_s)
            self.diagnostics.note(str(error))
            return
        self.pilot.interlock.was_busy(time.monotonic() - now_s)
        if waited_s > STALE_S:
            self.diagnostics.note(STALE_SOUND)
        if commands:
            self._drive_now()
        if any(isinstance(command.action, Stop) for command in commands):
            self._nav2.cancel()
        for command in commands:
            self._command.publish(String(data=command.name))
            self.get_logger().info(command.text)

    def _on_nav2_cancelled(self) -> None:
        if not self.pilot.drive.moving:
            self.pilot.drive.stop(zeros=round(_NAV2_SETTLES_S * PUBLISH_HZ))
            self._drive_now()

    def _survey(self) -> None:
        self._time.paused_s()
        self._sensors.survey()
        self._emergency_stop.publish()
        if self.pilot.interlock.latched:
            self._nav2.cancel()
        if self.settings.twist == "auto" and not self.pilot.drive.moving:
            kind = self._cmd_vel.kind
            self._cmd_vel.match_the_base()
            if self._cmd_vel.kind != kind:
                self._watchdog.tell_type()

    def _drive_now(self) -> None:
        self._driving.reset()
        self._drive()

    def _drive(self) -> bool:
        velocity = self.pilot.velocity(time.monotonic())
        if velocity is None:
            self._driving.cancel()
            return False
        # The watchdog is armed before a move, and stood down only after the stop has gone out.
        if velocity != STILL:
            self._watchdog.tell_moving(True)
        self._cmd_vel.publish(velocity)
        if velocity == STILL:
            self._watchdog.tell_moving(False)
        return True

    def _switch(self, **switches: bool) -> str:
        self.pilot.switch(time.monotonic(), **switches)
        self._drive_now()
        if self.pilot.interlock.latched:
            self._nav2.cancel()
        return self._held_back() or "Listening."

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> Any:
        response.success, response.message = True, self._switch(enabled=request.data)
        return response

    def _hindrance(self) -> str:
        """What outside the policy forbids a move."""
        if unheard := self._cmd_vel.unheard():
            return unheard
        if self._time.paused_s() > (
            _PAUSE_DURING_S if self.pilot.drive.moving else _PAUSE_BEFORE_S
        ):
            return "use_sim_time is set, but /clock is not running."
        return "" if self._watchdog.guards() else "Waiting for the watchdog to find the base."

    def _held_back(self) -> str:
        if self.pilot.interlock.latched:
            release = self.resolve_service_name("policy/release")
            return f"The emergency stop is latched. Call {release} to go on."
        if not self.pilot.interlock.enabled:
            return f"Disabled. Call {self.resolve_service_name('policy/enable')} to go on."
        return self._hindrance()

    def reports(self) -> list[Report]:
        pilot, survey, kind = self.pilot, self._cmd_vel.survey, self._cmd_vel.kind
        deaf = "No sound is arriving." if pilot.interlock.is_deaf(time.monotonic()) else ""
        median, worst = np.round(np.percentile(pilot.ages_s or [0], [50, 100]) * 1000, 1)
        slow = "Sound takes over 100 ms to be judged. Is the computer busy?" if median > 100 else ""
        dropped = self.diagnostics.incident or self._spectrum.rivalry()
        drive = {"commands": pilot.commands, "last_cut_short": pilot.drive.fault}
        outcome, said = pilot.outcomes.latest(time.monotonic())
        counts = {x.name.lower(): pilot.outcomes.counts[x] for x in list(Outcome)[1:]}
        trouble = said if outcome in (Outcome.REFUSED, Outcome.CUT_SHORT) else ""
        return [
            Report("latency", deaf, slow, {"median_ms": median, "worst_ms": worst}),
            Report("dropped sound", "", dropped, {"dropped": pilot.dropped}),
            self.brain_report(taught_tries=len(self._brain.tries)),
            Report("drive", self._emergency_stop.fault, self._held_back(), drive),
            Report("speech", "", trouble, {"outcome": outcome.name.lower(), **counts}, said),
            Report("base", "", survey.rivalry(kind) or survey.mismatch(kind)),
        ]
