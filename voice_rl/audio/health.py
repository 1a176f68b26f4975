"""Whether a microphone is muted or clipping."""

from __future__ import annotations

from collections import deque

import numpy as np

from voice_rl.audio.spectrum import STEP_S, Floats

_WATCHED_STEPS = round(2 / STEP_S)


class Health:
    """Watches the last two seconds of sound."""

    def __init__(self) -> None:
        self._peaks: deque[float] = deque(maxlen=_WATCHED_STEPS)

    def feed(self, samples: Floats) -> None:
        self._peaks.append(float(np.abs(samples).max()))

    @property
    def full(self) -> bool:
        return len(self._peaks) == _WATCHED_STEPS

    @property
    def peak_db(self) -> float:
        """Of the last fifth of a second, relative to full scale."""
        return float(20 * np.log10(max([1e-5, *list(self._peaks)[-5:]])))

    @property
    def complaint(self) -> str:
        peaks = list(self._peaks)
        if self.full and max(peaks) < 2 / 32768:
            return "The microphone is silent. Unmute it, or choose another."
        if sum(peak > 0.99 for peak in peaks) >= 3:
            return "The microphone is clipping. Turn its gain down."
        return ""
