"""The simulated person who speaks toward the goal."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

import numpy as np

from voice_rl.audio.loudness import trimmed
from voice_rl.audio.spectrum import STEP, Floats
from voice_rl.motion.actions import BASIC, Action, Move, Plan
from voice_rl.navigation.world.recordings import Word, find_words, require_directions
from voice_rl.navigation.world.scoring import hiss
from voice_rl.storage import BUNDLED, user_path

_OVERSHOOT_M = 0.3
_MOST_KEPT = 200  # decoded takes


class Guide:
    """Speaks recordings into an endless stream. `voice` is `guide` (bundled) or a folder."""

    def __init__(self, voice: str | Path, rng: np.random.Generator, words: str = "") -> None:
        folder = BUNDLED / "guide" if voice == "guide" else user_path(voice)
        found = find_words(folder, words)
        require_directions(found)
        self._takes: dict[Plan, list[tuple[Word, Path]]] = {}
        for word in found:
            self._takes.setdefault(word.plan, []).extend((word, path) for path in word.paths)
        self._read = lru_cache(_MOST_KEPT)(_read)
        self.restart(rng)

    def restart(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._unsaid = np.zeros(0, np.float32)

    @property
    def speaking(self) -> bool:
        return len(self._unsaid) > 0

    def knows(self, meaning: int) -> bool:
        return (BASIC[meaning],) in self._takes

    def say(self, meaning: int, room_m: float = 0.0) -> None:
        """With `room_m` to go that way, it names the longest distance that fits, or has it turn."""
        moves = [x[0] for x in self._takes if len(x) == 1 and isinstance(x[0], Move)]
        moves = [x for x in moves if x.bare == BASIC[meaning] and room_m]
        fitting = [x for x in moves if x.metres and x.metres <= room_m + _OVERSHOOT_M]
        options: list[Action] = [BASIC[meaning]]
        if fitting:
            options = [max(fitting, key=lambda x: x.metres or 0)]
            options += [x for x in moves if x.degrees == 90]
        takes = [take for x in options for take in self._takes[(x,)]]
        word, path = takes[self._rng.integers(len(takes))]
        self._unsaid = self._read(word, path)

    def sound(self) -> Floats:
        """The next step of the stream."""
        sound, said, self._unsaid = hiss(STEP, self._rng), self._unsaid[:STEP], self._unsaid[STEP:]
        sound[: len(said)] += said
        return sound


def _read(word: Word, path: Path) -> Floats:
    return trimmed(word.read(path), span=word.span)
