"""All that the policy node decides: commands go through the interlock to the drive."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from itertools import groupby

from voice_rl.audio.spectrum import Floats
from voice_rl.errors import InputError
from voice_rl.motion.actions import Move, Pace, Stop
from voice_rl.motion.drive import Drive
from voice_rl.motion.interlock import OLDEST_S, STALE_S, Interlock
from voice_rl.motion.limits import Limits
from voice_rl.motion.velocity import STILL, Velocity
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.outcomes import Outcome, Outcomes
from voice_rl.teaching.lesson import Lesson

STALE_SOUND = "Stale sound can only stop the robot. Is the computer busy, or its clock off?"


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
        self.listener, self.interlock, self._clock = listener, interlock, clock
        self.drive = Drive(limits)
        self.lesson: Lesson[Command] = Lesson(listener.memory)
        self.commands = self.dropped = 0
        self.outcomes = Outcomes()
        self.ages_s: deque[float] = deque(maxlen=250)
        self._broken = False

    def hear(self, frames: Floats, age_s: float, now_s: float) -> list[Command]:
        """Takes frames captured `age_s` ago. Returns the commands that it acts on.

        Raises InputError for sound that must not be used; `reject` is then due.
        """
        if not -STALE_S <= age_s <= OLDEST_S:
            raise InputError("Stale sound was dropped. Is the computer busy, or its clock off?")
        if self.interlock.follows_a_gap(age_s, now_s):
            self._interrupt(now_s)
        if age_s > STALE_S:  # Nav2 may be driving meanwhile, so a late "stop" still counts.
            self.dropped += 1
            self._cut_short("sound came late", now_s)
            self.interlock.be_wary(now_s)
        if self._broken:
            self.listener.reset()
            self.interlock.be_wary(now_s)
            self._broken = False
        began_s, not_understood = time.perf_counter(), self.listener.not_understood
        heard = self.listener.feed(frames)
        self.interlock.heard(frames, age_s, now_s)
        self.ages_s.append(age_s + time.perf_counter() - began_s)
        if self.listener.not_understood > not_understood:
            self.outcomes.add(Outcome.NOT_UNDERSTOOD, now_s)
        commands = []
        for _, answer in groupby(heard, lambda command: command.time_s):
            commands += self._obey(list(answer), now_s)
        return commands

    def reject(self, now_s: float) -> None:
        """Counts a message that could not be used."""
        self.dropped += 1
        self._interrupt(now_s)

    def switch(
        self, now_s: float, enabled: bool | None = None, latched: bool | None = None
    ) -> None:
        """Sets the enable switch or the emergency stop."""
        interlock = self.interlock
        if not interlock.listening:
            interlock.be_wary(now_s)
        interlock.enabled = interlock.enabled if enabled is None else enabled
        interlock.latched = interlock.latched if latched is None else latched
        if not interlock.listening:
            self._cut_short(interlock.objection(now_s), now_s)
        if latched:
            self.drive.stop()

    def velocity(self, now_s: float) -> Velocity | None:
        """What to publish now. None while idle, so that others can use the base."""
        drive, faults = self.drive, self.drive.faults
        if drive.moving and (reason := self.interlock.reason_to_stop(now_s, drive.duration_s)):
            drive.stop(fault=reason)
        velocity = STILL if self.interlock.latched else drive.velocity(self._robot_s(now_s))
        if drive.faults > faults:
            self.outcomes.add(Outcome.CUT_SHORT, now_s, drive.fault)
        return velocity

    def _robot_s(self, now_s: float) -> float:
        return self._clock() if self._clock else now_s

    def _obey(self, steps: list[Command], now_s: float) -> list[Command]:
        """Takes one answer, and carries out all of it or none."""
        if reason := self._carry_out(steps, now_s):
            self.outcomes.add(Outcome.REFUSED, now_s, reason)
            return []
        self.outcomes.add(Outcome.OBEYED, now_s, ", then ".join(x.text for x in steps))
        for command in steps:
            self.lesson.issued(command, now_s)
        self.commands += len(steps)
        return steps

    def _carry_out(self, steps: list[Command], now_s: float) -> str:
        first, drive, interlock = steps[0], self.drive, self.interlock
        if interlock.listening and isinstance(first.action, Stop):
            drive.stop()
            return ""
        is_late = self.listener.time_s - first.time_s > STALE_S
        if reason := interlock.objection(now_s) or "the sound came too late" * is_late:
            return drive.refuse(reason)
        if isinstance(first.action, Pace):
            return drive.change_pace(first.action)
        moves = [x.action for x in steps if isinstance(x.action, Move)]
        if first.follows or first.amends:
            return drive.follow(moves, self._robot_s(now_s), first.amends)
        interlock.set_off()
        return drive.start(moves, self._robot_s(now_s), first.guess)

    def _interrupt(self, now_s: float) -> None:
        self._broken = True
        self._cut_short("sound was lost", now_s)

    def _cut_short(self, reason: str, now_s: float) -> None:
        if self.drive.moving:
            self.drive.stop(fault=reason)
            self.outcomes.add(Outcome.CUT_SHORT, now_s, reason)
