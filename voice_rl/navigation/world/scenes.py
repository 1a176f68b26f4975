"""What is heard in one turn of training: a command, or something that only sounds like one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from voice_rl.audio.augmentation import SPEECH_DB, Augmentation, add_at, any_of, excerpt, faster
from voice_rl.audio.files import on_disk
from voice_rl.audio.loudness import at_level, decibels, word_span
from voice_rl.audio.spectrum import FRAMES_PER_STEP, RATE_HZ, STEP, STEP_S, Floats
from voice_rl.navigation.world.arena import NOTHING, STOP
from voice_rl.navigation.world.recordings import Word, read_clip, require_directions
from voice_rl.progress import track

STEPS = 64
# When a command is best, after the word's end. A move waits to hear whether a sentence goes on.
MOVE_BEST_S = (0.11, 0.25)
STOP_BEST_S = (-1.0, 0.2)
TOO_LATE_S = 0.5
_FURTHER_SHARE = 0.35


@dataclass(frozen=True)
class Scene:
    """A turn's sound. Times are steps; a command at step t has heard all of step t."""

    frames: Floats
    first: int = 0  # Before this and from `last` on, the sound belongs to other turns.
    last: int = STEPS
    asked_from: int = 0
    best_from: int = 0
    best_until: int = 0
    asked_until: int = 0


@dataclass(frozen=True)
class _Clip:
    samples: Floats
    start: int
    end: int

    @classmethod
    def of(cls, samples: Floats) -> _Clip:
        start, end = word_span(samples)
        gain = 10 ** ((SPEECH_DB - decibels(samples[start:end])) / 20)
        return cls(samples * np.float32(gain), start, end)

    def varied(self, rng: np.random.Generator) -> _Clip:
        rate = np.exp(rng.uniform(-0.14, 0.14))
        return _Clip(faster(self.samples, rate), int(self.start / rate), int(self.end / rate))

    def bare(self) -> Floats:
        return self.samples[max(self.start - 160, 0) : self.end + 160]


def _read_clips(paths: Sequence[Path]) -> list[_Clip]:
    spans = []

    def samples_of(path: Path) -> Floats:
        clip = _Clip.of(read_clip(path))
        spans.append((clip.start, clip.end))
        return clip.samples

    sounds = on_disk(map(samples_of, track(paths, "Reading recordings")))
    return [_Clip(samples, *span) for samples, span in zip(sounds, spans, strict=True)]


