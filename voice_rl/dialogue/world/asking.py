"""The partner's questions on their way to the agent: spoken, and then through a room or noise."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from voice_rl.audio.augmentation import SPEECH_DB, Augmentation, excerpt, faster
from voice_rl.audio.loudness import at_level
from voice_rl.audio.spectrum import RATE_HZ, Floats, spectrum
from voice_rl.dialogue.world.questions import Question
from voice_rl.dialogue.world.speech import Speech
from voice_rl.progress import track

_AT_ONCE = 64


def spoken(
    speech: Speech, questions: Sequence[Question], rng: np.random.Generator
) -> Iterator[Floats]:
    """The voices are programs of their own, so threads spread them over the cores."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for at in track(range(0, len(questions), _AT_ONCE), "Recording questions"):
            batch = questions[at : at + _AT_ONCE]
            sounds = pool.map(speech.ask, batch, rng.spawn(len(batch)))
            yield from (at_level(sound, SPEECH_DB) for sound in sounds)


def in_noise(
    sound: Floats, rng: np.random.Generator, below_db: float = 20, noise: Floats | None = None
) -> Floats:
    """With the paper's Gaussian noise, or with a recorded one."""
    hiss = (
        rng.standard_normal(len(sound), np.float32)
        if noise is None
        else excerpt(noise, len(sound), rng)
    )
    return sound + at_level(hiss, SPEECH_DB - below_db)


def augmented(sound: Floats, augmentation: Augmentation, rng: np.random.Generator) -> Floats:
    """The spectrum of another speaker in another room, with margins like those of `Turns`."""
    margins = (rng.uniform([0.05, 0.15], [0.25, 0.35]) * RATE_HZ).astype(int)
    if rng.random() < 0.3:
        return spectrum(in_noise(np.pad(sound, margins), rng, rng.uniform(15, 60)))
    warped = faster(sound, np.exp(rng.uniform(-0.15, 0.15)))
    return augmentation.hear(np.pad(warped, margins)[: 4 * RATE_HZ], rng, None)
