"""Any number of channels as one. Their mean would cancel speech in opposite phase, and bury
speech that is on one channel under the hiss of the others.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from voice_rl.audio.spectrum import Floats

_PIECE = 1920  # samples that share one set of weights, at least, if the block has as many
_FADE = 320  # samples in which one set of weights gives way to the next
_BACKGROUND_PIECES = 50  # A channel's background is the quietest of this many.
_ABOVE_BACKGROUND = 4.0  # in power; steady hiss or hum varies by less
_LOYALTY = 2.0  # in power; without it, channels that are about as loud would take turns to lead
_MEMORY = 0.5  # of the covariance, from one piece to the next


class Mixer:
    """Fed blocks of (samples, channels) at any rate, gives mono of the same length, with no delay.

    The channel that rises furthest above its own background leads, and sets the level. Each other
    channel is added, in phase, as far as it carries the same sound.
    """

    def __init__(self) -> None:
        self._begin(1)

    def _begin(self, channels: int) -> None:
        self._weights = np.full(channels, 1 / channels)
        self._covariance = np.zeros((channels, channels))
        self._powers: deque[np.ndarray] = deque(maxlen=_BACKGROUND_PIECES)
        self._leader = 0
        self._has_risen = False

    def feed(self, block: Floats) -> Floats:
        count, channels = block.shape
        if channels == 1 or not count:
            return block[:, 0].copy()
        if channels != len(self._weights):
            self._begin(channels)
        pieces = np.array_split(block, max(count // _PIECE, 1))
        return np.concatenate([self._mix(x.astype(np.float64)) for x in pieces], dtype=np.float32)

    def _mix(self, piece: np.ndarray) -> np.ndarray:
        before, is_first = self._weights, not self._powers
        if np.isfinite(piece).all():
            self._weigh(piece)
        mono: np.ndarray = piece @ self._weights
        if not is_first:
            head = piece[:_FADE]
            mono[:_FADE] += head @ (before - self._weights) * np.linspace(1, 0, len(head))
        return mono

    def _weigh(self, piece: np.ndarray) -> None:
        centred = piece - piece.mean(0)
        covariance = centred.T @ centred / len(piece)
        power = covariance.diagonal()
        self._covariance = _MEMORY * self._covariance + covariance
        self._powers.append(power)
        rise = np.maximum(power - _ABOVE_BACKGROUND * np.min(self._powers, 0), 0)
        self._has_risen |= bool(rise.any())
        # Between words the weights stay. Before the first, loudness is all there is to go by.
        claim = rise if self._has_risen else power.copy()
        if not claim.any():
            return
        claim[self._leader] *= _LOYALTY
        self._leader = leader = int(claim.argmax())
        shared, own = self._covariance[leader], self._covariance.diagonal()
        gain = shared / own[leader]  # of the leader's sound in each channel
        coherence = gain * shared / np.maximum(own, np.finfo(float).tiny)
        self._weights = gain * coherence / (gain**2 @ coherence)
