"""The paper's five experiments, set the same for both agents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from voice_rl.audio.spectrum import RATE_HZ, Floats, spectrum
from voice_rl.dialogue.training.trainer import Trainer
from voice_rl.dialogue.world.asking import in_noise, spoken
from voice_rl.dialogue.world.evaluation import Evaluation, Item
from voice_rl.dialogue.world.questions import NOT_WANT, WANT, Question
from voice_rl.dialogue.world.split import new_photos
from voice_rl.dialogue.world.training_world import TrainingWorld
from voice_rl.errors import InputError


class Experiment(NamedTuple):
    title: str
    questions: tuple[Question, ...]
    aloud: bool
    in_the_paper: float


EXPERIMENTS = {
    "both": Experiment("Want and not want", (WANT, NOT_WANT), True, 0.906),
    "want": Experiment("Want", (WANT,), True, 0.938),
    "not_want": Experiment("Not want", (NOT_WANT,), True, 0.933),
    "implicit_want": Experiment("No question, wanted", (WANT,), False, 0.938),
    "implicit_not_want": Experiment("No question, unwanted", (NOT_WANT,), False, 0.961),
}
_TAKES = {"training": 100, "validation": 25, "test": 150}  # of each question


class Outcome(NamedTuple):
    accuracy: float  # on the test photos
    curve: np.ndarray  # rows of dialogues so far and mean validation reward


@dataclass
class Task:
    world: TrainingWorld

    def __post_init__(self) -> None:
        if not {WANT, NOT_WANT} <= set(self.world.speech.questions):
            raise InputError("The recordings need both questions/want/ and questions/not_want/.")
        self.trainer = Trainer(self.world, self.world.seed)

    @cached_property
    def evaluations(self) -> dict[str, Evaluation]:
        world, record = self.world, self.world.split.record
        shown = {"validation": world.split.validation, "test": new_photos(record, world.things)}
        return {split: Evaluation(things, record) for split, things in shown.items()}

    @cached_property
    def _asked(self) -> dict[str, list[Item]]:
        """The paper's two wordings in one voice, with its noise. Training draws its own scenes."""
        rng, speech, asked = self.world.rng("the paper"), self.world.speech.as_published(), {}
        for split, takes in _TAKES.items():
            questions = [WANT, NOT_WANT] * takes
            sounds = [in_noise(sound, rng) for sound in spoken(speech, questions, rng)]
            evaluation = self.evaluations.get(split)
            asked[split] = [
                Item(
                    question,
                    [spectrum(sound)],
                    evaluation.scenes(question, rng) if evaluation else [],
                )
                for question, sound in zip(questions, sounds, strict=True)
            ]
        return asked

    def items(self, split: str, experiment: Experiment = EXPERIMENTS["both"]) -> list[Item]:
        silence = [spectrum(np.zeros(RATE_HZ, np.float32))]
        return [
            Item(item.question, item.utterances if experiment.aloud else silence, item.scenes)
            for item in self._asked[split]
            if item.question in experiment.questions
        ]


def spectra(items: Sequence[Item]) -> list[Floats]:
    return [item.utterances[0] for item in items]
