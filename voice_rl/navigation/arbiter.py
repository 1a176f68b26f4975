"""Settles what the actor proposes and what the taught memory recalls into one command a word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from voice_rl.audio.spectrum import STEP_S, Floats
from voice_rl.motion.actions import STOP, Action, Move
from voice_rl.perception.utterances import Utterances
from voice_rl.teaching.memory import Recall, TaughtMemory

_SAME_WORD_STEPS = 10  # The actor may answer a word this long after it was seen to end.


@dataclass(frozen=True)
class Command:
    """An action that the policy chose, `time_s` into the stream."""

    time_s: float
    action: Action
    guess: bool = False  # tried to find out what a word means; only ever while learning
    recall: Recall | None = field(default=None, compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.action.name

    @property
    def x(self) -> float:
        return self.action.x if isinstance(self.action, Move) else 0.0

    @property
    def y(self) -> float:
        return self.action.y if isinstance(self.action, Move) else 0.0


class Arbiter:
    """The actor's stop goes out at once, and no teaching turns that word into a move.

    Any move waits for the memory's view of the word.
    """

    def __init__(self, memory: TaughtMemory, actions: Sequence[Action], learning: bool) -> None:
        self._actions = {action.name: action for action in actions}
        self._memory, self._learning = memory, learning
        self._utterances = Utterances()
        self._recall: Recall | None = None  # of the word that has just ended
        self._ended_at = 0
        self._answer: Action | None = None  # what that word, or the one being said, has led to

    def step(
        self, step: int, proposal: Action | None, features: Floats, speech: float
    ) -> Command | None:
        time_s = round(step * STEP_S, 2)
        if not (self._learning or self._memory.tries):
            return Command(time_s, proposal) if proposal else None
        just_ended = self._follow_word(step, proposal, features, speech)
        recall = self._recall

        if proposal and (recall is None or proposal == STOP):
            repeated = recall is not None and self._answer == STOP
            self._answer = proposal
            return None if repeated else Command(time_s, proposal, recall=recall)
        if just_ended and self._answer == STOP and self._learning:
            return Command(time_s, STOP, recall=recall)  # again, now with a word to reward
        if recall is None or self._answer or not (proposal or just_ended):
            return None
        name, guess = self._memory.choose(
            recall, proposal.name if proposal else None, self._learning
        )
        self._answer = self._actions[name] if name else None
        return Command(time_s, self._answer, guess, recall) if self._answer else None

    def _follow_word(
        self, step: int, proposal: Action | None, features: Floats, speech: float
    ) -> bool:
        """Returns whether a word ended at this step."""
        utterances, was_speaking = self._utterances, self._utterances.speaking
        utterance = utterances.step(features, speech)
        began = utterances.speaking and not was_speaking
        if began or (self._recall and step > self._ended_at + _SAME_WORD_STEPS):
            self._recall = self._answer = None
        if isinstance(proposal, Move) and utterances.speaking:
            utterance = utterances.end()  # The actor has heard that the word is over.
        if utterance is not None:
            self._recall, self._ended_at = self._memory.recall(utterance), step
        return utterance is not None
