"""The actor and the critic as they run on a robot. `networks.py` has them for training."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.sizes import ACTOR_STATE
from voice_rl.perception.frozen import FrozenNetwork


class Actor:
    def __init__(self, brain: Brain) -> None:
        self._network = FrozenNetwork("actor", brain.weights, ACTOR_STATE)

    def reset(self) -> None:
        self._network.reset()

    def feed(self, stream: Floats) -> Floats:
        """For each step of the ear's stream, the probability of no command and of each action."""
        return self._network(stream)[0]


class Critic:
    def __init__(self, brain: Brain) -> None:
        self._network = FrozenNetwork("critic", brain.weights, {})

    def __call__(self, right: float, ahead: float) -> float:
        """The value of having the goal at this offset."""
        return float(self._network(np.array([right, ahead], np.float32))[0][0])
