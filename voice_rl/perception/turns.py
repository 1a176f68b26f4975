"""Cuts a stream of spectrum into utterances, by the shipped ear's judgement of speech."""

from __future__ import annotations

from collections import deque

import numpy as np

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP, Floats
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.runtime import Hearing

SHORTEST_STEPS = 12  # of speech; nothing shorter is a question
LONGEST_STEPS = 125
PAUSE_STEPS = 8
_LEAD_STEPS = 5
_SPEECH = 0.5  # log-odds


class Turns:
    def __init__(self) -> None:
        self._hearing = Hearing(Brain.load("blank"))
        self.reset()

    def reset(self) -> None:
        """Begins a new stream, and drops any utterance under way."""
        self._hearing.reset()
        self._pending = np.zeros((0, BANDS), np.float32)
        self._steps: deque[Floats] = deque(maxlen=_LEAD_STEPS + LONGEST_STEPS + PAUSE_STEPS)
        self._length = self._silence = 0

    @property
    def pause_steps(self) -> int:
        """How long the speaker has been silent, if what they said so far could be a question."""
        return self._silence * (SHORTEST_STEPS <= self._length - self._silence <= LONGEST_STEPS)

    def feed(self, frames: Floats) -> list[Floats]:
        """The spectrum of each utterance that these frames end."""
        frames = np.concatenate([self._pending, frames])
        whole = len(frames) - len(frames) % FRAMES_PER_STEP
        frames, self._pending = frames[:whole], frames[whole:]
        if not whole:
            return []
        utterances = []
        steps = frames.reshape(-1, FRAMES_PER_STEP, BANDS)
        for step, speech in zip(steps, self._hearing.feed(frames)[2] > _SPEECH, strict=True):
            self._steps.append(step)
            self._silence = 0 if speech else self._silence + 1
            self._length += bool(self._length or speech)
            if self._silence == PAUSE_STEPS:
                if self.pause_steps:
                    utterances.append(
                        np.concatenate(list(self._steps)[-_LEAD_STEPS - self._length :])
                    )
                self._length = 0
        return utterances
