"""The taught memory: rewarded and punished tries, kept as ear features. It learns from one reward.

An utterance is compared with every try. Those near it vote for or against their actions, the
nearer and the newer the more, so one mistaken reward is outvoted and a word can be retaught.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.errors import InputError
from voice_rl.perception.utterances import Utterance
from voice_rl.teaching.warping import Templates, directions

IGNORE = ""  # in place of an action's name: the word has been forgotten
MOST_TRIES = 5000
# The size of a reward from an arena that cannot know what a person meant. Such a try votes as any
# other does, but only on words that the actor and the other tries have no answer to.
HINT = 0.5

# Distances between utterances: 0 for the same sound, about 0.8 for unrelated words.
SAME = 0.35  # Nearer than this is no nearer.
SURE = 0.418
NEAR = 0.65
UNRELATED = 0.8
SOFTNESS = 0.05  # A try this much further away has 1/e of the vote.
FADING = 0.85  # of a try's vote, for each newer one with that word and action
AGREEMENT = (0.0, 0.045, 0.07)  # credit for being near to one, two or three rewarded tries
WARINESS = 0.15  # how much nearer a word has to be when people were just talking
OVERRIDING = 0.1  # the margin needed to overrule the actor without its having been punished
CLEAR = 6.5  # the length of the ear's features in clean speech; noise shortens them
MUFFLING = 0.04  # how much further a word may be, for each unit that they are shorter
MOST_MUFFLED = 2.5  # units
STRETCHING = 0.3  # added for each factor of e between two lengths, beyond the usual spread
SPREAD = 0.5
DOUBT = 0.04  # the margin that raises the odds of being sure by a factor of e

# A word may be further from its own tries when those of other actions are further too.
UNRELATED_TRIES = 3  # counted among the other tries, so that a few do not set their mean
TYPICAL_WEIGHT = 0.5  # of that mean
RIVAL = 0.63  # the usual distance to the nearest of them
RIVAL_RANGE = (0.5, 0.7)
RIVAL_WEIGHT = 0.25

# What a guess loses, in votes.
TAKEN = 0.1  # for each of its action's first two rewarded tries
UNANSWERED = 0.21  # for each time that it got no feedback; just more than TAKEN can cost


@dataclass(frozen=True, eq=False)
class Try:
    features: np.ndarray  # int8, a row for each step; only each row's direction counts
    action: str
    reward: float

    @cached_property
    def directions(self) -> Floats:
        return directions(self.features)


@dataclass(frozen=True)
class Recall:
    """What the memory makes of one utterance."""

    features: np.ndarray
    votes: Mapping[str, float]
    margins: Mapping[str, float]  # above zero where it is sure that it has heard this word
    without_hints: Recall | None = None  # if there are any

    def sureness(self, action: str) -> float:
        """From 0 to 1. It acts from one half up."""
        if self.votes.get(action, 0) <= 0:
            return 0.0
        lead = self.votes[action] / max(self.votes.values())
        return float((1 if lead == 1 else lead / 2) / (1 + np.exp(-self.margins[action] / DOUBT)))


class TaughtMemory:
    """Changes `tries` in place, so the brain that owns them is always up to date.

    It knows actions only by their names.
    """

    def __init__(self, tries: list[Try], actions: Sequence[str]) -> None:
        self.tries = tries
        self._actions = actions
        self._unanswered: Counter[str] = Counter()
        self.replace(list(tries))

    def replace(self, tries: Sequence[Try]) -> None:
        self.tries[:] = tries
        self._templates = Templates([one.directions for one in tries]) if tries else None
        self._names = np.array([one.action for one in tries], object)
        rewards = np.array([one.reward for one in tries])
        self._hints = abs(rewards) == HINT
        self._rewards = np.where(self._hints, np.sign(rewards), rewards)

    def recall(self, utterance: Utterance) -> Recall:
        unit = directions(utterance.features)
        features = np.rint(unit * 127 / (np.abs(unit).max(1, keepdims=True) + 1e-9)).astype(np.int8)
        distances = self._distances(unit)
        without_hints = None
        if self._hints.any():
            without_hints = Recall(features, *self._weigh(utterance, distances, ~self._hints))
        return Recall(features, *self._weigh(utterance, distances, slice(None)), without_hints)

    def _weigh(
        self, utterance: Utterance, distances: Floats, tries: np.ndarray | slice
    ) -> tuple[dict[str, float], dict[str, float]]:
        """The votes and margins of some of the tries."""
        distances, names, rewards = distances[tries], self._names[tries], self._rewards[tries]
        weights = np.exp(np.minimum(SAME - distances, 0) / SOFTNESS)
        votes = {}
        for action in set(names[distances < NEAR]):
            voters = np.flatnonzero((names == action) & (distances < NEAR))[::-1]
            newer = np.cumsum(weights[voters]) - weights[voters]
            votes[action] = float(rewards[voters] @ (weights[voters] * FADING**newer))

        # Noise or a strange voice takes an utterance further from all words, so that is forgiven.
        length = np.linalg.norm(utterance.features, axis=1).mean()
        clarity = np.clip(length, CLEAR - MOST_MUFFLED, CLEAR)
        limit = SURE + MUFFLING * (CLEAR - clarity) - WARINESS * utterance.amid_talk
        margins = {}
        for action, vote in votes.items():
            ours = names == action
            others = distances[~ours & (rewards > 0)]
            typical = (others.sum() + UNRELATED_TRIES * UNRELATED) / (len(others) + UNRELATED_TRIES)
            rival = np.clip(_closeness(others), *RIVAL_RANGE) if len(others) else RIVAL
            contrast = TYPICAL_WEIGHT * (typical - UNRELATED) + RIVAL_WEIGHT * (rival - RIVAL)
            agreeing = distances[ours & (rewards * vote > 0)]
            margins[action] = float(limit + contrast - _closeness(agreeing))
        return votes, margins

    def choose(
        self, recall: Recall, proposal: str | None, learning: bool
    ) -> tuple[str | None, bool]:
        """The action for an utterance, given the actor's proposal, and whether it is a guess."""
        for view in (recall.without_hints, recall):
            if view and (action := self._known(view, proposal)):
                return action, False
            if view and view.sureness(IGNORE) >= 0.5:
                break
        return (self._guess(recall.votes), True) if learning else (None, False)

    def _known(self, recall: Recall, proposal: str | None) -> str | None:
        votes, margins = recall.votes, recall.margins
        best = max(sorted(votes), key=lambda name: votes[name], default=IGNORE)
        sure = recall.sureness(best) >= 0.5
        if proposal:
            # A taught word that merely resembles a shipped one must not take it over.
            punished = votes.get(proposal, 0) < 0 < margins[proposal]
            if not punished and not (sure and margins[best] > OVERRIDING):
                return proposal
        return best if sure and best != IGNORE else None

    def learn(self, recall: Recall, rewards: Mapping[str, float], replacing: bool = False) -> None:
        """Adds a try for each action. `replacing` first drops what this word was taught before."""
        hint = all(abs(reward) == HINT for reward in rewards.values())
        dropped = np.zeros(len(self.tries), bool)
        if not hint and (replacing or IGNORE in recall.votes):
            distances = self._distances(directions(recall.features))
            # Punishments for the new meaning go, and rewards for the old ones.
            wanted = np.array([rewards.get(name, 0) > 0 for name in self._names], bool)
            stale = np.where(wanted, self._rewards < 0, self._rewards > 0)
            known = np.array([recall.margins.get(name, -1) > 0 for name in self._names], bool)
            dropped = stale & known & (distances < NEAR) & (replacing | (self._names == IGNORE))
        kept = [one for one, drop in zip(self.tries, dropped, strict=True) if not drop]
        if len(kept) + len(rewards) > MOST_TRIES:
            raise InputError(f"This brain is full at {MOST_TRIES} tries. Teach a new one.")
        self.replace(kept + [Try(recall.features, *item) for item in rewards.items()])
        self._unanswered.clear()

    def _distances(self, unit: Floats) -> Floats:
        if self._templates is None:
            return np.zeros(0, np.float32)
        stretch = np.abs(np.log(self._templates.lengths / len(unit)))
        return self._templates.distances(unit) + STRETCHING * np.maximum(stretch - SPREAD, 0)

    def _guess(self, votes: Mapping[str, float]) -> str:
        """What was not punished yet. A new word most likely means what has no word so far."""
        taken = Counter(self._names[self._rewards > 0])

        def promise(name: str) -> float:
            standing = votes.get(name, 0) - TAKEN * min(taken[name], 2)
            return standing - UNANSWERED * self._unanswered[name]

        name = max(self._actions, key=promise)
        self._unanswered[name] += 1
        return name


def _closeness(distances: Floats) -> float:
    """One distance to a group of tries. Several that agree count for more than one."""
    nearest = np.sort(distances)[: len(AGREEMENT)]
    means = np.cumsum(nearest) / np.arange(1, len(nearest) + 1) - AGREEMENT[: len(nearest)]
    return float(means.min(initial=1))
