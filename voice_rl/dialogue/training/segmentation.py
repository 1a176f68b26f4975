"""ES-KMeans (Kamper, Livescu and Goldwater, 2017): words from unbroken speech, without labels.

A segment's embedding x is its features at a few evenly spaced moments. Two steps in turn lower

    Σ_segments length(x) · ‖x − μ_cluster(x)‖² + price

One cuts each stream at the best of its landmarks, given the means μ. The other is K-means.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from scipy.signal import find_peaks
from torch import Tensor
from torch.nn import functional as F

FRAME_S = 0.02
SHORTEST, LONGEST = 5, 60  # frames of a word
_PAUSE, _PAUSE_BELS = 11, -3.0  # frames, and how far below the loudest
_PRICE = 9.0  # of a segment. Syllables are easier to match than words, and would win without it.
_MOMENTS = 8
_ROUNDS = 8


def candidates(features: Tensor, loudness: np.ndarray) -> np.ndarray:
    """Every (first, last) stretch that could be a word, in order of its end.

    It runs between landmarks, which are dips in loudness and sudden changes in the features, and it
    has no pause inside.
    """
    quiet = np.r_[False, loudness < _PAUSE_BELS, False]
    runs = np.flatnonzero(np.diff(quiet)).reshape(-1, 2)
    inner = (runs[:, 0] > 0) & (runs[:, 1] < len(features))
    pauses = runs[inner & (runs[:, 1] - runs[:, 0] >= _PAUSE)].sum(1) // 2
    change = 1 - F.cosine_similarity(features[:-2], features[2:]).numpy()
    strength = change / (change.std() + 1e-6) - loudness[1:-1] / (loudness.std() + 1e-6)
    peaks = find_peaks(strength, distance=4)[0] + 1
    spans = []
    for start, end in pairwise([0, *pauses, len(features)]):
        marks = [start, *peaks[(peaks >= start + SHORTEST) & (peaks <= end - SHORTEST)], end]
        for index, last in enumerate(marks):
            words = [x for x in marks[:index] if SHORTEST <= last - x <= LONGEST]
            spans += [(first, last) for first in words or marks[:index][-1:]]
    return np.array(spans)


def embed(features: Tensor, spans: np.ndarray) -> Tensor:
    """The mean of each of a few equal parts of each (first, last) span, scaled to length one."""
    sums = F.pad(features.cumsum(0), (0, 0, 1, 0))
    edges = np.linspace(spans[:, 0], spans[:, 1], _MOMENTS + 1, axis=1).round().astype(int)
    parts = sums[edges].diff(dim=1) / torch.from_numpy(np.diff(edges).clip(1))[..., None]
    return F.normalize(parts.flatten(1))


def es_kmeans(
    streams: Sequence[Tensor], loudness: Sequence[np.ndarray], words: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """The frames at which each stream is cut, with its two ends. `words` is the number of means."""
    spans = list(map(candidates, streams, loudness))
    sounding = list(map(_without_silence, spans, loudness))
    x = torch.cat(list(map(embed, streams, sounding)))
    lengths = torch.from_numpy(np.diff(np.concatenate(sounding))[:, 0]).float()
    starts = np.cumsum([0, *map(len, spans)])
    means = x[rng.choice(len(x), min(words, len(x)), replace=False)]
    for _ in range(_ROUNDS):
        distances, clusters = torch.cdist(x, means).min(1)
        costs = (lengths * distances.square()).numpy() + _PRICE
        paths = [_cheapest(one, costs[at:]) for one, at in zip(spans, starts, strict=False)]
        chosen = np.concatenate([path + at for path, at in zip(paths, starts, strict=False)])
        members = F.one_hot(clusters[chosen], len(means)) * lengths[chosen, None]
        means = members.T @ x[chosen] / members.sum(0).clamp(min=1)[:, None]
        # A mean that lost its members starts again at a segment that fits badly.
        empty = (members.sum(0) == 0).nonzero()[:, 0]
        odds = costs[chosen].astype(float) + 1e-9
        means[empty] = x[rng.choice(chosen, len(empty), p=odds / odds.sum())]
    return [np.r_[0, one[path, 1]] for one, path in zip(spans, paths, strict=True)]


def _without_silence(spans: np.ndarray, loudness: np.ndarray) -> np.ndarray:
    """A word is the same with or without a pause beside it."""
    loud = np.flatnonzero(loudness >= _PAUSE_BELS)
    first, after = np.searchsorted(loud, spans.T)
    first, last = loud[first.clip(max=len(loud) - 1)], loud[(after - 1).clip(0)] + 1
    return np.stack([first, np.maximum(last, first + 1)], 1)


def _cheapest(spans: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The indices of the spans that cover the stream at the least cost."""
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for index, (first, last) in enumerate(spans.tolist()):
        total, path = best[first]
        if last not in best or total + costs[index] < best[last][0]:
            best[last] = total + costs[index], [*path, index]
    return np.array(best[spans[-1, 1]][1])
