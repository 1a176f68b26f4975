"""Finds words and short phrases that are said alone, as the ear's features."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.perception.endpoints import PAUSE_STEPS, Endpoints
from voice_rl.perception.sizes import FEATURE_DELAY, SPEECH_DELAY

SHORTEST_STEPS = 3
LONGEST_STEPS = 50  # with the margins
BEFORE, AFTER = 2, 1  # margins, in steps
_LAG = FEATURE_DELAY - SPEECH_DELAY
_TALK_LINGERS_STEPS = 60


class Utterance(NamedTuple):
    features: Floats
    amid_talk: bool  # A sentence ended just before it.
    is_cut_out: bool = False  # of other speech, by where it fits a taught word best


class Utterances:
    """Fed the ear's output step by step, gives each utterance as it ends."""

    def __init__(self) -> None:
        self._features: deque[Floats] = deque(maxlen=LONGEST_STEPS + PAUSE_STEPS)
        self._endpoints = Endpoints()
        self._since_talk = _TALK_LINGERS_STEPS

    @property
    def speaking(self) -> bool:
        return self._endpoints.length > 0

    def step(self, features: Floats, speech: float) -> Utterance | None:
        self._features.append(features)
        over = self._endpoints.step(speech)
        self._since_talk += not self.speaking
        return self.end() if over else None

    def end(self) -> Utterance | None:
        """Ends the utterance now. Gives nothing if it was a click or a sentence."""
        length, spoken = self._endpoints.length, self._endpoints.spoken
        self._endpoints.end()
        if BEFORE + spoken + AFTER > LONGEST_STEPS:
            self._since_talk = 0
            return None
        if spoken < SHORTEST_STEPS:
            return None
        features = np.stack(self._features)[_LAG - BEFORE - length :][: BEFORE + spoken + AFTER]
        return Utterance(features, self._since_talk < _TALK_LINGERS_STEPS)
