"""Keeps the policy and the watchdog out of Fast DDS's shared memory.

A process that freezes or dies while it holds a lock there stalls whoever writes to it for seconds,
which may be the other of the two, or the base itself. Over UDP, nobody can hold up a stop.
"""

from __future__ import annotations

import os
from collections.abc import Iterable

from rclpy.utilities import get_rmw_implementation_identifier

from voice_rl.nodes.privacy import FAST_DDS, private_environment

_OWN_SETUP = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
)


def avoid_shared_memory(nodes: Iterable[str]) -> None:
    """Takes the names of this process's nodes, before ROS starts."""
    if not {"policy", "watchdog"} & set(nodes) or get_rmw_implementation_identifier() != FAST_DDS:
        return
    os.environ.setdefault("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")
    # For this range ROS adds shared memory itself. The loopback profile reaches just as far.
    is_local = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST"
    is_local |= os.environ.get("ROS_LOCALHOST_ONLY") == "1"  # Humble's way to say it
    if is_local and not any(map(os.environ.get, _OWN_SETUP)):
        os.environ.update(private_environment())
