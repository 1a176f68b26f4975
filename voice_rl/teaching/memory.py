"""The taught memory: rewarded and punished tries, kept as ear features. It learns from one reward.

An utterance is compared with every try. Those near it vote for or against their actions, the
nearer and the newer the more, so one mistaken reward is outvoted and a word can be retaught.
How near is near, and whether the winner is sure enough, is learned: see `calibration.py`.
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
from voice_rl.teaching.calibration import log_odds
from voice_rl.teaching.clues import clues
from voice_rl.teaching.warping import Templates, Warping, directions

IGNORE = ""  # in place of an action's name: the word has been forgotten
MOST_TRIES = 5000
# The size of a reward from an arena that cannot know what a person meant. Such a try votes as any
# other does, but only on words that the actor and the other tries have no answer to.
HINT = 0.5

FADING = 0.85  # of a try's vote, for each newer one with that word and action
_NEGLIGIBLE = 0.005  # of a vote
_SAME_WORD = 0.02  # A try with a smaller vote is left alone when a word is retaught.

# In log-odds that an answer is right.
CAUTION = 0.5  # A wrong move costs more than a missed word.
WARINESS = 3.0  # more, when people were just talking
OVERRIDING = 2.0  # more, to overrule the actor without its having been punished
ALIKE = -2.0  # from being answered, at which it may well be the same word

# What a guess loses, in votes.
TAKEN = 0.1  # for each of its action's first two rewarded tries
UNANSWERED = 0.21  # for each time that it got no feedback; just more than TAKEN can cost


@dataclass(frozen=True, eq=False)
class Try:
    features: np.ndarray  # int8, a row for each step; only each row's direction counts
    action: str
    reward: float

    @property
    def is_hint(self) -> bool:
        return abs(self.reward) == HINT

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

    @property
    def best(self) -> str | None:
        """Of the actions that have half the leader's votes or more, the one it is surest of."""
        half = max([*self.votes.values(), 0]) / 2
        leading = sorted(name for name, vote in self.votes.items() if vote > half)
        return max(leading, key=lambda name: self.margins[name], default=None)

    def sureness(self, action: str) -> float:
        """From 0 to 1. It acts from one half up."""
        if self.votes.get(action, 0) <= 0:
            return 0.0
        return float((1 if action == self.best else 0.49) / (1 + np.exp(-self.margins[action])))

    def too_like(self, action: str) -> str:
        """Another action, whose word this could be taken for."""
        rivals = {x: self.margins[x] for x, vote in self.votes.items() if vote > 0 and x != action}
        nearest = max(rivals, key=lambda name: rivals[name], default=IGNORE)
        return nearest if rivals.get(nearest, ALIKE) > ALIKE else IGNORE


class TaughtMemory:
    """Changes `tries` in place, so the brain that owns them is always up to date.

    It knows actions only by their names, and guesses none but `actions`.
    """

    def __init__(self, tries: list[Try], actions: Sequence[str]) -> None:
        self.tries, self.changes = tries, 0
        self._actions = actions
        self._unanswered: Counter[str] = Counter()
        self.replace(list(tries))

    def replace(self, tries: Sequence[Try]) -> None:
        self.tries[:] = tries
        self.changes += 1
        self._templates = Templates([one.directions for one in tries]) if tries else None
        self._names = np.array([one.action for one in tries], object)
        rewards = np.array([one.reward for one in tries])
        self._hints = abs(rewards) == HINT
        self._rewards = np.where(self._hints, np.sign(rewards), rewards)

    def recall(self, utterance: Utterance) -> Recall:
        unit = directions(utterance.features)
        features = np.rint(unit * 127 / (np.abs(unit).max(1, keepdims=True) + 1e-9)).astype(np.int8)
        if self._templates is None:
            return Recall(features, {}, {})
        warping = Warping(self._templates, unit)
        weights = _nearness(warping.distances)
        without_hints = None
        if self._hints.any():
            without_hints = Recall(
                features, *self._weigh(utterance, warping, weights, ~self._hints)
            )
        every = np.ones(len(weights), bool)
        return Recall(features, *self._weigh(utterance, warping, weights, every), without_hints)

    def _weigh(
        self, utterance: Utterance, warping: Warping, weights: Floats, tries: np.ndarray
    ) -> tuple[dict[str, float], dict[str, float]]:
        """The votes and margins of some of the tries."""
        names, rewards, near = self._names, self._rewards, tries & (weights > _NEGLIGIBLE)
        votes = {}
        for action in set(names[near]):
            voters = np.flatnonzero((names == action) & near)[::-1]
            newer = np.cumsum(weights[voters]) - weights[voters]
            votes[action] = float(rewards[voters] @ (weights[voters] * FADING**newer))

        # What this word was punished for may be its own old meaning, so that is no rival.
        outvoted = np.isin(names, [action for action, vote in votes.items() if vote < 0])
        rivals = tries & (rewards > 0) & ~outvoted & (not utterance.is_cut_out)
        limit, margins = CAUTION + WARINESS * utterance.amid_talk, {}
        for action, vote in votes.items():
            ours = np.flatnonzero(tries & (names == action) & (rewards * vote >= 0))
            others = np.flatnonzero(rivals & (names != action) & (vote > 0))
            (odds,) = log_odds("sameness", clues(utterance, warping, ours, others))
            margins[action] = float(odds - limit)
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
        return (self._guess(recall), True) if learning else (None, False)

    def _known(self, recall: Recall, proposal: str | None) -> str | None:
        votes, margins = recall.votes, recall.margins
        best = recall.best or IGNORE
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
        if self._templates and not hint and (replacing or IGNORE in recall.votes):
            near = _nearness(Warping(self._templates, directions(recall.features)).distances)
            # Punishments for the new meaning go, and rewards for the old ones.
            wanted = np.array([rewards.get(name, 0) > 0 for name in self._names], bool)
            stale = np.where(wanted, self._rewards < 0, self._rewards > 0)
            known = np.array([recall.margins.get(name, -1) > 0 for name in self._names], bool)
            dropped = stale & known & (near > _SAME_WORD) & (replacing | (self._names == IGNORE))
        kept = [one for one, drop in zip(self.tries, dropped, strict=True) if not drop]
        if len(kept) + len(rewards) > MOST_TRIES:
            raise InputError(f"This brain is full at {MOST_TRIES} tries. Teach a new one.")
        self.replace(kept + [Try(recall.features, *item) for item in rewards.items()])
        self._unanswered.clear()

    def _guess(self, recall: Recall) -> str:
        """What was not punished yet. A new word most likely means what has no word so far."""
        votes = {x: vote for x, vote in recall.votes.items() if recall.margins[x] > ALIKE}
        taken = Counter(self._names[self._rewards > 0])

        def promise(name: str) -> float:
            standing = votes.get(name, 0) - TAKEN * min(taken[name], 2)
            return standing - UNANSWERED * self._unanswered[name]

        name = max(self._actions, key=promise)
        self._unanswered[name] += 1
        return name


def _nearness(distances: Floats) -> Floats:
    """The chance that a try so far away was the same word, which is its share of a vote."""
    return np.asarray(1 / (1 + np.exp(-log_odds("nearness", distances[:, None])[:, 0])))
