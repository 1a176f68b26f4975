"""The simulated person who describes photos, and shows two of them for each question."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from voice_rl.audio.augmentation import any_of
from voice_rl.audio.spectrum import Floats
from voice_rl.dialogue.record import Pair
from voice_rl.dialogue.world.questions import Question
from voice_rl.dialogue.world.speech import Speech
from voice_rl.dialogue.world.things import Thing
from voice_rl.perception.photos import mean_colour, read_photo
from voice_rl.progress import track

_TAKES = 32  # of each thing's descriptions
_IN_A_STREAM = 4
_BREATH = (1280, 1280)  # samples around a description; with its own edges, 0.27 s between two


class Scene(NamedTuple):
    photos: tuple[int, int]  # as `Partner.pictures` gives them
    liked: np.ndarray  # the agent's preferred colour
    answer: list[str]  # for the partner alone


class Partner:
    """Sets scenes from the things' photos, in the given pairs."""

    def __init__(self, things: Sequence[Thing], pairs: Iterable[Pair]) -> None:
        self.things = things
        self.photos = [photo for thing in things for photo in thing.photos]
        self.shown = [thing for thing in things for _ in thing.photos]
        self._numbers: dict[str, list[int]] = {}
        for number, thing in enumerate(self.shown):
            self._numbers.setdefault(thing.name, []).append(number)
        by_name = {thing.name: thing for thing in things}
        self._pairs = [(by_name[a], by_name[b]) for a, b in sorted(pairs)]
        self._colours: dict[int, np.ndarray] = {}
        self._by_answer: dict[Question, list[list[tuple[Thing, Thing]]]] = {}

    def picture(self, number: int) -> np.ndarray:
        picture = read_photo(self.photos[number])
        self._colours[number] = mean_colour(picture)
        return picture

    def pictures(self) -> Iterator[np.ndarray]:
        return map(self.picture, track(range(len(self.photos)), "Looking at photos"))

    def descriptions(self, speech: Speech, rng: np.random.Generator) -> list[list[Floats]]:
        """For each photo, a few descriptions. The agent hears them joined into one stream."""
        described = []
        for thing in track(self.things, "Describing"):
            takes = [np.pad(speech.describe(thing, x, rng), _BREATH) for x in range(_TAKES)]
            for _ in thing.photos:
                forms = rng.permutation(_IN_A_STREAM)
                rounds = rng.integers(_TAKES // _IN_A_STREAM, size=_IN_A_STREAM)
                described.append([takes[take] for take in rounds * _IN_A_STREAM + forms])
        return described

    def scene(
        self, question: Question, rng: np.random.Generator, liked: np.ndarray | None = None
    ) -> Scene:
        """No name, one and two are equally often right, as far as the question allows."""
        if question not in self._by_answer:
            groups: dict[int, list[tuple[Thing, Thing]]] = {}
            for pair in self._pairs:
                fitting = sum(map(question.fits, pair)) if question.attributes else 1
                groups.setdefault(fitting, []).append(pair)
            self._by_answer[question] = list(groups.values())
        things = any_of(any_of(self._by_answer[question], rng), rng)[:: any_of((1, -1), rng)]
        left, right = (any_of(self._numbers[thing.name], rng) for thing in things)
        for number in {left, right} - self._colours.keys():
            self.picture(number)
        colours = np.stack([self._colours[left], self._colours[right]])
        liked = rng.random(3, np.float32) if liked is None else liked
        return Scene((left, right), liked, question.answer(things, colours, liked))
