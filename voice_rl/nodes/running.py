"""A whole graph under one command, for machines without `ros2 launch`.

The watchdog has a process of its own, to outlive a kill of this one. So have the nodes that carry
a microphone's sound, since ROS can keep only a whole process off the network.
"""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any

from rclpy.logging import LoggingSeverity
from rclpy.parameter import Parameter
from std_msgs.msg import Float32, String
from std_srvs.srv import Trigger

from voice_rl.errors import InputError
from voice_rl.nodes.graphs import SOUND_NODES, Graph, NodeSpec
from voice_rl.nodes.messages import PUBLISH
from voice_rl.nodes.privacy import private_environment
from voice_rl.nodes.runner import Runner
from voice_rl.nodes.transport import avoid_shared_memory


class Child(subprocess.Popen[bytes]):
    """Nodes in another process, which ends when its input closes. `status` is its last report."""

    def __init__(self, graph: Graph, nodes: list[NodeSpec], *options: str) -> None:
        self.name = " and ".join(node.name for node in nodes)
        command = [sys.executable, "-m", "voice_rl.nodes", ",".join(node.name for node in nodes)]
        private = private_environment() if any(node.private for node in nodes) else {}
        super().__init__(
            [*command, "--until-input-closes", *options, *graph.ros_arguments(*nodes)],
            env={**os.environ, **private},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.status: dict[str, Any] = {}
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def require_running(self) -> None:
        if self.poll() is not None:
            self._reader.join(1)
            ended = f"The process of {self.name} has ended, so the robot was stopped. Start again."
            raise InputError(self.status.get("error", ended))

    def __exit__(self, *_: object) -> None:
        self.terminate()
        try:
            self.wait(5)
        except subprocess.TimeoutExpired:  # It is frozen.
            self.kill()
        self._reader.join()
        super().__exit__(None, None, None)

    def _read(self) -> None:
        for line in self.stdout or ():
            if line.startswith(b"{"):
                self.status = json.loads(line)
            else:
                sys.stderr.buffer.write(line)


class RunningGraph:
    """The running nodes, and the keyboard's way to reward and stop them."""

    def __init__(self, runner: Runner, children: dict[str, Child]) -> None:
        self.nodes, self._runner, self._children = runner.nodes, runner, children
        self.learner = node = self.nodes.get("policy") or self.nodes["dialogue"]
        self._reward = node.create_publisher(Float32, "reward", PUBLISH) if node.autosave else None
        topics = ("teach/action", "teach/place") * bool(node.autosave)
        self._teaching = {x: node.create_publisher(String, x, PUBLISH) for x in topics}
        self._emergency_stop = node.create_client(Trigger, "policy/emergency_stop")
        self._release = node.create_client(Trigger, "policy/release")

    @property
    def sound(self) -> dict[str, Any]:
        """The level as `peak_db`, and what else the sound's process reports. Empty until then."""
        if "sound" in self._children:
            return self._children["sound"].status
        return {"peak_db": self.nodes["featurizer"].health.peak_db}

    @property
    def troubles(self) -> list[str]:
        reporting = [node for node in self.nodes.values() if hasattr(node, "diagnostics")]
        own = [text for node in reporting for text in node.diagnostics.troubles]
        return [*self.sound.get("troubles", ()), *own]

    def wait(self, wait_s: float) -> bool:
        running = self._runner.wait(wait_s)
        for child in self._children.values() if running else ():
            child.require_running()
        return running

    def reward(self, value: float) -> None:
        if self._reward:
            self._reward.publish(Float32(data=value))

    def teach(self, topic: str, name: str) -> None:
        if topic in self._teaching:
            self._teaching[topic].publish(String(data=name))

    def set_emergency_stop(self, latched: bool) -> None:
        (self._emergency_stop if latched else self._release).call_async(Trigger.Request())

    def silence_logs(self) -> None:
        for node in self.nodes.values():
            node.get_logger().set_level(LoggingSeverity.FATAL)


@contextlib.contextmanager
def run_graph(graph: Graph, parent: int, quiet: bool) -> Iterator[RunningGraph]:
    """Gives the graph once its microphone is open. `quiet` keeps other processes from logging."""
    specs = {node.name: node for node in graph.nodes}
    options = ["--ros-args", "--log-level", "fatal", "--"] * quiet
    children: dict[str, Child] = {}
    with contextlib.ExitStack() as stack:
        if "watchdog" in specs:
            watchdog = Child(graph, [specs.pop("watchdog")], *options)
            children["watchdog"] = stack.enter_context(watchdog)
        if "audio_capture" in specs or specs["featurizer"].private:
            nodes = [specs.pop(x) for x in SOUND_NODES if x in specs]
            sound = Child(graph, nodes, "--report", *options)
            children["sound"] = stack.enter_context(sound)
        avoid_shared_memory(specs)
        runner = stack.enter_context(Runner(graph.ros_arguments(), parent))
        for node in reversed(specs.values()):
            parameters = [Parameter(key, value=x) for key, x in node.parameters.items()]
            runner.add(node.name, parameter_overrides=parameters)
        started = RunningGraph(runner, children)
        while "peak_db" not in started.sound and started.wait(0.02):
            pass
        runner.start()
        yield started
