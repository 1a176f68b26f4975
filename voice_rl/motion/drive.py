"""From commands to velocities: in order, limited, ramped, and always coming to an end."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from voice_rl.motion.actions import DIRECTIONS, ENDLESS, Move, Pace
from voice_rl.motion.leg import Leg
from voice_rl.motion.limits import Limits
from voice_rl.motion.odometer import Odometer
from voice_rl.motion.scanner import Scanner
from voice_rl.motion.velocity import PUBLISH_HZ, STILL, Velocity

ZEROS = 3  # One message could be lost.
PACES = (1.0, 0.7, 0.5, 0.35)  # of top speed
_JUST_NOW_S = 5.0


class Drive:
    """Times are seconds on the robot's clock. What can be refused returns why it was, or nothing.

    New `limits` can slow or shorten the moves that were given, but never add to them.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.odometer, self.scanner = Odometer(), Scanner()
        self.fault, self.faults = "", 0  # why a move last ended early, and how many have
        self._legs: deque[Leg] = deque()
        self._bend: Leg | None = None
        self._last: Leg | None = None  # while its sentence may still go on
        self._velocity, self._pace = STILL, 0
        self._updated_s, self._reversed_s = 0.0, -math.inf
        self._zeros_due = 0

    @property
    def moving(self) -> bool:
        return bool(self._legs)

    @property
    def duration_s(self) -> float:
        """Of all that is left to do, counting the move under way whole."""
        return sum(leg.duration_s(self.limits.within(leg.given)) for leg in self._legs)

    def start(self, moves: Sequence[Move], now_s: float, guess: bool = False) -> str:
        """Takes the place of whatever the robot is doing, or steers it if it is cruising."""
        first, *others = moves
        cruise = self._legs[0].move if self._legs and self._legs[0].is_cruising else None
        bends = first.bare in DIRECTIONS[2:] and not first.measured and first.holds <= 1
        if cruise and not (others or guess) and (bends or first == cruise.bare):
            self._last = self._bend = Leg(first, self.limits, now_s, is_last=False)
            self.odometer.restart()
            return ""
        self._legs.clear()
        self._last = self._bend = None
        return self._add(moves, now_s, guess)

    def follow(self, moves: Sequence[Move], now_s: float, amends: bool = False) -> str:
        """Goes on with the last sentence. With `amends`, its last move now has an amount."""
        last = self._last
        if last is None or last.guess or (amends and last.move != moves[0].bare):
            return self.refuse("the start of that sentence was not carried out")
        if last is self._bend:  # It turns out to be more than a bend.
            self._legs, self._bend = deque([last] if self._legs else []), None
        if amends:
            last.move = moves[0]
            if not self._legs:
                self._legs.append(last)  # The odometer still has how far it came.
                self.odometer.resume(now_s)
        return self._add(moves[amends:], now_s)

    def take_step(self, move: Move, now_s: float) -> str:
        """One step of an errand, which neither `continuous` nor further words can add to."""
        self._legs.clear()
        self._last = self._bend = None
        reason = self._add([move], now_s)
        for leg in self._legs:
            leg.is_last, self._last = False, None
        return reason

    def change_pace(self, pace: Pace) -> str:
        if not 0 <= self._pace - pace.notches < len(PACES):
            return "it is at its top speed" if pace.notches > 0 else "it is at its slowest"
        self._pace -= pace.notches
        return ""

    def refuse(self, reason: str) -> str:
        """The user wanted something other than what the robot is doing, so that ends too."""
        self.give_way()
        return reason

    def give_way(self) -> None:
        """Stops, but sends no zeros for a base that it was not moving."""
        self.stop(ZEROS if self._velocity != STILL else self._zeros_due)

    def stop(self, zeros: int = ZEROS, fault: str = "") -> None:
        """Also drops all that was to follow."""
        if fault and self._legs:
            self.fault, self.faults = fault, self.faults + 1
        self._legs.clear()
        self._last = self._bend = None
        self._velocity, self._zeros_due = STILL, zeros

    def velocity(self, now_s: float) -> Velocity | None:
        """What to publish now. None while idle, so that others can use the base."""
        if self._legs:
            self._advance(now_s)
        if self._legs:
            return self._velocity
        if self._zeros_due:
            self._zeros_due -= 1
            return STILL
        return None

    def _add(self, moves: Sequence[Move], now_s: float, guess: bool = False) -> str:
        if not self._legs:
            self.odometer.set_off(now_s)
        if self._velocity == STILL:
            self._updated_s = now_s - 1 / PUBLISH_HZ
        for move in moves:
            if move.holds == ENDLESS and move.y > 0 and self._was_reversing(now_s):
                return self.refuse('it has just reversed. Say "keep reversing", or "forward" first')
            self._last = Leg(move, self.limits, now_s, guess, is_first=self._last is None)
            self._legs.append(self._last)
        for leg in self._legs:
            leg.is_last = leg is self._last
            if reason := self.limits.forbids(leg.move):
                return self.refuse(reason)
        return ""

    def _was_reversing(self, now_s: float) -> bool:
        if self._legs:
            return self._legs[-1].move.y < 0
        return 0 <= now_s - self._reversed_s < _JUST_NOW_S

    def _advance(self, now_s: float) -> None:
        elapsed_s, self._updated_s = now_s - self._updated_s, now_s
        self.odometer.commanded(self._velocity, elapsed_s)
        while self._legs:
            leg = self._legs[0]
            limits = self.limits.within(leg.given)
            if fault := "the clock was set back" if elapsed_s < 0 else limits.forbids(leg.move):
                break
            to_go = leg.to_go(limits, self.odometer)
            if leg.move.measured:
                fault = self.odometer.fault(limits.top_velocity(leg.move), now_s)
            elif not leg.is_single_step(limits):
                fault = self.odometer.silence(now_s)
            if fault or (to_go > 0 and now_s - leg.began_s < leg.duration_s(limits)):
                fault = fault or self._steer(leg, limits, to_go, min(elapsed_s, 2 / PUBLISH_HZ))
                break
            self._finish(now_s)
        if fault:
            self.stop(fault=fault)

    def _steer(self, leg: Leg, limits: Limits, to_go: float, elapsed_s: float) -> str:
        """Sets the velocity, and returns what the scanner has against it."""
        now_s, move = self._updated_s, leg.move
        if self._bend and now_s - self._bend.began_s < self._bend.duration_s(limits):
            move = replace(move, x=self._bend.move.x)
        target = replace(leg, move=move).velocity(limits, PACES[self._pace], to_go)
        gains = limits.acceleration * elapsed_s, limits.turn_acceleration * elapsed_s
        self._velocity = self._velocity.toward(target, *gains)
        self._reversed_s = now_s if target.forward < 0 else -math.inf
        # A single step is how the user gets it up close, or out of a corner.
        if leg.is_single_step(limits):
            return ""
        return self.scanner.objection(target, to_go, limits, now_s)

    def _finish(self, now_s: float) -> None:
        if self._legs[0].move.holds == ENDLESS:
            self.stop(fault="longest_s is up")
            return
        self._legs.popleft()
        if self._legs:
            self._legs[0].began_s = now_s
            self.odometer.restart()
        else:
            self._velocity, self._zeros_due = STILL, ZEROS
