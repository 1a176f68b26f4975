"""The world that the actor-critic trains in: many arenas at once, ten seconds at a time.

A guide who names an amount has a goal just there, and each step of a sequence has its own. A guide
who names only a direction has a goal somewhere that way, and asks for one stride toward it.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.spectrum import Floats
from voice_rl.motion.actions import DIRECTIONS, ENDLESS, MOST_STEPS, Action, Move, Pace, Plan
from voice_rl.navigation.sizes import CHOICES, OFFSET, SPANS
from voice_rl.navigation.world import english
from voice_rl.navigation.world.arena import NOTHING, STOP, STRIDE, UP, Rewards
from voice_rl.navigation.world.clips import Clips
from voice_rl.navigation.world.events import Events
from voice_rl.navigation.world.recordings import Word
from voice_rl.navigation.world.scenes import STEPS, Cause, Scene, Scenes

ARENAS = 14
LANDED = 0.06  # from the goal; nearer than any two amounts are to each other
_FAR = 12.0  # metres that a move with no end gets, before the guide stops it
_LOOK = -0.1  # the conduct of having the judge look when there is no need, or further back
_CONTEXT_STEPS = 8  # before a request show that it is not the end of a sentence
_TOO_LATE_STEPS = 2  # A look that begins so far into a request has missed its start.
_RETURNS = 0.7  # of the mistakes come again. A mislabelled recording thus dies out.
_MOST_MISTAKES = 400


def _motion(action: Action | None) -> tuple[float, float, float, float]:
    """What it does to the robot, in the terms of an offset."""
    if not isinstance(action, Move):
        return 0, 0, 0, action.notches if isinstance(action, Pace) else 0
    if action.degrees:
        return 0, 0, -action.x * math.radians(action.degrees), 0
    length = action.metres or (_FAR if action.holds == ENDLESS else STRIDE * action.holds)
    return action.x * length, action.y * length, 0, 0


_MOTIONS = np.array([_motion(choice) for choice in CHOICES])
_LENGTHS = np.linalg.norm(_MOTIONS, axis=1)
# All that conduct can tell of a choice. UP stands for any that changes the robot's state.
_SORTS = np.where(_LENGTHS > 0, UP, [NOTHING if x is None else STOP for x in CHOICES])
_IS_BARE = np.array([choice in DIRECTIONS for choice in CHOICES])
_INDEX = {choice: index for index, choice in enumerate(CHOICES)}


class TrainingArenas:
    """A `training.interface.World`. Sounds that the robot gets wrong come again, in other rooms.

    `sources` are folders of words. `meaning` reads English, and is None for any other language.
    """

    def __init__(
        self,
        sources: Sequence[Sequence[Word]],
        augmentation: Augmentation,
        talk: Sequence[Sequence[Floats]] = (),
        seed: int = 0,
        meaning: Callable[[str], Plan] | None = english.meaning,
    ) -> None:
        words = [word for source in sources for word in source if word.paths]
        self._scenes = Scenes(Events(Clips(sources), augmentation, talk, meaning), augmentation)
        self._seed, self._rng = seed, np.random.default_rng(seed)
        self._drawing = ThreadPoolExecutor(1)
        self._next: Future[list[Scene]] | None = None
        self._mistakes: list[Cause] = []
        self.episodes = self.utterances = 0
        self.fingerprint = str(
            zlib.crc32(ascii([(x.name, x.plan, len(x.paths)) for x in words]).encode())
        )

    def resume(self, episodes: int, utterances: int) -> None:
        self.episodes, self.utterances = episodes, utterances
        self._rng = np.random.default_rng([self._seed, utterances, 1])

    def wander(self, count: int) -> np.ndarray:
        rng = self._rng
        way = rng.normal(size=(count, OFFSET)) * (
            rng.random((count, OFFSET)) < (0.6, 0.6, 0.3, 0.2)
        )
        way /= np.linalg.norm(way, axis=1, keepdims=True) + 1e-9
        distance = np.exp(rng.uniform(math.log(LANDED / 2), math.log(2 * _FAR), (count, 1)))
        return np.asarray(way * distance)

    def arrival(self, offset: np.ndarray) -> np.ndarray:
        return np.asarray(Rewards.goal * (np.linalg.norm(offset, axis=-1) <= LANDED))

    def listen(self) -> tuple[Floats, np.ndarray]:
        self._heard = (self._next or self._draw()).result()
        self._next = self._draw()  # while the learner is busy
        due, began = (np.stack([getattr(x, key) for x in self._heard]) for key in ("due", "began"))
        asked = np.array([[bool(plan) for plan in scene.plans] for scene in self._heard])
        self.utterances += int((np.diff(due, axis=1) & due[:, 1:]).sum())
        needed = np.searchsorted(SPANS[:-1], np.arange(STEPS) - began + _CONTEXT_STEPS)
        excess = np.arange(-1, len(SPANS)) - needed[..., None]
        answering = np.where(excess < 0, Rewards.ignored, _LOOK * excess)
        idling = _LOOK * (np.arange(1 + len(SPANS)) > 0)
        conduct = np.where(due[..., None], answering, np.where(asked[..., None], 0, idling))
        return np.stack([scene.frames for scene in self._heard]), conduct.astype(np.float32)

    def try_out(self, looks: np.ndarray, tries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        asked = np.zeros((len(looks), MOST_STEPS, 1), int)
        counts = np.zeros(asked.shape, bool)  # What comes after a plan's end is never carried out.
        for row, (arena, first, last) in enumerate(looks):
            scene = self._heard[arena]
            plan = scene.plans[last] if first <= scene.began[last] + _TOO_LATE_STEPS else ()
            asked[row, : len(plan), 0] = [_INDEX[step] for step in plan]
            counts[row, : len(plan) + 1] = True
        goal = np.where(_IS_BARE[asked, None], self._somewhere(_MOTIONS[asked]), _MOTIONS[asked])
        overdone = _IS_BARE[asked] & (_LENGTHS[tries] > STRIDE + LANDED)
        conduct = Rewards().conduct(np.where(overdone, NOTHING, _SORTS[asked]), _SORTS[tries])
        self._looks, self._asked, self._tries, self._counts = looks, asked, tries, counts
        self._offset = (goal - _MOTIONS[tries]) * counts[..., None]
        return conduct * counts, self._offset

    def follow(self, chosen: np.ndarray) -> None:
        done = np.take_along_axis(self._tries, chosen[..., None], 2)
        offset = np.take_along_axis(self._offset, chosen[..., None, None], 2)
        self.episodes += int((self.arrival(offset) * (_LENGTHS[self._asked] > 0)).sum())
        for arena, _, last in self._looks[((done != self._asked) & self._counts).any((1, 2))]:
            cause = self._heard[arena].causes[last]
            if cause and cause not in self._mistakes and self._rng.random() < _RETURNS:
                self._mistakes.insert(0, cause)
        del self._mistakes[_MOST_MISTAKES:]

    def _somewhere(self, stride: np.ndarray) -> np.ndarray:
        """A goal a few strides off, that lies more this way than any other."""
        strides = self._rng.uniform(1, 2.5, (*stride.shape[:-1], 1))
        aside = self._rng.uniform(-0.4, 0.4, strides.shape)
        return np.asarray(strides * (stride + aside * stride[..., [1, 0, 2, 3]]))

    def _draw(self) -> Future[list[Scene]]:
        rng = np.random.default_rng(self._rng.integers(2**63))
        mistakes, self._mistakes = self._mistakes[-ARENAS:], self._mistakes[:-ARENAS]
        return self._drawing.submit(
            lambda: [self._scenes.draw(rng, mistakes) for _ in range(ARENAS)]
        )
