"""The paper's task: the clips, and how a learner's actions for them are scored."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voice_rl.audio.loudness import decibels, trimmed
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.navigation.world import arena
from voice_rl.navigation.world.recordings import find_words, read_clip, require_directions

DIRECTIONS = arena.MEANINGS[:4]
IDEAL = np.array([(0, 0.4), (0, -0.4), (-0.4, 0), (0.4, 0)])  # Table 2, by meaning

MOST_CLIPS = 2000  # The published features take 0.2 MB a clip, in every process.
LONGEST_WORD_S = 3
_SILENT_DB = -90


@dataclass(frozen=True)
class Clips:
    """Words with their silence cut off. A learner gets `sounds`, and never `meanings`."""

    sounds: Sequence[Floats]
    meanings: np.ndarray

    @classmethod
    def read(cls, folder: Path, words: str = "") -> Clips:
        directions = [x for x in find_words(folder, words) if 0 <= x.meaning < len(DIRECTIONS)]
        require_directions(directions)
        paths = [path for word in directions for path in word.paths]
        if len(paths) > MOST_CLIPS:
            raise InputError(
                f'"{folder}" holds {len(paths)} recordings of directions, and the limit is '
                f"{MOST_CLIPS}. Give a part of them; the paper has 60."
            )
        meanings = np.array([word.meaning for word in directions for _ in word.paths])
        return cls([_read_word(path) for path in paths], meanings)

    def fingerprint(self) -> str:
        content = b"".join(x.tobytes() for x in [self.meanings, *self.sounds])
        return hashlib.sha256(content).hexdigest()

    def examples(self) -> np.ndarray:
        """For each direction, its first clip and its last."""
        meanings = range(len(DIRECTIONS))
        return np.array([np.flatnonzero(self.meanings == x)[[0, -1]] for x in meanings])

    def right(self, actions: np.ndarray) -> float:
        """The share of clips whose action lies in their meaning's sector."""
        return float(np.mean(arena.meaning_of(actions) == self.meanings))

    def rms_errors(self, actions: np.ndarray) -> list[float]:
        """From the ideal, for one output: over all clips, and then for each direction."""
        squares = np.square(actions - IDEAL[self.meanings])
        parts = [squares[self.meanings == meaning] for meaning in range(len(DIRECTIONS))]
        return [float(np.sqrt(part.mean())) for part in [squares, *parts]]


def _read_word(path: Path) -> Floats:
    sound = trimmed(read_clip(path), margin_s=0)
    if decibels(sound) < _SILENT_DB:
        raise InputError(f'"{path}" is silent. Remove it, or record it again.')
    if len(sound) > LONGEST_WORD_S * RATE_HZ:
        raise InputError(f'"{path}" sounds for over {LONGEST_WORD_S} s. Give one word a file.')
    return sound
