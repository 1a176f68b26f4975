"""All that the policy node decides: commands go through the interlock to the drive."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

from voice_rl.audio.spectrum import Floats
from voice_rl.errors import InputError
from voice_rl.motion.actions import Stop
from voice_rl.motion.drive import STILL, Drive, Limits, Velocity
from voice_rl.motion.interlock import STALE_S, Interlock
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.listener import Listener
from voice_rl.teaching.lesson import Lesson


class Pilot:
    """Spectrum in, velocity out. Times are real seconds on any steady clock.

    Moves are timed on `clock`, if the robot has one of its own.
    """

    def __init__(
        self,
        listener: Listener,
        limits: Limits,
        interlock: Interlock,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self._listener, self.interlock, self._clock = listener, interlock, clock
        self.drive = Drive(limits)
        self.lesson: Lesson[Command] = Lesson(listener.memory)
        self.commands = self.dropped = 0
        self.last_command: Command | None = None
        self.cut_short = ""  # why the interlock last ended a move
        self.ages_s: deque[float] = deque(maxlen=250)
        self._broken = False

    def hear(self, frames: Floats, age_s: float, now_s: float) -> list[Command]:
        """Takes frames captured `age_s` ago. Returns the commands that it acts on.

        Raises InputError for sound that must not be used; `reject` is then due.
        """
        if not abs(age_s) <= STALE_S:
            raise InputError("Stale sound was dropped. Is the computer busy, or its clock off?")
        if self.interlock.follows_a_gap(now_s):
            self._interrupt()
        if self._broken:
            self._listener.reset()
            self.interlock.be_wary(now_s)
            self._broken = False
        began_s = time.perf_counter()
        heard = self._listener.feed(frames)
        self.interlock.heard(frames, now_s)
        self.ages_s.append(age_s + time.perf_counter() - began_s)
        commands = [command for command in heard if self._admit(command, now_s)]
        for command in commands:
            self.drive.start(command.action, self._robot_s(now_s), command.guess)
            self.lesson.issued(command, now_s)
            self.commands, self.last_command = self.commands + 1, command
        return commands

    def reject(self) -> None:
        """Counts a message that could not be used."""
        self.dropped += 1
        self._interrupt()

    def switch(
        self, now_s: float, enabled: bool | None = None, latched: bool | None = None
    ) -> None:
        """Sets the enable switch or the emergency stop."""
        interlock = self.interlock
        if not interlock.listening:
            interlock.be_wary(now_s)
        interlock.enabled = interlock.enabled if enabled is None else enabled
        interlock.latched = interlock.latched if latched is None else latched
        if latched or (not interlock.enabled and self.drive.moving):
            self.drive.stop()

    def velocity(self, now_s: float) -> Velocity | None:
        """What to publish now. None while idle, so that others can use the base."""
        drive = self.drive
        if drive.moving and (reason := self.interlock.reason_to_stop(now_s, drive.duration_s)):
            self.cut_short = reason
            drive.stop()
        return STILL if self.interlock.latched else drive.velocity(self._robot_s(now_s))

    def _robot_s(self, now_s: float) -> float:
        return self._clock() if self._clock else now_s

    def _admit(self, command: Command, now_s: float) -> bool:
        if isinstance(command.action, Stop):
            return self.interlock.listening
        fresh = self._listener.time_s - command.time_s <= STALE_S
        return fresh and self.interlock.admit_move(now_s)

    def _interrupt(self) -> None:
        self._broken = True
        if self.drive.moving:
            self.drive.stop()
