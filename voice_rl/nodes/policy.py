"""Hears `spectrum`, publishes `cmd_vel`, and with `learn` learns from `reward`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Float32
from std_srvs.srv import SetBool, Trigger

from voice_rl.errors import InputError
from voice_rl.keeper import Keeper
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.drive import RATE_HZ, STILL
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.pilot import Pilot
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.cmd_vel import CmdVel
from voice_rl.nodes.diagnostics import STEADY, Diagnostics, Report
from voice_rl.nodes.messages import PUBLISH, SUBSCRIBE, age_s, to_frames
from voice_rl.nodes.value import ValuePublisher
from voice_rl.nodes.watchdog import Guarded


class PolicyNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("policy", **options)
        settings = self.settings
        self.keeper: Keeper[Brain] | None = None
        if settings.learn:
            self.keeper = Keeper(
                Brain.load, settings.brain, Path(settings.out) if settings.out else None
            )
            self.get_logger().info(f'What is learned is saved in "{self.keeper.path}".')
            self.create_subscription(Float32, "reward", self._on_reward, SUBSCRIBE)
        self._brain = self.keeper.brain if self.keeper else Brain.load(settings.brain)
        if settings.actions:
            self._brain.add_actions(Path(settings.actions).expanduser())
        self._cmd_vel = CmdVel(self)
        self._guarded = Guarded(self, self._cmd_vel)
        self.pilot = Pilot(Listener(self._brain, settings.learn), settings, self._guarded)
        self._moving = self.create_publisher(Bool, "policy/moving", PUBLISH)
        self._driving = self.create_timer(1 / RATE_HZ, self._drive, clock=STEADY)
        ValuePublisher(self, self._brain)
        self.create_service(Trigger, "policy/emergency_stop", self._on_emergency_stop)
        self.create_service(Trigger, "policy/release", self._on_release)
        self.create_service(SetBool, "policy/enable", self._on_enable)
        self.diagnostics = Diagnostics(self, self._reports)
        self.create_subscription(Image, "spectrum", self._on_spectrum, SUBSCRIBE)

    def settings_changed(self) -> None:
        self.pilot.drive.limits = self.settings

    def close(self) -> None:
        if self.pilot.drive.moving:
            self.pilot.drive.stop()
        while self._drive():
            time.sleep(0.01)
        if self.keeper:
            self.keeper.close()

    def _on_spectrum(self, image: Image) -> None:
        try:
            commands = self.pilot.hear(
                to_frames(image), age_s(image.header.stamp), time.monotonic()
            )
        except InputError as error:
            self.pilot.reject()
            self.diagnostics.note(str(error))
            return
        for command in commands:
            self._drive_now()
            self.get_logger().info(command.action.name + " (a guess)" * command.guess)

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
            self._moving.publish(Bool(data=True))
        self._cmd_vel.publish(velocity)
        if velocity == STILL:
            self._moving.publish(Bool(data=False))
        return True

    def _on_reward(self, reward: Float32) -> None:
        try:
            if self.keeper and self.pilot.lesson.reward(reward.data, time.monotonic()):
                self.keeper.save()
        except InputError as error:
            self.diagnostics.note(str(error))

    def _switch(self, response: Any, **switches: bool) -> Any:
        self.pilot.switch(time.monotonic(), **switches)
        self._drive_now()
        response.success, response.message = True, self._held_back() or "Listening."
        return response

    def _on_emergency_stop(self, _: Trigger.Request, response: Trigger.Response) -> Any:
        return self._switch(response, latched=True)

    def _on_release(self, _: Trigger.Request, response: Trigger.Response) -> Any:
        return self._switch(response, latched=False)

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> Any:
        return self._switch(response, enabled=request.data)

    def _held_back(self) -> str:
        if self.pilot.latched:
            return "The emergency stop is latched. Call policy/release to go on."
        if not self.pilot.enabled:
            return "Disabled. Call policy/enable to go on."
        return "" if self._guarded() else "Waiting for the watchdog to find the base."

    def _reports(self) -> list[Report]:
        pilot = self.pilot
        deaf = "No sound is arriving." if pilot.is_deaf(time.monotonic()) else ""
        unheard = "" if self._cmd_vel.subscribers else "Nothing subscribes to cmd_vel."
        median, worst = np.round(np.percentile(pilot.ages_s or [0], [50, 100]) * 1000, 1)
        slow = "Sound takes over 100 ms to be judged. Is the computer busy?" if median > 100 else ""
        brain = {
            "brain": self.settings.brain,
            "taught_tries": len(self._brain.tries),
            "saved_in": self.keeper.path if self.keeper else "",
        }
        return [
            Report("latency", deaf, slow, {"median_ms": median, "worst_ms": worst}),
            Report("dropped sound", "", self.diagnostics.incident, {"dropped": pilot.dropped}),
            Report("brain", self.keeper.fault if self.keeper else "", "", brain),
            Report("drive", "", self._held_back() or unheard, {"commands": pilot.commands}),
        ]
