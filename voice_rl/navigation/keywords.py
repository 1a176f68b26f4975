"""The two taught words that count even amid other speech: the robot's name, and a word for stop."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from voice_rl.audio.spectrum import Floats
from voice_rl.perception.sizes import FEATURE_DELAY
from voice_rl.perception.utterances import Utterance
from voice_rl.teaching.memory import TaughtMemory, Try
from voice_rl.teaching.spotter import Spotter

_TRIES = 12  # the latest, of each kind
_LEAD_STEPS, _MOST_LEAD = 25, 14  # Before the name there may be a "hey", but no sentence.
_HEARD_STEPS = 80


class Keyword:
    """`margin` is how much surer it has to be than of a word that is said alone, in log-odds."""

    def __init__(self, tries: Sequence[Try], action: str, margin: float, comes_first: bool) -> None:
        self._action, self._margin, self._comes_first = action, margin, comes_first
        ours = [x for x in tries if x.action == action and not x.is_hint]
        rewarded = [x for x in ours if x.reward > 0][-_TRIES:]
        kept = {*rewarded, *[x for x in ours if x.reward < 0][-_TRIES:]}
        self._memory = TaughtMemory([x for x in ours if x in kept], ())
        recalls = (self._memory.recall(Utterance(x.directions, False)) for x in reversed(rewarded))
        is_known = any(recall.votes.get(action, 0) > 0 for recall in recalls)  # not outvoted since
        self._words = [x.directions for x in rewarded] * is_known
        self.reset()

    def __bool__(self) -> bool:
        return bool(self._words)

    def reset(self) -> None:
        self._spotter = Spotter(self._words) if self else None
        self._speaking: deque[bool] = deque(maxlen=_HEARD_STEPS)

    def step(self, features: Floats, speech: float) -> int | None:
        """How many steps ago the word ended, once it is found."""
        self._speaking.append(speech > 0)
        if not (self._spotter and (spot := self._spotter.step(features))):
            return None
        ago = spot.steps_ago + FEATURE_DELAY
        before = list(self._speaking)[: -ago - len(spot.utterance.features)][-_LEAD_STEPS:]
        if self._comes_first and sum(before) > _MOST_LEAD:
            return None
        recall = self._memory.recall(spot.utterance)
        is_sure = (
            recall.votes.get(self._action, 0) > 0 and recall.margins[self._action] > self._margin
        )
        return ago if is_sure else None
