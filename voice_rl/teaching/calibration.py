"""Two small networks that serve every taught memory. `voice-rl calibrate` learns them from reward.

Each gives the log-odds that an answer will be rewarded.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from voice_rl.audio.spectrum import Floats
from voice_rl.storage import BUNDLED

Weights = Mapping[str, np.ndarray]


@cache
def shipped() -> Weights:
    return {k: x.astype(np.float32) for k, x in load_file(BUNDLED / "calibration.weights").items()}


def log_odds(network: str, x: Floats) -> Floats:
    """Takes a row of inputs for each case."""
    first, bias, second, offset = (
        shipped()[f"{network}.{layer}.{kind}"] for layer in (0, 2) for kind in ("weight", "bias")
    )
    return np.asarray(np.maximum(x @ first.T + bias, 0) @ second.T + offset)
