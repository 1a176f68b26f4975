"""The actor as it runs on a robot, with no chance involved. `networks.py` has it for training."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.motion.actions import STOP, Action, Move, Plan
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.looks import PAUSE_STEPS, steps_to_see
from voice_rl.navigation.sizes import CHOICES, LOOK_THRESHOLD, REFLEX_STATE, SPANS
from voice_rl.navigation.talk import RecentTalk
from voice_rl.perception.ear import Heard
from voice_rl.perception.frozen import FrozenNetwork
from voice_rl.perception.utterances import SHORTEST_STEPS

_SURE_STOP = 0.9
_GLANCE = 0.2  # A look that the reflex wants less than this counts only if it finds a clear stop.
_CLEAR_STOP = 0.6
_CARE = 4  # Just after talk, a move is allowed that many times less doubt.
_BETWEEN_LOOKS = 2  # steps
_BETWEEN_MOVES = 11  # steps; no word and its pause is shorter
_BETWEEN_STOPS = 30
_STOP = CHOICES.index(STOP)


class Proposal(NamedTuple):
    """What the actor makes of one step."""

    plan: Plan = ()
    follows: bool = False  # It goes on with the sentence that it answered last.
    amends: bool = False  # Its first step is that answer's last, now with an amount.
    attending: bool = False  # It may be about to answer.


WAITING = Proposal()


class _Step(NamedTuple):
    number: int  # in the whole stream, whose quiet stretches the actor never gets
    frames: Floats
    stream: Floats
    speech: float


class Judge:
    def __init__(self, brain: Brain) -> None:
        self._network = FrozenNetwork("judge", brain.weights, {})

    def __call__(self, frames: Floats, stream: Floats) -> Floats:
        """For each step of a plan, the probability of each choice."""
        return self._network(frames, heard=stream[None])[0]


def likeliest(choices: Floats) -> tuple[Plan, float]:
    """The plan, and the probability that all of it is right, its length too."""
    plan: list[Action] = []
    probability = 1.0
    for row in choices:
        choice = CHOICES[int(row.argmax())]
        if plan and choice and not (isinstance(choice, Move) and isinstance(plan[0], Move)):
            return (), 0.0  # Only moves come in sequence.
        probability *= float(row.max())
        if choice is None:
            break
        plan.append(choice)
    return tuple(plan), probability


class Actor:
    """The reflex hears every step, and has the judge look when a request may just have ended."""

    def __init__(self, brain: Brain) -> None:
        self._reflex = FrozenNetwork("reflex", brain.weights, REFLEX_STATE)
        self._judge, self._brain = Judge(brain), brain
        self.reset()

    def reset(self) -> None:
        self._reflex.reset()
        self._past: deque[_Step] = deque(maxlen=SPANS[-1] + PAUSE_STEPS)
        self._talk = RecentTalk()
        self._step = 0
        self._looked_at = self._answered_at = -SPANS[-1]
        self._answer: Plan = ()
        self._is_settled = False  # whether the present run of looks has had a sure answer

    def feed(self, numbers: Sequence[int], steps: Sequence[Floats], heard: Heard) -> list[Proposal]:
        """Takes numbered steps of spectrum, and what the ear made of them."""
        proposals = []
        reflexes = self._reflex(heard.stream)[0]
        past = map(_Step, numbers, steps, heard.stream, heard.speech)
        for step, reflex in zip(past, reflexes, strict=True):
            self._past.append(step)
            if step.speech > 0:
                self._talk.add(step.number)
            self._step += 1
            proposals.append(self._look(reflex) if 1 - reflex[0] >= LOOK_THRESHOLD else WAITING)
        return proposals

    def _look(self, reflex: Floats) -> Proposal:
        since_look, since_answer = self._step - self._looked_at, self._step - self._answered_at
        if since_look < _BETWEEN_LOOKS or (self._is_settled and since_answer < _BETWEEN_MOVES - 3):
            return Proposal(attending=True)
        self._looked_at = self._step
        numbers, frames, stream, speech = zip(*self._past, strict=True)
        seen = steps_to_see(reflex, np.array(speech))
        choices = self._judge(np.concatenate(frames[-seen:]), np.stack(stream[-seen:]))
        plan, probability = likeliest(choices)
        stop = float(choices[0, _STOP])
        if 1 - reflex[0] < _GLANCE and stop < _CLEAR_STOP:
            return Proposal(attending=True)
        if stop >= self._brain.stop_threshold:
            if self._answer == (STOP,) and since_answer < _BETWEEN_STOPS:
                return Proposal(attending=True)
            self._settle((STOP,), stop >= _SURE_STOP)
            return Proposal((STOP,))
        # One utterance has one answer, however often the judge looks at it.
        is_new = since_answer > seen or sum(x > 0 for x in speech[-since_answer:]) >= SHORTEST_STEPS
        began = numbers[-1] + 1 - seen
        doubt = (1 - probability) * (_CARE if self._talk.precedes(began) else 1)
        if plan and probability > 0.5:  # A request that is said again must not be harder to hear.
            self._talk.forget_since(began)
        is_sure = doubt <= 1 - self._brain.move_threshold
        if not (plan and is_sure and is_new and since_answer >= _BETWEEN_MOVES):
            return Proposal(attending=True)
        proposal = _news(plan, self._answer if seen > since_answer + _BETWEEN_MOVES else ())
        if proposal.plan:
            self._settle(plan, True)
        return proposal

    def _settle(self, answer: Plan, is_sure: bool) -> None:
        self._answer, self._answered_at, self._is_settled = answer, self._step, is_sure
        self._talk.forget_since(0)


def _news(plan: Plan, answered: Plan) -> Proposal:
    """What `plan` adds, if the judge saw again the part of the sentence that it has `answered`."""
    last = answered[-1] if answered else None
    if not isinstance(last, Move):
        return Proposal(plan)
    done = len(answered) - 1
    if plan[:done] == answered[:done] and isinstance(again := (*plan, None)[done], Move):
        if again == last and (done or last != last.bare or len(plan) > 1):
            return Proposal(plan[done + 1 :], follows=True)
        if again != last == again.bare:
            return Proposal(plan[done:], amends=True)
    return Proposal(plan) if len(plan) == 1 else WAITING  # It cannot tell what is left to do.
