"""The loop from reward to weights: answer a batch, keep its rewards, and update from the replay."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from voice_rl.dialogue.agent import Agent
from voice_rl.dialogue.chooser import Situation
from voice_rl.dialogue.training.interface import Trial
from voice_rl.perception.senses import Sights
from voice_rl.progress import track

SCENES = 8  # are shown with each utterance
BATCH = 48  # utterances
LEARNING_RATE = 4e-3
_UPDATES_PER_ROUND = 16
_EXPLORING = 0.1


def reinforce(
    agent: Agent,
    heard: Sequence[Tensor],
    draws: Sequence[Callable[[np.random.Generator], Trial]],
    sights: Sights,
    dialogues: int,
    rng: np.random.Generator,
) -> Iterator[int]:
    """`draws[i]` gives trials for `heard[i]`. Yields the dialogues so far, after each round."""
    clusters = agent.recognize(sights)[0]
    rounds = max(dialogues // (BATCH * SCENES), 1)
    for done in track(range(rounds), "Talking"):
        asked = rng.integers(len(heard), size=BATCH)
        trials = [[draws[index](rng) for _ in range(SCENES)] for index in asked]
        situations = [
            situation(heard[index], shown, clusters, sights.colours)
            for index, shown in zip(asked, trials, strict=True)
        ]
        for shown, answers in zip(trials, agent.answer(situations, _EXPLORING), strict=True):
            rewards = [trial.reward(agent.say(answers, i)) for i, trial in enumerate(shown)]
            agent.remember(answers, np.array(rewards))
        rate = LEARNING_RATE * min(1, (done + 1) / 5, 2 * (1 - done / rounds))
        for _ in range(_UPDATES_PER_ROUND):
            agent.update(rng.integers(len(agent.replay), size=BATCH).tolist(), rate)
        yield (done + 1) * BATCH * SCENES
    agent.prune()


def situation(
    heard: Tensor, trials: Sequence[Trial], clusters: Tensor, colours: Tensor
) -> Situation:
    """What the agent gets of the trials, given what it made of each of the world's pictures."""
    photos = torch.tensor([trial.photos for trial in trials])
    liked = torch.from_numpy(np.stack([trial.liked for trial in trials]))
    return Situation(heard, clusters[photos], colours[photos], liked)
