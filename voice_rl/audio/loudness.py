"""How loud a sound is, and where in a clean recording the energy lies."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from voice_rl.audio.spectrum import HOP, RATE_HZ, Floats

_RANGE_DB = 30  # Sound this far below the peak is no longer the word.
_ABOVE_BACKGROUND_DB = 8
_PAUSE = 25  # hops; a longer gap parts a word from a click or breath beside it

Span = Callable[[Floats], tuple[int, int]]


def rms(samples: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(samples)) + 1e-14))


def decibels(samples: Floats) -> float:
    """Level relative to full scale."""
    return float(20 * np.log10(rms(samples)))


def at_level(samples: Floats, level_db: float) -> Floats:
    return samples * np.float32(10 ** ((level_db - decibels(samples)) / 20))


def _hop_power(samples: Floats) -> Floats:
    hops = np.pad(samples, (0, -len(samples) % HOP)).reshape(-1, HOP)
    return np.asarray(hops.var(axis=1) + 1e-14, np.float32)


def audible(samples: Floats) -> np.ndarray:
    """For each 10 ms, whether it stands out from the recording's background."""
    level = 10 * np.log10(_hop_power(samples))
    background = np.percentile(level, 10) + _ABOVE_BACKGROUND_DB
    return np.asarray(level >= np.clip(background, level.max() - _RANGE_DB, level.max() - 10))


def word_span(samples: Floats) -> tuple[int, int]:
    """First and last sample of the word's energy: the strongest run of audible sound."""
    hops = np.flatnonzero(audible(samples))
    power = _hop_power(samples)
    runs = np.split(hops, np.flatnonzero(np.diff(hops) > _PAUSE) + 1)
    word = max(runs, key=lambda run: np.sqrt(power[run]).sum())
    return int(word[0]) * HOP, min(int(word[-1] + 1) * HOP, len(samples))


def phrase_span(samples: Floats) -> tuple[int, int]:
    """From the first audible sample to the last, whatever pauses lie between."""
    hops = np.flatnonzero(audible(samples))
    return int(hops[0]) * HOP, min(int(hops[-1] + 1) * HOP, len(samples))


def trimmed(samples: Floats, margin_s: float = 0.1, span: Span = word_span) -> Floats:
    """The word alone, with a margin for its soft edges."""
    start, end = span(samples)
    margin = round(margin_s * RATE_HZ)
    return samples[max(start - margin, 0) : end + margin]


def phrase(samples: Floats) -> Floats:
    """From the first audible sound to the last, with a little for their soft edges."""
    start, end = phrase_span(samples)
    return samples[max(start - 4 * HOP, 0) : end + 6 * HOP]
