"""The few English words that every brain with the shipped ear knows for teaching and for places."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.teaching.calibration import log_odds
from voice_rl.teaching.warping import directions

NAMES = ("good", "bad", "go_to")
_PARTS = 8


def outline(features: np.ndarray) -> Floats:
    """An utterance of any length, as its length and the mean of each of a few parts."""
    centres = np.linspace(0, len(features) - 1, _PARTS + 2)[1:-1, None]
    weights = np.exp(-(((np.arange(len(features)) - centres) * _PARTS / len(features)) ** 2) * 2)
    parts = weights / weights.sum(1, keepdims=True) @ directions(features)
    return np.append(4 * parts, np.log(len(features) / 12)).astype(np.float32)


def cue_odds(features: np.ndarray) -> dict[str, float]:
    """The log-odds that it is each of them."""
    return dict(zip(NAMES, log_odds("cues", outline(features)).tolist(), strict=True))
