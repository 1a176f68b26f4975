"""The actor of a brain that a user trained in format 1: a reflex that itself picks the action."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from voice_rl.audio.spectrum import Floats
from voice_rl.motion.actions import BASIC, STOP, Action
from voice_rl.navigation.actor import WAITING, Proposal
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.sizes import ONE_STAGE_WINDOW, REFLEX_STATE
from voice_rl.perception.ear import Heard
from voice_rl.perception.frozen import FrozenNetwork

_REST_STEPS = 6  # after a command, so that one word gives one command
_LONG_REST_STEPS = 11  # in which only a stop after a move gets through
_NEGLIGIBLE = 0.002


class OneStageActor:
    """Acts when, left to chance, it would very likely have just issued that action."""

    def __init__(self, brain: Brain) -> None:
        self._network = FrozenNetwork("actor", brain.weights, REFLEX_STATE)
        self._brain = brain
        self.reset()

    def reset(self) -> None:
        self._network.reset()
        self._recent: deque[Sequence[float]] = deque(maxlen=ONE_STAGE_WINDOW)
        self._last: Action | None = None
        self._since = _LONG_REST_STEPS

    def feed(self, numbers: Sequence[int], steps: Sequence[Floats], heard: Heard) -> list[Proposal]:
        actions = map(self._step, self._network(heard.stream)[0].tolist())
        return [Proposal((x,)) if x else WAITING for x in actions]

    def _step(self, probabilities: Sequence[float]) -> Action | None:
        """Takes the probability of silence and of each action."""
        self._since += 1
        if self._since <= _REST_STEPS:
            return None
        self._recent.append(probabilities)
        if probabilities[0] > 1 - _NEGLIGIBLE:
            return None
        waited, mass = 1.0, [0.0] * len(BASIC)
        for silence, *actions in self._recent:
            mass = [total + waited * p for total, p in zip(mass, actions, strict=True)]
            waited *= silence
        for action, total in zip(BASIC[::-1], mass[::-1], strict=True):  # Stop is last, and wins.
            if total >= (
                self._brain.stop_threshold if action == STOP else self._brain.move_threshold
            ):
                self._recent.clear()
                stops_a_move = action == STOP and self._last != STOP
                if self._since < _LONG_REST_STEPS and not stops_a_move:
                    return None
                self._last, self._since = action, 0
                return action
        return None
