"""The partner's voices: offline synthesis, gTTS, or a user's recordings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from pathlib import Path

import numpy as np

from voice_rl.audio.augmentation import any_of, faster
from voice_rl.audio.files import SUFFIXES, read_sound
from voice_rl.audio.loudness import phrase
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.dialogue.sizes import LONGEST_FILE_S
from voice_rl.dialogue.world.questions import NOT_WANT, TALK, WANT, Question, questions_about
from voice_rl.dialogue.world.things import Thing
from voice_rl.errors import InputError
from voice_rl.folders import by_subfolder
from voice_rl.settings import read_yaml, unknown
from voice_rl.storage import BUNDLED, user_path

# Of a description or a question, so that it fits `Augmentation.hear` with its margins.
LONGEST_S = 3.5


class Speech:
    """`source` is offline, gtts, or a folder with `things/<thing>/` or `questions/<question>/`.

    The offline voices stand in for either one that is absent. `voices` replaces those that ask.
    In a language other than English, a synthetic description is the name alone.
    """

    def __init__(
        self,
        things: Sequence[Thing],
        source: str = "offline",
        language: str = "en",
        voices: Sequence[Voice] = (),
    ) -> None:
        self.source = source
        self._script = read_yaml(BUNDLED / "partner.yaml")
        self._topical = [x for thing in things for x in (thing.name, *thing.attributes)]
        self._words = [x for x in self._script["talk words"] if x not in self._topical]
        self._asker = Voice("gtts") if source == "gtts" else Voice("flite", "rms")
        foreign = Voice("gtts" if source == "gtts" else "espeak", "f4", language)
        self._describer = self._asker if language == "en" else foreign
        self._voices = list(voices) or [*_offline_voices(), *[self._asker] * 24]
        self.questions = [WANT, NOT_WANT, TALK, *questions_about(things)]
        self._described: dict[str, list[Path]] = {}
        self._asked: dict[str, list[Path]] = {}
        if source not in ("offline", "gtts"):
            self._use_recordings(user_path(source), things)
        unsayable = [x.name for x in things if not re.search("[a-z0-9]", x.name)]
        if unsayable and language == "en" and not self._described:
            raise InputError(
                f'An English voice cannot say "{unsayable[0]}". Pass --lang or --speech.'
            )
        self._try_voices(things[0])

    def _try_voices(self, thing: Thing) -> None:
        """So that a voice that cannot speak is named before any long work."""
        for voice in set(self._voices):
            voice.prepare()
        self.name(thing, np.random.default_rng(0))

    def _use_recordings(self, folder: Path, things: Sequence[Thing]) -> None:
        self._described = _recordings(folder / "things", [thing.name for thing in things])
        self._asked = _recordings(folder / "questions", [x.name for x in self.questions])
        if not self._described and not self._asked:
            raise InputError(
                f'"{folder}" is not offline, gtts, or a folder with recordings in '
                "things/<thing>/ or questions/<question>/."
            )
        if self._described and (mute := [x.name for x in things if x.name not in self._described]):
            raise InputError(f'"{folder / "things"}" has no recordings of {", ".join(mute)}.')
        if self._asked:
            self.questions = [x for x in self.questions if x.name in self._asked or x == TALK]

    def as_published(self) -> Speech:
        """Asks in the paper's two wordings, and in one voice."""
        speech = copy(self)
        speech._script = {key: lines[:1] for key, lines in self._script.items()}
        speech._voices = [self._asker]
        return speech

    def name(self, thing: Thing, rng: np.random.Generator) -> Floats | None:
        """The name alone. Which of a user's recordings that is, nobody knows."""
        return None if self._described else phrase(self._describer.say(thing.name, rng))

    def describe(self, thing: Thing, take: int, rng: np.random.Generator) -> Floats:
        if paths := self._described.get(thing.name):
            return _read(paths[take % len(paths)])
        text = description(thing, take) if self._describer.language == "en" else thing.name
        return _fitted(self._describer.say(text, rng))

    def ask(self, question: Question, rng: np.random.Generator) -> Floats:
        if paths := self._asked.get(question.name):
            return _read(any_of(paths, rng))
        if self._asked and rng.random() < 0.5:
            # Talk, of which there is no recording. The user's voice alone must not mean a question.
            others = any_of([*self._asked.values(), *self._described.values()], rng)
            return _read(any_of(others, rng))[:: 1 if others in self._described.values() else -1]
        return _fitted(any_of(self._voices, rng).say(self.wording(question, rng), rng))

    def wording(self, question: Question, rng: np.random.Generator) -> str:
        script = self._script
        if question.attributes:
            words = [any_of(script["openings"], rng), question.name]
        elif question != TALK:
            words = [any_of(script[question.kind], rng)]
        else:
            words = [any_of(script["talk openings"], rng)] if rng.random() < 0.6 else []
            lists = [self._words] * 4 + [script["talk fillers"]] * 2
            # "Which is" before the name of an attribute would be a real question.
            lists += [] if words and words[0].startswith("Wh") else [self._topical]
            words += [
                any_of(any_of(lists, rng), rng) for _ in range(rng.integers(1, 4 if words else 7))
            ]
        pause = "," if rng.random() < 0.15 else ""
        text = " ".join(words).replace(" or ", f"{pause} or ").replace(" and ", f"{pause} and ")
        return text + any_of("??.", rng)


def description(thing: Thing, take: int) -> str:
    """In turn "lemon", "a lemon", "a yellow lemon" and "it's a lemon"."""
    look = [x for x in thing.attributes[:1] if " " not in x and x not in thing.name.split()]
    one, coloured = (
        f"{'an' if words[0][0] in 'aeiou' else 'a'} {' '.join(words)}"
        for words in ([thing.name], [*look, thing.name])
    )
    return [thing.name, one, coloured, f"it's {one}"][take % 4]


def _offline_voices() -> list[Voice]:
    """Flite is far clearer, espeak-ng more varied. A fifth of its speakers is kept for tests."""
    names = [name for index, name in enumerate(espeak_variants()) if index % 5]
    espeak = [Voice("espeak", name, ("en-us", "en-gb")[i % 2]) for i, name in enumerate(names)]
    return espeak + [Voice("flite", name) for name in ("awb", "rms", "slt", "kal16")] * 40


def _recordings(folder: Path, known: Sequence[str]) -> dict[str, list[Path]]:
    paths = by_subfolder(folder, SUFFIXES) if user_path(folder).is_dir() else {}
    for name in paths.keys() - set(known):
        raise InputError(f'"{folder}": {unknown(folder.name[:-1], name, known)}')
    return paths


def _fitted(samples: Floats) -> Floats:
    sound = phrase(samples)
    excess = len(sound) / (LONGEST_S * RATE_HZ)
    return faster(sound, excess) if excess > 1 else sound


def _read(path: Path) -> Floats:
    sound = phrase(read_sound(path, LONGEST_FILE_S))
    if len(sound) > LONGEST_S * RATE_HZ:
        raise InputError(f'"{path}" has over {LONGEST_S:g} s of speech. Keep one phrase in a file.')
    return sound
