"""Learning words from a teacher: good and bad, showing, and undoing."""

from __future__ import annotations

import math
from collections import deque
from typing import Generic, Protocol, TypeVar

from voice_rl.teaching.credit import Credit
from voice_rl.teaching.memory import HINT, IGNORE, Recall, TaughtMemory, Try

REACTION_S = 0.2
OUTRIGHT = 3.0  # the reward that being shown counts as


class _Answer(Protocol):
    """What the robot made of a word."""

    @property
    def name(self) -> str: ...
    @property
    def guess(self) -> bool: ...
    @property
    def has_amount(self) -> bool: ...
    @property
    def recall(self) -> Recall | None: ...


Answer = TypeVar("Answer", bound=_Answer)


class Lesson(Generic[Answer]):
    """Times are seconds on any steady clock."""

    def __init__(self, memory: TaughtMemory) -> None:
        self._memory = memory
        self._credit: Credit[Answer] = Credit(REACTION_S)
        self._judged: deque[tuple[Answer, list[Try], set[str]]] = deque(maxlen=100)
        self._hinted: Answer | None = None
        self.known: set[str] = set()  # actions that it was sure of, and right about, last time
        self.changes = 0  # to the brain
        self.too_like = ""  # the action whose word the one last rewarded could be taken for

    @property
    def warning(self) -> str:
        return f"That word is very like the one for {self.too_like}." * bool(self.too_like)

    @property
    def latest(self) -> Answer | None:
        return self._credit.latest

    def waiting(self, now_s: float) -> Answer | None:
        return self._credit.waiting(now_s)

    def issued(self, answer: Answer, now_s: float) -> None:
        self._credit.issued(answer, now_s, rewardable=answer.recall is not None)

    def reward(self, reward: float, now_s: float, hint: bool = False) -> bool:
        """Only the sign counts. Returns whether an answer was waiting for it.

        A `hint` counts only for a guess, and leaves that open to a person's reward.
        """
        answer = self.waiting(now_s)
        if not (answer and answer.recall and reward and math.isfinite(reward)):
            return False
        if answer.has_amount and reward > 0:  # The memory would keep the direction alone.
            self._credit.settle(answer)
        elif not hint:
            self._learn(answer, answer.recall, {answer.name: math.copysign(1.0, reward)})
        elif answer.guess and answer is not self._hinted:
            self._hinted = answer
            self._memory.learn(answer.recall, {answer.name: math.copysign(HINT, reward)})
        else:
            return False
        return True

    def show(self, action: str | None) -> bool:
        """The last word means this action, or nothing at all, whatever was taught before."""
        answer = self.latest
        if answer is None or answer.recall is None:
            return False
        rewards = {answer.name: -1.0, action or IGNORE: OUTRIGHT}
        self._learn(answer, answer.recall, rewards, replacing=True)
        return True

    def add_take(self, answer: Answer, action: str) -> None:
        """That word means this action. Unlike `show`, this costs no word that sounds like it."""
        if answer.recall:
            mistaken = {} if answer.guess else {answer.name: -1.0}
            self._learn(answer, answer.recall, {**mistaken, action: OUTRIGHT})

    def undo(self, now_s: float) -> bool:
        """Takes back the last feedback. Its answer can then be judged again."""
        if not self._judged:
            return False
        answer, before, self.known = self._judged.pop()
        self._memory.replace(before)
        self._credit.clear()
        self.issued(answer, now_s - REACTION_S)
        return True

    def _learn(
        self, answer: Answer, recall: Recall, rewards: dict[str, float], replacing: bool = False
    ) -> None:
        before = list(self._memory.tries)
        self._memory.learn(recall, rewards, replacing)
        self._credit.settle(answer)
        self.changes += 1
        taught = [name for name, reward in rewards.items() if reward > 0]
        self.too_like = recall.too_like(taught[0]) if taught else ""
        self._judged.append((answer, before, self.known))
        if not answer.guess:
            right = rewards[answer.name] > 0
            self.known = self.known | {answer.name} if right else self.known - {answer.name}
