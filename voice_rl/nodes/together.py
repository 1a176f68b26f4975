"""A whole graph in one process, for machines without `ros2 launch`."""

from __future__ import annotations

import contextlib
import subprocess
import sys
from collections.abc import Iterator

from rclpy.logging import LoggingSeverity
from rclpy.parameter import Parameter
from std_msgs.msg import Float32
from std_srvs.srv import Trigger

from voice_rl.errors import InputError
from voice_rl.nodes.graphs import PRIVATE_ENVIRONMENT, Graph
from voice_rl.nodes.messages import PUBLISH
from voice_rl.nodes.runner import Runner


class Together:
    """The running nodes, and the keyboard's way to reward and stop them."""

    def __init__(self, runner: Runner, watchdog: subprocess.Popen[bytes] | None) -> None:
        self.nodes, self._runner, self._watchdog = runner.nodes, runner, watchdog
        self.learner = node = self.nodes.get("policy") or self.nodes["dialogue"]
        self._reward = node.create_publisher(Float32, "reward", PUBLISH) if node.keeper else None
        self._emergency_stop = node.create_client(Trigger, "policy/emergency_stop")
        self._release = node.create_client(Trigger, "policy/release")

    def wait(self, wait_s: float) -> bool:
        running = self._runner.wait(wait_s)
        if running and self._watchdog and self._watchdog.poll() is not None:
            raise InputError("The watchdog has ended, so the robot was stopped. Start again.")
        return running

    def reward(self, value: float) -> None:
        if self._reward:
            self._reward.publish(Float32(data=value))

    def set_emergency_stop(self, latched: bool) -> None:
        (self._emergency_stop if latched else self._release).call_async(Trigger.Request())

    def silence_logs(self) -> None:
        for node in self.nodes.values():
            node.get_logger().set_level(LoggingSeverity.FATAL)


@contextlib.contextmanager
def together(graph: Graph) -> Iterator[Together]:
    with _watchdog(graph) as watchdog, Runner(graph.ros_arguments()) as runner:
        for node in reversed(graph.nodes):  # The microphone opens last.
            if node.name != "watchdog":
                parameters = [Parameter(key, value=x) for key, x in node.parameters.items()]
                environment = PRIVATE_ENVIRONMENT if node.private else {}
                runner.add(node.name, environment, parameter_overrides=parameters)
        started = Together(runner, watchdog)
        runner.start()
        yield started


@contextlib.contextmanager
def _watchdog(graph: Graph) -> Iterator[subprocess.Popen[bytes] | None]:
    """It has a process of its own, to outlive a kill of this one. It ends when its input closes."""
    spec = next((node for node in graph.nodes if node.name == "watchdog"), None)
    if spec is None:
        yield None
        return
    command = [sys.executable, "-m", "voice_rl.nodes", "watchdog", "--until-input-closes"]
    command += graph.ros_arguments(spec)
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=2, start_new_session=True
    ) as child:
        yield child
