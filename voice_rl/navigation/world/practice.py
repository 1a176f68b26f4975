"""The world that the actor-critic trains in: many arenas at once, a whole turn at a time."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.world.arena import NOTHING, SIZE, STOP, Arena, Rewards, meaning_of
from voice_rl.navigation.world.scenes import STEPS, Scenes

ARENAS = 32
_ASKS_DIRECTION = 0.42
_ASKS_STOP = 0.1


class TrainingArenas:
    """A `training.interface.World`. The guide also says stop, and things to ignore, at random."""

    def __init__(self, scenes: Scenes, seed: int) -> None:
        self._scenes, self._rng = scenes, np.random.default_rng(seed)
        self.arenas = Arena.around(self._rng.uniform(-SIZE / 2, SIZE / 2, (ARENAS, 2)), self._rng)
        self.episodes = self.utterances = 0
        self.fingerprint = scenes.description

    def resume(self, episodes: int, utterances: int) -> None:
        self.episodes, self.utterances = episodes, utterances
        self._rng = np.random.default_rng([int(self._rng.integers(2**32)), utterances])

    @property
    def offset(self) -> np.ndarray:
        return self.arenas.offset

    def listen(self) -> tuple[Floats, np.ndarray]:
        chance = self._rng.random(ARENAS)
        stop = (chance > 1 - _ASKS_STOP) & self._scenes.knows_stop
        asked = np.select(
            [chance < _ASKS_DIRECTION, stop], [meaning_of(self.offset), STOP], NOTHING
        )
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
        asked_from, best_from, best_until, asked_until = self._window
        done = np.where(step >= 0, action, NOTHING)
        # A command at the wrong time answers nothing, and leaves the request unanswered too.
        untimely = (step >= 0) & ((step < asked_from) | (step > asked_until))
        unanswered = Rewards.missed * (untimely & (self._asked != NOTHING))
        asked = np.where(untimely, NOTHING, self._asked)
        mistimed = (step < best_from) | (step > best_until)
        copies = self.arenas[:, None]
        self._tried = copies.play(asked, done, copies.after_stride(done), self._rng, mistimed)
        return self._tried.reward + unanswered, self._tried.after.offset

    def follow(self, chosen: np.ndarray) -> None:
        index = np.arange(len(chosen)), chosen
        arenas = self._tried.after[index]
        self.arenas = arenas.renewed(arenas.out_of_turns, self._rng)
        self.episodes += int(self._tried.arrived[index].sum())
