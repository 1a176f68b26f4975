"""All that the policy node decides: commands go through the interlock to the drive."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable
from itertools import groupby

from voice_rl.audio.spectrum import Floats
from voice_rl.errors import InputError
from voice_rl.motion.action_tables import Errands
from voice_rl.motion.actions import BAD, GOOD, REMEMBER, STOP, Cue, Errand, Move, Pace, Place, Stop
from voice_rl.motion.agenda import Agenda, Item, Nobody, Others, drives
from voice_rl.motion.drive import Drive
from voice_rl.motion.interlock import OLDEST_S, STALE_S, Interlock
from voice_rl.motion.limits import Limits
from voice_rl.motion.locator import Locator
from voice_rl.motion.velocity import STILL, Velocity
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.outcomes import Outcome, Outcomes
from voice_rl.navigation.showing import Showing
from voice_rl.teaching.lesson import Lesson

STALE_SOUND = "Stale sound can only stop the robot. Is the computer busy, or its clock off?"


class Pilot:
    """Spectrum in, velocity out. Times are real seconds on any steady clock.

    Moves are timed on `clock`, if the robot has one of its own. Without `others`, nothing leaves
    the pilot but velocities.
    """

    def __init__(
        self,
        listener: Listener,
        limits: Limits,
        interlock: Interlock,
        clock: Callable[[], float] | None = None,
        others: Others | None = None,
        errands: Errands | None = None,
        world: str = "",
    ) -> None:
        self.listener, self.interlock, self._clock = listener, interlock, clock
        self.drive, self.locator = Drive(limits), Locator(world)
        self.agenda = Agenda(self.drive, self.locator, others or Nobody())
        self._errands, self._errand_began_s, self._now_s = errands or {}, 0.0, 0.0
        self.lesson: Lesson[Command] = Lesson(listener.memory)
        self._showing = Showing(
            listener.brain, self.lesson, lambda x: self.locator.here(x, self._robot_s(self._now_s))
        )
        self.commands = self.dropped = 0
        self.outcomes = Outcomes()
        self.ages_s: deque[float] = deque(maxlen=250)
        self._broken = False

    @property
    def busy(self) -> bool:
        return self.drive.moving or self.agenda.busy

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
        listener, began_s = self.listener, time.perf_counter()
        not_understood, unaddressed = listener.not_understood, listener.unaddressed
        listener.needs_name = not self._showing.is_open(now_s)
        listener.is_under_way = self.busy
        heard = listener.feed(frames)
        self.interlock.heard(frames, age_s, now_s)
        self.ages_s.append(age_s + time.perf_counter() - began_s)
        if listener.not_understood > not_understood:
            self.outcomes.add(Outcome.NOT_UNDERSTOOD, now_s)
        if listener.unaddressed > unaddressed:
            self.outcomes.add(Outcome.UNADDRESSED, now_s)
        commands = []
        for _, answer in groupby(heard, lambda command: command.time_s):
            commands += self._obey(list(answer), now_s)
        return commands

    def show(self, name: str, now_s: float, is_place: bool = False) -> None:
        """The next words will mean the action of this name, or the place where the robot stands."""
        self._now_s, showing = now_s, self._showing
        try:
            if self.busy:
                raise InputError("Nothing can be shown while the robot is under way.")
            said = (showing.of_this_place if is_place else showing.of_action)(name, now_s)
        except InputError as error:
            showing.end()
            said = str(error)
        self.outcomes.add(Outcome.TEACHING, now_s, said)

    def halt(self) -> None:
        self.drive.stop()
        self.agenda.drop()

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
        drive, agenda, robot_s = self.drive, self.agenda, self._robot_s(now_s)
        duration_s = math.inf if agenda.will_drive else drive.duration_s
        if drive.moving or agenda.will_drive:
            self._cut_short(self.interlock.reason_to_stop(now_s, duration_s), now_s)
        elif agenda.busy:
            so_far_s = now_s - self._errand_began_s
            self._cut_short(self.interlock.reason_to_stop(now_s, so_far_s, moves=False), now_s)
        if agenda.busy and (result := agenda.advance(robot_s)) is not None:
            ending = Outcome.CUT_SHORT if result else Outcome.FINISHED
            self.outcomes.add(ending, now_s, result or agenda.name)
        faults = drive.faults
        velocity = STILL if self.interlock.latched else drive.velocity(robot_s)
        if drive.faults > faults:
            agenda.drop()
            self.outcomes.add(Outcome.CUT_SHORT, now_s, drive.fault)
        return velocity

    def _robot_s(self, now_s: float) -> float:
        return self._clock() if self._clock else now_s

    def _obey(self, steps: list[Command], now_s: float) -> list[Command]:
        """Takes one answer, and carries out all of it or none."""
        if self.interlock.listening and self._is_teaching(steps[0], now_s):
            return []
        if reason := self._carry_out(steps, now_s):
            self.outcomes.add(Outcome.REFUSED, now_s, reason)
            return []
        self.outcomes.add(Outcome.OBEYED, now_s, ", then ".join(x.text for x in steps))
        for command in steps:
            self.lesson.issued(command, now_s)
        self.commands += len(steps)
        return steps

    def _is_teaching(self, command: Command, now_s: float) -> bool:
        if self._showing.is_open(now_s) and (said := self._showing.take(command, now_s)):
            self.outcomes.add(Outcome.TEACHING, now_s, said)
            return True
        if command.action in (GOOD, BAD):
            last = self.lesson.waiting(now_s)
            # "Stop! No!" is no complaint about the stop.
            is_alarm = command.action == BAD and last and last.name == STOP.name and not last.guess
            reward = 1.0 if command.action == GOOD else -1.0
            if not is_alarm and self.lesson.reward(reward, now_s):
                said = f"Noted: {command.name}. {self.lesson.warning}"
                self.outcomes.add(Outcome.TEACHING, now_s, said.strip())
        elif command.action == REMEMBER and self.listener.learning:
            self.show("", now_s, is_place=True)
        # A guess must not break off a journey.
        return isinstance(command.action, Cue) or (command.guess and self.agenda.busy)

    def _carry_out(self, steps: list[Command], now_s: float) -> str:
        first, drive = steps[0], self.drive
        if self.interlock.listening and isinstance(first.action, Stop):
            self.halt()
            return ""
        if isinstance(first.action, Place | Errand):
            reason = self._run_errand(first, now_s)
        elif isinstance(first.action, Pace):
            if not (reason := self._objection(first, now_s)):
                return drive.change_pace(first.action)
        elif not (reason := self._objection(first, now_s)):
            self.agenda.drop()
            moves = [x.action for x in steps if isinstance(x.action, Move)]
            if first.follows or first.amends:
                return drive.follow(moves, self._robot_s(now_s), first.amends)
            self.interlock.set_off()
            return drive.start(moves, self._robot_s(now_s), first.guess)
        if reason:
            drive.give_way()
            self.agenda.drop()
        return reason

    def _objection(self, command: Command, now_s: float, moves: bool = True) -> str:
        is_late = self.listener.time_s - command.time_s > STALE_S
        return self.interlock.objection(now_s, moves) or "the sound came too late" * is_late

    def _run_errand(self, command: Command, now_s: float) -> str:
        action, meanings = command.action, self.listener.brain.meanings
        steps = (action,) if isinstance(action, Place) else self._errands.get(action.name)
        if steps is None:
            return f"{action.name} is not in the file that actions:= names"
        items: list[Item] = []
        for step in steps:
            item = meanings.get(step) if isinstance(step, str) else step
            if not isinstance(item, Item):
                return f"there is no place or move called {step}"
            items.append(item)
        if reason := self._objection(command, now_s, drives(items)):
            return reason
        if drives(items) and not self.listener.knows_stop:
            return "it knows no word for stop yet"
        if drives(items):
            self.interlock.set_off()
        self._errand_began_s = now_s
        return self.agenda.start(action.name, items)

    def _interrupt(self, now_s: float) -> None:
        self._broken = True
        self._cut_short("sound was lost", now_s)

    def _cut_short(self, reason: str, now_s: float) -> None:
        if reason and self.busy:
            if self.drive.moving:
                self.drive.stop(fault=reason)
            self.agenda.drop()
            self.outcomes.add(Outcome.CUT_SHORT, now_s, reason)
