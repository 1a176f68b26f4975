"""Starting programs, reading what they print, and always ending them."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from voice_rl.nodes.graphs import describe
from voice_rl.nodes.privacy import private_environment

RIG = Path(__file__).resolve().parent
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"
# Never the user's own domain: a real robot could be listening there.
# pytest's workers are siblings, and must not share one either.
_WORKER = os.environ.get("PYTEST_XDIST_WORKER")
os.environ["ROS_DOMAIN_ID"] = str(
    50 + (os.getppid() + int(_WORKER[2:]) if _WORKER else os.getpid()) % 50
)


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s: {condition}")
        time.sleep(0.01)
    return result


class Program(subprocess.Popen):
    """A context manager. `lines` holds everything printed so far."""

    def __init__(self, command, environment=None):
        environment = {**os.environ, **(environment or {})}
        paths = [RIG / "site", environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(str(path) for path in paths if path)
        super().__init__(
            [str(part) for part in command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=os.setpgrp,  # Linux would ignore priorities across two sessions.
        )
        self.lines = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.stdout:
            self.lines.append(line.rstrip())

    def said(self, text):
        return [line for line in self.lines if text in line]

    def records(self):
        return [json.loads(line) for line in list(self.lines) if line.startswith("{")]

    def finish(self, number=signal.SIGINT):
        """Signals the whole group, as a terminal does, and returns the exit status."""
        if self.poll() is None:
            os.killpg(self.pid, signal.SIGCONT)
            os.killpg(self.pid, number)
        status = self.wait(20)
        self._reader.join(5)
        return status

    def __exit__(self, failure, *_):
        if failure:
            print(f"{' '.join(self.args)} last said:", *self.lines[-12:], sep="\n", file=sys.stderr)
        try:
            self.finish()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)


def run(graph, *arguments, environment=None, on=()):
    """`voice-rl run`. `on` goes before the command."""
    return Program([*on, sys.executable, "-m", "voice_rl", "run", graph, *arguments], environment)


@contextlib.contextmanager
def separately(name, arguments, environment=None, without=""):
    """A process for each node, as the launch files start them. Gives the programs by name."""
    graph = describe(name, arguments)
    with contextlib.ExitStack() as stack:
        programs = {}
        for node in (node for node in graph.nodes if node.name != without):
            command = [
                sys.executable,
                "-m",
                "voice_rl.nodes",
                node.name,
                *graph.ros_arguments(node),
            ]
            private = private_environment() if node.private else {}
            programs[node.name] = stack.enter_context(
                Program(command, {**(environment or {}), **private})
            )
        try:
            yield programs
        finally:
            for program in programs.values():  # all at once, which is quicker than in turn
                program.send_signal(signal.SIGINT)


class Neighbour(Program):
    """One of the programs in `neighbours.py`."""

    def __init__(self, *arguments, environment=None, on=()):
        super().__init__([*on, sys.executable, RIG / "neighbours.py", *arguments], environment)
        wait_for(self.records)

    def __exit__(self, *failure):
        with contextlib.suppress(subprocess.TimeoutExpired):  # A crowd can be slow to leave.
            super().__exit__(*failure)


class Navigator(Program):
    """The stand-in for Nav2 and AMCL."""

    def __init__(self, accepts_s=0.05):
        super().__init__([sys.executable, RIG / "navigator.py", accepts_s])
        wait_for(self.records)

    @property
    def statuses(self):
        return [x["status"] for x in self.records() if x]


class Robot(Program):
    """One of the stand-ins."""

    def __init__(self, kind, namespace="/"):
        super().__init__(
            [sys.executable, RIG / "stand_ins.py", kind, "--ros-args", "-r", f"__ns:={namespace}"]
        )
        wait_for(self.records)

    @property
    def velocity(self):
        return self.records()[-1]["velocity"]

    @property
    def pose(self):
        return self.records()[-1]["pose"]

    def stopped_at(self, since_s):
        """When it came to rest for good, on the monotonic clock. None while it moves."""
        records = self.records()
        if any(records[-1]["velocity"]):
            return None
        last_move = max(index for index, record in enumerate(records) if any(record["velocity"]))
        return max(records[last_move + 1]["time_s"], since_s)
