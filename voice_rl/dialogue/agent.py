"""The default agent. Pictures, sound, its own answers and reward are all that it gets.

It chooses things first and names second. An answer earns 1 if both were right, so it predicts

    P(r = 1) = π(choice) · Π_named P(name)

and learns by making the rewards that it got more likely. That needs no importance weights, so old
dialogues are replayed as they are, and are judged anew as the names become certain.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from voice_rl.audio.spectrum import Floats
from voice_rl.dialogue.chooser import NAMED, Chooser, Situation
from voice_rl.dialogue.names import Names
from voice_rl.perception.arithmetic import without_denormals
from voice_rl.perception.senses import Sights, hear, through

SHORTLIST = 4  # names kept for each cluster
KEPT = 64  # utterances kept from training, and as many from later rewards
_LATER_RATE = 1e-3
_LATER_UPDATES = 6
_LATER_CONFIDENCE = 0.3
_MISJUDGED = 0.01  # the chance of a reward that nothing could have foreseen
_SLACK = 0.1  # the weight of keeping the gates out of saturation
_IS_NAMED = np.array([[side in named for side in (0, 1)] for named in NAMED])


class Answers(NamedTuple):
    """To one utterance, in each of its scenes."""

    situation: Situation
    choices: np.ndarray
    said: np.ndarray  # (scenes, 2) candidates, and -1 for a thing not named
    confidence: np.ndarray


@dataclass
class Agent:
    ear_view: Tensor  # affine, from the ear's features to the chooser's
    embedding: Tensor  # affine, from the eye's features to the grounded space
    centres: Tensor  # of the picture clusters there
    looks: Tensor  # the eye's features of some pictures seen
    familiar: float  # the least likeness to one of those that a known thing has
    chooser: Chooser
    names: Names
    replay: list[tuple[Answers, np.ndarray]] = field(default_factory=list)  # with the rewards
    taught: int = 0  # rewards since training

    def __post_init__(self) -> None:
        self.chooser.eval()
        self._optimizer = torch.optim.AdamW(self.chooser.parameters(), weight_decay=0.1, fused=True)

    @property
    def _from_training(self) -> int:
        """The replay begins with this many utterances from training."""
        return len(self.replay) - min(self.taught, KEPT)

    def hear(self, spectra: Sequence[Floats]) -> list[Tensor]:
        return [x.unflatten(0, (-1, 2)).mean(1) for x in hear(spectra, self.ear_view)]

    def recognize(self, sights: Sights) -> tuple[Tensor, Tensor]:
        """Each picture's cluster, and whether it is like anything that the agent has seen."""
        clusters = (through(self.embedding, sights.features) @ self.centres.T).argmax(1)
        return clusters, (sights.features @ self.looks.T).amax(1) >= self.familiar

    @torch.no_grad()
    def answer(self, situations: Sequence[Situation], exploring: float = 0.0) -> list[Answers]:
        """The likeliest choices. When `exploring`, they are drawn, and that share blindly."""
        pi = self.chooser(situations)[0].exp()
        drawn = (
            torch.multinomial(pi * (1 - exploring) + exploring / len(NAMED), 1)[:, 0]
            if exploring
            else pi.argmax(1)
        )
        answers, sizes = [], [len(x.liked) for x in situations]
        for situation, choice, odds in zip(
            situations, drawn.split(sizes), pi.split(sizes), strict=True
        ):
            choices = choice.numpy()
            said = np.where(_IS_NAMED[choices], self.names.best(situation.clusters.numpy()), -1)
            answers.append(
                Answers(situation, choices, said, odds[range(len(odds)), choice].numpy())
            )
        return answers

    def say(self, answers: Answers, scene: int = 0) -> list[Floats]:
        """A sound for each thing named, left first."""
        pairs = zip(answers.situation.clusters[scene].tolist(), answers.said[scene], strict=True)
        return [self.names.say(cluster, said) for cluster, said in pairs if said >= 0]

    def remember(self, answers: Answers, rewards: np.ndarray) -> None:
        """Takes a reward of 1 or 0 for each scene."""
        clusters = answers.situation.clusters.numpy()
        self.names.learn(clusters, answers.said, answers.confidence, rewards)
        self.replay.append((answers, rewards))

    @without_denormals()
    def update(self, dialogues: Sequence[int], rate: float) -> None:
        """One update, from these places in the replay."""
        answers, rewards = zip(*(self.replay[index] for index in dialogues), strict=True)
        situations, *columns = zip(*answers, strict=True)
        choices, said, _ = map(np.concatenate, columns)
        clusters = torch.cat([situation.clusters for situation in situations]).numpy()
        named_well = self.names.chance(clusters, said).prod(1)
        # In training a question may be lost in noise. A later reward is believed, however odd.
        later = np.repeat(np.array(dialogues) >= self._from_training, list(map(len, rewards)))
        named_well = torch.tensor(np.where(later, named_well.round(), named_well))
        misjudged = torch.tensor(np.where(later, 1e-30, _MISJUDGED))

        log_pi, saturation = self.chooser.train()(situations)
        pi = log_pi.double().softmax(1)
        rewarded = F.one_hot(torch.from_numpy(choices), len(NAMED)) * named_well[:, None]
        good = torch.from_numpy(np.concatenate(rewards) > 0)[:, None]
        likelihood = (pi * torch.where(good, rewarded, 1 - rewarded)).sum(1)
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.zero_grad()
        (_SLACK * saturation - (likelihood + misjudged).log().mean()).backward()
        torch.nn.utils.clip_grad_norm_(self.chooser.parameters(), 1.0)
        self._optimizer.step()
        self.chooser.eval()

    def prune(self) -> None:
        """At the end of training, keeps only the likeliest names and the last dialogues."""
        kept = []
        for answers, rewards in self.replay[-KEPT:]:
            best = self.names.best(answers.situation.clusters.numpy())
            if ((answers.said < 0) | (answers.said == best)).all():
                kept.append((answers._replace(said=np.minimum(answers.said, 0)), rewards))
        self.replay, self.names = kept, self.names.shortlist(SHORTLIST)

    def learn(self, answers: Answers, reward: float, rng: np.random.Generator) -> None:
        """From one later reward, beside dialogues from training, lest those be forgotten."""
        trained = self._from_training
        if self.taught >= KEPT:
            del self.replay[trained]
        # However sure it was, the teacher may mean otherwise, and the name is not to blame.
        doubting = answers._replace(confidence=answers.confidence.clip(max=_LATER_CONFIDENCE))
        self.remember(doubting, np.array([reward]))
        self.taught += 1
        for _ in range(_LATER_UPDATES):
            old = rng.permutation(trained)[:12]
            later = rng.integers(trained, len(self.replay), 12)
            self.update([*old, *later, len(self.replay) - 1], _LATER_RATE)
