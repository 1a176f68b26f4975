"""Folders of synthetic speech: the guide's few voices, and many for training and testing."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from voice_rl.audio import kokoro
from voice_rl.audio.augmentation import any_of
from voice_rl.audio.files import write_sound
from voice_rl.audio.loudness import phrase, trimmed
from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.navigation.world.english import words_of
from voice_rl.navigation.world.script import Draw, Script
from voice_rl.storage import user_path

_ACCENTS = ("en-us", "en-us", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-029", "en-us-nyc")
_FLITE = [Voice("flite", name) for name in ("awb", "rms", "slt", "kal16")]
# How many lines each engine says. The slower engines say fewer, and sound more natural.
_TRAINING = {"espeak": 6000, "flite": 6000, "piper": 4200, "kokoro": 1000}
_TEACHING = {"espeak": 600, "flite": 300, "piper": 100, "kokoro": 160}
_TESTING = {"espeak": 500, "festival": 250, "piper": 500, "kokoro": 125}


@dataclass(frozen=True)
class Line:
    """One thing for one voice to say, and where the recording goes."""

    voice: Voice
    text: str
    path: Path

    def record(self, root: Path) -> None:
        """Does nothing if the recording exists, so an interrupted set can be completed."""
        target = user_path(root / self.path)
        if not target.exists():
            rng = np.random.default_rng(zlib.crc32(str(self.path).encode()))
            sound = self.voice.say(self.text + rng.choice([".", ".", "!", ""]), rng)
            write_sound(target, phrase(sound) if " " in self.text else trimmed(sound))


def guide_lines() -> list[Line]:
    ways = ("forward", "back", "left", "right")
    amounts = ("one metre", "two metres", "three metres")
    words = [(x, voice) for x in ("up", "down", "left", "right", "stop") for voice in _FLITE]
    texts = [f"{way} {amount}" for way in ways for amount in amounts]
    texts += [f"turn {way} ninety degrees" for way in ways[2:]]
    phrases = [(text, _FLITE[2]) for text in texts]
    return [Line(voice, x, Path(x, f"{voice.name}_0.opus")) for x, voice in words + phrases]


def training_lines() -> list[Line]:
    """`<engine>/<words>/<voice>_<take>`."""
    script, rng = Script(), np.random.default_rng(0)
    kinds: dict[Draw, int] = {
        script.phrase: 28,
        script.sequence: 10,
        partial(script.any, "short"): 7,
        partial(script.any, "paces"): 3,
        partial(script.any, "stops"): 7,
        partial(script.any, "parts"): 5,
        partial(script.any, "near misses"): 23,
        partial(script.any, "fillers"): 4,
        partial(script.any, "words"): 3,
        script.negated: 4,
        script.reported: 3,
        script.beyond: 6,
        script.sentence: 2,
    }
    voices = _voices(left_out=False)
    lines = [
        _line(voice, text, Path(engine), take, rng)
        for engine, count in _TRAINING.items()
        for take, (voice, text) in enumerate(_said(kinds, voices[engine], count, rng))
    ]
    for take in range(1500):
        voice = replace(any_of(voices["espeak"], rng), language=script.any("languages", rng))
        path = Path("espeak", "made up", f"{voice.name}_{take}.flac")
        lines.append(Line(voice, script.made_up(rng), path))
    return lines


def testing_lines() -> list[Line]:
    """`<kind>/<words>/<voice>_<take>`, in voices that training leaves out."""
    seen, unseen, rng = Script(), Script(unseen=True), np.random.default_rng(1)
    sets: dict[str, dict[Draw, int]] = {
        "phrases": {
            seen.phrase: 20,
            seen.sequence: 6,
            partial(seen.any, "short"): 6,
            partial(seen.any, "paces"): 3,
        },
        "unseen": {unseen.phrase: 7, unseen.sequence: 5},
        "stops": {partial(seen.any, "stops"): 11},
        "near misses": {partial(unseen.any, "near misses"): 24},
        "negated": {seen.negated: 3, seen.reported: 3, unseen.negated: 3, unseen.reported: 3},
        "beyond": {seen.beyond: 6},
    }
    voices = _voices(left_out=True)
    return [
        _line(voice, text, Path(name), take, rng)
        for name, kinds in sets.items()
        for engine, count in _TESTING.items()
        for take, (voice, text) in enumerate(_said(kinds, voices[engine], count, rng))
    ]


def teaching_lines() -> list[Line]:
    """`<words>/<voice>_<take>`: the cues, what sounds like them, and made-up words."""
    script, rng, voices = Script(), np.random.default_rng(0), _voices(left_out=False)
    kinds: dict[Draw, int] = {partial(script.any, "cues"): 50, partial(script.any, "near cues"): 50}
    said = [x for key, count in _TEACHING.items() for x in _said(kinds, voices[key], count, rng)]
    for _ in range(420):
        text, language = script.made_up(rng), script.any("languages", rng)
        said += [(replace(any_of(voices["espeak"], rng), language=language), text) for _ in "1234"]
    return [_line(voice, text, Path(), take, rng) for take, (voice, text) in enumerate(said)]


def _voices(left_out: bool) -> dict[str, list[Voice]]:
    rng = np.random.default_rng(0)
    espeak = [Voice("espeak", name, str(rng.choice(_ACCENTS))) for name in espeak_variants()]
    natural = [
        Voice("kokoro", name, "en-gb-x-rp" if name[0] == "b" else "en-us")
        for name in sorted(kokoro.styles())
        if name[0] not in "jz"  # Their English can hardly be understood.
    ]
    if left_out:
        return {
            "espeak": espeak[::5],
            "festival": [Voice("festival", "ked_diphone")],
            "piper": [Voice("piper", "en_US-john-medium")],
            "kokoro": natural[::5],
        }
    return {
        "espeak": [voice for index, voice in enumerate(espeak) if index % 5],
        "flite": _FLITE,
        "piper": [Voice("piper", "en_US-ljspeech-medium")] * 19
        + [Voice("piper", "en_GB-cori-high")],
        "kokoro": [voice for index, voice in enumerate(natural) if index % 5],
    }


def _said(
    kinds: dict[Draw, int], voices: Sequence[Voice], count: int, rng: np.random.Generator
) -> Iterator[tuple[Voice, str]]:
    """`kinds` has the percentage of `count` for each way to draw a text."""
    for draw, percent in kinds.items():
        for _ in range(round(count * percent / 100)):
            yield any_of(voices, rng), draw(rng)


def _line(voice: Voice, text: str, folder: Path, take: int, rng: np.random.Generator) -> Line:
    # Most real recordings are Opus. If no others were, a learner could lean on the codec.
    name = f"{voice.engine}-{voice.name.replace('_', '-')}_{take}{rng.choice(['.flac', '.opus'])}"
    return Line(voice, text, folder / words_of(text) / name)
