"""The two taught words that count even amid other speech: the robot's name, and a word for stop."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from voice_rl.audio.spectrum import Floats
from voice_rl.motion.actions import STOP
from voice_rl.navigation.actor import WAITING, Proposal
from voice_rl.perception.sizes import FEATURE_DELAY
from voice_rl.perception.utterances import LONGEST_STEPS, Utterance
from voice_rl.teaching.memory import TaughtMemory, Try
from voice_rl.teaching.spotter import FEWEST_STEPS, Spotter

_TRIES = 12  # the latest, of each kind
_LEAD_STEPS, _MOST_LEAD = 25, 14  # Before the name there may be a "hey", but no sentence.
_HEARD_STEPS = 80
_SPOKEN = 0.35  # of a word's steps, at least
_TALK_STEPS = 32  # of speech, which is more than most single words have
_SAME_STOP_STEPS, _WHOLE_WORD_STEPS = 20, 14
_STOP_MARGIN = -2.0  # A missed stop costs more than a needless one.


class Keyword:
    """`margin` is how much surer it has to be than of a word that is said alone, in log-odds."""

    def __init__(self, tries: Sequence[Try], action: str, margin: float, comes_first: bool) -> None:
        self._action, self._margin, self._comes_first = action, margin, comes_first
        ours = [x for x in tries if x.action == action and not x.is_hint]
        rewarded = [x for x in ours if x.reward > 0 and len(x.features) >= FEWEST_STEPS][-_TRIES:]
        kept = {*rewarded, *[x for x in ours if x.reward < 0][-_TRIES:]}
        self._memory = TaughtMemory([x for x in ours if x in kept], ())
        recalls = (self._memory.recall(Utterance(x.directions, False)) for x in reversed(rewarded))
        is_known = any(recall.votes.get(action, 0) > 0 for recall in recalls)  # not outvoted since
        self._words = [x.directions for x in rewarded] * is_known
        self.reset()

    def __bool__(self) -> bool:
        return bool(self._words)

    @property
    def is_amid_talk(self) -> bool:
        return sum(list(self._speaking)[-LONGEST_STEPS:]) >= _TALK_STEPS

    def reset(self) -> None:
        self._spotter = Spotter(self._words) if self else None
        self._speaking: deque[bool] = deque(maxlen=_HEARD_STEPS)

    def step(self, features: Floats, speech: float) -> int | None:
        """How many steps ago the word ended, once it is found."""
        self._speaking.append(speech > 0)
        if not (self._spotter and (spot := self._spotter.step(features))):
            return None
        ago = spot.steps_ago + FEATURE_DELAY
        speaking, steps = list(self._speaking)[: 1 - ago], len(spot.utterance.features)
        if sum(speaking[-steps:]) < _SPOKEN * steps:  # One silence is much like another.
            return None
        if self._comes_first and sum(speaking[:-steps][-_LEAD_STEPS:]) > _MOST_LEAD:
            return None
        recall = self._memory.recall(spot.utterance)
        is_sure = (
            recall.votes.get(self._action, 0) > 0 and recall.margins[self._action] > self._margin
        )
        return ago if is_sure else None


class TaughtStop:
    """Amid talk it counts at once. Otherwise it may be part of another taught word, so it waits."""

    def __init__(self, tries: Sequence[Try]) -> None:
        self._keyword = Keyword(tries, STOP.name, _STOP_MARGIN, comes_first=False)
        self.reset()

    def __bool__(self) -> bool:
        return bool(self._keyword)

    def reset(self) -> None:
        self._keyword.reset()
        self._due: int | None = None
        self._stopped_at = -_SAME_STOP_STEPS

    def step(self, number: int, proposal: Proposal, features: Floats, speech: float) -> Proposal:
        """The actor's proposal, or a stop in its place."""
        if self._keyword.step(features, speech) and self._due is None:
            self._due = number + _WHOLE_WORD_STEPS * (not self._keyword.is_amid_talk)
        if proposal.plan != (STOP,) and (self._due is None or number < self._due):
            return proposal
        self._due, is_again = None, abs(number - self._stopped_at) < _SAME_STOP_STEPS
        self._stopped_at = self._stopped_at if is_again else number
        return WAITING if is_again else Proposal((STOP,))

    def answered(self) -> None:
        """What was said so far has been given a meaning, and is no part of a stop."""
        self._keyword.reset()
        self._due = None
