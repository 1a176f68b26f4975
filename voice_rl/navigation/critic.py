"""The critic as it runs on a robot. `networks.py` has it for training."""

from __future__ import annotations

import numpy as np

from voice_rl.navigation.brain import Brain
from voice_rl.perception.frozen import FrozenNetwork


class Critic:
    def __init__(self, brain: Brain) -> None:
        self._network = FrozenNetwork("critic", brain.weights, {})

    def __call__(self, right: float, ahead: float) -> float:
        """The value of having the goal at this offset."""
        return float(self._network(np.array([right, ahead, 0, 0], np.float32))[0][0])
