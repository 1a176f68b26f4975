"""The paper's five experiments, set the same for both agents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from voice_rl.audio.spectrum import RATE_HZ, Floats, spectrum
from voice_rl.dialogue.asking import in_noise, spoken
from voice_rl.dialogue.exam import Exam, Item
from voice_rl.dialogue.questions import NOT_WANT, WANT, Question
from voice_rl.dialogue.school import School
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
    school: School

    def __post_init__(self) -> None:
        if not {WANT, NOT_WANT} <= set(self.school.speech.questions):
            raise InputError("The recordings need both questions/want/ and questions/not_want/.")

    @cached_property
    def exams(self) -> dict[str, Exam]:
        school = self.school
        shown = {"validation": school.validation, "test": school.syllabus.new_photos(school.things)}
        return {split: Exam(things, school.syllabus) for split, things in shown.items()}

    @cached_property
    def _asked(self) -> dict[str, list[Item]]:
        """The paper's two wordings in one voice, with its noise. Training draws its own scenes."""
        rng, speech, asked = self.school.rng("the paper"), self.school.speech.as_published(), {}
        for split, takes in _TAKES.items():
            questions = [WANT, NOT_WANT] * takes
            sounds = [in_noise(sound, rng) for sound in spoken(speech, questions, rng)]
            exam = self.exams.get(split)
            asked[split] = [
                Item(question, [spectrum(sound)], exam.scenes(question, rng) if exam else [])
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
