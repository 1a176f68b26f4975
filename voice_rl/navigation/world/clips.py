"""Recorded words, ready to be said in a scene: drawn by what they ask for, or joined to phrases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from voice_rl.audio.augmentation import SPEECH_DB, any_of, faster
from voice_rl.audio.files import on_disk
from voice_rl.audio.loudness import decibels
from voice_rl.audio.spectrum import HOP, Floats
from voice_rl.motion.actions import DIRECTIONS, STOP, Pace, Plan
from voice_rl.navigation.world.recordings import Word
from voice_rl.progress import track

_LONGEST_NAME = 4  # words, in a clip that is joined to others


@dataclass(frozen=True)
class Clip:
    """`start` and `end` are where the speech is, in samples."""

    samples: Floats
    start: int
    end: int
    name: str = ""
    plan: Plan = ()
    speaker: str = ""

    def at_rate(self, rate: float) -> Clip:
        start, end = int(self.start / rate), int(self.end / rate)
        return replace(self, samples=faster(self.samples, rate), start=start, end=end)

    def bare(self) -> Floats:
        return self.samples[max(self.start - HOP, 0) : self.end + HOP]


def levelled(samples: Floats, start: int, end: int) -> Floats:
    return samples * np.float32(10 ** ((SPEECH_DB - decibels(samples[start:end])) / 20))


def kind_of(plan: Plan) -> str:
    if len(plan) != 1:
        return "sequence" if plan else "other"
    if plan[0] == STOP or isinstance(plan[0], Pace):
        return "stop" if plan[0] == STOP else "pace"
    return "direction" if plan[0] in DIRECTIONS else "amount"


class _Urn:
    """Small sources and rare words come up more often than their share, but not equally often."""

    def __init__(self, sources: Sequence[Sequence[Sequence[Clip]]]) -> None:
        self._words = [takes for source in sources for takes in source]
        sizes = [np.array([len(takes) for takes in source]) for source in sources if source]
        odds = np.concatenate([x**0.75 / (x**0.75).sum() * x.sum() ** 0.5 for x in sizes])
        self._odds = np.cumsum(odds / odds.sum())[:-1]

    def draw(self, rng: np.random.Generator) -> Clip:
        return any_of(self._words[int(np.searchsorted(self._odds, rng.random()))], rng)


class Clips:
    def __init__(self, sources: Sequence[Sequence[Word]]) -> None:
        kinds: dict[str, list[list[list[Clip]]]] = defaultdict(lambda: [[] for _ in sources])
        names: dict[str, list[list[list[Clip]]]] = defaultdict(list)
        self._by_speaker: dict[tuple[str, str], list[Clip]] = defaultdict(list)
        clips = iter(read_clips([word for source in sources for word in source]))
        for index, source in enumerate(sources):
            for word in (word for word in source if word.paths):
                takes = [next(clips) for _ in word.paths]
                kinds[kind_of(word.plan)][index].append(takes)
                if word.name.count(" ") < _LONGEST_NAME:
                    names[word.name].append([takes])
                    for clip in takes:
                        self._by_speaker[word.name, clip.speaker].append(clip)
        self._kinds = {kind: _Urn(found) for kind, found in kinds.items()}
        self._names = {name: _Urn(found) for name, found in names.items()}

    def has(self, kind: str) -> bool:
        return kind in self._kinds

    def knows(self, name: str) -> bool:
        return name in self._names

    def draw(self, kind: str, rng: np.random.Generator) -> Clip:
        return self._kinds[kind].draw(rng)

    def saying(self, text: str, rng: np.random.Generator) -> list[Clip]:
        """Clips that say this in turn, by one speaker where they can. None if a word is lacking."""
        words: list[str] = text.split()
        clips: list[Clip] = []
        while words:
            names = [" ".join(words[:count]) for count in range(1, 1 + _LONGEST_NAME)]
            if not (names := [name for name in names[: len(words)] if self.knows(name)]):
                return []
            name = names[0] if rng.random() < 0.6 else any_of(names, rng)
            theirs = self._by_speaker.get((name, clips[-1].speaker)) if clips else None
            clips.append(any_of(theirs, rng) if theirs else self._names[name].draw(rng))
            words = words[name.count(" ") + 1 :]
        return clips


def read_clips(words: Sequence[Word]) -> list[Clip]:
    takes = [(word, path) for word in words for path in word.paths]
    spans = []

    def samples_of(word: Word, samples: Floats) -> Floats:
        spans.append(word.span(samples))
        return levelled(samples, *spans[-1])

    sounds = on_disk(samples_of(x, x.read(path)) for x, path in track(takes, "Reading recordings"))
    return [
        Clip(samples, *span, word.name, word.plan, path.stem.partition("_")[0])
        for samples, span, (word, path) in zip(sounds, spans, takes, strict=True)
    ]
