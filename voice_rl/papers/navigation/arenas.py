"""The paper's episodes, in many arenas at once.

The size, the walls, the goal and the word that is asked are those of `navigation.world.arena`.
The paper's own are the free move, the reward and the end of an episode.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from voice_rl.navigation.world import arena

REWARD = 0.4  # at the goal, and nowhere else
LONGEST_EPISODE = 300  # steps


class Outcome(NamedTuple):
    reward: np.ndarray
    ended: np.ndarray  # at the goal, or out of steps
    offset: np.ndarray  # of the goal after the move, before any new episode begins


class ArenaBatch:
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
        world = ArenaBatch(meanings, 1, rng)
        world.position[0], world.goal[0] = (2 * np.cos(angle), 2 * np.sin(angle)), 0
        world.speak()
        path = [world.position[0].copy()]
        while not world.lengths:
            path.append(-world.step(actions[world.heard]).offset[0])
        paths.append(np.array(path))
    return paths
