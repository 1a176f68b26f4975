"""Tells live sound from a backlog, for messages that carry no time."""

from __future__ import annotations

STALL_S = 0.3
_SETTLE_S = 0.2


class BacklogFilter:
    """What arrives after a stall may be old, and is dropped until sound flows at its own pace."""

    def __init__(self) -> None:
        self._expected_s: float | None = None
        self._settling_since_s: float | None = None
        self._received_s = 0.0

    def is_live(self, now_s: float, duration_s: float) -> bool:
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
