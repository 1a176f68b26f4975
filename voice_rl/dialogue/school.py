"""Brings an agent up: first it observes described pictures, then it talks for reward."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
import torch
from torch import Tensor

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.spectrum import Floats
from voice_rl.dialogue.agent import BATCH, LEARNING_RATE, Agent
from voice_rl.dialogue.asking import at_home, spoken
from voice_rl.dialogue.chooser import FEATURES, Chooser, Situation
from voice_rl.dialogue.dictionary import focus
from voice_rl.dialogue.names import Names
from voice_rl.dialogue.observing import Observation, observe
from voice_rl.dialogue.partner import Judge, Partner, Scene
from voice_rl.dialogue.questions import NOT_WANT, TALK, WANT, Question
from voice_rl.dialogue.recognizer import Recognizer
from voice_rl.dialogue.speech import Speech
from voice_rl.dialogue.syllabus import plan
from voice_rl.dialogue.things import Thing
from voice_rl.perception.senses import Sights, hear, principal_view, see
from voice_rl.pretrained import fetch_senses
from voice_rl.progress import track

DIALOGUES = 80_000
SCENES = 8  # are shown with each utterance
CANDIDATES = 500  # for each cluster's name
_UPDATES_PER_ROUND = 16
_EXPLORING = 0.1
_LOOKS = 128


class School:
    """Everything that is the same for any agent: the partner, its photos and its descriptions."""

    def __init__(
        self, things: Sequence[Thing], speech: str = "offline", language: str = "en", seed: int = 0
    ) -> None:
        self.seed, self.things = seed, things
        self.speech = Speech(self.things, speech, language)
        self.judge = Judge(self.things, self.speech, Recognizer(language))
        self.syllabus, training, self.validation = plan(self.things, seed)
        self.partner = Partner(training, self.syllabus.pairs)
        fetch_senses()

    def rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose.encode()])

    @cached_property
    def descriptions(self) -> list[list[Floats]]:
        return self.partner.descriptions(self.speech, self.rng("describing"))

    @cached_property
    def streams(self) -> list[Floats]:
        return list(map(np.concatenate, self.descriptions))

    @cached_property
    def sights(self) -> Sights:
        return see(self.partner.pictures())

    @cached_property
    def observation(self) -> Observation:
        seen, streams = self.sights.features, self.streams
        torch.manual_seed(self.seed)
        return observe(seen, streams, self.rng("observing"))

    def curriculum(self, size: float = 1.0) -> list[Question]:
        """A question for each utterance that the partner is to record."""
        rng, taught = self.rng("curriculum"), filter(self.syllabus.asks, self.speech.questions)
        groups: dict[Question | int, list[Question]] = {}
        for question in taught:
            # Most ANDs fit nothing. Asked as often as the rest, they teach that AND means silence.
            weight = 8 if question.is_telling(self.things) else 1
            groups.setdefault(len(question.attributes) or question, []).extend([question] * weight)
        takes = {WANT: 350, NOT_WANT: 350, TALK: 1500, 1: 450, 2: 2200}
        questions = []
        for key, group in groups.items():
            count = math.ceil(size * takes[key])
            chosen = rng.permutation(count + len(group))[:count] % len(group)
            questions += [group[index] for index in chosen]
        return questions

    def bring_up(self, home: Augmentation, dialogues: int = DIALOGUES) -> tuple[Agent, int]:
        """A trained agent, and the dialogues that it had. Fewer need fewer recordings."""
        self.observation  # noqa: B018 (A bad photo is found before minutes go into recording.)
        questions = self.curriculum(min(dialogues / DIALOGUES, 1))
        spectra = self.record(questions, home)
        agent = self.pupil(spectra)
        return agent, max(self.talk(agent, questions, agent.hear(spectra), dialogues))

    def record(self, questions: Sequence[Question], home: Augmentation) -> list[Floats]:
        rng = self.rng("recording")
        return [at_home(sound, home, rng) for sound in spoken(self.speech, questions, rng)]

    def pupil(self, spectra: Sequence[Floats], focusing: bool = True) -> Agent:
        """An agent that has observed and has overheard these utterances, but knows no meaning."""
        observation, seen, rng = self.observation, self.sights.features, self.rng("pupil")
        torch.manual_seed(self.seed)
        nearness = observation.nearness
        if focusing:
            candidates = focus(nearness, CANDIDATES)
        else:
            candidates = focus(rng.random(nearness.shape), nearness.shape[1])
        sound = cache(lambda number: observation.segments[number].sound(self.streams))
        overheard = hear([spectra[index] for index in rng.permutation(len(spectra))[:400]])
        looks = seen[rng.permutation(len(seen))[:_LOOKS]]
        likeness = (seen @ looks.T).topk(2).values[:, 1]  # The first may be the picture itself.
        return Agent(
            principal_view(overheard, FEATURES),
            observation.embedding,
            observation.centres,
            looks,
            min(0.85 * float(likeness.min()), 0.6),
            Chooser(len(observation.centres)),
            Names.untried(sound, candidates),
        )

    def talk(
        self, agent: Agent, questions: Sequence[Question], heard: Sequence[Tensor], dialogues: int
    ) -> Iterator[int]:
        """Teaches by reward, and after each round gives the number of dialogues so far."""
        rng, clusters = self.rng("talking"), agent.recognize(self.sights)[0]
        torch.manual_seed(self.seed)
        rounds = max(dialogues // (BATCH * SCENES), 1)
        for done in track(range(rounds), "Talking"):
            asked = rng.integers(len(questions), size=BATCH)
            scenes = [[self.partner.scene(questions[i], rng) for _ in range(SCENES)] for i in asked]
            situations = [
                situation(heard[index], shown, clusters, self.sights.colours)
                for index, shown in zip(asked, scenes, strict=True)
            ]
            for shown, answers in zip(scenes, agent.answer(situations, _EXPLORING), strict=True):
                rewards = [self.judge.reward(x, agent.say(answers, i)) for i, x in enumerate(shown)]
                agent.remember(answers, np.array(rewards))
            rate = LEARNING_RATE * min(1, (done + 1) / 5, 2 * (1 - done / rounds))
            for _ in range(_UPDATES_PER_ROUND):
                agent.rehearse(rng.integers(len(agent.replay), size=BATCH).tolist(), rate)
            yield (done + 1) * BATCH * SCENES
        agent.settle()


def situation(
    heard: Tensor, scenes: Sequence[Scene], clusters: Tensor, colours: Tensor
) -> Situation:
    """What the agent gets of the scenes, given what it made of each of the partner's photos."""
    photos = torch.tensor([scene.photos for scene in scenes])
    liked = torch.from_numpy(np.stack([scene.liked for scene in scenes]))
    return Situation(heard, clusters[photos], colours[photos], liked)
