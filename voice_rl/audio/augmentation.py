"""What a home and a cheap microphone do to speech: rooms, noise, talk, gain and colour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import soxr
from scipy import fft

from voice_rl.audio.loudness import at_level, rms, word_span
from voice_rl.audio.spectrum import BANDS, FLOOR, RATE_HZ, Floats, spectrum, to_int16

Item = TypeVar("Item")

_FFT = 2**16
_ECHO = 12_000  # samples kept of a room's response
SPEECH_DB = -26.0  # the level of speech handed to `Augmentation.hear`


def faster(samples: Floats, rate: float) -> Floats:
    """Played at `rate` times the speed, which also moves pitch and formants."""
    return np.asarray(soxr.resample(samples, RATE_HZ * rate, RATE_HZ, "LQ"), np.float32)


def any_of(items: Sequence[Item], rng: np.random.Generator) -> Item:
    return items[int(rng.integers(len(items)))]


def excerpt(samples: Floats, length: int, rng: np.random.Generator) -> Floats:
    """A random stretch, looped if the sound is too short."""
    if len(samples) < length:
        samples = np.tile(samples, length // len(samples) + 2)
    start = rng.integers(len(samples) - length + 1)
    return samples[start : start + length]


def add_at(canvas: Floats, samples: Floats, start: int) -> None:
    """Mixes in whatever part of the sound falls on the canvas."""
    first, last = max(start, 0), min(start + len(samples), len(canvas))
    if first < last:
        canvas[first:last] += samples[first - start : last - start]


def from_direct_sound(response: Floats) -> Floats:
    """A room's response without the delay before the sound first arrives."""
    size = np.abs(response)
    return response[max(int(np.argmax(size > 0.3 * size.max())) - 16, 0) :]


class Augmentation:
    """Draws a new room, background and microphone for every sound.

    Recorded noise, rooms and talk are optional; made-up noise and rooms are always mixed in.
    """

    def __init__(
        self,
        noise: Sequence[Floats] = (),
        rooms: Sequence[Floats] = (),
        talk: Sequence[Floats] = (),
    ) -> None:
        rng = np.random.default_rng(0)
        self._noise, self._talk = noise, talk
        self._hiss = [_coloured_noise(rng) for _ in range(24)]
        self._rooms = [_room(rooms, rng) for _ in range(400)]

    def hear(self, speech: Floats, rng: np.random.Generator, talk_db: float | None) -> Floats:
        """The spectrum that a robot gets of `speech`, with talk `talk_db` below it if given."""
        length = len(speech)
        sound = speech.copy()
        if talk_db is not None and self._talk:
            sound += self._background(self._talk, length, talk_db, rng)
        if rng.random() < 0.6:
            size = max(_FFT, fft.next_fast_len(length + _ECHO, real=True))
            room = fft.rfft(any_of(self._rooms, rng), size)
            echoing = fft.irfft(fft.rfft(sound, size) * room, size)[:length]
            sound = echoing * np.float32(rms(sound) / rms(echoing))
        if self._noise and rng.random() < 0.6:
            sound += self._background(self._noise, length, rng.uniform(2, 22), rng)
        if rng.random() < 0.75:
            sound += self._background(self._hiss, length, rng.triangular(5, 45, 60), rng)
        gain_db = rng.uniform(-12, 12) if rng.random() < 0.7 else rng.uniform(-36, 30)
        recorded = to_int16(sound * np.float32(10 ** (gain_db / 20))) * np.float32(1 / 32768)
        return _through_microphone(spectrum(recorded), rng)

    def clatter(self, rng: np.random.Generator) -> Floats:
        """A noise that stands alone and is as loud as a word: a bark, a knock, a cry."""
        sound = excerpt(any_of(self._noise or self._hiss, rng), 3 * RATE_HZ, rng)
        if rng.random() < 0.6:
            start = max(word_span(sound)[0] - RATE_HZ // 20, 0)
            sound = sound[start : start + int(rng.uniform(0.2, 1.2) * RATE_HZ)]
        sound = faster(sound[:: -1 if rng.random() < 0.2 else 1], np.exp(rng.uniform(-0.6, 0.5)))
        return at_level(sound, SPEECH_DB)

    @staticmethod
    def _background(
        sounds: Sequence[Floats], length: int, below_db: float, rng: np.random.Generator
    ) -> Floats:
        rate = rng.uniform(0.75, 1.3)
        stretch = excerpt(any_of(sounds, rng), int(length * rate) + 64, rng)
        return at_level(faster(stretch, rate)[:length], SPEECH_DB - below_db)


def _coloured_noise(rng: np.random.Generator) -> Floats:
    """Between white and brown, with a resonance such as a fan or a motor has."""
    hz = np.maximum(fft.rfftfreq(2 * _FFT, 1 / RATE_HZ), 40)
    hum = 1 + rng.uniform(0, 8) * np.exp(-((np.log(hz / rng.uniform(80, 3000)) * 6) ** 2))
    shape = hz ** -rng.uniform(0, 1) * hum
    return np.asarray(fft.irfft(fft.rfft(rng.standard_normal(2 * _FFT)) * shape), np.float32)


def _room(recorded: Sequence[Floats], rng: np.random.Generator) -> Floats:
    """A recorded room at another size, or decaying noise whose highs die first."""
    if recorded and rng.random() < 0.65:
        response = from_direct_sound(any_of(recorded, rng))
        return faster(response, rng.uniform(0.7, 1.4))[:_ECHO]
    decay = np.exp(-6.9 * np.arange(_ECHO) / RATE_HZ / rng.uniform(0.15, 1.0))
    lows = np.convolve(rng.standard_normal(_ECHO), np.hanning(rng.integers(3, 12)), "same")
    tail = lows * decay + rng.standard_normal(_ECHO) * decay**2
    tail *= 10 ** (rng.uniform(-6, 15) / 20) / np.linalg.norm(tail)
    tail[0] += 1
    return np.asarray(tail, np.float32)


def _through_microphone(frames: Floats, rng: np.random.Generator) -> Floats:
    """A random frequency response, at times as narrow as a telephone's."""
    bands = np.arange(BANDS)
    knots = rng.integers(3, 14)
    bels = np.interp(bands, np.linspace(0, BANDS, knots), rng.normal(0, rng.uniform(0, 0.6), knots))
    if rng.random() < 0.15:
        bels -= np.clip(bands - rng.uniform(56, 66), 0, None) * rng.uniform(0.5, 4)
    if rng.random() < 0.15:
        bels -= np.clip(rng.uniform(2, 10) - bands, 0, None) * 0.3
    floor = np.log10(FLOOR) + rng.uniform(0, 0.6) * (rng.random() < 0.5)
    return np.maximum(frames + bels.astype(np.float32), np.float32(floor))
