"""Sounds that machines make: beeps, melodies and motors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from voice_rl.audio.spectrum import RATE_HZ, Floats

_PIECE = 15 * RATE_HZ


def beeps(rng: np.random.Generator) -> Floats:
    """One to eight notes of one instrument: steady, gliding, ringing out, or two at once."""
    overtones = rng.random(8) * np.arange(1, 9) ** -rng.uniform(0, 5)
    overtones[0], overtones[1::2] = 1, overtones[1::2] * (rng.random() < 0.6)
    key_hz, longest_s = np.exp(rng.uniform(np.log(130), np.log(3000))), rng.uniform(0.08, 0.7)
    glide, decay, vibrato, chord = rng.random(4) < (0.3, 0.4, 0.2, 0.35)
    parts = []
    for _ in range(1 if rng.random() < 0.4 else rng.integers(2, 9)):
        t = np.arange(int(rng.uniform(0.5, 1) * longest_s * RATE_HZ)) / RATE_HZ
        octaves = rng.integers(-6, 7) / 12 + glide * rng.uniform(-1.5, 1.5) * t / t[-1]
        hz = key_hz * 2 ** (octaves + vibrato * 0.05 * np.sin(40 * t))
        note = _tone(hz, overtones) + (_tone(hz * rng.uniform(1.1, 2.4), overtones) if chord else 0)
        edges = np.minimum(np.minimum(t, t[-1] - t) / rng.uniform(0.001, 0.03), 1)
        parts.append(note * edges * np.exp(-4 * decay * t / t[-1]))
        parts.append(np.zeros(int(max(rng.uniform(-0.1, 0.15), 0) * RATE_HZ)))
    return np.concatenate(parts, dtype=np.float32)[: 2 * RATE_HZ]


def motors(seconds: float, rng: np.random.Generator) -> Floats:
    """Two geared motors that start, change speed and stop, and wheels on a floor."""
    length = int(seconds * RATE_HZ)
    knots = np.sort(rng.uniform(0, length, 2 * (1 + int(seconds * rng.uniform(0.2, 1)))))
    levels = rng.uniform(0.4, 1, len(knots) // 2) * (rng.random(len(knots) // 2) < 0.8)
    speed = np.interp(np.arange(length), knots, np.maximum(levels.repeat(2), 0.02))
    shaft_hz, teeth = rng.uniform(40, 260), rng.integers(5, 18)
    sound = np.convolve(rng.standard_normal(length), np.hanning(rng.integers(3, 30)), "same")
    sound *= rng.uniform(0.1, 1.2) / sound.std()
    for hz in (shaft_hz * speed, shaft_hz * speed * rng.uniform(0.93, 1.07)):
        sound += _tone(hz, rng.random(10) ** 3) + _tone(hz * teeth, rng.random(3))
    rattle = 1 + rng.uniform(0, 0.5) * _tone(speed * rng.uniform(3, 25), np.ones(1))
    return np.asarray(sound * speed * rattle, np.float32)


def home_noises(recorded: Sequence[Floats]) -> list[Floats]:
    """Recordings in pieces, so that a long one comes up more often, and a robot's own motors."""
    rng = np.random.default_rng(0)
    pieces = [x for sound in recorded for x in np.array_split(sound, 1 + len(sound) // _PIECE)]
    return pieces + [motors(8, rng) for _ in range(len(pieces) // 6)]


def _tone(hz: np.ndarray, overtones: np.ndarray) -> np.ndarray:
    phase = (np.cumsum(hz) / RATE_HZ % 1 * 2 * np.pi).astype(np.float32)
    orders = np.arange(1, len(overtones) + 1, dtype=np.float32)
    below_nyquist = orders * hz.max() < RATE_HZ / 2
    below_nyquist[0] = True
    return np.asarray((overtones * below_nyquist) @ np.sin(orders[:, None] * phase))
