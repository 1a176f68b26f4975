"""What there is to go by in telling whether an utterance is the word that some tries were.

None of it depends on which word that is, so a rule that is learned on some words serves for all.
"""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.perception.utterances import Utterance
from voice_rl.teaching.warping import Warping

_NEAREST = 3  # tries
_SOUND = np.ones(3) / 3  # about as many steps as one sound of a word lasts


def clues(utterance: Utterance, warping: Warping, ours: np.ndarray, others: np.ndarray) -> Floats:
    """`ours` are the numbers of the word's tries, and `others` those of other words."""
    distances, steps = warping.distances, len(utterance.features)
    nearest = ours[np.argsort(distances[ours])[:_NEAREST]]
    # Noise shortens the ear's features, so a mismatch where they are short says less.
    clarity = np.linalg.norm(utterance.features.astype(np.float32), axis=1) + 1e-6
    by_try, by_step = [], []
    for index in nearest:
        at, costs = warping.path(index)
        word = warping.templates.utterances[index]
        by_step.append(np.bincount(at, costs) / np.bincount(at))
        stretch = np.log(steps / len(word))
        by_try.append([_worst(costs), abs(stretch), stretch, np.linalg.norm(word.mean(0))])
    mean, best = np.mean(by_step, 0), np.min(by_step, 0)
    rivals = distances[others] if len(others) else np.zeros(1)
    return np.array(
        [
            *distances[nearest[np.minimum(np.arange(_NEAREST), len(nearest) - 1)]],
            *(len(nearest) > np.arange(1, _NEAREST)),
            *np.array(by_try).mean(0),
            *(x for costs in (mean, best) for x in _summary(costs, clarity)),
            np.log(steps) / 3,
            clarity.mean() / 8,
            clarity.std() / 4,
            np.linalg.norm(utterance.features.astype(np.float32).mean(0)) / clarity.mean(),
            rivals.min(),
            rivals.mean(),
            len(others) > 0,
            np.log1p(len(others)) / 4 if len(others) < 40 else 1,
            utterance.is_cut_out,
        ],
        np.float32,
    )


def _summary(costs: np.ndarray, clarity: np.ndarray) -> list[float]:
    weights = clarity**2 / np.mean(clarity**2)
    edge = max(len(costs) // 4, 1)
    inner = costs[2:-1]
    return [
        np.mean(costs * weights),
        _worst(costs * weights),
        _worst(inner),
        inner.min(),
        inner[:edge].mean(),
        inner[-edge:].mean(),
    ]


def _worst(costs: np.ndarray) -> float:
    return float(np.convolve(costs, _SOUND, "same").max())
