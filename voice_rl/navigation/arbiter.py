"""Settles what the actor proposes and what the taught memory recalls into one command a word."""

from __future__ import annotations

from dataclasses import dataclass, field

from voice_rl.audio.spectrum import STEP_S, Floats
from voice_rl.motion.actions import (
    BAD,
    DIRECTIONS,
    ENDLESS,
    GO_TO,
    GOOD,
    STOP,
    Action,
    Errand,
    Move,
    Pace,
    Place,
    Stop,
)
from voice_rl.navigation.actor import WAITING, Proposal
from voice_rl.navigation.brain import Brain
from voice_rl.perception.utterances import AFTER, BEFORE, Utterance, Utterances
from voice_rl.teaching.cues import cue_odds
from voice_rl.teaching.memory import Recall, TaughtMemory

_SAME_WORD_STEPS = 10  # The actor may answer a word this long after it was seen to end.
_GRACE_STEPS = 4  # The memory waits this long for an actor that is about to answer.
_AFTER_STOP_STEPS = 40  # "Stop, stop!" has one answer, and its second word must not get a guess.
_SHORTEST_STEPS = 6  # of each part of "go to the kitchen"
_GO_TO_STEPS = 26  # of the first part, at most


@dataclass(frozen=True)
class Command:
    """An action that the policy chose, `time_s` into the stream. A sequence has one a step."""

    time_s: float
    action: Action
    guess: bool = False  # tried to find out what a word means; only ever while learning
    recall: Recall | None = field(default=None, compare=False, repr=False)
    follows: bool = False  # It waits for the step before it to be done.
    amends: bool = False  # It gives the amount of the command before, which came after a pause.
    taught: bool = field(default=False, compare=False)  # by the taught memory, which was sure

    @property
    def name(self) -> str:
        return self.action.name

    @property
    def x(self) -> float:
        return self.action.x if isinstance(self.action, Move) else 0.0

    @property
    def y(self) -> float:
        return self.action.y if isinstance(self.action, Move) else 0.0

    @property
    def metres(self) -> float | None:
        return self.action.metres if isinstance(self.action, Move) else None

    @property
    def degrees(self) -> float | None:
        return self.action.degrees if isinstance(self.action, Move) else None

    @property
    def holds(self) -> float | None:
        """How many usual steps a move lasts, if it has no distance or angle."""
        move = self.action
        return move.holds if isinstance(move, Move) and not move.measured else None

    @property
    def has_amount(self) -> bool:
        move = self.action
        return isinstance(move, Move) and move.bare in DIRECTIONS and move != move.bare

    @property
    def text(self) -> str:
        amount = ""
        if self.metres or self.degrees:
            amount = f" {self.metres:g} m" if self.metres else f" {self.degrees:g}°"
        elif self.has_amount:
            amount = " until told" if self.holds == ENDLESS else " a bit"
        return self.name + amount + " (a guess)" * self.guess


