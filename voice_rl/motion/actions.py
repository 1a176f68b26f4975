"""What the robot can do."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from voice_rl.errors import InputError

MOST_ACTIONS = 32


@dataclass(frozen=True)
class Move:
    """A joystick position: +y is up or forward, +x is right.

    It goes on for `metres` or `degrees` if it has either, and else for `holds` usual times.
    """

    name: str
    x: float
    y: float
    holds: float = 1.0
    metres: float | None = None
    degrees: float | None = None

    @property
    def measured(self) -> bool:
        return self.metres is not None or self.degrees is not None

    @property
    def bare(self) -> Move:
        """As its direction's word alone would give it."""
        return Move(self.name, self.x, self.y)


@dataclass(frozen=True)
class Stop:
    name: str = "stop"


@dataclass(frozen=True)
class Pace:
    """Changes the speed by one notch, and moves nothing."""

    name: str
    notches: int


Action = Move | Stop | Pace
Plan = tuple[Action, ...]  # what one utterance asks for, in order; empty if nothing

DIRECTIONS = (
    Move("up", 0.0, 1.0),
    Move("down", 0.0, -1.0),
    Move("left", -1.0, 0.0),
    Move("right", 1.0, 0.0),
)
STOP = Stop()
FASTER, SLOWER = Pace("faster", 1), Pace("slower", -1)
BASIC: tuple[Action, ...] = (*DIRECTIONS, STOP)  # What any word can be taught to mean.
ENDLESS = math.inf  # holds
MOST_STEPS = 3  # in a plan
METRES = (0.5, *map(float, range(1, 11)))
DEGREES = (30.0, 45.0, 90.0, 180.0)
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
