"""The partner as training meets it: described photos, recorded questions and reward."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.spectrum import Floats
from voice_rl.dialogue.training.interface import Prompt
from voice_rl.dialogue.training.seeds import stage_rng
from voice_rl.dialogue.world.asking import augmented, spoken
from voice_rl.dialogue.world.judge import Judge
from voice_rl.dialogue.world.partner import Partner
from voice_rl.dialogue.world.questions import NOT_WANT, TALK, WANT, Question
from voice_rl.dialogue.world.recognizer import Recognizer
from voice_rl.dialogue.world.speech import Speech
from voice_rl.dialogue.world.split import Split, is_trained_on
from voice_rl.dialogue.world.things import Thing
from voice_rl.pretrained import fetch_senses


class TrainingWorld:
    """Implements `training.interface.World`, and is the same for any agent."""

    def __init__(
        self, things: Sequence[Thing], speech: str = "offline", language: str = "en", seed: int = 0
    ) -> None:
        self.seed, self.things = seed, things
        self.speech = Speech(things, speech, language)
        self.judge = Judge(things, self.speech, Recognizer(language))
        self.split = Split.draw(things, seed)
        self.partner = Partner(self.split.training, self.split.record.pairs)
        fetch_senses()

    def rng(self, stage: str) -> np.random.Generator:
        return stage_rng(self.seed, stage)

    def pictures(self) -> Iterator[np.ndarray]:
        return self.partner.pictures()

    @cached_property
    def descriptions(self) -> list[list[Floats]]:
        return self.partner.descriptions(self.speech, self.rng("describing"))

    @cached_property
    def streams(self) -> list[Floats]:
        return list(map(np.concatenate, self.descriptions))

    def prompts(self, augmentation: Augmentation, share: float) -> list[Prompt]:
        questions, rng = self._questions(share), self.rng("recording")
        return [
            self.prompt(question, augmented(sound, augmentation, rng))
            for question, sound in zip(questions, spoken(self.speech, questions, rng), strict=True)
        ]

    def prompt(self, question: Question, spectrum: Floats) -> Prompt:
        """Keeps the question to itself, and gives out only its sound and its trials."""
        return Prompt(spectrum, lambda rng: self.judge.trial(self.partner.scene(question, rng)))

    def _questions(self, share: float) -> list[Question]:
        """A question for each utterance that the partner is to record."""
        rng = self.rng("curriculum")
        groups: dict[Question | int, list[Question]] = {}
        for question in (x for x in self.speech.questions if is_trained_on(self.split.record, x)):
            # Most ANDs fit nothing. Asked as often as the rest, they teach that AND means silence.
            weight = 8 if question.is_telling(self.things) else 1
            groups.setdefault(len(question.attributes) or question, []).extend([question] * weight)
        takes = {WANT: 350, NOT_WANT: 350, TALK: 1500, 1: 450, 2: 2200}
        questions = []
        for key, group in groups.items():
            count = math.ceil(share * takes[key])
            chosen = rng.permutation(count + len(group))[:count] % len(group)
            questions += [group[index] for index in chosen]
        return questions
