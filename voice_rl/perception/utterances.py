"""Finds words and short phrases that are said alone, by the ear's judgement of speech."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.sizes import FEATURE_DELAY, SPEECH_DELAY

SHORTEST_STEPS = 3
LONGEST_STEPS = 50  # with the margins
PAUSE_STEPS = 8  # of silence end an utterance; a doubled consonant is nearly as long
_SPEECH = 0.5  # log-odds
_BEFORE, _AFTER = 2, 1  # margins, in steps
_LAG = FEATURE_DELAY - SPEECH_DELAY
_TALK_LINGERS_STEPS = 60


class Utterance(NamedTuple):
    features: Floats
    amid_talk: bool  # A sentence ended just before it.


class Utterances:
    """Fed the ear's output step by step, gives each utterance as it ends."""

    def __init__(self) -> None:
        self._features: deque[Floats] = deque(maxlen=LONGEST_STEPS + PAUSE_STEPS)
        self._length = 0  # steps since the utterance began
        self._silence = 0
        self._since_talk = _TALK_LINGERS_STEPS

    @property
    def speaking(self) -> bool:
        return self._length > 0

    def step(self, features: Floats, speech: float) -> Utterance | None:
        self._features.append(features)
        self._silence = 0 if speech > _SPEECH else self._silence + 1
        if self._length or speech > _SPEECH:
            self._length += 1
        else:
            self._since_talk += 1
        return self.end() if self._length and self._silence >= PAUSE_STEPS else None

    def end(self) -> Utterance | None:
        """Ends the utterance now. Gives nothing if it was a click or a sentence."""
        length, self._length = self._length, 0
        spoken = length - self._silence
        if _BEFORE + spoken + _AFTER > LONGEST_STEPS:
            self._since_talk = 0
            return None
        if spoken < SHORTEST_STEPS:
            return None
        features = np.stack(self._features)[_LAG - _BEFORE - length :][: _BEFORE + spoken + _AFTER]
        return Utterance(features, self._since_talk < _TALK_LINGERS_STEPS)
