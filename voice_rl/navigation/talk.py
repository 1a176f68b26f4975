"""Whether people were just talking. A word that follows talk is less likely meant for the robot."""

from __future__ import annotations

from collections import deque

from voice_rl.navigation.sizes import SPANS

_TALK_STEPS = 40  # of speech
_LATELY_STEPS = 130  # before an utterance


class RecentTalk:
    """The numbers of the latest steps that held speech which asked for nothing."""

    def __init__(self) -> None:
        self._steps: deque[int] = deque(maxlen=_TALK_STEPS + SPANS[-1])

    def add(self, number: int) -> None:
        self._steps.append(number)

    def forget_since(self, number: int) -> None:
        while self._steps and self._steps[-1] >= number:
            self._steps.pop()

    def precedes(self, number: int) -> bool:
        return sum(number - _LATELY_STEPS <= x < number for x in self._steps) >= _TALK_STEPS
