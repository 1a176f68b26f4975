"""Spreads long jobs over the cores, behind one progress bar."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from tqdm import tqdm

# A job is called with a function to which it tells its progress, from 0 to 1.
Job = Callable[[Callable[[float], None]], None]

_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
_shared: Any = None  # in a worker, every job's progress


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(jobs: Sequence[Job], sizes: Sequence[float], description: str) -> None:
    """Starts the jobs in order. `sizes` are their rough costs, for the bar."""
    workers = min(cores(), len(jobs))
    with tqdm(
        desc=description, total=sum(sizes), bar_format=_BAR, leave=False, delay=2, mininterval=1
    ) as bar:

        def show(index: int, progress: float) -> None:
            bar.update(sum(sizes[:index]) + progress * sizes[index] - bar.n)

        if workers <= 1:
            for index, job in enumerate(jobs):
                job(partial(show, index))
            return

        context = multiprocessing.get_context("spawn")  # torch does not survive a fork
        shares = context.RawArray("d", len(jobs))
        lifeline, held = context.Pipe(duplex=False)
        with ProcessPoolExecutor(workers, context, _adopt, (shares, lifeline)) as pool, held:
            running = {pool.submit(_work, job, index) for index, job in enumerate(jobs)}
            while running:
                done, running = wait(running, 1, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                bar.update(sum(x * size for x, size in zip(shares, sizes, strict=True)) - bar.n)
            pool.shutdown()


def _adopt(shares: Any, lifeline: Connection) -> None:
    """A worker ends when the lifeline closes: on an error, Ctrl-C or its parent's death."""
    global _shared
    _shared = shares
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _work(job: Job, index: int) -> None:
    job(partial(_shared.__setitem__, index))
    _shared[index] = 1
