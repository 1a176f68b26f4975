"""The sounds that an agent can say, and which of them each picture cluster brings to mind."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from voice_rl.audio.loudness import at_level, phrase
from voice_rl.audio.spectrum import HOP, RATE_HZ, Floats, spectrum

FRAME = 2 * HOP  # samples in a frame of features
_FADE = np.linspace(0, 1, RATE_HZ // 200, dtype=np.float32)
_LEVEL_DB = -22


class Segment(NamedTuple):
    stream: int
    first: int  # frames
    last: int

    def sound(self, streams: Sequence[Floats]) -> Floats:
        """Without the pauses around it, and faded at both ends so that it does not click."""
        cut = streams[self.stream][self.first * FRAME : self.last * FRAME]
        samples = at_level(phrase(cut), _LEVEL_DB)
        samples[: len(_FADE)] *= _FADE
        samples[-len(_FADE) :] *= _FADE[::-1]
        return samples


def segments(cuts: Sequence[np.ndarray], joined: int = 1, longest: int = 2**31) -> list[Segment]:
    """What lies between the cuts of each stream, and runs of up to `joined` neighbours."""
    return [
        Segment(stream, int(first), int(last))
        for stream, marks in enumerate(cuts)
        for count in range(1, joined + 1)
        for first, last in zip(marks, marks[count:], strict=False)
        if last - first <= longest
    ]


def loudness(stream: Floats) -> Floats:
    """For each frame, bels below the loudest, down to -5."""
    power = (10 ** spectrum(stream)).sum(1)
    level = np.log10(power[: len(power) // 2 * 2].reshape(-1, 2).sum(1))
    return np.maximum(level - level.max(), -5)


def focus(nearness: np.ndarray, size: int) -> np.ndarray:
    """From (clusters, segments), each cluster's `size` nearest segments, the nearest first."""
    return np.argsort(-nearness, 1, kind="stable")[:, :size]
