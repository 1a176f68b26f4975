"""Runs nodes in this process until a signal, a failure or its parent's end. Then each closes."""

from __future__ import annotations

import contextlib
import importlib
import os
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any

import rclpy
from rclpy.context import Context
from rclpy.signals import SignalHandlerOptions

from voice_rl.nodes.executor import Executor

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_DELIVERY_S = 0.15  # for the last zeros to reach the base
_LEAVING_S = 4


class Runner:
    """A context manager. rclpy's own signal handling would end ROS before the base is stopped.

    Each node has an executor and a thread of its own: waiting costs less with fewer things to wait
    for, and no node can hold up the policy's stop.
    """

    def __init__(self, ros_arguments: Sequence[str], parent: int) -> None:
        self._parent = parent
        self._context, no_signals = Context(), SignalHandlerOptions.NO
        rclpy.init(args=[*ros_arguments], context=self._context, signal_handler_options=no_signals)
        self._executors: list[Executor] = []
        self._threads: list[threading.Thread] = []
        self._failure: BaseException | None = None
        self._ending = False
        self.nodes: dict[str, Any] = {}

    def __enter__(self) -> Runner:
        for number in _SIGNALS:
            signal.signal(number, lambda *_: self.end())
        return self

    def add(self, name: str, **options: Any) -> None:
        module = importlib.import_module(f"voice_rl.nodes.{name}")
        kind = getattr(module, name.title().replace("_", "") + "Node")
        self.nodes[name] = node = kind(context=self._context, **options)
        executor = Executor(node)
        self._executors.append(executor)
        self._threads.append(threading.Thread(target=self._spin, args=[executor, node]))

    def start(self) -> None:
        for thread in self._threads:
            if thread.ident is None:
                thread.start()

    def end(self) -> None:
        if not self._ending:
            self._ending = True
            for executor in self._executors:
                executor.wake()

    def wait(self, seconds: float) -> bool:
        """Waits that long, and says whether the nodes are still to run."""
        if self._threads[0].ident is None:
            time.sleep(seconds)
        else:
            self._threads[0].join(seconds)
        if os.getppid() != self._parent:
            self.end()
        return not self._ending

    def __exit__(self, *_: object) -> None:
        self.end()
        for number in _SIGNALS:  # ros2 launch sends a second one, which must not spoil the exit.
            signal.signal(number, signal.SIG_IGN)
        self.start()  # A node that never ran still closes in its thread.
        for thread in self._threads:
            thread.join()
        time.sleep(_DELIVERY_S)
        self._leave_ros()
        if self._failure:
            raise self._failure

    def _leave_ros(self) -> None:
        """Fast DDS can spin here for ever, with Python's lock held, if others leave at that moment.

        The kernel then ends the process. The base is stopped and the brain saved by now.
        """
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_LEAVING_S)
        for executor, node in zip(self._executors, self.nodes.values(), strict=True):
            executor.shutdown()
            node.destroy_node()
        self._context.shutdown()
        signal.alarm(0)

    def _spin(self, executor: Executor, node: Any) -> None:
        with self._noting_failure():
            while not self._ending:
                executor.spin_once()
        self.end()
        with self._noting_failure():
            node.close()

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as failure:
            self._failure = self._failure or failure
