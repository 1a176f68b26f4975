"""What became of what the user said, in words for the user."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum

SHOWN_S = 5.0


class Outcome(Enum):
    NOT_HEARD = "Did not hear any speech."
    NOT_UNDERSTOOD = "Heard, but did not understand."
    OBEYED = "Obeyed: {}."
    REFUSED = "Refused, because {}."
    CUT_SHORT = "Stopped, because {}."
    FINISHED = "Finished: {}."
    UNADDRESSED = "Heard a command, but not its name."
    TEACHING = "{}"


class Outcomes:
    """Times are seconds on any steady clock."""

    def __init__(self) -> None:
        self.on_add: Callable[[Outcome, str], None] = lambda *_: None
        self.details = dict.fromkeys(Outcome, "")  # of the last of each kind
        self.counts = dict.fromkeys(Outcome, 0)
        self._latest, self._since_s = Outcome.NOT_HEARD, -math.inf

    def add(self, outcome: Outcome, now_s: float, detail: str = "") -> None:
        self.details[outcome] = detail
        self.counts[outcome] += 1
        self._latest, self._since_s = outcome, now_s
        self.on_add(*self.latest(now_s))

    def latest(self, now_s: float) -> tuple[Outcome, str]:
        """Of the last few seconds, so that an old answer never passes for a new one."""
        outcome = self._latest if now_s - self._since_s < SHOWN_S else Outcome.NOT_HEARD
        return outcome, outcome.value.format(self.details[outcome])
