"""A sound file as an endless stream of steps."""

from __future__ import annotations

from itertools import chain
from pathlib import Path

import numpy as np

from voice_rl.audio.files import stream_sound
from voice_rl.audio.spectrum import RATE_HZ, STEP, Floats

# In place of digital silence inside the file, which would pass for a muted microphone.
_HUSH = np.random.default_rng(0).standard_normal(STEP, np.float32) * np.float32(3 / 32768)


class Playback:
    """Gives a second of silence, the file, and then silence for ever."""

    def __init__(self, path: Path) -> None:
        blocks = stream_sound(path)
        self._blocks = chain([next(blocks)], blocks)  # An unreadable file fails here and now.
        self._pending = np.zeros(RATE_HZ, np.float32)
        self.steps_since_end = 0

    def sound(self) -> Floats:
        if len(self._pending) < STEP:
            block = next(self._blocks, None)
            self.steps_since_end += block is None
            tail = np.zeros(STEP - len(self._pending), np.float32) if block is None else block
            self._pending = np.concatenate([self._pending, tail])
            return self.sound()
        step, self._pending = self._pending[:STEP], self._pending[STEP:]
        return step if self.steps_since_end or abs(step).max() > 2 / 32768 else _HUSH
