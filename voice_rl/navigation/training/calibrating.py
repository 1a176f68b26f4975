"""Learns when the taught memory should answer, and the cues. An answer is rewarded, or not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.networks import weights_of
from voice_rl.navigation.training.interface import Quiz, Teacher
from voice_rl.navigation.training.optimizers import schedule
from voice_rl.perception.utterances import Utterance
from voice_rl.progress import track
from voice_rl.teaching import cues
from voice_rl.teaching.clues import clues
from voice_rl.teaching.spotter import Spotter
from voice_rl.teaching.warping import Templates, Warping, directions

_BATCH, _RATE = 256, 3e-3
_RIVALS = 2  # The nearest words that are tried as answers.

Case = tuple[str, Floats, bool]  # a network, its input, and whether that answer was rewarded


def calibrate(teacher: Teacher, lessons: int, seed: int) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    cases: dict[str, list[tuple[Floats, bool]]] = {"sameness": [], "nearness": []}
    for number in track(range(lessons), "Taking lessons"):
        amid_talk = number % 3 == 0
        for name, row, rewarded in (_spotted if amid_talk else _alone)(teacher.lesson(amid_talk)):
            cases[name].append((row, rewarded))
    networks = {}
    for name, width in {"sameness": 32, "nearness": 1}.items():
        rows, rewards = (torch.tensor(np.array(x)).float() for x in zip(*cases[name], strict=True))
        networks[name] = _learn(rows, (width, 1), partial(_earned, rewards), 3 * lessons, 0.0)

    quiz = teacher.cues(cues.NAMES)

    def reward(heard: Tensor, answers: Tensor) -> Tensor:
        return torch.tensor(list(map(quiz.is_rewarded, heard.tolist(), answers.tolist()))).float()

    outlines = torch.tensor(np.stack([cues.outline(x) for x in quiz.heard]))
    networks["cues"] = _learn(outlines, (64, len(cues.NAMES)), reward, 4 * lessons, 0.25)
    return {k: x for name, one in networks.items() for k, x in weights_of(one, name).items()}


def _earned(rewards: Tensor, heard: Tensor, answers: Tensor) -> Tensor:
    return rewards[heard]


def _alone(quiz: Quiz) -> Iterator[Case]:
    templates = Templates([directions(x) for takes in quiz.shown for x in takes])
    words = np.array([word for word, takes in enumerate(quiz.shown) for _ in takes])
    for index, features in enumerate(quiz.heard):
        warping = Warping(templates, directions(features))
        for word in list(dict.fromkeys(words[np.argsort(warping.distances)]))[:_RIVALS]:
            ours, others = np.flatnonzero(words == word), np.flatnonzero(words != word)
            row = clues(Utterance(features, False), warping, ours, others)
            yield "sameness", row, quiz.is_rewarded(index, word)
        for distance, word in zip(warping.distances[::3], words[::3], strict=True):
            yield "nearness", distance[None], quiz.is_rewarded(index, word)


def _spotted(quiz: Quiz) -> Iterator[Case]:
    """Of all that is spotted in one stretch, the nearest is tried."""
    takes = [directions(x) for x in quiz.shown[0]]
    templates, ours = Templates(takes), np.arange(len(takes))
    for index, features in enumerate(quiz.heard):
        spots = filter(None, map(Spotter(takes).step, features))
        found = [(x.utterance, Warping(templates, directions(x.utterance.features))) for x in spots]
        if found:
            utterance, warping = min(found, key=lambda x: float(x[1].distances.min()))
            yield "sameness", clues(utterance, warping, ours, ours[:0]), quiz.is_rewarded(index, 0)


def _learn(
    rows: Tensor,
    sizes: tuple[int, int],
    reward: Callable[[Tensor, Tensor], Tensor],
    updates: int,
    dropout: float,
) -> nn.Module:
    """For each row it tries one answer by chance, and learns to expect what that earns."""
    first, second = nn.Linear(rows.shape[1], sizes[0]), nn.Linear(*sizes)
    if sizes[0] == 1:
        nn.init.constant_(first.bias, 8.0)  # so that its one unit starts open
    network = nn.Sequential(first, nn.ReLU(), second)
    mean, spread = rows.mean(0), rows.std(0) + 1e-3
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    for update in track(range(updates), "Learning"):
        heard, answers = torch.randint(len(rows), (_BATCH,)), torch.randint(sizes[1], (_BATCH,))
        expected = network(F.dropout((rows[heard] - mean) / spread, dropout))
        tried = expected.gather(1, answers[:, None])[:, 0]
        optimizer.zero_grad()
        F.binary_cross_entropy_with_logits(tried, reward(heard, answers)).backward()  # type: ignore[no-untyped-call]
        schedule([optimizer], _RATE, update / updates)
        optimizer.step()
    with torch.no_grad():
        first.bias.sub_(first.weight.div_(spread) @ mean)
    return network
