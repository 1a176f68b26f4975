"""`voice-rl run`"""

from __future__ import annotations

import contextlib
import math
import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING

from voice_rl.cli import Results
from voice_rl.errors import InputError
from voice_rl.nodes.graphs import Graph, describe

if TYPE_CHECKING:
    from voice_rl.nodes.together import Together

_AFTER_FILE_STEPS = 50


def main(arguments: Namespace) -> Results:
    for item in arguments.arguments:
        if ":=" not in item:
            raise InputError(f'"{item}" is not an argument. Write it as name:=value.')
    graph = describe(arguments.graph, dict(item.split(":=", 1) for item in arguments.arguments))
    from voice_rl.nodes.together import together

    with together(graph) as running:
        print(f"Ready. The voice is {graph.voice}.", file=sys.stderr, flush=True)
        _attend(running, graph, arguments.seconds)
    policy, sim = running.nodes["policy"], running.nodes.get("sim")
    referee = sim and sim.referee
    goals, episodes = (referee.goals, referee.episodes) if referee else (0, 0)
    text = f"{policy.pilot.commands} commands" + f", {goals} of {episodes} goals" * bool(sim) + "."
    if policy.keeper and policy.keeper.path.exists():
        text += f" The brain is in {policy.keeper.path}."
    yield {"goals": goals, "episodes": episodes, "commands": policy.pilot.commands}, text


def _attend(running: Together, graph: Graph, seconds: float | None) -> None:
    """Until Ctrl-C, the time is up, or with no time given a sound file has been played."""
    end_s = time.monotonic() + (math.inf if seconds is None else seconds)
    playback = getattr(running.nodes.get("audio_capture"), "playback", None)
    with contextlib.ExitStack() as stack:
        view = None
        if sys.stderr.isatty():
            from voice_rl.cli.run_view import live_view

            view = stack.enter_context(live_view(running, graph))
        while running.wait(0.1) and time.monotonic() < end_s:
            if seconds is None and playback and playback.steps_since_end > _AFTER_FILE_STEPS:
                return
            if view:
                view()
