"""The sets of streams that listeners are scored on, each made afresh from its own seed.

With `validation`, they come from the twelfth of `train` that the shipped actor never learned from.
"""

import zlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.sounds import beep, motor
from benchmarks.streams import DATA, joined, noisy, over, recorded
from voice_rl.audio.augmentation import any_of
from voice_rl.audio.files import read_folder, read_sound, sound_files
from voice_rl.audio.loudness import at_level, phrase_span, trimmed, word_span
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.motion.actions import STOP
from voice_rl.navigation.world.arena import MEANINGS
from voice_rl.navigation.world.cutting import read_transcripts
from voice_rl.navigation.world.english import NUMBERS, meaning
from voice_rl.navigation.world.recordings import Word, find_words, is_left_out
from voice_rl.navigation.world.scoring import in_stream

LONG = ("talk", "talk-more", "noise")
WITH_STOP = "talk with a word for stop"
_WORDS_FOR_STOP = {"stop", "halt", "wait", "whoa", "freeze"}


class Stream(NamedTuple):
    plan: tuple
    sound: np.ndarray
    end_s: float
    source: str


class Conditions:
    """Call it with a condition's name for its streams. `voices` is from `voices testing`."""

    def __init__(self, validation=False, voices=Path("build/voices")):
        self._split = "train" if validation else "test"
        self._wanted = is_left_out if validation else bool
        self._voices, self._validation = voices, validation

    def __call__(self, name):
        self._rng = np.random.default_rng(zlib.crc32(name.encode()))
        what, _, how = name.partition(", ")
        if what in LONG:
            return self._long(what)
        place = {
            "": self._clean,
            "noisy": lambda x, span: noisy(x, self._noise, self._rooms, self._rng, span),
            "motors": lambda x, span: over(x, [motor(self._rng)], self._rng, span=span),
            "over talk": lambda x, span: over(x, self._talk, self._rng, span=span),
        }[how]
        return [Stream(plan, *place(x, span), str(at)) for plan, x, span, at in self._clips(what)]

    def _clean(self, clip, span):
        sound, end_s = in_stream(clip, self._rng, span)
        return recorded(sound), end_s

    def _clips(self, what):
        if what == "beeps":
            return [((), beep(self._rng), word_span, index) for index in range(500)]
        if what == "joined words":
            return self._joined_words()
        return [
            (word.plan, word.read(path), word.span, path)
            for word in self._words(what)
            for path in word.paths
        ]

    def _words(self, what):
        if what.startswith("synthetic "):
            return find_words(self._voices / what.removeprefix("synthetic "), commands=False)
        if what == "other languages":
            folders = [
                DATA / "words-many" / self._split,
                *[DATA / "words-ar"] * (not self._validation),
            ]
            paths = [x for folder in folders for x in sound_files(folder) if self._wanted(x)]
            return [Word("any words", (), tuple(paths))]
        is_wanted = {
            "five words": lambda word: word.name in MEANINGS,
            "forward and backward": lambda word: word.name in ("forward", "backward"),
            "stop": lambda word: word.plan == (STOP,),
            "other words": lambda word: not word.plan,
        }[what]
        return list(filter(is_wanted, self._english))

    @cached_property
    def _english(self):
        folders = (DATA / x / self._split for x in ("words-en", "words-en-more"))
        words = [word for folder in folders for word in find_words(folder)]
        return [word.part(left_out=True) for word in words] if self._validation else words

    def _joined_words(self):
        """Each take of a number, after a direction by the same speaker."""
        ways, phrases = {}, []
        for word in self._english:
            for path in word.paths * (word.name in ("forward", "backward")):
                ways.setdefault(path.stem.split("_")[0], []).append((word, path))
        for number in (word for word in self._english if word.name in NUMBERS):
            for path in (x for x in number.paths if x.stem.split("_")[0] in ways):
                way, way_path = any_of(ways[path.stem.split("_")[0]], self._rng)
                first, second = (
                    at_level(trimmed(x, 0.02), -26) for x in (way.read(way_path), number.read(path))
                )
                gap = np.zeros(int(self._rng.uniform(0, 0.15) * RATE_HZ), np.float32)
                plan, sound = (
                    meaning(f"{way.name} {number.name}"),
                    np.concatenate([first, gap, second]),
                )
                phrases.append((plan, sound, phrase_span, f"{way_path} {path}"))
        return phrases

    def _long(self, what):
        """Half a second parts each recording from the next. Those with a word for stop go apart."""
        said, groups = read_transcripts(DATA / "transcripts.tsv"), {}
        for folder in ("noise", "noise-more") if what == "noise" else (what,):
            for path in filter(self._wanted, sound_files(DATA / folder / self._split)):
                source = WITH_STOP if _WORDS_FOR_STOP & set(said.get(path, "").split()) else what
                groups.setdefault(source, []).append(np.pad(read_sound(path), (0, RATE_HZ // 2)))
        return [
            Stream((), sound, 0, source)
            for source, sounds in groups.items()
            for sound in joined(sounds, self._rng, minutes=3)
        ]

    @cached_property
    def _noise(self):
        folders = (DATA / x / self._split for x in ("noise", "noise-more"))
        return [sound for folder in folders for sound in read_folder(folder, self._wanted)]

    @cached_property
    def _talk(self):
        return read_folder(DATA / "talk" / self._split, self._wanted)

    @cached_property
    def _rooms(self):
        return read_folder(DATA / "rooms" / self._split)
