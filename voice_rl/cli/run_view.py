"""The terminal's view of a running graph."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from rich.table import Table
from rich.text import Text

from voice_rl.cli import terminal
from voice_rl.motion.actions import NAME
from voice_rl.navigation.outcomes import Outcome
from voice_rl.navigation.world.picture import cells
from voice_rl.nodes.graphs import Graph
from voice_rl.nodes.running import RunningGraph

_TEACHING = {"p": ("teach/place", ""), "n": ("teach/action", NAME.name)}


@contextlib.contextmanager
def live_view(running: RunningGraph, graph: Graph) -> Iterator[Callable[[], None]]:
    """Gives a function that handles keys and, every other call, redraws."""
    running.silence_logs()
    calls = count()
    with terminal.screen() as draw:

        def update() -> None:
            for key in terminal.keys():
                if key in ("g", "b"):
                    running.reward(1.0 if key == "g" else -1.0)
                elif key in _TEACHING:
                    running.teach(*_TEACHING[key])
                elif key in (" ", "r") and "policy" in running.nodes:
                    running.set_emergency_stop(key == " ")
            if next(calls) % 2 == 0:
                draw(_view(running, graph))

        yield update


def _view(running: RunningGraph, graph: Graph) -> Table:
    nodes = running.nodes
    beside, lines = (_talking if "dialogue" in nodes else _steering)(nodes)
    lines = [
        f"Voice    {graph.voice}",
        f"Level    {terminal.level_bar(running.sound['peak_db'])}",
        *lines,
        "g: good   b: bad   " * bool(running.learner.autosave) + "Ctrl-C: quit\n",
    ]
    status = Text("\n".join(lines))
    for trouble in [*graph.remarks, *running.troubles]:
        status.append(f"\n{trouble}", "yellow")
    view = Table.grid(padding=(0, 2))
    view.add_row(*beside, status)
    return view


def _steering(nodes: dict[str, Any]) -> tuple[list[Text], list[str]]:
    outcomes, referee = nodes["policy"].pilot.outcomes, getattr(nodes.get("sim"), "referee", None)
    lines = [
        f"Speech   {outcomes.latest(time.monotonic())[1]}",
        f"Command  {outcomes.details[Outcome.OBEYED] or 'none yet'}",
    ]
    if referee:
        lines.append(f"Goals    {referee.goals} of {referee.episodes}")
    arena = [terminal.pixels(cells(referee, 36))] if referee else []
    teaching = ["p: remember this place   n: teach it a name"] * bool(nodes["policy"].autosave)
    return arena, [*lines, "", "space: emergency stop   r: release", *teaching]


def _talking(nodes: dict[str, Any]) -> tuple[list[Text], list[str]]:
    dialogue, node = nodes["dialogue"], nodes.get("partner")
    lines = [
        f"Likes    {dialogue.conversation.colour}",
        f"Named    {dialogue.last_answer or 'nothing yet'}",
        "",
    ]
    if node is None or node.partner.picture is None:
        return [], lines
    return [terminal.photo(node.partner.picture[6::14, 6::14])], [
        *lines,
        *node.remarks.copy(),
        "",
    ]
