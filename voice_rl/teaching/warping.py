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
        self.utterances = utterances
        self.lengths = np.array([len(x) for x in utterances])
        self._steps = np.concatenate(utterances)
        starts = np.cumsum(self.lengths) - self.lengths
        self._rows = starts + np.minimum(np.arange(self.lengths.max())[:, None], self.lengths - 1)

    def costs(self, query: Floats) -> Floats:
        """Cosine distances, by the query's step, a template's step, and the template."""
        return np.asarray((1 - query @ self._steps.T)[:, self._rows])


class Warping:
    """The best alignment of a query with each template. `distances` are the mean costs along it."""

    def __init__(self, templates: Templates, query: Floats) -> None:
        self.templates, self._costs = templates, templates.costs(query)
        self._totals = totals = np.cumsum(self._costs, 1)
        totals[0] += self._costs[0, :1]
        for cost, along, best in zip(self._costs[1:], totals[1:], totals, strict=False):
            entered = best + cost
            entered[1:] = np.minimum(entered[1:], best[:-1] + 2 * cost[1:])
            # Moves along the template cost a running sum, so a running minimum finds the best.
            along += np.minimum.accumulate(entered - along)
        ends = totals[-1, templates.lengths - 1, np.arange(len(templates.lengths))]
        self.distances = np.asarray(ends / (templates.lengths + len(query)), np.float32)

    def path(self, template: int) -> tuple[np.ndarray, Floats]:
        """The query's step at each point of the alignment, and the cost there."""
        totals, costs = self._totals[..., template].tolist(), self._costs[..., template]
        i, j = len(totals) - 1, int(self.templates.lengths[template]) - 1
        points = [(i, j)]
        while i or j:
            if i and j:
                both = totals[i - 1][j - 1] + costs.item(i, j)
                _, i, j = min(
                    (both, i - 1, j - 1), (totals[i - 1][j], i - 1, j), (totals[i][j - 1], i, j - 1)
                )
            else:
                i, j = max(i - 1, 0), max(j - 1, 0)
            points.append((i, j))
        steps, theirs = np.array(points[::-1]).T
        return steps, costs[steps, theirs]