class Scenes:
    """Draws scenes from recorded words, `further` ones (often synthetic) and talk."""

    def __init__(
        self,
        words: Sequence[Word],
        augmentation: Augmentation,
        talk: Sequence[Sequence[Floats]] = (),
        further: Sequence[Word] = (),
    ) -> None:
        self._words = [*words, *further]
        require_directions(self._words)
        self._augmentation, self._talk = augmentation, talk
        self.description = str([(w.name, w.meaning, len(w.paths)) for w in self._words])
        clips = iter(_read_clips([path for word in self._words for path in word.paths]))
        self._clips = [list(islice(clips, len(word.paths))) for word in self._words]
        # Rare words are heard more often than their share, but not so often as to be memorized.
        sizes = np.array([len(word.paths) for word in self._words]) ** 0.75
        main = np.arange(len(sizes)) < len(words)
        self._odds: dict[int, np.ndarray] = {}
        for meaning in {word.meaning for word in self._words}:
            odds = sizes * [word.meaning == meaning for word in self._words]
            for part, share in ((main, 1 - _FURTHER_SHARE), (~main, _FURTHER_SHARE)):
                odds[part] *= share / max(odds[part].sum(), 1e-9)
            self._odds[meaning] = np.cumsum(odds / odds.sum())
        self._named: dict[str, list[_Clip]] = {}
        for word, takes in zip(self._words, self._clips, strict=True):
            self._named.setdefault(word.name, []).extend(takes)
        self._openers = {w.name.split()[0] for w in self._words if " " in w.name and w.meaning >= 0}

    @property
    def knows_stop(self) -> bool:
        return STOP in self._odds

    def draw(self, asked: int, rng: np.random.Generator) -> Scene:
        pace = np.exp(rng.uniform(-0.2, 0.2))  # applied to the spectrum, so that pitch stays
        sound = np.zeros(int(STEPS * STEP * pace), np.float32)
        talk_db, times = None, []
        if asked == NOTHING:
            self._distract(sound, rng)
        else:
            if rng.random() < (0.4 if asked == STOP else 0.08):
                talk_db = rng.uniform(5, 16) if asked == STOP else rng.uniform(18, 30)
            first, last, start, end = (x / pace / RATE_HZ for x in self._ask(asked, sound, rng))
            soon, late = STOP_BEST_S if asked == STOP else MOVE_BEST_S
            seconds = (first, last, start + 0.1, end + soon, end + late - STEP_S, end + TOO_LATE_S)
            times = [int(x / STEP_S) for x in seconds]
        frames = self._augmentation.hear(sound, rng, talk_db)
        rows = np.linspace(0, len(frames) - 1, STEPS * FRAMES_PER_STEP).round().astype(int)
        return Scene(frames[rows], *times)

    def _ask(self, asked: int, sound: Floats, rng: np.random.Generator) -> tuple[int, ...]:
        """Says the command. Returns the turn's first and last sample, and the word's."""
        clip, start, end = self._place(self._command(asked, rng), sound, rng)
        first, last, chance = 0, len(sound) + STEP, rng.random()
        if chance < 0.25:  # soon after another word, which may have been a command
            earlier = self._pick(int(rng.choice(list(self._odds))), rng)[1]
            _end_at(sound, _nearly_as_loud(earlier.bare(), rng), start - _gap(0.3, 0.8, rng))
            first = start
        elif chance < 0.35:
            _end_at(sound, self._chatter(rng), start - _gap(0.5, 1.0, rng))
        elif asked == STOP and chance < 0.55:  # "stop stop stop"
            if rng.random() < 0.5:
                _end_at(sound, clip.bare(), start - _gap(0, 0.3, rng))
                first = start
            after = end + _gap(0, 0.3, rng)
            add_at(sound, clip.bare(), after)
            last = after + RATE_HZ // 5
        elif asked == STOP and chance < 0.7:  # Stop counts inside a sentence too.
            self._surround(sound, start, end, rng)
        return first, last, start, end

    def _distract(self, sound: Floats, rng: np.random.Generator) -> None:
        chance = rng.random()
        if chance < 0.22 and NOTHING in self._odds:
            self._place(self._pick(NOTHING, rng)[1], sound, rng)
        elif chance < 0.3:  # a scrap of speech, for all the words that nobody recorded
            scrap = self._chatter(rng)[: _gap(0.2, 0.9, rng)]
            add_at(sound, scrap, _gap(0.1, 1.0, rng))
        elif chance < 0.5:
            add_at(sound, self._augmentation.clatter(rng), _gap(0, 1.2, rng))
        elif chance < 0.67:  # a direction inside a sentence
            bare = self._pick(int(rng.integers(STOP)), rng)[1].bare()
            _, start, end = self._place(_Clip(bare, 0, len(bare)), sound, rng)
            self._surround(sound, start, end, rng)
        elif chance < 0.97 and self._talk:
            speech = self._speech(rng)
            add_at(sound, speech, int(rng.integers(-max(len(speech) - RATE_HZ, 0), RATE_HZ // 2)))

    def _surround(self, sound: Floats, start: int, end: int, rng: np.random.Generator) -> None:
        sides = rng.integers(3)
        if sides != 0:
            _end_at(sound, self._chatter(rng), start - _gap(-0.06, 0.16, rng))
        if sides != 1:
            add_at(sound, self._chatter(rng), end + _gap(-0.06, 0.09, rng))

    @staticmethod
    def _place(clip: _Clip, sound: Floats, rng: np.random.Generator) -> tuple[_Clip, int, int]:
        """Puts the word where there is time left to answer it."""
        latest = len(sound) - int(0.6 * RATE_HZ)
        length = clip.end - clip.start
        end = int(rng.integers(min(length + RATE_HZ // 4, latest), latest + 1))
        add_at(sound, clip.samples, end - clip.end)
        return clip, end - length, end

    def _pick(self, meaning: int, rng: np.random.Generator) -> tuple[str, _Clip]:
        index = int(np.searchsorted(self._odds[meaning], rng.random() * 0.999999, "right"))
        clips = self._clips[index]
        return self._words[index].name, any_of(clips, rng).varied(rng)

    def _command(self, meaning: int, rng: np.random.Generator) -> _Clip:
        """At times joins a phrase from its words, so that real voices say it too."""
        name, clip = self._pick(meaning, rng)
        parts = [self._named.get(part, []) for part in name.split()]
        if len(parts) == 2 and all(parts) and rng.random() < 0.3:
            one, two = (any_of(part, rng).varied(rng).bare() for part in parts)
            joined = np.concatenate([one, np.zeros(_gap(0, 0.1, rng), np.float32), two])
            return _Clip(joined, 0, len(joined))
        return clip

    def _speech(self, rng: np.random.Generator) -> Floats:
        source = any_of(self._talk[1:], rng) if self._is_further(rng) else self._talk[0]
        speech = any_of(source, rng)
        if len(speech) > 4 * RATE_HZ:  # Beginnings and ends matter most: they border on silence.
            start = rng.integers(-2 * RATE_HZ, len(speech) - 2 * RATE_HZ)
            speech = speech[max(start, 0) : start + 4 * RATE_HZ]
        return at_level(faster(speech, np.exp(rng.uniform(-0.2, 0.14))), SPEECH_DB)

    def _is_further(self, rng: np.random.Generator) -> bool:
        return len(self._talk) > 1 and rng.random() < 0.2

    def _chatter(self, rng: np.random.Generator) -> Floats:
        """Speech that is no command, and is audible from its first sample to its last."""
        if self._talk and (rng.random() < 0.6 or NOTHING not in self._odds):
            speech = excerpt(any_of(self._talk[0], rng), 2 * RATE_HZ, rng)
            return _nearly_as_loud(_Clip.of(speech[: _gap(0.4, 2, rng)]).bare(), rng)
        if NOTHING in self._odds:
            name, clip = self._pick(NOTHING, rng)
            if name not in self._openers:
                return _nearly_as_loud(clip.bare(), rng)
        return self._pick(int(rng.integers(STOP)), rng)[1].bare()[::-1]


def _gap(shortest_s: float, longest_s: float, rng: np.random.Generator) -> int:
    return int(rng.uniform(shortest_s, longest_s) * RATE_HZ)


def _end_at(sound: Floats, speech: Floats, end: int) -> None:
    add_at(sound, speech, end - len(speech))


def _nearly_as_loud(speech: Floats, rng: np.random.Generator) -> Floats:
    return speech * np.float32(10 ** (rng.uniform(-5, 4) / 20))
