"""Spectrum frames, gathered into the steps that the ear takes."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP, Floats


class StepBuffer:
    def __init__(self) -> None:
        self._pending = np.zeros((0, BANDS), np.float32)

    def feed(self, frames: Floats) -> Floats:
        """The steps that these frames complete, shaped (steps, FRAMES_PER_STEP, BANDS)."""
        frames = np.concatenate([self._pending, frames])
        whole = len(frames) - len(frames) % FRAMES_PER_STEP
        self._pending = frames[whole:]
        return frames[:whole].reshape(-1, FRAMES_PER_STEP, BANDS)
