"""Keeps the topics that carry speech on this machine.

Their nodes run on Fast DDS with sockets bound to loopback, whatever the rest of the robot uses.
`sound_topics.py` carries the sound to the nodes that need it.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import socket
from collections.abc import Iterator
from pathlib import Path

from voice_rl.errors import InputError
from voice_rl.storage import CONFIG

FAST_DDS = "rmw_fastrtps_cpp"
_LOOPBACK = "127.0.0.1"
_SERVER = re.compile(r"(?:UDPv4:)?\[?([\w.-]+)\]?(:\d+)?")


class NotPrivateError(InputError):
    """This process could send speech to another machine."""


def private_environment() -> dict[str, str]:
    """What a process that publishes speech must be started with."""
    profile = str((CONFIG / "loopback_fastdds.xml").resolve())
    servers = os.environ.get("ROS_DISCOVERY_SERVER", "").split(";")
    environment = {
        "FASTRTPS_DEFAULT_PROFILES_FILE": profile,
        "FASTDDS_DEFAULT_PROFILES_FILE": profile,
        "SKIP_DEFAULT_XML_FILE": "1",
        # With any other range, ROS adds a transport of its own that reaches the network.
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_LOCALHOST_ONLY": "",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": ";".join(map(_over_loopback, servers)).rstrip(";"),
    }
    if os.environ.get("RMW_IMPLEMENTATION"):
        with contextlib.suppress(OSError):  # Without it, `require_private` refuses.
            ctypes.CDLL(f"lib{FAST_DDS}.so")
            environment["RMW_IMPLEMENTATION"] = FAST_DDS
    return environment


def require_private(middleware: str) -> None:
    """Looks at the sockets that ROS has opened, since it goes on past a profile it cannot read."""
    if middleware != FAST_DDS:
        cause = f"{middleware} cannot keep speech on this machine. Install {FAST_DDS}"
    elif set(_bound_addresses()) - {_LOOPBACK}:
        cause = "ROS opened sockets that reach other machines. Give this node a process of its own"
    else:
        return
    raise NotPrivateError(
        f"The microphone stays shut: {cause}, or pass private:=false to let other machines hear."
    )


def _over_loopback(server: str) -> str:
    """A discovery server on this machine still introduces rqt to the sound. Others are left out."""
    if not (match := _SERVER.fullmatch(server.strip())):
        return ""
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind((match[1], 0))
    except OSError:
        return ""
    return _LOOPBACK + (match[2] or "")


def _bound_addresses() -> Iterator[str]:
    for entry in list(Path("/proc/self/fd").iterdir()):
        with contextlib.suppress(OSError):
            if entry.is_socket():
                with socket.socket(fileno=os.dup(int(entry.name))) as one:
                    if one.family in (socket.AF_INET, socket.AF_INET6) and one.getsockname()[1]:
                        yield one.getsockname()[0]
