"""Words as the ear hears them in a home: alone in quiet, in noise, and crowded by other speech."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from voice_rl.audio.augmentation import Augmentation, faster
from voice_rl.audio.spectrum import FRAMES_PER_STEP, RATE_HZ, STEP, Floats, spectrum
from voice_rl.navigation.world.clips import Clip
from voice_rl.navigation.world.scoring import hiss
from voice_rl.perception.ear import Ear
from voice_rl.perception.sizes import FEATURE_DELAY
from voice_rl.perception.utterances import AFTER, BEFORE, Utterance, Utterances
from voice_rl.progress import track

QUIET, NOISY, CROWDED = "quiet", "noisy", "crowded"
_IN_A_ROOM = 6  # clips
_BEFORE, _AFTER = 4, 15  # steps that are kept around a word

Rng = np.random.Generator


@dataclass(frozen=True)
class Take:
    """`source` is the same for all takes that were made from one recording."""

    word: str
    speaker: str
    source: int
    setting: str
    features: np.ndarray  # around the word
    utterance: Utterance | None  # if it was heard as one

    def cut_out(self, further: int) -> np.ndarray:
        """With an utterance's margins, and so many steps more at its end."""
        first, last = _BEFORE - BEFORE, AFTER - _AFTER + further
        return self.features[first + FEATURE_DELAY : last + FEATURE_DELAY + 1]


def hear_takes(
    clips: Sequence[Clip], settings: Sequence[str], augmentation: Augmentation, rng: Rng
) -> list[Take]:
    """Each clip once in each of the settings."""
    ear, rooms = Ear.shipped(), []
    for setting in settings:
        order = rng.permutation(len(clips)).tolist()
        rooms += [(setting, order[at : at + _IN_A_ROOM]) for at in range(0, len(order), _IN_A_ROOM)]

    def spoken(setting: str, sources: list[int]) -> Iterator[Take]:
        is_over_talk = setting == CROWDED and rng.random() < 0.6
        gaps_s = (0, 0.15) if setting == CROWDED and not is_over_talk else (0.75, 0.9)
        sound, spans = _in_turn([clips[x] for x in sources], lambda: rng.uniform(*gaps_s), rng)
        if setting == QUIET:
            frames = spectrum(sound + hiss(len(sound), rng) * np.float32(rng.uniform(0.3, 4)))
        else:
            frames = augmentation.hear(sound, rng, rng.uniform(7, 16) if is_over_talk else None)
        ear.reset()
        heard = ear.feed(frames[: len(frames) // FRAMES_PER_STEP * FRAMES_PER_STEP])
        for source, (start, end) in zip(sources, spans, strict=True):
            around = slice(start // STEP - _BEFORE, end // STEP + _AFTER)
            features = heard.features[around].astype(np.float16)
            found = map(Utterances().step, features, heard.speech[around].tolist())
            utterance = next(filter(None, found), None)
            clip = clips[source]
            yield Take(clip.name, clip.speaker, source, setting, features, utterance)

    return [take for room in track(rooms, "Hearing words") for take in spoken(*room)]


def _in_turn(
    clips: Sequence[Clip], gap_s: Callable[[], float], rng: Rng
) -> tuple[Floats, list[tuple[int, int]]]:
    parts, spans, at = [np.zeros(RATE_HZ // 2, np.float32)], [], RATE_HZ // 2
    for clip in clips:
        word = faster(clip.bare(), float(np.exp(rng.triangular(-0.15, 0, 0.15))))
        parts.append(np.pad(word, (0, int(gap_s() * RATE_HZ))))
        spans.append((at, at + len(word)))
        at += len(parts[-1])
    return np.concatenate([*parts, parts[0]]), spans
