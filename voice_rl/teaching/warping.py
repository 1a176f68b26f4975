"""Dynamic time warping of one utterance against many."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from voice_rl.audio.spectrum import Floats


def directions(features: np.ndarray) -> Floats:
    """Each step's features, scaled to length one."""
    x = features.astype(np.float32)
    return np.asarray(x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-9), np.float32)


class Templates:
    """Utterances of any lengths, each given as `directions`."""

    def __init__(self, utterances: Sequence[Floats]) -> None:
        self.lengths = np.array([len(x) for x in utterances])
        self._steps = np.concatenate(utterances)
        starts = np.cumsum(self.lengths) - self.lengths
        self._rows = starts + np.minimum(np.arange(self.lengths.max())[:, None], self.lengths - 1)

    def distances(self, query: Floats) -> Floats:
        """The mean cosine distance along the best alignment with each template."""
        costs = (1 - query @ self._steps.T)[:, self._rows]  # query step, template step, template
        sums = np.cumsum(costs, 1)
        best = sums[0] + costs[0, :1]
        for cost, along in zip(costs[1:], sums[1:], strict=True):
            entered = best + cost
            entered[1:] = np.minimum(entered[1:], best[:-1] + 2 * cost[1:])
            # Moves along the template cost a running sum, so a running minimum finds the best.
            best = along + np.minimum.accumulate(entered - along)
        ends = best[self.lengths - 1, np.arange(len(self.lengths))]
        return np.asarray(ends / (self.lengths + len(query)), np.float32)
