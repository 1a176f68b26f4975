"""The terminal's view of a running graph."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from itertools import count

from rich.table import Table
from rich.text import Text

from voice_rl.cli import terminal
from voice_rl.navigation.picture import cells
from voice_rl.nodes.graphs import Graph
from voice_rl.nodes.together import Together


@contextlib.contextmanager
def live_view(running: Together, graph: Graph) -> Iterator[Callable[[], None]]:
    """Gives a function that handles keys and, every other call, redraws."""
    running.silence_logs()
    calls = count()
    with terminal.screen() as draw:

        def update() -> None:
            for key in terminal.keys():
                if key in ("g", "b"):
                    running.reward(1.0 if key == "g" else -1.0)
                elif key in (" ", "r"):
                    running.set_emergency_stop(key == " ")
            if next(calls) % 2 == 0:
                draw(_view(running, graph))

        yield update


def _view(running: Together, graph: Graph) -> Table:
    nodes = running.nodes
    policy, referee = nodes["policy"], getattr(nodes.get("sim"), "referee", None)
    last = policy.pilot.last_command
    lines = [
        f"Voice    {graph.voice}",
        f"Level    {terminal.level_bar(nodes['featurizer'].health.peak_db)}",
        f"Command  {last.action.name + ' (a guess)' * last.guess if last else 'none yet'}",
    ]
    if referee:
        lines.append(f"Goals    {referee.goals} of {referee.episodes}")
    lines += ["", "space: emergency stop   r: release"]
    lines.append("g: good   b: bad   " * bool(policy.keeper) + "Ctrl-C: quit\n")
    status = Text("\n".join(lines))
    for node in nodes.values():
        for trouble in node.diagnostics.troubles if hasattr(node, "diagnostics") else ():
            status.append(f"\n{trouble}", "yellow")
    view = Table.grid(padding=(0, 2))
    view.add_row(*([terminal.pixels(cells(referee, 36))] if referee else []), status)
    return view
