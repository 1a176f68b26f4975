"""Hears `spectrum`, publishes `cmd_vel`, and with `learn` learns from `reward`."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import String
from std_srvs.srv import SetBool

from voice_rl.errors import InputError
from voice_rl.motion.actions import Place, Stop
from voice_rl.motion.drive import ZEROS
from voice_rl.motion.interlock import STALE_S, Interlock
from voice_rl.motion.locator import WORLDS
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import PUBLISH_HZ, STILL
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.outcomes import Outcome
from voice_rl.navigation.pilot import STALE_SOUND, Pilot
from voice_rl.nodes import markers
from voice_rl.nodes.clock import RobotClock
from voice_rl.nodes.cmd_vel import SURVEY_S, CmdVel
from voice_rl.nodes.diagnostics import STEADY, Report
from voice_rl.nodes.emergency_stop import EmergencyStop
from voice_rl.nodes.errands import Recipients
from voice_rl.nodes.learning import LearningNode
from voice_rl.nodes.messages import PATIENT, PUBLISH, age_s, to_frames
from voice_rl.nodes.nav2 import SETTLES_S, Goal, Nav2
from voice_rl.nodes.sensors import Sensors
from voice_rl.nodes.sound_topics import SoundSubscription
from voice_rl.nodes.value import ValuePublisher
from voice_rl.nodes.watchdog import WatchdogLink
from voice_rl.nodes.whereabouts import follow_pose
from voice_rl.storage import user_path

_NO_STOP = "This brain knows no word for stop, so continuous is off. Teach it one."
# For so long simulated time may have stood still before a move is refused, or ended.
_PAUSE_BEFORE_S, _PAUSE_DURING_S = 1.0, 5.0


class PolicyNode(LearningNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("policy", Brain.load, **options)

    def set_up(self, brain: Brain) -> None:
        self._brain, settings, self._was_moving = brain, self.settings, False
        errands = brain.add_actions(user_path(settings.actions)) if settings.actions else {}
        self._time, self._cmd_vel = RobotClock(self), CmdVel(self)
        self._watchdog = WatchdogLink(self, self._cmd_vel)
        self._nav2 = Nav2(self, self._on_nav2_cancelled)
        self._goal = Goal(self, self._nav2)
        recipients = Recipients(self, self._goal)
        self._emergency_stop = EmergencyStop(self, lambda latched: self._switch(latched=latched))
        self.pilot = Pilot(
            Listener(self._brain, settings.learn, hears_reward=settings.learn),
            settings,
            Interlock(may_move=lambda: not self._hindrance(), bases=self._cmd_vel.bases),
            self._time.now_s,
            recipients,
            errands,
            WORLDS.get(settings.pose, ""),
        )
        self.pilot.outcomes.on_add = self._log
        self.settings_changed()
        if settings.learn or errands or brain.further_actions:
            wanted = lambda: settings.learn or self.pilot.agenda.busy  # noqa: E731
            follow_pose(self, self.pilot.locator, self._time, wanted)
        if settings.learn:
            self.create_subscription(String, "teach/action", partial(self._show, False), PUBLISH)
            self.create_subscription(String, "teach/place", partial(self._show, True), PUBLISH)
        markers.publish_markers(self, SURVEY_S, self._markers)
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
        recipients.prepare(errands)

    def settings_changed(self) -> None:
        continuous = self.settings.continuous and self._knows_stop()
        self.pilot.drive.limits = replace(self.settings, continuous=continuous)

    def close(self) -> None:
        if self.pilot.busy:
            self.pilot.halt()
        for _ in range(ZEROS):
            if self._drive():
                time.sleep(0.01)
        self._goal.close()
        self._spectrum.close()
        self._cmd_vel.survey.close()
        super().close()

    def _on_spectrum(self, image: Image) -> None:
        now_s, waited_s = time.monotonic(), age_s(image.header.stamp)
        changes = self.pilot.lesson.changes
        try:
            self._spectrum.require_one_source()
            commands = self.pilot.hear(to_frames(image), waited_s, now_s)
        except InputError as error:
            self.pilot.reject(now_s)
            self.diagnostics.note(str(error))
            return
        self.pilot.interlock.was_busy(time.monotonic() - now_s)
        self._keep_if_changed(changes)
        if waited_s > STALE_S:
            self.diagnostics.note(STALE_SOUND)
        if commands:
            self._drive_now()
        if any(isinstance(command.action, Stop) for command in commands):
            self._nav2.cancel()
        for command in commands:
            self._command.publish(String(data=command.name))
            self.get_logger().info(command.text)

    def _show(self, is_place: bool, name: String) -> None:
        changes = self.pilot.lesson.changes
        self.pilot.show(name.data.strip(), time.monotonic(), is_place)
        self._keep_if_changed(changes)

    def _keep_if_changed(self, changes: int) -> None:
        if self.autosave and self.pilot.lesson.changes > changes:
            self.autosave.save()

    def _log(self, outcome: Outcome, said: str) -> None:
        if outcome not in (Outcome.OBEYED, Outcome.NOT_UNDERSTOOD):
            self.get_logger().info(said)

    def _knows_stop(self) -> bool:
        return self.pilot.listener.knows_stop

    def _markers(self) -> Iterator[Any]:
        locator = self.pilot.locator
        for place in self._brain.further_actions:
            if isinstance(place, Place) and not locator.distrust(place):
                frame = "odom" if locator.world else place.frame
                yield markers.arrow("places", frame, place.pose, markers.BLUE)
                yield markers.label("places", frame, place.pose, place.name)
        if said := self.pilot.outcomes.details[Outcome.OBEYED]:
            frame = "odom" if locator.world else self.settings.frame_id
            yield markers.label("command", frame, Pose(0, 0, 0), said)

    def _on_nav2_cancelled(self) -> None:
        """This can come in the middle of a step of the pilot's, so the zeros wait for the timer."""
        if not self.pilot.busy:
            self.pilot.drive.stop(zeros=round(SETTLES_S * PUBLISH_HZ))
            if self._driving.is_canceled():
                self._driving.reset()

    def _survey(self) -> None:
        self._time.paused_s()
        self._sensors.survey()
        self._goal.survey()
        if self.settings.continuous:
            self.settings_changed()  # A word for stop may have been taught meanwhile.
        self._emergency_stop.publish()
        if self.pilot.interlock.latched:
            self._nav2.cancel()
        if self.settings.twist == "auto" and not self.pilot.busy:
            kind = self._cmd_vel.kind
            self._cmd_vel.match_the_base()
            if self._cmd_vel.kind != kind:
                self._watchdog.tell_type()

    def _drive_now(self) -> None:
        self._driving.reset()
        self._drive()

    def _drive(self) -> bool:
        velocity = self.pilot.velocity(time.monotonic())
        # The watchdog is armed before a move, and stood down only after the stop has gone out.
        moving = velocity not in (None, STILL) or self.pilot.agenda.is_navigating
        if moving:
            self._watchdog.tell_moving(True)
        if velocity is not None:
            self._cmd_vel.publish(velocity)
        if not moving and (velocity is not None or self._was_moving):
            self._watchdog.tell_moving(False)
        self._was_moving = moving
        if velocity is None and not self.pilot.busy:
            self._driving.cancel()
        return velocity is not None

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
        if self._time.paused_s() > (_PAUSE_DURING_S if self.pilot.busy else _PAUSE_BEFORE_S):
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
            self.brain_report(
                "" if self._knows_stop() else _NO_STOP, taught_tries=len(self._brain.tries)
            ),
            Report("drive", self._emergency_stop.fault, self._held_back(), drive),
            Report("speech", "", trouble, {"outcome": outcome.name.lower(), **counts}, said),
            Report("base", "", survey.rivalry(kind) or survey.mismatch(kind)),
        ]
