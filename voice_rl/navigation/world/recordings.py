"""Folders of recorded words, and what each means. Only the world reads this, never a learner."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from voice_rl.audio.files import SUFFIXES, read_sound
from voice_rl.audio.loudness import decibels, word_span
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.folders import by_subfolder, plain
from voice_rl.navigation.world.arena import MEANINGS, NOTHING, STOP

LONGEST_CLIP_S = 60
_QUIETEST_DB = -45  # A quieter word would drown in the hiss that it is streamed with.

ENGLISH = {
    **{meaning: meaning for meaning in MEANINGS},
    **dict.fromkeys(["forward", "forwards", "go forward"], "up"),
    **dict.fromkeys(["back", "backward", "backwards", "go back", "go backward"], "down"),
    **dict.fromkeys(["turn left", "go left"], "left"),
    **dict.fromkeys(["turn right", "go right"], "right"),
}


def parse_words(text: str, actions: Sequence[str] = MEANINGS) -> dict[str, str]:
    """Reads "avanti=up,indietro=down,left" as a map from word to meaning."""
    words: dict[str, str] = {}
    for item in filter(str.strip, text.split(",")):
        word, _, meaning = map(str.strip, item.partition("="))
        word = plain(word)
        meaning = meaning or word
        meaning = meaning if meaning in actions else ENGLISH.get(plain(meaning), "")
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
    """All the recordings of one word."""

    name: str
    meaning: int  # NOTHING for a word to ignore
    paths: tuple[Path, ...]


def word_folders(folder: Path, listed: Mapping[str, str] | None = None) -> dict[str, list[Path]]:
    """The recordings in `folder/<word>/`. Without a list, English names give the meanings."""
    paths = by_subfolder(folder, SUFFIXES)
    if not paths:
        raise InputError(f'"{folder}" holds no recordings. Lay them out as <word>/<name>.wav.')
    if absent := [word for word in listed or () if word not in paths]:
        raise InputError(f'"{folder}" has no recordings of {", ".join(absent)}.')
    if not (listed or ENGLISH).keys() & paths.keys():
        raise InputError(
            f'No folder in "{folder}" is named {", ".join(MEANINGS)}. It has '
            f"{', '.join(list(paths)[:5])}. Rename them, or give --words WORD=MEANING."
        )
    return paths


def find_words(folder: Path, words: str = "") -> list[Word]:
    """`words` lists the commands, as `parse_words` reads them."""
    listed = parse_words(words) if words else None
    meanings = listed or ENGLISH
    return [
        Word(name, MEANINGS.index(meanings[name]) if name in meanings else NOTHING, tuple(files))
        for name, files in word_folders(folder, listed).items()
    ]


def require_directions(words: Sequence[Word]) -> None:
    """A guide has to be able to say every direction."""
    known = {word.meaning for word in words}
    if absent := [name for index, name in enumerate(MEANINGS[:STOP]) if index not in known]:
        raise InputError(f"The guide has no recordings that mean {', '.join(absent)}. Add some.")


def read_clip(path: Path) -> Floats:
    """One recorded word, raised if faint, with at most half a second of what surrounds it."""
    samples = read_sound(path, LONGEST_CLIP_S)
    start, end = word_span(samples)
    samples *= 10 ** (max(_QUIETEST_DB - decibels(samples[start:end]), 0) / 20)
    if len(samples) <= 1.5 * RATE_HZ:
        return samples
    return samples[max(start - RATE_HZ // 2, 0) : end + RATE_HZ // 2]
