"""Cuts a stream of spectrum into utterances as long as a question."""

from __future__ import annotations

from collections import deque

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.perception.ear import Ear
from voice_rl.perception.endpoints import PAUSE_STEPS, Endpoints
from voice_rl.perception.steps import StepBuffer

SHORTEST_STEPS = 12  # of speech; nothing shorter is a question
LONGEST_STEPS = 125
_LEAD_STEPS = 5


class Turns:
    def __init__(self) -> None:
        self._ear = Ear.shipped()
        self.reset()

    def reset(self) -> None:
        """Begins a new stream, and drops any utterance under way."""
        self._ear.reset()
        self._buffer, self._endpoints = StepBuffer(), Endpoints()
        self._steps: deque[Floats] = deque(maxlen=_LEAD_STEPS + LONGEST_STEPS + PAUSE_STEPS)

    @property
    def pause_steps(self) -> int:
        """How long the speaker has been silent, if what they said so far could be a question."""
        return self._endpoints.silence * (SHORTEST_STEPS <= self._endpoints.spoken <= LONGEST_STEPS)

    def feed(self, frames: Floats) -> list[Floats]:
        """The spectrum of each utterance that these frames end."""
        if not len(steps := self._buffer.feed(frames)):
            return []
        utterances = []
        for step, speech in zip(steps, self._ear.feed(steps).speech.tolist(), strict=True):
            self._steps.append(step)
            if self._endpoints.step(speech):
                if self.pause_steps:
                    kept = _LEAD_STEPS + self._endpoints.length
                    utterances.append(np.concatenate(list(self._steps)[-kept:]))
                self._endpoints.end()
        return utterances
