"""What the robot can do: named joystick positions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from voice_rl.errors import InputError

MOST_ACTIONS = 32


@dataclass(frozen=True)
class Action:
    """+y is up or forward, +x is right, and zero is stop. It lasts `holds` times the usual time."""

    name: str
    x: float
    y: float
    holds: float = 1.0

    @property
    def moves(self) -> bool:
        return self.x != 0 or self.y != 0


# The actor's choices, in the order of its outputs.
BASIC = (
    Action("up", 0.0, 1.0),
    Action("down", 0.0, -1.0),
    Action("left", -1.0, 0.0),
    Action("right", 1.0, 0.0),
    Action("stop", 0.0, 0.0),
)
_RANGES = {"x": (-1, 1), "y": (-1, 1), "holds": (0.1, 10)}


def parse_actions(table: Any, source: str) -> tuple[Action, ...]:
    """Reads `{name: {x: …, y: …, holds: …}}`, as files and brains hold further actions."""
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
        Action(name, **{key: float(value) for key, value in fields.items()})
        for name, fields in table.items()
    )
