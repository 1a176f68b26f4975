"""From the actor's probabilities to commands, with no chance involved."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from voice_rl.motion.actions import BASIC, STOP, Action

REST_STEPS = 6  # after a command, so that one word gives one command
_LONG_REST_STEPS = 11  # in which only a stop after a move gets through
WINDOW = 14  # steps
_NEGLIGIBLE = 0.002


class Trigger:
    """Fires when the actor, left to chance, would very likely have just issued that action."""

    def __init__(self, move_threshold: float, stop_threshold: float) -> None:
        self._thresholds = [stop_threshold if x == STOP else move_threshold for x in BASIC]
        self._recent: deque[Sequence[float]] = deque(maxlen=WINDOW)
        self._last: Action | None = None
        self._since = _LONG_REST_STEPS

    def step(self, probabilities: Sequence[float]) -> Action | None:
        """Takes the probability of silence and of each action; returns the action that fires."""
        self._since += 1
        if self._since <= REST_STEPS:
            return None
        self._recent.append(probabilities)
        if probabilities[0] > 1 - _NEGLIGIBLE:
            return None
        waited, mass = 1.0, [0.0] * len(self._thresholds)
        for silence, *actions in self._recent:
            mass = [total + waited * p for total, p in zip(mass, actions, strict=True)]
            waited *= silence
        for index in reversed(range(len(mass))):  # Stop is last, and wins.
            if mass[index] >= self._thresholds[index]:
                action = BASIC[index]
                self._recent.clear()
                stops_a_move = action == STOP and self._last != STOP
                if self._since < _LONG_REST_STEPS and not stops_a_move:
                    return None
                self._last, self._since = action, 0
                return action
        return None
