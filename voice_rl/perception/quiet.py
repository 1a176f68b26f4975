"""Leaves out the steps in which nothing happens, so that a quiet room costs almost no CPU."""

from __future__ import annotations

from collections import deque

import numpy as np

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP, Floats

_GROUPS = 4
_RISE = 0.45  # bels above the background that count as something happening
_CREEP = 0.01  # bels a step by which the background may grow
_LINGER_STEPS = 30
_LEAD_STEPS = 3  # handed over on waking, for a word's soft beginning
_MEAN = np.tile(np.eye(_GROUPS).repeat(BANDS // _GROUPS, 0), (FRAMES_PER_STEP, 1)).astype(
    np.float32
)
_MEAN /= _MEAN.sum(0)


class QuietFilter:
    """The networks hear the stream with its long steady stretches cut short."""

    def __init__(self) -> None:
        self._background = [np.inf] * _GROUPS
        self._awake = _LINGER_STEPS
        self._skipped: deque[tuple[int, Floats]] = deque(maxlen=_LEAD_STEPS)
        self.steps = 0

    def feed(self, steps: Floats) -> list[tuple[int, Floats]]:
        """Takes whole steps. Returns those to hear, with their numbers."""
        kept: list[tuple[int, Floats]] = []
        for row, levels in zip(
            steps, (steps.reshape(-1, len(_MEAN)) @ _MEAN).tolist(), strict=True
        ):
            self.steps += 1
            for group, level in enumerate(levels):
                if level > self._background[group] + _RISE:
                    self._awake = _LINGER_STEPS
                self._background[group] = min(level, self._background[group] + _CREEP)
            self._skipped.append((self.steps, row))
            if self._awake:
                self._awake -= 1
                kept += self._skipped
                self._skipped.clear()
        return kept
