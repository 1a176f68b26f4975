"""What the robot can do."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from voice_rl.errors import InputError

MOST_ACTIONS = 32


@dataclass(frozen=True)
class Move:
    """A joystick position: +y is up or forward, +x is right. It lasts `holds` usual times."""

    name: str
    x: float
    y: float
    holds: float = 1.0


@dataclass(frozen=True)
class Stop:
    name: str = "stop"


Action = Move | Stop

DIRECTIONS = (
    Move("up", 0.0, 1.0),
    Move("down", 0.0, -1.0),
    Move("left", -1.0, 0.0),
    Move("right", 1.0, 0.0),
)
STOP = Stop()
BASIC: tuple[Action, ...] = (*DIRECTIONS, STOP)  # The actor's choices, in the order of its outputs.
_RANGES = {"x": (-1, 1), "y": (-1, 1), "holds": (0.1, 10)}


def parse_actions(table: Any, source: str) -> tuple[Action, ...]:
    """Reads `{name: {x: …, y: …, holds: …}}`, as files and brains hold further actions.

    There, zero for both is how a stop is written.
    """
    if not isinstance(table, dict) or len(table) > MOST_ACTIONS:
        raise InputError(f"{source} must map up to {MOST_ACTIONS} names to {{x: …, y: …}}.")
    for name, fields in table.items():
        if not isinstance(name, str) or not name or not name.isprintable():
            raise InputError(f"{source}: the name {name!r} must be text. Put it in quotes.")
        if any(name == action.name for action in BASIC):
            raise InputError(f'{source}: "{name}" is built in. Choose another name.')
        if not isinstance(fields, dict) or not {"x", "y"} <= fields.keys() <= _RANGES.keys():
            raise InputError(f'{source}: "{name}" takes x, y and, if you like, holds.')
        for key, value in fields.items():
            low, high = _RANGES[key]
            if type(value) not in (int, float) or not low <= value <= high:
                raise InputError(f'{source}: {key} of "{name}" must be from {low} to {high}.')
    return tuple(
        Move(name, **{key: float(value) for key, value in fields.items()})
        if fields["x"] or fields["y"]
        else Stop(name)
        for name, fields in table.items()
    )


def action_table(actions: Iterable[Action]) -> dict[str, dict[str, float]]:
    """What `parse_actions` reads."""
    return {
        a.name: {"x": a.x, "y": a.y, "holds": a.holds} if isinstance(a, Move) else {"x": 0, "y": 0}
        for a in actions
    }
