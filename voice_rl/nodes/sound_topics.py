"""`audio` and `spectrum`, which also go straight from node to node through a Unix socket.

So the robot hears its own microphone whatever its middleware can discover, and no other publisher
can talk over it. A node that finds no such socket, as with a bag, listens to the topic.
A namespace has room for one publisher, so a simulation never passes a private microphone on.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import socket
import struct
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message, serialize_message

from voice_rl.errors import InputError
from voice_rl.nodes.messages import PUBLISH, SUBSCRIBE

_LARGEST_BYTES = 2**16  # A second of sound or of spectrum is half that.
_RETRY_S = 0.1
_AUDIENCE_WAIT_S = 5.0


class SoundPublisher:
    def __init__(self, node: Node, kind: type, topic: str) -> None:
        self._node, self._started_s = node, time.monotonic()
        self._server = _new_socket()
        self._server.setblocking(False)
        name = node.resolve_topic_name(topic)
        try:
            self._server.bind(_address(node, name))
        except OSError as error:
            self._server.close()
            raise InputError(
                f"Another voice_rl already publishes {name} on this machine. "
                "End it, or pass another namespace."
            ) from error
        self._server.listen()
        self._sockets: list[socket.socket] = []
        self.topic = node.create_publisher(kind, topic, PUBLISH)

    def connected(self) -> bool:
        """Whether a node listens at the socket."""
        with contextlib.suppress(BlockingIOError):
            one, _ = self._server.accept()
            if _is_ours(one):
                self._sockets.append(one)
            else:
                one.close()
        return bool(self._sockets)

    def has_audience(self) -> bool:
        """Whether recorded sound would be heard by now, or there is no point in waiting."""
        node = self._node
        if self.connected():
            return True
        if node.count_publishers("spectrum"):  # What will listen to that may be loading models.
            return bool(self.topic.get_subscription_count() and node.count_subscribers("spectrum"))
        return time.monotonic() - self._started_s > _AUDIENCE_WAIT_S

    def publish(self, message: Any) -> None:
        content = serialize_message(message)
        for one in list(self._sockets) if self.connected() else []:
            try:
                one.send(content, socket.MSG_DONTWAIT | socket.MSG_NOSIGNAL)
            except BlockingIOError:
                continue  # That node is stalled, and will notice the gap.
            except OSError:
                self._sockets.remove(one)
                one.close()
        self.topic.publish(content)

    def close(self) -> None:
        for one in (self._server, *self._sockets):
            one.close()


class SoundSubscription:
    """Calls `on_message` in the node's own thread. The socket is tried only while `wanted`."""

    def __init__(
        self,
        node: Node,
        kind: type,
        topic: str,
        on_message: Callable[[Any], None],
        qos: QoSProfile = SUBSCRIBE,
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        self._node, self._kind, self._on_message, self._wanted = node, kind, on_message, wanted
        self._route = _Route()
        self._topic = node.create_subscription(
            kind, topic, on_message, qos, callback_group=self._route
        ).topic_name
        self._arrived: deque[bytes] = deque(maxlen=qos.depth)
        self._wake = node.create_guard_condition(self._hand_over)
        self._closing, self._socket = threading.Event(), _new_socket()
        self._thread = threading.Thread(target=self._receive, daemon=True)
        self._thread.start()

    def rivalry(self) -> str:
        """Names the topic's publishers if there are several."""
        if self._node.count_publishers(self._topic) < 2:
            return ""
        found = self._node.get_publishers_info_by_topic(self._topic)
        names = sorted(x.node_name for x in found if x.topic_type.endswith(self._kind.__name__))
        outcome = "Only voice_rl's own is heard" if self._route.direct else "None can be heard"
        listed = f"{self._topic} has {len(names)} publishers: {', '.join(names)}."
        return f"{listed} {outcome}. Give each robot a namespace." * (len(names) > 1)

    def require_one_source(self) -> None:
        """Two streams in turn are noise, in which nobody could say stop."""
        if not self._route.direct and (rivalry := self.rivalry()):
            raise InputError(rivalry)

    def close(self) -> None:
        self._closing.set()
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join(2 * _RETRY_S)

    def _hand_over(self) -> None:
        """One at a time, so that a backlog holds up neither `cmd_vel` nor the emergency stop."""
        if self._arrived:
            self._on_message(deserialize_message(self._arrived.popleft(), self._kind))
        if self._arrived:
            self._wake.trigger()

    def _receive(self) -> None:
        address = _address(self._node, self._topic)
        while not self._closing.is_set():
            with self._socket as one:
                if self._wanted() and one.connect_ex(address) == 0 and _is_ours(one):
                    self._read(one)
            self._socket = _new_socket()
            self._closing.wait(_RETRY_S)
        self._socket.close()

    def _read(self, one: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while (content := one.recv(_LARGEST_BYTES)) and not self._closing.is_set():
                self._route.direct = True
                self._arrived.append(content)
                self._wake.trigger()
        self._route.direct = False


class _Route(ReentrantCallbackGroup):
    """Keeps the subscription out of the executor's way while the socket delivers."""

    direct = False

    def can_execute(self, entity: Any) -> bool:
        return not self.direct


def _new_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def _address(node: Node, topic: str) -> str:
    """An abstract one, which leaves no file and is as far-reaching as loopback."""
    digest = hashlib.sha256(topic.encode()).hexdigest()
    return f"\0voice_rl/{os.getuid()}/{node.context.get_domain_id()}/{digest}"


def _is_ours(one: socket.socket) -> bool:
    """Other users take the topic, and so meet whatever access control ROS has."""
    _, user, _ = struct.unpack("3i", one.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return bool(user == os.getuid())
