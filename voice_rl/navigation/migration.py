"""Opens a brain of format 1 as one of format 2. What was taught needs no change."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

import numpy as np

from voice_rl.navigation.sizes import OFFSET

_SHIPPED_SHA256 = "5374d17ab22110677bc2ae7aa1f504e5b7bea41ffcaab3a25da6ca079deed9f4"
_SHIPPED_THRESHOLDS = (0.55, 0.12)


def was_shipped(weights: Mapping[str, np.ndarray], thresholds: tuple[float, float]) -> bool:
    """Whether these are release 0.2.0's networks. Today's have the same ear, and replace them."""
    content = b"".join(weights[name].tobytes() for name in sorted(weights))
    return (hashlib.sha256(content).hexdigest(), thresholds) == (
        _SHIPPED_SHA256,
        _SHIPPED_THRESHOLDS,
    )


def with_wider_critic(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Its critic saw only the first two inputs of today's."""
    return {
        name: np.pad(x, ((0, 0), (0, 2 * OFFSET - 2))) if name == "critic.layers.0.weight" else x
        for name, x in weights.items()
    }
