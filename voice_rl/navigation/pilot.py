"""All that the policy node decides: what to act on, and when to stand still."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

from voice_rl.audio.spectrum import FRAMES_PER_STEP, HOP, RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.motion.drive import STILL, Drive, Limits, Velocity
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.listener import Listener
from voice_rl.teaching.lesson import Lesson

STALE_S = 0.25  # Older sound is never acted on.
SILENT_S = 0.18  # With no sound for this long, nobody could say stop.
WARY_S = 0.6  # After a gap, the end of a sentence could pass for a word said alone.
MUTED = -7.7  # log10 power; only the last bit of 16-bit sound stirs below this
MUTED_FRAMES = 10
# Many microphones also give zeros between words, so a move no longer than this is left to finish.
BRIEF_S = 1.0


class Pilot:
    """Spectrum in, velocity out. Times are real seconds on any steady clock.

    A move is for the `bases` that were there when it was given, and lasts only while `may_move`.
    It is timed on `clock`, if the robot has one of its own.
    """

    def __init__(
        self,
        listener: Listener,
        limits: Limits,
        may_move: Callable[[], bool] = lambda: True,
        bases: Callable[[], frozenset[str]] = frozenset,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self._listener, self._may_move, self._bases, self._clock = listener, may_move, bases, clock
        self._given_to: frozenset[str] = frozenset()
        self._muted_frames = 0
        self.cut_short = ""  # why the last move that was ended early was
        self.drive = Drive(limits)
        self.lesson = Lesson(listener.memory)
        self.commands = self.dropped = 0
        self.last_command: Command | None = None
        self.ages_s: deque[float] = deque(maxlen=250)
        self.enabled, self.latched = True, False
        self._heard_s: float | None = None  # when the sound heard so far runs out
        self._allowed_from_s = float("-inf")
        self._broken = False

    def is_deaf(self, now_s: float) -> bool:
        return self._heard_s is None or now_s - self._heard_s > SILENT_S

    def hear(self, frames: Floats, age_s: float, now_s: float) -> list[Command]:
        """Takes frames captured `age_s` ago. Returns the commands that it acts on.

        Raises InputError for sound that must not be used; `reject` is then due.
        """
        if not abs(age_s) <= STALE_S:
            raise InputError("Stale sound was dropped. Is the computer busy, or its clock off?")
        if self._heard_s is not None and now_s - self._heard_s > STALE_S:
            self._interrupt()
        if self._broken:
            self._listener.reset()
            self._broken, self._allowed_from_s = False, now_s + WARY_S
        began_s = time.perf_counter()
        heard = self._listener.feed(frames)
        self._muted_frames = self._muted_frames + len(frames) if frames.max() < MUTED else 0
        # A long message is followed by a long wait, but one step's worth is already in SILENT_S.
        beyond_a_step_s = max(len(frames) - FRAMES_PER_STEP, 0) * HOP / RATE_HZ
        self._heard_s = now_s + min(beyond_a_step_s, STALE_S)
        self.ages_s.append(age_s + time.perf_counter() - began_s)
        commands = [command for command in heard if self._may_obey(command, now_s)]
        for command in commands:
            self._given_to = self._bases()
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
        """Sets the enable switch or the emergency stop. A word begun before that moves nothing."""
        was_free = self.enabled and not self.latched
        self.enabled = self.enabled if enabled is None else enabled
        self.latched = self.latched if latched is None else latched
        if latched or (not self.enabled and self.drive.moving):
            self.drive.stop()
        if not was_free:
            self._allowed_from_s = now_s + WARY_S

    def velocity(self, now_s: float) -> Velocity | None:
        """What to publish now. None while idle, so that others can use the base."""
        if self.drive.moving and (reason := self._reason_to_stop(now_s)):
            self.cut_short = reason
            self.drive.stop()
        return STILL if self.latched else self.drive.velocity(self._robot_s(now_s))

    def _reason_to_stop(self, now_s: float) -> str:
        if self.is_deaf(now_s):
            return "no sound arrived"
        if self._muted_frames >= MUTED_FRAMES and self.drive.duration_s > BRIEF_S:
            return "the microphone was muted"
        if self._bases() != self._given_to:
            return "a base came or went"
        return "" if self._may_move() else "the base, the watchdog or the clock was lost"

    def _robot_s(self, now_s: float) -> float:
        return self._clock() if self._clock else now_s

    def _may_obey(self, command: Command, now_s: float) -> bool:
        if self.latched or not self.enabled:
            return False
        fresh = self._listener.time_s - command.time_s <= STALE_S
        return not command.action.moves or (
            fresh and now_s >= self._allowed_from_s and self._may_move()
        )

    def _interrupt(self) -> None:
        self._broken = True
        if self.drive.moving:
            self.drive.stop()
