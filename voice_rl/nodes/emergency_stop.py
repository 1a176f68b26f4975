"""The policy's emergency stop: its services, its lock, and the file that outlasts a restart."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from voice_rl.errors import InputError
from voice_rl.nodes.messages import LATCHED
from voice_rl.storage import user_path, write_atomically


class EmergencyStop:
    """`on_change` stops or frees the robot, and returns how things stand, in words."""

    def __init__(self, node: Node, on_change: Callable[[bool], str]) -> None:
        self._on_change = on_change
        self._lock = node.create_publisher(Bool, "policy/lock", LATCHED)
        self._robot = f"{node.get_namespace()} on domain {node.context.get_domain_id()}\n"
        self._path = _folder() / hashlib.sha256(self._robot.encode()).hexdigest()[:16]
        self.latched = self._path.exists()
        self.fault = ""  # why the file does not agree
        node.create_service(Trigger, "policy/emergency_stop", self._on_emergency_stop)
        node.create_service(Trigger, "policy/release", self._on_release)
        self.publish()

    def publish(self) -> None:
        """To be repeated: twist_mux does not ask for what was sent before it started."""
        self._lock.publish(Bool(data=self.latched))

    def _on_emergency_stop(self, _: Trigger.Request, response: Trigger.Response) -> Any:
        state = self._set(latched=True)  # before anything waits for a disk
        try:
            if not self._path.exists():
                write_atomically(self._path, self._robot.encode())
            self.fault = ""
        except (InputError, OSError) as error:
            self.fault = f"A restart would release the emergency stop. {error}"
        response.success, response.message = True, f"{state} {self.fault}".strip()
        return response

    def _on_release(self, _: Trigger.Request, response: Trigger.Response) -> Any:
        try:
            if self._path.exists():
                self._path.unlink()
        except OSError as error:
            response.message = f'Still latched. Cannot remove "{self._path}": {error.strerror}.'
            return response
        self.fault = ""
        response.success, response.message = True, self._set(latched=False)
        return response

    def _set(self, latched: bool) -> str:
        self.latched = latched
        self.publish()
        return self._on_change(latched)


def _folder() -> Path:
    return user_path(Path(os.environ.get("ROS_HOME") or "~/.ros", "voice_rl", "emergency_stop"))
