"""Tells live sound from a backlog, or from sound at another rate, in messages with no time."""

from __future__ import annotations

from collections import deque

from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.errors import InputError

STALL_S = 0.3
_SETTLE_S = 0.2
_WATCHED_S = 3.0
_SLOWEST, _FASTEST = 0.65, 1.15  # seconds of sound in a second, beyond what a stall explains


class Pace:
    """What arrives after a stall may be old, and is dropped until sound flows at its own pace."""

    def __init__(self) -> None:
        self._expected_s: float | None = None
        self._settling_since_s: float | None = None
        self._received_s = 0.0  # while settling
        self._total_s = 0.0
        self._marks: deque[tuple[float, float]] = deque()  # arrivals, and the total before each

    def check(self, now_s: float, duration_s: float) -> None:
        """Raises InputError for a message that must be dropped."""
        if not self._is_live(now_s, duration_s):
            self._marks.clear()
            raise InputError(
                "Sound stalled, and is dropped until it comes at the pace of its stated rate."
            )
        self._marks.append((now_s, self._total_s))
        while now_s - self._marks[0][0] > _WATCHED_S:
            self._marks.popleft()
        waited_s, heard_s = now_s - self._marks[0][0], self._total_s - self._marks[0][1]
        self._total_s += duration_s
        if not _SLOWEST * waited_s - STALL_S <= heard_s <= _FASTEST * waited_s + STALL_S:
            raise InputError(
                f"Audio comes {'faster' if heard_s > waited_s else 'slower'} than its stated "
                f"rate, and is dropped. Send mono at {RATE_HZ} Hz, at its real pace."
            )

    def _is_live(self, now_s: float, duration_s: float) -> bool:
        stalled = self._expected_s is not None and now_s > self._expected_s + STALL_S
        self._expected_s = now_s + duration_s
        if stalled:
            self._settling_since_s, self._received_s = now_s, 0.0
        elif self._settling_since_s is not None:
            self._received_s += duration_s
            waited_s = now_s - self._settling_since_s
            if self._received_s > waited_s + _SETTLE_S:
                self._settling_since_s, self._received_s = now_s, 0.0
            elif waited_s >= _SETTLE_S:
                self._settling_since_s = None
        return self._settling_since_s is None
