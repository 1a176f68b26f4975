"""Which stretch of sound the judge is shown. Training and the robot choose it the same way."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.sizes import SPANS

PAUSE_STEPS = 18  # Speech that resumes sooner may be the same sentence.
_LEAD_STEPS = 6  # of what came before the speech
_FEWEST_STEPS = 24
_SPEECH = -0.5  # log-odds; a faint "don't" must be seen too
_ENOUGH = 0.9


def steps_to_see(reflex: Floats, speech: Floats) -> int:
    """As far back as the reflex asks, but not past the start of the sentence.

    `reflex` has the probabilities of waiting and of each span. `speech` is the ear's, up to now.
    """
    shares = np.cumsum(reflex[1:])
    span = min(SPANS[int(np.argmax(shares >= _ENOUGH * shares[-1]))], len(speech))
    ago = np.flatnonzero(speech[::-1][: span + PAUSE_STEPS] > _SPEECH)
    pauses = np.diff(ago, prepend=-1, append=np.inf) > PAUSE_STEPS
    began = np.append(0, ago)[np.argmax(pauses)]
    return min(max(int(began) + 1 + _LEAD_STEPS, _FEWEST_STEPS), span)
