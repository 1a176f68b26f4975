"""Two machines on one cable, as network namespaces that reach nothing else. It needs root."""

import contextlib
import os
import subprocess

ROBOT, LAPTOP = "192.0.2.1", "192.0.2.2"


@contextlib.contextmanager
def two_machines():
    """Gives for each what to put before a command to run it there, with ROS's usual discovery."""
    names = [f"voice_rl_{os.getpid()}_{x}" for x in ("robot", "laptop")]

    def ip(command):
        subprocess.run(["ip", *command.split()], check=True)

    with contextlib.ExitStack() as stack:
        for name in names:
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
        ip(f"link add cable netns {names[0]} type veth peer name cable netns {names[1]}")
        for name, address in zip(names, (ROBOT, LAPTOP), strict=True):
            ip(f"-n {name} address add {address}/24 dev cable")
            for command in ("link set lo up", "link set cable up", "route add default dev cable"):
                ip(f"-n {name} {command}")
        usual = ["env", "-u", "ROS_AUTOMATIC_DISCOVERY_RANGE", "-u", "ROS_LOCALHOST_ONLY"]
        own_memory = ["sh", "-c", 'mount -t tmpfs none /dev/shm && exec "$@"', "-"]
        yield (
            ["ip", "netns", "exec", names[0], *usual],
            ["ip", "netns", "exec", names[1], *own_memory, *usual],
        )
