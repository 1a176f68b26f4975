"""From the actor's probabilities to commands, with no chance involved."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

REST_STEPS = 6  # after a command, so that one word gives one command
_WINDOW = 6  # steps
_NEGLIGIBLE = 0.002


class Trigger:
    """Fires when the actor, left to chance, would very likely have just issued that action."""

    def __init__(self, thresholds: Sequence[float]) -> None:
        self._thresholds = thresholds
        self._recent: deque[Sequence[float]] = deque(maxlen=_WINDOW)
        self._resting = 0

    def step(self, probabilities: Sequence[float]) -> int | None:
        """Takes the probability of silence and of each action; returns the action that fires."""
        if self._resting:
            self._resting -= 1
            return None
        self._recent.append(probabilities)
        if probabilities[0] > 1 - _NEGLIGIBLE:
            return None
        waited, mass = 1.0, [0.0] * len(self._thresholds)
        for silence, *actions in self._recent:
            mass = [total + waited * p for total, p in zip(mass, actions, strict=True)]
            waited *= silence
        for action in reversed(range(len(mass))):  # Stop is last, and wins.
            if mass[action] >= self._thresholds[action]:
                self._recent.clear()
                self._resting = REST_STEPS
                return action
        return None
