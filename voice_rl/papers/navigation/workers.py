"""Runs long jobs in the standard library's process pool, behind one progress bar."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from functools import partial
from operator import mul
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
        with ProcessPoolExecutor(workers, context, _start_worker, (shares,)) as pool:
            try:
                running = {pool.submit(_work, job, index) for index, job in enumerate(jobs)}
                while running:
                    done, running = wait(running, 1, FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    bar.update(sum(map(mul, shares, sizes)) - bar.n)
            except BaseException:
                # The pool would wait for its jobs. Python 3.14 has `terminate_workers` for this.
                for worker in multiprocessing.active_children():
                    worker.terminate()
                raise


def _start_worker(shares: Any) -> None:
    """Ctrl-C is left to the parent. A parent that is killed stops nobody, so a worker watches."""
    global _shared
    _shared = shares
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: Job, index: int) -> None:
    job(partial(_shared.__setitem__, index))
    _shared[index] = 1
