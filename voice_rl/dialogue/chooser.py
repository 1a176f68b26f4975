"""Which of two things to name: neither, the left, the right or both.

One network scores each thing, so a pair that it never saw is nothing new. It sees a thing only as
its picture cluster and its colour, which leaves it little to learn by heart.

An utterance is taken, softly, in one of three ways, and reward decides what each comes to mean:

- as not meant for the agent;
- as asking for one thing by desire, a learned quadratic form in its colour and the preferred one.
  The utterance gives desire its sign;
- as asking for whatever fits. Detectors fire on stretches of sound, and each adds a learned vote
  for or against every cluster. What came just before may flip the votes, and the bar that they must
  clear is a sum over the sounds heard. Flipping can become NOT, and the bar AND or OR; since votes
  only add up, attributes combine in ways that were never heard.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

FEATURES = 128  # for each 40 ms of a question
NAMED = ((), (0,), (1,), (0, 1))  # the things that each choice names
_WIDTH = 64
_CONTEXT = 12  # steps of 80 ms in which a sound can flip a vote
_NOISE, _DROPOUT = 0.7, 0.15
_NEVER = -30.0
_SATURATED = 1.5  # Beyond this a tanh passes on too little gradient to be set right again.
_SURE = 6.0  # log-odds. A way that was ruled out early must still be able to come back.


class Situation(NamedTuple):
    """One utterance, with each of a few scenes."""

    heard: Tensor  # (steps, FEATURES)
    clusters: Tensor  # (scenes, 2)
    colours: Tensor  # (scenes, 2, 3)
    liked: Tensor  # (scenes, 3)


class Chooser(nn.Module):
    def __init__(self, clusters: int) -> None:
        super().__init__()
        self.sounds = nn.Conv1d(FEATURES, 2 * _WIDTH, 4, 2, 1)
        self.phrases = nn.Conv1d(_WIDTH, _WIDTH, 5, padding=2)
        self.way = nn.Linear(2 * _WIDTH, 3)
        self.detectors = nn.Conv1d(_WIDTH, 2 * _WIDTH, 1)
        self.flip = nn.Sequential(
            nn.ZeroPad1d((_CONTEXT, 0)),
            nn.Conv1d(_WIDTH, 16, _CONTEXT + 1),
            nn.SiLU(),
            nn.Conv1d(16, 1, 1),
        )
        self.votes = nn.Linear(_WIDTH, clusters)
        self.bar = nn.Linear(_WIDTH, 1)
        self.desire = nn.Linear(6, 12)
        nn.init.normal_(self.desire.weight, std=0.1)

    def forward(self, situations: Sequence[Situation]) -> tuple[Tensor, Tensor]:
        """The log-probability of each choice in every scene, and how saturated the gates are."""
        heard, *columns = zip(*situations, strict=True)
        clusters, colours, liked = map(torch.cat, columns)
        utterance = torch.repeat_interleave(torch.tensor([len(x.liked) for x in situations]))
        gates, fit = self._understand(heard)
        saturation = (gates.abs() - _SATURATED).relu().square().mean()
        way, sign = gates.tanh().split(2, 1)
        way, sign = F.pad(_SURE * way, (1, 0)).log_softmax(1), 4 * sign

        fit = fit[utterance[:, None], clusters]
        fitting = torch.stack([fit[:, list(named)].sum(1) for named in NAMED], 1).log_softmax(1)
        both = torch.cat([colours, liked[:, None].expand_as(colours)], 2)
        # Squares of both signs, since reward may settle on either sign for "want".
        against, towards = self.desire(8 * both - 4).square().unflatten(2, (2, 6)).sum(3).unbind(2)
        desire = towards - against
        desired = F.pad((sign[utterance] * desire).log_softmax(1), (1, 1), value=_NEVER)
        silent = F.pad(torch.zeros(len(fit), 1), (0, 3), value=_NEVER)
        ways = torch.stack([silent, desired, fitting], 2)
        return (ways + way[utterance, None]).logsumexp(2), saturation

    def _understand(self, heard: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """For each utterance: the gates of its way and sign, and each cluster's log-odds to fit."""
        x = nn.utils.rnn.pad_sequence(list(heard), batch_first=True).float().transpose(1, 2)
        x = F.pad(x, (0, 2))  # A shorter neighbour in the batch is padded too.
        if self.training:
            x = x + _NOISE * torch.randn_like(x)
        sounds = F.dropout(F.silu(self.sounds(x)), _DROPOUT, self.training)
        lengths = torch.tensor([len(one) // 2 for one in heard])
        inside = (torch.arange(sounds.shape[2]) < lengths[:, None])[:, None]
        whole, words = (sounds * inside).chunk(2, 1)

        phrases = F.silu(whole + self.phrases(whole)) * inside
        way, sign = self.way(torch.cat([phrases.amax(2), phrases.sum(2) / 16], 1)).split(2, 1)

        voting, barring = ((2 * self.detectors(words) - 2).sigmoid() * inside).chunk(2, 1)
        flipped = (2 * self.flip(words) - 2).sigmoid()
        votes = (voting * (1 - flipped)).amax(2) - (voting * flipped).amax(2)
        fit = 6 * self.votes(votes) - 3 * self.bar(barring.amax(2))
        return torch.cat([way / _SURE, sign / 2], 1), fit
