"""When the robot must stand still, whatever it was told."""

from __future__ import annotations

import math
from collections.abc import Callable

from voice_rl.audio.spectrum import FRAMES_PER_STEP, HOP, RATE_HZ, Floats

STALE_S = 0.25  # Older sound can stop the robot, but never move it.
OLDEST_S = 2.0  # Older sound is not even heard.
SILENT_S = 0.18  # With no sound for this long, nobody could say stop.
WARY_S = 0.6  # After a gap, the end of a sentence could pass for a word said alone.
MUTED = -7.7  # log10 power; only the last bit of 16-bit sound stirs below this
MUTED_FRAMES = 2 * FRAMES_PER_STEP
# Many microphones also give zeros between words, so a move no longer than this is left to finish.
BRIEF_S = 1.0


class Interlock:
    """Times are real seconds on any steady clock.

    A move is for the `bases` that were there when it began, and lasts only while `may_move`.
    """

    def __init__(
        self,
        may_move: Callable[[], bool] = lambda: True,
        bases: Callable[[], frozenset[str]] = frozenset,
    ) -> None:
        self._may_move, self._bases = may_move, bases
        self._given_to: frozenset[str] = frozenset()
        self._heard_s: float | None = None  # when the sound heard so far runs out
        self._age_s = 0.0  # of that sound, as it arrived
        self._muted_frames = 0
        self._allowed_from_s = -math.inf
        self.enabled, self.latched = True, False

    @property
    def listening(self) -> bool:
        return self.enabled and not self.latched

    def heard(self, frames: Floats, age_s: float, now_s: float) -> None:
        self._muted_frames = self._muted_frames + len(frames) if frames.max() < MUTED else 0
        # A long message is followed by a long wait, but one step's worth is already in SILENT_S.
        beyond_a_step_s = max(len(frames) - FRAMES_PER_STEP, 0) * HOP / RATE_HZ
        self._heard_s, self._age_s = now_s + min(beyond_a_step_s, STALE_S), age_s

    def was_busy(self, seconds: float) -> None:
        """More sound may have been waiting meanwhile, so that time is no silence."""
        if self._heard_s is not None:
            seconds = min(seconds, STALE_S)
            self._heard_s, self._age_s = self._heard_s + seconds, self._age_s + seconds

    def is_deaf(self, now_s: float) -> bool:
        return self._heard_s is None or now_s - self._heard_s > SILENT_S

    def follows_a_gap(self, age_s: float, now_s: float) -> bool:
        """Whether sound is missing before this. Sound that only had to wait is still whole."""
        if self._heard_s is None:
            return False
        return (now_s - age_s) - (self._heard_s - self._age_s) > STALE_S

    def be_wary(self, now_s: float) -> None:
        """A word begun before now moves nothing."""
        self._allowed_from_s = now_s + WARY_S

    def objection(self, now_s: float, moves: bool = True) -> str:
        """Why no action may begin now. Empty if one may. Only one that `moves` needs a base."""
        if not self.listening:
            return "the emergency stop is latched" if self.latched else "voice control is disabled"
        if now_s < self._allowed_from_s:
            return "the start of what was said may have been missed"
        is_ready = not moves or self._may_move()
        return "" if is_ready else "the base, the watchdog or the clock is missing"

    def set_off(self) -> None:
        self._given_to = self._bases()

    def reason_to_stop(self, now_s: float, duration_s: float, moves: bool = True) -> str:
        """Why what is under way, and is to last this long, must end. Empty if it may go on."""
        if self.is_deaf(now_s):
            return "no sound arrived"
        if self._muted_frames >= MUTED_FRAMES and duration_s > BRIEF_S:
            return "the microphone was muted, or has a noise gate"
        if not moves:
            return ""
        if self._bases() != self._given_to:
            return "a base came or went"
        return "" if self._may_move() else "the base, the watchdog or the clock was lost"
