"""Learning from a teacher: which command a reward belongs to, showing, and undoing."""

from __future__ import annotations

import math
from collections import deque

from voice_rl.motion.actions import Action
from voice_rl.navigation.arbiter import Command
from voice_rl.teaching.memory import HINT, IGNORE, TaughtMemory, Try

REACTION_S = 0.2  # Nobody judges a move sooner, so such a reward is for the command before.
PATIENCE_S = 10.0
OUTRIGHT = 3.0  # the reward that being shown counts as


class Lesson:
    """Each command takes one feedback. Times are seconds on any steady clock."""

    def __init__(self, memory: TaughtMemory) -> None:
        self._memory = memory
        self._issued: deque[tuple[float, Command]] = deque(maxlen=2)
        self._judged: list[tuple[Command, list[Try], set[str]]] = []
        self._hinted: Command | None = None
        self.known: set[str] = set()  # actions that it was sure of, and right about, last time

    @property
    def latest(self) -> Command | None:
        return self._issued[-1][1] if self._issued else None

    def issued(self, command: Command, now_s: float) -> None:
        self._issued.append((now_s, command))

    def reward(self, reward: float, now_s: float, hint: bool = False) -> bool:
        """Only the sign counts. Returns whether a command was waiting for it.

        A `hint` counts only for a guess, and leaves that open to a person's reward.
        """
        candidates = list(self._issued)
        if candidates and now_s - candidates[-1][0] >= REACTION_S:
            candidates = candidates[-1:]  # The command before the last has had its chance.
        waiting = [
            command
            for then_s, command in candidates
            if now_s - then_s <= PATIENCE_S and command.recall and not self._was_judged(command)
        ]
        if not waiting or not reward or not math.isfinite(reward):
            return False
        command = waiting[0]
        if not hint:
            self._learn(command, {command.action.name: math.copysign(1.0, reward)})
        elif command.guess and command.recall and command is not self._hinted:
            self._hinted = command
            self._memory.learn(command.recall, {command.action.name: math.copysign(HINT, reward)})
        else:
            return False
        return True

    def show(self, action: Action | None) -> bool:
        """The last word means this action, or nothing at all, whatever was taught before."""
        command = self.latest
        if command is None or command.recall is None:
            return False
        rewards = {command.action.name: -1.0, action.name if action else IGNORE: OUTRIGHT}
        self._learn(command, rewards, replacing=True)
        return True

    def undo(self, now_s: float) -> bool:
        """Takes back the last feedback. Its command can then be judged again."""
        if not self._judged:
            return False
        command, before, self.known = self._judged.pop()
        self._memory.replace(before)
        self._issued.clear()
        self.issued(command, now_s - REACTION_S)
        return True

    def _was_judged(self, command: Command) -> bool:
        return any(command is judged for judged, *_ in self._judged[-2:])

    def _learn(self, command: Command, rewards: dict[str, float], replacing: bool = False) -> None:
        assert command.recall
        before = list(self._memory.tries)
        self._memory.learn(command.recall, rewards, replacing)
        self._judged = [*self._judged[-99:], (command, before, self.known)]
        name = command.action.name
        if rewards[name] > 0 and not command.guess:
            self.known = self.known | {name}
        elif not command.guess:
            self.known = self.known - {name}
