"""Finds where in a stream a taught word may have been said, even amid other speech."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.perception.utterances import AFTER, BEFORE, LONGEST_STEPS, Utterance
from voice_rl.teaching.warping import Templates, directions

FEWEST_STEPS = BEFORE + 2 + AFTER  # of a word, with its margins
_FARTHEST = 0.62  # No match with a higher mean cost is worth a closer look.
_UNEVEN = np.array([0.15, 0, 0.15], np.float32)[:, None, None]  # for staying, going on and skipping
_SLOWEST = 1.6  # times a template's length. A match could dwell on its last step for ever.
_WAIT_STEPS = 2  # for a better match to end


class Spot(NamedTuple):
    utterance: Utterance
    steps_ago: int  # since the word's last features


class Spotter:
    """Warps each step as it comes, with every template free to begin anywhere."""

    def __init__(self, words: Sequence[Floats]) -> None:
        self._templates = Templates([x[BEFORE:-AFTER] for x in words])
        lengths = self._templates.lengths
        self._ends = lengths + 1, np.arange(len(words))
        # The sum of costs and the steps so far. Two rows before each template let a match begin.
        self._paths = np.zeros((2, lengths.max() + 2, len(words)), np.float32)
        self._paths[0] = np.inf
        self._paths[0, 1] = 0
        self._past: deque[Floats] = deque(maxlen=LONGEST_STEPS + _WAIT_STEPS)
        self._best, self._steps, self._waited = _FARTHEST, 0, 0

    def step(self, features: Floats) -> Spot | None:
        self._past.append(features)
        paths, cost = self._paths, self._templates.costs(directions(features[None]))[0]
        totals, steps = np.stack([paths[:, 2:], paths[:, 1:-1], paths[:, :-2]], 1)
        totals, steps = totals + cost + _UNEVEN, steps + 1
        choice = (totals / steps).argmin(0)
        paths[0, 2:], paths[1, 2:] = np.choose(choice, totals), np.choose(choice, steps)
        means = paths[0][self._ends] / paths[1][self._ends]
        means[paths[1][self._ends] > _SLOWEST * self._templates.lengths] = np.inf
        self._waited += 1
        if means.min() < self._best:
            length = paths[1][self._ends][means.argmin()]
            self._best, self._steps, self._waited = float(means.min()), int(length), 0
        if not self._steps or self._waited < _WAIT_STEPS:
            return None
        wanted = BEFORE + self._steps + _WAIT_STEPS
        word = np.stack(self._past)[-wanted : AFTER - _WAIT_STEPS]
        self._best, self._steps = _FARTHEST, 0
        is_whole = len(word) >= FEWEST_STEPS
        return Spot(Utterance(word, False, True), _WAIT_STEPS) if is_whole else None