class Arbiter:
    """The actor's stop goes out at once, and no teaching turns that word into a move.

    Any move waits for the memory's view of the word.
    """

    def __init__(
        self, memory: TaughtMemory, brain: Brain, learning: bool, hears_reward: bool
    ) -> None:
        self._memory, self._brain, self._learning = memory, brain, learning
        self._hears_reward = hears_reward and brain.has_shipped_ear
        self._utterances = Utterances()
        self._recall: Recall | None = None  # of the word that has just ended
        self._ended_at, self._stopped_at = 0, -_AFTER_STOP_STEPS
        self._answer: Action | None = None  # what that word, or the one being said, has led to
        self._is_guess = False  # that answer
        self._is_open = False  # whether the memory has yet to answer that word
        self._is_passed = False  # whether the last commands were just what the actor proposed

    def step(self, step: int, proposal: Proposal, features: Floats, speech: float) -> list[Command]:
        time_s = round(step * STEP_S, 2)
        if not (self._learning or self._memory.tries):
            return _commands(time_s, proposal, None)
        if (proposal.follows or proposal.amends) and not self._is_passed:
            proposal = WAITING  # The rest of a sentence is nothing without its start.
        commands = self._settle(step, time_s, proposal, features, speech)
        self._is_guess = commands[0].guess if commands else self._is_guess
        if any(isinstance(x.action, Stop) and not x.guess for x in commands):
            self._stopped_at = step
        if proposal.plan or commands:
            self._is_passed = tuple(command.action for command in commands) == proposal.plan
        return commands

    def _settle(
        self, step: int, time_s: float, proposal: Proposal, features: Floats, speech: float
    ) -> list[Command]:
        first = proposal.plan[0] if proposal.plan else None
        just_ended = self._follow_word(step, first, features, speech)
        recall = self._recall

        if first and (recall is None or first == STOP or proposal.follows or proposal.amends):
            repeated = recall is not None and first == self._answer == STOP and not self._is_guess
            self._answer = first
            return [] if repeated else _commands(time_s, proposal, recall)
        if just_ended and self._answer == STOP and self._learning:
            return [Command(time_s, STOP, recall=recall)]  # again, now with a word to reward
        may_wait = proposal.attending and step < self._ended_at + _GRACE_STEPS
        may_wait &= not self._utterances.speaking
        if recall is None or self._answer or not (first or (self._is_open and not may_wait)):
            return []
        self._is_open = False
        # A pace is no action that can be taught, so it stands wherever the memory knows no better.
        proposed = first.name if isinstance(first, Move) else None
        may_guess = self._learning and step >= self._stopped_at + _AFTER_STOP_STEPS
        name, guess = self._memory.choose(
            recall, proposed, may_guess and not isinstance(first, Pace)
        )
        if not first and (guess or not name) and (cue := self._spoken_reward(recall)):
            self._answer = cue
            return [Command(time_s, cue, recall=recall)]
        if first and name == proposed and not guess:
            self._answer = first
            return _commands(time_s, proposal, recall)
        self._answer = self._brain.meanings[name] if name else None
        return (
            [Command(time_s, self._answer, guess, recall, taught=not guess)] if self._answer else []
        )

    def _follow_word(
        self, step: int, proposal: Action | None, features: Floats, speech: float
    ) -> bool:
        """Returns whether a word ended at this step."""
        utterances, was_speaking = self._utterances, self._utterances.speaking
        utterance = utterances.step(features, speech)
        began = utterances.speaking and not was_speaking
        is_done = began and (self._answer or not self._is_open)
        if is_done or (self._recall and step > self._ended_at + _SAME_WORD_STEPS):
            self._recall = self._answer = None
        if proposal not in (None, STOP) and utterances.speaking:
            utterance = utterances.end()  # The actor has heard that the word is over.
        if utterance is not None:
            self._recall, self._ended_at, self._is_open = self._recalled(utterance), step, True
        return utterance is not None

    def _spoken_reward(self, recall: Recall) -> Action | None:
        if not self._hears_reward:
            return None
        odds, meanings = cue_odds(recall.features), self._brain.meanings
        return next((x for x in (GOOD, BAD) if odds[x.name] > 0 and meanings[x.name] == x), None)

    def _recalled(self, utterance: Utterance) -> Recall:
        """Of the whole utterance, or of the place that is named in it after "go to"."""
        whole, features = self._memory.recall(utterance), utterance.features
        places = [x.name for x in self._brain.further_actions if isinstance(x, Place | Errand)]
        if not places or any(whole.sureness(name) >= 0.5 for name in whole.votes):
            return whole
        best, most = whole, 0.5
        for cut in range(_SHORTEST_STEPS, min(len(features) - _SHORTEST_STEPS, _GO_TO_STEPS)):
            if self._is_go_to(features[: cut + AFTER]):
                rest = Utterance(features[cut - BEFORE :], utterance.amid_talk, is_cut_out=True)
                recall = self._memory.recall(rest)
                if (sureness := max(map(recall.sureness, places))) > most:
                    best, most = recall, sureness
        return best

    def _is_go_to(self, features: Floats) -> bool:
        if self._brain.has_shipped_ear and cue_odds(features)[GO_TO.name] > 0:
            return True
        if not any(one.action == GO_TO.name for one in self._memory.tries):
            return False
        return self._memory.recall(Utterance(features, False, True)).sureness(GO_TO.name) >= 0.5


def _commands(time_s: float, proposal: Proposal, recall: Recall | None) -> list[Command]:
    """The memory holds one action for a whole utterance, so no other answer can be rewarded."""
    plan = proposal.plan
    if len(plan) != 1 or isinstance(plan[0], Pace) or proposal.follows or proposal.amends:
        recall = None
    return [
        Command(
            time_s,
            action,
            False,
            recall,
            proposal.follows or index > 0,
            proposal.amends and not index,
        )
        for index, action in enumerate(plan)
    ]
