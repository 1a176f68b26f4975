"""Many arenas at once, turn by turn. This is all that the learner can touch."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.world import arena
from voice_rl.navigation.world.arena import NOTHING, STOP, Rewards
from voice_rl.navigation.world.scenes import STEPS, Scenes

ARENAS = 32
_ASKS_DIRECTION = 0.42
_ASKS_STOP = 0.1


class World:
    """A turn is `listen`, then `try_out` for several answers, then `follow` for one of them.

    A reached goal is replaced at once, so that ending an episode is no reward in itself.
    """

    def __init__(self, scenes: Scenes, seed: int) -> None:
        self._scenes, self._rng, self._rewards = scenes, np.random.default_rng(seed), Rewards()
        self._position = self._rng.uniform(-arena.SIZE / 2, arena.SIZE / 2, (ARENAS, 2))
        self._goal = arena.random_goal(self._position, self._rng)
        self.episodes = self.utterances = 0
        self.description = scenes.description

    def resume(self, episodes: int, utterances: int) -> None:
        """Carries on counting, with scenes other than those that the run began with."""
        self.episodes, self.utterances = episodes, utterances
        self._rng = np.random.default_rng([int(self._rng.integers(2**32)), utterances])

    @property
    def offset(self) -> np.ndarray:
        """From the robot to its goal. For the critic alone."""
        return np.asarray(self._goal - self._position)

    def listen(self) -> tuple[Floats, np.ndarray]:
        """Each arena's spectrum, and which of its steps belong to this turn."""
        chance = self._rng.random(len(self._position))
        stop = (chance > 1 - _ASKS_STOP) & self._scenes.knows_stop
        toward_goal = arena.meaning_of(self.offset)
        asked = np.select([chance < _ASKS_DIRECTION, stop], [toward_goal, STOP], NOTHING)
        scenes = [self._scenes.draw(int(meaning), self._rng) for meaning in asked]
        times = [
            (s.first, s.last, s.asked_from, s.best_from, s.best_until, s.asked_until)
            for s in scenes
        ]
        first, last, *self._window = np.transpose(times)[..., None]
        self._asked = asked[:, None]
        self.utterances += int((asked != NOTHING).sum())
        steps = np.arange(STEPS)
        return np.stack([scene.frames for scene in scenes]), (steps >= first) & (steps < last)

    def try_out(self, step: np.ndarray, action: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The reward and next offset of each try. A try at a negative step is to stay silent."""
        asked_from, best_from, best_until, asked_until = self._window
        issued = step >= 0
        done = np.where(issued, arena.meaning_of(action), NOTHING)
        untimely = issued & ((step < asked_from) | (step > asked_until))
        # A command at the wrong time answers nothing, and leaves the request unanswered too.
        asked = np.where(untimely, NOTHING, self._asked)
        stride = arena.STRIDE * action * issued[..., None]
        self._tried = arena.inside(self._position[:, None] + stride)
        self._arrived = arena.reached(self._goal[:, None] - self._tried)
        fresh = arena.random_goal(self._tried, self._rng)
        self._next_goal = np.where(self._arrived[..., None], fresh, self._goal[:, None])
        mistimed = (step < best_from) | (step > best_until)
        reward = self._rewards(asked, done, self._arrived, mistimed)
        reward += self._rewards.missed * (untimely & (self._asked != NOTHING))
        return reward, self._next_goal - self._tried

    def follow(self, chosen: np.ndarray) -> None:
        """Makes one try in each arena the one that happened."""
        index = np.arange(len(chosen)), chosen
        self._position, self._goal = self._tried[index], self._next_goal[index]
        self.episodes += int(self._arrived[index].sum())
