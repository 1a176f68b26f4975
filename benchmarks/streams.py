"""The streams that every listener is scored on, and where the recordings are."""

import os
import platform
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from voice_rl.audio.augmentation import any_of, excerpt, from_direct_sound
from voice_rl.audio.loudness import at_level, decibels, rms, word_span
from voice_rl.audio.spectrum import RATE_HZ, to_int16
from voice_rl.navigation.world.scoring import hiss, in_stream

DATA = Path(
    os.environ.get("VOICE_RL_DATA", Path(__file__).resolve().parents[2] / "shared/data")
).resolve()


def machine():
    info = Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0]
    return (
        f"{info.strip(' :' + chr(9))}, {os.cpu_count()} cores, Python {platform.python_version()}"
    )


def recorded(sound):
    """As a 16-bit microphone gives it."""
    return to_int16(sound) * np.float32(1 / 32768)


def over(clip, backgrounds, rng, room=None, span=word_span):
    """The clip in a stream, with a background 10 dB below the level of the word itself."""
    sound, end_s = in_stream(clip, rng, span)
    start, end = span(clip)
    if room is not None:
        echoing = fftconvolve(sound, from_direct_sound(room))[: len(sound)]
        sound = echoing * (rms(sound) / rms(echoing))
    level_db = decibels(sound[RATE_HZ + start : RATE_HZ + end])
    background = excerpt(any_of(backgrounds, rng), len(sound), rng)
    return recorded(sound + at_level(background, level_db - 10)), end_s


def noisy(clip, noise, rooms, rng, span=word_span):
    return over(clip, noise, rng, any_of(rooms, rng), span)


def joined(sounds, rng, minutes=10):
    """Recordings one after another, as long streams."""
    sound = np.concatenate(sounds)
    parts = np.array_split(sound, max(len(sound) // (minutes * 60 * RATE_HZ), 1))
    return [recorded(part + hiss(len(part), rng)) for part in parts]
