"""The simulated person who speaks toward the goal."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from voice_rl.audio.loudness import trimmed
from voice_rl.audio.spectrum import STEP, Floats
from voice_rl.navigation.world.recordings import find_words, read_clip, require_directions
from voice_rl.navigation.world.scoring import hiss
from voice_rl.storage import BUNDLED, user_path


class Guide:
    """Speaks recordings into an endless stream. `voice` is `guide` (bundled) or a folder."""

    def __init__(self, voice: str | Path, rng: np.random.Generator, words: str = "") -> None:
        folder = BUNDLED / "guide" if voice == "guide" else user_path(voice)
        found = find_words(folder, words)
        require_directions(found)
        self._paths: dict[int, list[Path]] = {}
        for word in found:
            self._paths.setdefault(word.meaning, []).extend(word.paths)
        self.restart(rng)

    def restart(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._unsaid = np.zeros(0, np.float32)

    @property
    def speaking(self) -> bool:
        return len(self._unsaid) > 0

    def knows(self, meaning: int) -> bool:
        return meaning in self._paths

    def say(self, meaning: int) -> None:
        paths = self._paths[meaning]
        self._unsaid = trimmed(read_clip(paths[self._rng.integers(len(paths))]))

    def sound(self) -> Floats:
        """The next step of the stream."""
        sound, said, self._unsaid = hiss(STEP, self._rng), self._unsaid[:STEP], self._unsaid[STEP:]
        sound[: len(said)] += said
        return sound
