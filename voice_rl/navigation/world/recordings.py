"""Folders of recorded words, and what each means. Only the world reads this, never a learner."""

from __future__ import annotations

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from voice_rl.audio.files import SUFFIXES, read_sound
from voice_rl.audio.loudness import Span, decibels, phrase_span, word_span
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.folders import by_subfolder, plain
from voice_rl.motion.actions import BASIC, Plan
from voice_rl.navigation.world import english
from voice_rl.navigation.world.arena import MEANINGS, NOTHING, STOP

LONGEST_CLIP_S = 60
_QUIETEST_DB = -45  # A quieter word would drown in the hiss that it is streamed with.

_TAKE = re.compile(r"_\d{1,4}$")


def basic_meaning(text: str) -> str:
    """The name of the basic action that English text asks for, or nothing."""
    plan = english.meaning(text)
    return plan[0].name if len(plan) == 1 and plan[0] in BASIC else ""


def parse_words(text: str, actions: Sequence[str] = MEANINGS) -> dict[str, str]:
    """Reads "avanti=up,indietro=down,left" as a map from word to meaning."""
    words: dict[str, str] = {}
    for item in filter(str.strip, text.split(",")):
        word, _, meaning = map(str.strip, item.partition("="))
        word = plain(word)
        meaning = meaning or word
        meaning = meaning if meaning in actions else basic_meaning(plain(meaning))
        if not word or not meaning:
            raise InputError(
                f'"{item.strip()}" has no meaning. Write WORD=MEANING, with one of '
                f"{', '.join(actions)}."
            )
        if words.setdefault(word, meaning) != meaning:
            raise InputError(f'"{word}" is given two meanings: {words[word]} and {meaning}.')
    if not words:
        raise InputError("The list of words is empty. Write it like avanti=up,indietro=down.")
    return words


@dataclass(frozen=True)
class Word:
    """All the recordings of one word or phrase."""

    name: str
    plan: Plan  # empty for a word to ignore
    paths: tuple[Path, ...]

    @property
    def meaning(self) -> int:
        """Which basic action it asks for. NOTHING if it asks for less, or for more."""
        return BASIC.index(self.plan[0]) if self.plan in [(x,) for x in BASIC] else NOTHING

    def span(self, samples: Floats) -> tuple[int, int]:
        """Where it is in one of its recordings."""
        return (phrase_span if " " in self.name else word_span)(samples)

    def read(self, path: Path) -> Floats:
        return read_clip(path, self.span)

    def part(self, left_out: bool) -> Word:
        return replace(self, paths=tuple(x for x in self.paths if is_left_out(x) == left_out))


def is_left_out(path: Path) -> bool:
    """True of a twelfth of the speakers, or of the recordings where names do not tell speakers."""
    return zlib.crc32(_TAKE.sub("", path.stem).encode(errors="replace")) % 12 == 0


def word_folders(folder: Path, listed: Mapping[str, str] | None = None) -> dict[str, list[Path]]:
    """The recordings in `folder/<word>/`. Without a list, English names give the meanings."""
    paths = _folders(folder)
    if absent := [word for word in listed or () if word not in paths]:
        raise InputError(f'"{folder}" has no recordings of {", ".join(absent)}.')
    if not (listed or any(map(english.meaning, paths))):
        raise InputError(
            f'No folder in "{folder}" is named {", ".join(MEANINGS)}. It has '
            f"{', '.join(list(paths)[:5])}. Rename them, or give --words WORD=MEANING."
        )
    return paths


def _folders(folder: Path) -> dict[str, list[Path]]:
    if not (paths := by_subfolder(folder, SUFFIXES)):
        raise InputError(f'"{folder}" holds no recordings. Lay them out as <word>/<name>.wav.')
    return paths


def find_words(folder: Path, words: str = "", commands: bool = True) -> list[Word]:
    """`words` lists the commands, as for `parse_words`. Without `commands`, it may have none."""
    listed = parse_words(words) if words else None
    plans = {word: (BASIC[MEANINGS.index(x)],) for word, x in (listed or {}).items()}
    return [
        Word(name, plans.get(name, ()) if listed else english.meaning(name), tuple(files))
        for name, files in (word_folders(folder, listed) if commands else _folders(folder)).items()
    ]


def require_directions(words: Sequence[Word]) -> None:
    """A guide has to be able to say every direction."""
    known = {word.meaning for word in words}
    if absent := [name for index, name in enumerate(MEANINGS[:STOP]) if index not in known]:
        raise InputError(f"The guide has no recordings that mean {', '.join(absent)}. Add some.")


def read_clip(path: Path, span: Span = word_span) -> Floats:
    """One recorded word, raised if faint, with at most half a second of what surrounds it."""
    samples = read_sound(path, LONGEST_CLIP_S)
    start, end = span(samples)
    samples *= 10 ** (max(_QUIETEST_DB - decibels(samples[start:end]), 0) / 20)
    if len(samples) <= 1.5 * RATE_HZ:
        return samples
    return samples[max(start - RATE_HZ // 2, 0) : end + RATE_HZ // 2]
