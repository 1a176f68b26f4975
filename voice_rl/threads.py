"""How NumPy and torch use threads in voice_rl's own programs."""

import os


def use_one_blas_thread() -> None:
    """Call it before NumPy is imported. Its sums here are tiny, and idle threads would spin."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def let_idle_threads_sleep() -> None:
    """Call it before torch is imported. Spinning threads crawl when other programs want a core."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
