"""How many threads NumPy gets in voice_rl's own programs."""

import os


def use_one_blas_thread() -> None:
    """Call it before NumPy is imported. Its sums here are tiny, and idle threads would spin."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
