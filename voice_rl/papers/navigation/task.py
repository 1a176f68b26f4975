"""The paper's task: the clips, the world that speaks them, and how a learner is scored."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from voice_rl.audio.loudness import decibels, trimmed
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.navigation.world import arena
from voice_rl.navigation.world.recordings import find_words, read_clip, require_directions

REWARD = 0.4  # at the goal, and nowhere else
LONGEST_EPISODE = 300  # steps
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


class Outcome(NamedTuple):
    reward: np.ndarray
    ended: np.ndarray  # at the goal, or out of steps
    offset: np.ndarray  # of the goal after the move, before any new episode begins


class World:
    """Arenas side by side. Arrays have one row for each.

    Observation: `heard`, the number of a random clip of the word for the goal's sector.
    Action: a move (x, y), which the walls cut short.
    Reward: `REWARD` at the goal.
    End: at the goal or after `LONGEST_EPISODE` steps. The arena then starts a new episode.
    `offset` of the goal is for a critic, never for an actor.
    """

    def __init__(self, meanings: np.ndarray, arenas: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._by_meaning = np.argsort(meanings, kind="stable")
        self._counts = np.bincount(meanings)
        self._firsts = self._counts.cumsum() - self._counts
        self.position, self.goal = np.zeros((2, arenas, 2))
        self.steps = np.zeros(arenas, np.int64)  # of each running episode
        self.lengths: list[int] = []  # of each ended episode
        self.beginnings: list[int] = []  # for each, the utterances said before it
        self.utterances = 0
        self._start(self.steps == 0)
        self.speak()

    @property
    def offset(self) -> np.ndarray:
        return self.goal - self.position

    @property
    def episodes(self) -> int:
        """Ended or under way, in all arenas."""
        return len(self.lengths) + int(np.count_nonzero(self.steps))

    def speak(self) -> None:
        asked = arena.meaning_of(self.offset)
        take = self._rng.integers(self._counts[asked])
        self.heard = self._by_meaning[self._firsts[asked] + take]

    def step(self, move: np.ndarray) -> Outcome:
        self.position = arena.inside(self.position + move)
        self.steps += 1
        self.utterances += len(self.steps)
        offset = self.offset
        at_goal = arena.reached(offset)
        ended = at_goal | (self.steps == LONGEST_EPISODE)
        if ended.any():
            self.lengths += self.steps[ended].tolist()
            self.beginnings += (self.utterances - self.steps[ended] * len(self.steps)).tolist()
            self._start(ended)
        self.speak()
        return Outcome(REWARD * at_goal, ended, offset)

    def state(self) -> dict[str, np.ndarray]:
        """All that `restore` needs to carry on exactly, the random generator included."""
        rng = json.dumps(self._rng.bit_generator.state).encode()
        arrays = {name: np.array(x) for name, x in vars(self).items() if name[0] != "_"}
        return {**arrays, "rng": np.frombuffer(rng, np.uint8)}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        self._rng.bit_generator.state = json.loads(state["rng"].tobytes())
        for name in ("position", "goal", "steps", "heard"):
            setattr(self, name, state[name].copy())
        for name in ("lengths", "beginnings", "utterances"):
            setattr(self, name, state[name].tolist())

    def _start(self, which: np.ndarray) -> None:
        start = self._rng.uniform(-arena.SIZE / 2, arena.SIZE / 2, (which.sum(), 2))
        self.position[which], self.goal[which] = start, arena.random_goal(start, self._rng)
        self.steps[which] = 0


def twelve_paths(meanings: np.ndarray, actions: np.ndarray, seed: int) -> list[np.ndarray]:
    """Figure 4: from a circle of radius 2 to a goal at its centre, without noise."""
    rng, paths = np.random.default_rng(seed), []
    for angle in np.radians(np.arange(0, 360, 30)):
        world = World(meanings, 1, rng)
        world.position[0], world.goal[0] = (2 * np.cos(angle), 2 * np.sin(angle)), 0
        world.speak()
        path = [world.position[0].copy()]
        while not world.lengths:
            path.append(-world.step(actions[world.heard]).offset[0])
        paths.append(np.array(path))
    return paths
