"""Beeps, melodies and motors for testing. They share no code with those that training uses."""

import numpy as np
from scipy import signal

from voice_rl.audio.loudness import at_level
from voice_rl.audio.spectrum import RATE_HZ

_WAVES = (np.sin, signal.square, signal.sawtooth, lambda x: signal.sawtooth(x, 0.5))


def beep(rng):
    """A buzzer's beep, a two-tone key, or a tune of up to six notes."""
    wave, notes = _WAVES[rng.integers(len(_WAVES))], []
    base_hz, is_double = rng.uniform(200, 2500), rng.random() < 0.2
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        t = np.arange(int(rng.uniform(0.06, 0.5) * RATE_HZ * 4)) / RATE_HZ / 4
        phase = 2 * np.pi * base_hz * 2 ** (rng.choice([0, 2, 4, 5, 7, 9, 12]) / 12) * t
        note = (wave(phase) + is_double * wave(phase * 1.73)) * np.exp(-t * rng.choice([0, 0, 8]))
        notes += [note * signal.windows.tukey(len(t), 0.05), np.zeros(rng.integers(RATE_HZ // 2))]
    sound = signal.decimate(np.concatenate(notes), 4, ftype="fir").astype(np.float32)
    return at_level(sound, rng.uniform(-40, -12))


def motor(rng, seconds=10):
    """A brushed motor's buzz with a wavering speed, a gearbox's whine, and rolling noise."""
    t = np.arange(seconds * RATE_HZ) / RATE_HZ
    hz = rng.uniform(60, 220) * (1 + 0.04 * np.sin(2 * np.pi * rng.uniform(0.2, 2) * t))
    phase = 2 * np.pi * np.cumsum(hz) / RATE_HZ
    band = signal.butter(2, [80, rng.uniform(1500, 5000)], "bandpass", fs=RATE_HZ, output="sos")
    rolling = rng.standard_normal(len(t)) * rng.uniform(0.3, 1)
    whine = rng.uniform(0.1, 0.6) * np.sin(phase * rng.integers(8, 20))
    return (signal.sosfilt(band, signal.sawtooth(phase) + rolling) + whine).astype(np.float32)
