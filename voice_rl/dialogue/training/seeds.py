"""Random numbers for one stage of a run, whichever other stages have run before it."""

from __future__ import annotations

import numpy as np


def stage_rng(seed: int, stage: str) -> np.random.Generator:
    """The letters of `stage` are part of the seed, so another spelling gives other results."""
    return np.random.default_rng([seed, *stage.encode()])
