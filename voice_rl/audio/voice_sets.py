"""Folders of synthetic speech: the guide's few voices, and many for training and testing."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from voice_rl.audio.files import write_sound
from voice_rl.audio.loudness import trimmed
from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.storage import BUNDLED, user_path

_ACCENTS = ("en-us", "en-us", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-029", "en-us-nyc")
_FLITE = [Voice("flite", name) for name in ("awb", "rms", "slt", "kal16")]
_LJSPEECH = Voice("piper", "en_US-ljspeech-medium")
_CORI = Voice("piper", "en_GB-cori-high")
_JOHN = Voice("piper", "en_US-john-medium")
_ONSETS = "b ch d f g h j k kh l m n p r s sh t th v w y z q x br kl st tr".split() + [""] * 4
_VOWELS = "a a a aa e i i ii o u uu ai ei ou".split()
_CODAS = "b d f h k l m n r s sh t ng nt".split() + [""] * 12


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
            write_sound(target, sound if self.path.parts[0] == "talk" else trimmed(sound))


def guide_lines() -> list[Line]:
    return [
        Line(voice, word, Path(word, f"{voice.name}_0.opus"))
        for word in ("up", "down", "left", "right", "stop")
        for voice in _FLITE
    ]


def training_lines() -> list[Line]:
    """`words/SPLIT/<word>/` and `talk/SPLIT/`. No voice is in both `train` and `test`."""
    rng = np.random.default_rng(0)
    variants = espeak_variants()
    espeak = [Voice("espeak", name, str(rng.choice(_ACCENTS))) for name in variants]
    train = [voice for index, voice in enumerate(espeak) if index % 5]
    train += _FLITE * 12 + [_LJSPEECH] * 36 + [_CORI] * 12
    test = espeak[::5] + [_JOHN] * 10
    return [*_lines("train", train, 1.0, rng), *_lines("test", test, 0.1, rng)]


def _lines(split: str, voices: list[Voice], share: float, rng: np.random.Generator) -> list[Line]:
    script = yaml.safe_load((BUNDLED / "script.yaml").read_text("utf-8"))

    def speakers(count: int) -> list[Voice]:
        return [voices[i] for i in rng.integers(len(voices), size=max(round(count * share), 1))]

    def speech() -> Iterator[tuple[Voice, str, str]]:
        for text in script["commands"]:
            yield from ((voice, text, f"words/{split}/{text}") for voice in voices)
        for kind, takes in (("near misses", 20), ("words", 10)):
            for text in script[kind]:
                yield from ((voice, text, f"words/{split}/{text}") for voice in speakers(takes))
        for voice in speakers(3000):
            foreign = Voice(voice.engine, voice.name, str(rng.choice(script["languages"])))
            yield foreign, _made_up_word(rng), f"words/{split}/made up"
        directions = [text for text in script["commands"] if text != "stop"]
        for voice in speakers(1200):
            opening, ending = rng.choice(script["openings"]), rng.choice(script["endings"])
            if opening or ending:
                yield voice, f"{opening} {rng.choice(directions)} {ending}".strip(), f"talk/{split}"

    return [
        Line(voice, text, Path(folder, f"{voice.name.replace('_', '-')}_{take}.flac"))
        for take, (voice, text, folder) in enumerate(speech())
    ]


def _made_up_word(rng: np.random.Generator) -> str:
    """Two or three syllables, since one could be a command by chance."""
    syllables = range(rng.choice([2, 2, 3]))
    return "".join(rng.choice(part) for _ in syllables for part in (_ONSETS, _VOWELS, _CODAS))
