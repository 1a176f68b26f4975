"""How commands are scored. Nothing tells the listener where in a stream the word is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from voice_rl.audio.loudness import word_span
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import NOTHING, STOP, meaning_of_action
from voice_rl.navigation.world.recordings import Word, read_clip
from voice_rl.progress import track

BACKGROUND_DB = -66


def hiss(length: int, rng: np.random.Generator) -> Floats:
    """The background of a quiet room."""
    return rng.standard_normal(length, np.float32) * np.float32(10 ** (BACKGROUND_DB / 20))


def in_stream(clip: Floats, rng: np.random.Generator) -> tuple[Floats, float]:
    """The clip with a second of background on each side, and when its word ends."""
    sound = np.pad(clip, RATE_HZ) + hiss(len(clip) + 2 * RATE_HZ, rng)
    return sound, 1 + word_span(clip)[1] / RATE_HZ


@dataclass
class Score:
    """Right: exactly one command, with the meaning. Wrong: a move another way. Else missed."""

    right: int = 0
    wrong: int = 0
    missed: int = 0
    others: int = 0
    others_moved: int = 0
    latencies_s: list[float] = field(default_factory=list)

    def add(self, meaning: int, commands: Sequence[Command], end_s: float) -> None:
        done = [meaning_of_action(command.action) for command in commands]
        if meaning == NOTHING:
            self.others += 1
            self.others_moved += any(one != STOP for one in done)
        elif done == [meaning]:
            self.right += 1
            self.latencies_s.append(commands[0].time_s - end_s)
        elif any(one not in (meaning, STOP) for one in done):
            self.wrong += 1
        else:
            self.missed += 1

    def summary(self) -> dict[str, float]:
        asked = self.right + self.wrong + self.missed
        return {
            "right": self.right / max(asked, 1),
            "wrong": self.wrong / max(asked, 1),
            "missed": self.missed / max(asked, 1),
            "other_moved": self.others_moved / max(self.others, 1),
            "clips": asked + self.others,
        }


def score(listener: Listener, words: Iterable[Word]) -> Score:
    result, rng = Score(), np.random.default_rng(0)
    for meaning, path in track([(w.meaning, path) for w in words for path in w.paths], "Scoring"):
        sound, end_s = in_stream(read_clip(path), rng)
        listener.reset()
        result.add(meaning, listener.hear(sound), end_s)
    return result
