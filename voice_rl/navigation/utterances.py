"""Finds words and short phrases that are said alone, by the ear's judgement of speech."""

from __future__ import annotations

from collections import deque

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.sizes import FEATURE_DELAY, SPEECH_DELAY

SHORTEST_STEPS = 4
LONGEST_STEPS = 50
PAUSE_STEPS = 6  # of silence end an utterance
_LAG = FEATURE_DELAY - SPEECH_DELAY


class Utterances:
    """Fed the ear's output step by step, gives the features of each utterance as it ends."""

    def __init__(self) -> None:
        self._features: deque[Floats] = deque(maxlen=LONGEST_STEPS + PAUSE_STEPS)
        self._length = 0  # steps since the utterance began
        self._silence = 0

    @property
    def speaking(self) -> bool:
        return self._length > 0

    def step(self, features: Floats, speech: float) -> Floats | None:
        self._features.append(features)
        self._silence = 0 if speech > 0 else self._silence + 1
        if self._length or speech > 0:
            self._length += 1
        return self.end() if self._length and self._silence >= PAUSE_STEPS else None

    def end(self) -> Floats | None:
        """Ends the utterance now. Gives nothing if it was a click or a sentence."""
        length, self._length = self._length, 0
        steps = length - max(self._silence, _LAG)
        if not SHORTEST_STEPS <= steps <= LONGEST_STEPS:
            return None
        return np.stack(self._features)[_LAG - length :][:steps]
