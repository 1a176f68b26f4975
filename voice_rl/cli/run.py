"""`voice-rl run`"""

from __future__ import annotations

import contextlib
import math
import os
import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from voice_rl.cli import Results
from voice_rl.errors import InputError
from voice_rl.nodes.graphs import Graph, describe

if TYPE_CHECKING:
    from voice_rl.nodes.running import RunningGraph

_AFTER_FILE_STEPS = 50


def main(arguments: Namespace) -> Results:
    parent = os.getppid()
    for item in arguments.arguments:
        if ":=" not in item:
            raise InputError(f'"{item}" is not an argument. Write it as name:=value.')
    graph = describe(arguments.graph, dict(item.split(":=", 1) for item in arguments.arguments))
    from voice_rl.nodes.running import run_graph

    with run_graph(graph, parent, quiet=sys.stderr.isatty()) as running:
        ready = f"Ready. The voice is {graph.voice}. Topics are in {graph.namespace}."
        print(*graph.remarks, ready, sep="\n", file=sys.stderr, flush=True)
        _attend(running, graph, arguments.seconds)
    result, text = (_talked if "dialogue" in running.nodes else _steered)(running.nodes)
    if (autosave := running.learner.autosave) and autosave.path.exists():
        text += f" The brain is in {autosave.path}."
        text += f" As it was before, it is in {autosave.backup}." if autosave.backup else ""
    yield dict(zip(("goals", "episodes", "commands"), result, strict=True)), text


def _steered(nodes: dict[str, Any]) -> tuple[tuple[int, int, int], str]:
    referee, commands = getattr(nodes.get("sim"), "referee", None), nodes["policy"].pilot.commands
    goals, episodes = (referee.goals, referee.episodes) if referee else (0, 0)
    reached = f", {goals} of {episodes} goals" * ("sim" in nodes)
    return (goals, episodes, commands), f"{commands} commands{reached}."


def _talked(nodes: dict[str, Any]) -> tuple[tuple[int, int, int], str]:
    partner, answers = getattr(nodes.get("partner"), "partner", None), nodes["dialogue"].answers
    right, asked = (partner.right, partner.asked) if partner else (0, 0)
    judged = f", {right} of {asked} questions right" * bool(asked)
    return (right, asked, answers), f"{answers} spoken answers{judged}."


def _attend(running: RunningGraph, graph: Graph, seconds: float | None) -> None:
    """Until Ctrl-C, the time is up, or with no time given a sound file has been played."""
    end_s = time.monotonic() + (math.inf if seconds is None else seconds)
    with contextlib.ExitStack() as stack:
        view = None
        if sys.stderr.isatty():
            from voice_rl.cli.run_view import live_view

            view = stack.enter_context(live_view(running, graph))
        while running.wait(0.1) and time.monotonic() < end_s:
            if seconds is None and running.sound.get("steps_since_end", 0) > _AFTER_FILE_STEPS:
                return
            if view:
                view()
