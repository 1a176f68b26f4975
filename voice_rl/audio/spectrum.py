"""The log-mel spectrum of a continuous stream, and every audio constant."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE_HZ = 16_000
WINDOW = 400  # samples
HOP = 160  # samples
BANDS = 80
FRAMES_PER_STEP = 4  # The policy decides once a step, and one message carries one step.
STEP = FRAMES_PER_STEP * HOP  # samples
STEP_S = STEP / RATE_HZ
FLOOR = 1e-10  # power; about the rounding noise of 16-bit sound


def _mel_filters() -> Floats:
    """Slaney's triangles, which Whisper also uses, so that it can read this spectrum."""
    mels = np.linspace(0, 15 + 27 * np.log(RATE_HZ / 2000) / np.log(6.4), BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    bins = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
    triangles = [np.interp(bins, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return np.asarray(np.transpose(triangles) * 2 / (edges[2:] - edges[:-2]), np.float32)


MEL_FILTERS = _mel_filters()
HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)


def to_int16(samples: Floats) -> np.ndarray:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)


class SpectrumStream:
    """Fed sound in chunks of any size, gives one frame of log10 power for every 10 ms."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._pending = np.zeros(WINDOW - HOP, np.float32)

    def feed(self, samples: Floats) -> Floats:
        """Returns the frames that these samples complete, shaped (frames, BANDS)."""
        sound = np.concatenate([self._pending, samples], dtype=np.float32)
        count = (len(sound) - WINDOW) // HOP + 1
        self._pending = sound[count * HOP :]
        size = sound.itemsize
        windows: Floats = np.ndarray((count, WINDOW), np.float32, sound, 0, (HOP * size, size))
        bins = np.fft.rfft(windows * HANN)
        bins[:, 1] += bins[:, 0] / 2  # cancels what a DC offset leaks through the window
        power = np.square(np.abs(bins), dtype=np.float32)
        return np.log10(power @ MEL_FILTERS + np.float32(FLOOR))


def spectrum(samples: Floats) -> Floats:
    """The frames of a whole sound."""
    return SpectrumStream().feed(samples)
