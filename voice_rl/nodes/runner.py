"""Runs nodes in this process until a signal or a failure, and then lets each close."""

from __future__ import annotations

import contextlib
import importlib
import os
import signal
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any

import rclpy
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from voice_rl.errors import InputError
from voice_rl.nodes.base import VoiceNode

_DELIVERY_S = 0.15  # for the last zeros to reach the base


class Runner:
    """A context manager. rclpy's own signal handling would end ROS before the base is stopped."""

    def __init__(self, ros_arguments: Sequence[str]) -> None:
        self._arguments = list(ros_arguments)
        self._executors: dict[bool, SingleThreadedExecutor] = {}
        self._threads: list[threading.Thread] = []
        self._failure: BaseException | None = None
        self._ending = False
        self.nodes: dict[str, Any] = {}

    def __enter__(self) -> Runner:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, lambda *_: self.end())
        return self

    def add(self, name: str, environment: Mapping[str, str] = {}, **options: Any) -> None:
        """Nodes with an `environment` share a ROS context that is set up under it."""
        module = importlib.import_module(f"voice_rl.nodes.{name}")
        kind: type[VoiceNode] = getattr(module, name.title().replace("_", "") + "Node")
        before = dict(os.environ)
        os.environ.update(environment)
        try:
            if bool(environment) not in self._executors:
                context = Context()
                rclpy.init(
                    args=self._arguments,
                    context=context,
                    signal_handler_options=SignalHandlerOptions.NO,
                )
                self._executors[bool(environment)] = SingleThreadedExecutor(context=context)
            executor = self._executors[bool(environment)]
            self.nodes[name] = kind(context=executor.context, **options)
        finally:
            for key in environment:
                del os.environ[key]
            os.environ.update({key: before[key] for key in environment if key in before})
        executor.add_node(self.nodes[name])

    def start(self) -> None:
        for executor in self._executors.values():
            self._threads.append(threading.Thread(target=self._spin, args=[executor]))
            self._threads[-1].start()

    def end(self) -> None:
        self._ending = True
        for executor in self._executors.values():
            executor.wake()

    def wait(self, wait_s: float) -> bool:
        """Waits that long, and says whether the nodes are still to run."""
        self._threads[0].join(wait_s)
        return not self._ending

    def __exit__(self, *_: object) -> None:
        self.end()
        for thread in self._threads:
            thread.join()
        if not self._threads:
            for executor in self._executors.values():
                self._close(executor)
        time.sleep(_DELIVERY_S)
        executors, self._executors = self._executors, {}
        for node in self.nodes.values():
            node.destroy_node()
        for executor in executors.values():
            executor.shutdown()
            executor.context.shutdown()
        if self._failure:
            raise self._failure

    def _spin(self, executor: SingleThreadedExecutor) -> None:
        with self._noting_failure():
            while not self._ending:
                executor.spin_once()
        self.end()
        self._close(executor)

    def _close(self, executor: SingleThreadedExecutor) -> None:
        for node in sorted(executor.get_nodes(), key=lambda node: node.get_name() != "policy"):
            with self._noting_failure():
                node.close()

    @contextlib.contextmanager
    def _noting_failure(self) -> Any:
        try:
            yield
        except BaseException as failure:
            self._failure = self._failure or failure


def run_alone(name: str) -> int:
    """One node as a program of its own."""
    try:
        with Runner(sys.argv) as runner:
            runner.add(name)
            runner.start()
            if "--until-input-closes" in sys.argv:
                threading.Thread(target=_end_with_input, args=[runner], daemon=True).start()
            while runner.wait(1.0):
                pass
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


def _end_with_input(runner: Runner) -> None:
    os.read(0, 1)
    runner.end()
