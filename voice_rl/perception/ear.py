"""The ear as it runs on a robot. `ear_network.py` is the same network, for training."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from voice_rl.audio.spectrum import BANDS, Floats
from voice_rl.perception.frozen import FrozenNetwork
from voice_rl.perception.sizes import EAR_STATE
from voice_rl.storage import BUNDLED


class Heard(NamedTuple):
    """A row for each step."""

    stream: Floats  # all that the ear has, for an actor
    features: Floats  # what is steady across voices and rooms, for comparing utterances
    speech: Floats  # the log-odds that someone is speaking


class Ear:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._network = FrozenNetwork("ear", weights, EAR_STATE)

    @classmethod
    def shipped(cls) -> Ear:
        with safe_open(BUNDLED / "default.safetensors", "np") as file:
            return cls({key: file.get_tensor(key) for key in file.keys() if key.startswith("ear.")})

    def reset(self) -> None:
        self._network.reset()

    def feed(self, steps: Floats) -> Heard:
        """Takes whole steps of spectrum."""
        return Heard(*self._network(steps.reshape(-1, BANDS)))
