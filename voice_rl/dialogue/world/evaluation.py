"""Scores an agent on photos, pairs and combinations of attributes that it was not trained on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from voice_rl.audio.augmentation import any_of
from voice_rl.audio.spectrum import RATE_HZ, Floats, spectrum
from voice_rl.dialogue.agent import Agent
from voice_rl.dialogue.record import TrainingRecord
from voice_rl.dialogue.training.reinforcing import SCENES, situation
from voice_rl.dialogue.world.asking import in_noise, spoken
from voice_rl.dialogue.world.judge import Judge
from voice_rl.dialogue.world.partner import Partner, Scene
from voice_rl.dialogue.world.questions import NOT_WANT, TALK, WANT, Question
from voice_rl.dialogue.world.speech import Speech
from voice_rl.dialogue.world.split import is_trained_on, new_pairs
from voice_rl.dialogue.world.things import Thing
from voice_rl.perception.senses import Sights, see
from voice_rl.perception.turns import Turns

_FEWEST = 50  # questions in a group

Noise = Callable[[Floats, np.random.Generator], Floats]


@dataclass(frozen=True)
class Item:
    question: Question
    utterances: list[Floats]  # what the agent takes the question for: usually one spectrum
    scenes: list[Scene]


class Evaluation:
    def __init__(self, things: Sequence[Thing], record: TrainingRecord) -> None:
        """`things` have only the photos to be shown."""
        self.partner, self._record = Partner(things, new_pairs(record, things)), record

    @cached_property
    def sights(self) -> Sights:
        return see(self.partner.pictures())

    def questions(self, speech: Speech, rng: np.random.Generator) -> list[Question]:
        telling = [
            x for x in speech.questions if x.attributes and x.is_telling(self.partner.things)
        ]
        double = [x for x in telling if len(x.attributes) == 2]
        groups = [
            *(([x], 3 * _FEWEST) for x in (WANT, NOT_WANT, TALK) if x in speech.questions),
            ([x for x in telling if len(x.attributes) == 1], _FEWEST),
            ([x for x in double if not is_trained_on(self._record, x)] or double, 6 * _FEWEST),
        ]
        return [any_of(group, rng) for group, count in groups if group for _ in range(count)]

    def items(
        self,
        speech: Speech,
        questions: Sequence[Question],
        rng: np.random.Generator,
        noise: Noise = in_noise,
    ) -> list[Item]:
        """Each question is streamed amid noise, and nothing tells the agent where it lies."""
        items, turns = [], Turns()
        for question, sound in zip(questions, spoken(speech, questions, rng), strict=True):
            turns.reset()
            utterances = turns.feed(spectrum(noise(np.pad(sound, RATE_HZ), rng)))
            items.append(Item(question, utterances, self.scenes(question, rng)))
        return items

    def scenes(self, question: Question, rng: np.random.Generator) -> list[Scene]:
        return [self.partner.scene(question, rng) for _ in range(SCENES)]

    def scorer(self, agent: Agent, items: Sequence[Item], judge: Judge) -> Callable[[], np.ndarray]:
        """Gives a function for the agent's present mean reward on each item."""
        clusters, familiar = agent.recognize(self.sights)
        owners = [index for index, item in enumerate(items) for _ in item.utterances]
        heard = agent.hear([frames for item in items for frames in item.utterances])
        trials = [list(map(judge.trial, item.scenes)) for item in items]
        situations = [
            situation(one, trials[owner], clusters, self.sights.colours)
            for one, owner in zip(heard, owners, strict=True)
        ]

        def scores() -> np.ndarray:
            said: list[list[list[Floats]]] = [[[] for _ in item.scenes] for item in items]
            for owner, answers in zip(
                owners, agent.answer(situations) if owners else [], strict=True
            ):
                for index, scene in enumerate(items[owner].scenes):
                    if all(familiar[photo] for photo in scene.photos):
                        said[owner][index] += agent.say(answers, index)
            rewards = [
                list(map(judge.reward, item.scenes, sounds))
                for item, sounds in zip(items, said, strict=True)
            ]
            return np.asarray(np.mean(rewards, 1))

        return scores


def summary(items: Sequence[Item], scores: np.ndarray) -> dict[str, Any]:
    def mean(chosen: Callable[[Question], bool]) -> float | None:
        picked = scores[[chosen(item.question) for item in items]]
        return round(float(picked.mean()), 4) if len(picked) else None

    kinds = dict.fromkeys(item.question.kind for item in items)
    return {
        "accuracy": mean(lambda x: x in (WANT, NOT_WANT)),
        "logic": mean(lambda x: len(x.attributes) == 2),
        "by_question": {kind: mean(lambda x, kind=kind: x.kind == kind) for kind in kinds},  # type: ignore[misc]
    }
