"""Nodes as a program of their own, which ends with the one that started it.

`--until-input-closes` says that the starter holds standard input open, and will signal this
program itself. `--report` prints how the sound nodes are doing, for `voice-rl run` to show.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import sys
import threading
from typing import Any

from voice_rl.errors import InputError, naming_extras
from voice_rl.nodes.privacy import NotPrivateError, private_environment
from voice_rl.nodes.runner import Runner
from voice_rl.nodes.transport import avoid_shared_memory

_POLL_S = 0.1


def run_program(names: list[str], parent: int) -> int:
    reporting = "--report" in sys.argv
    avoid_shared_memory(names)
    try:
        with naming_extras("dialogue"), Runner(sys.argv, parent) as runner:
            if "--until-input-closes" in sys.argv:
                threading.Thread(target=_end_with_input, daemon=True).start()
                if names == ["watchdog"]:
                    with contextlib.suppress(PermissionError):  # It has a group of its own.
                        os.setsid()  # What freezes or kills the graph's group must spare it.
            for name in names:
                try:
                    runner.add(name)
                except NotPrivateError:
                    _restart_privately()
                    raise
            runner.start()
            while runner.wait(_POLL_S):
                if reporting:
                    _report(_sound_status(runner.nodes))
    except InputError as error:
        if reporting:
            _report({"error": str(error)})
        else:
            print(error, file=sys.stderr)
        return 2
    return 0


def _restart_privately() -> None:
    """ROS reads its environment as it is loaded, and `private` cannot be read before that."""
    if (wanted := {**os.environ, **private_environment()}) != dict(os.environ):
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # ROS's sockets would be inherited.
        os.execve(sys.executable, sys.orig_argv, wanted)


def _end_with_input() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _sound_status(nodes: dict[str, Any]) -> dict[str, Any]:
    playback = getattr(nodes.get("audio_capture"), "playback", None)
    return {
        "peak_db": nodes["featurizer"].health.peak_db,
        "troubles": [text for node in nodes.values() for text in node.diagnostics.troubles],
        "steps_since_end": playback.steps_since_end if playback else 0,
    }


def _report(status: dict[str, Any]) -> None:
    with contextlib.suppress(BrokenPipeError):
        os.write(1, json.dumps(status).encode() + b"\n")
