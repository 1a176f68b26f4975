"""Further actions as they are written: in the user's file, and in a brain.

A brain can hold moves and places, but only the name of anything else. So a stranger's brain cannot
make the robot publish or call anything.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from voice_rl.errors import InputError
from voice_rl.motion.actions import BASIC, STOP, Action, Errand, Move, Place, Stop
from voice_rl.motion.pose import Pose

MOST_ACTIONS = 500
MOST_ERRAND_STEPS = 100
_LONGEST_NAME = 200
_RANGES = {"x": (-1, 1), "y": (-1, 1), "holds": (0.1, 10)}


@dataclass(frozen=True, eq=False)
class Message:
    """One to publish on a topic, or a request to send to a service."""

    name: str
    verb: str  # publish or call
    to: str
    type: str
    data: dict[str, Any]


Step = Move | Place | Message | str  # Text names a move or place of the brain's.
Errands = dict[str, tuple[Step, ...]]


def parse_file(table: Any, source: str) -> tuple[tuple[Action, ...], Errands]:
    """The actions for a brain to hold, and the steps of those that are errands."""
    _check_names(table, source)

    def steps(name: str, entry: Any, within: tuple[str, ...]) -> list[Step | Stop]:
        where = f'{source}: "{name}"'
        if isinstance(entry, str):
            if entry in within or len(within) > MOST_ERRAND_STEPS:
                raise InputError(f'{where} leads back to "{entry}", and would never end.')
            if entry in table:
                return steps(entry, table[entry], (*within, entry))
            return [entry]
        if not isinstance(entry, list):
            return [_step(name, entry, where)]
        found: list[Step | Stop] = []
        for item in entry:
            found += steps(name, item, within)
            if len(found) > MOST_ERRAND_STEPS:
                break
        if not 0 < len(found) <= MOST_ERRAND_STEPS:
            raise InputError(f"{where} must have from 1 to {MOST_ERRAND_STEPS} steps.")
        return found

    actions: list[Action] = []
    errands: Errands = {}
    for name, entry in table.items():
        found = steps(name, entry, (name,))
        going = tuple(x for x in found if not isinstance(x, Stop) and x != STOP.name)
        if not going:
            actions.append(Stop(name))
        elif len(going) < len(found):
            raise InputError(
                f'{source}: "{name}" cannot have a stop as a step. A list may be refused.'
            )
        elif isinstance(entry, dict) and isinstance(going[0], Move):
            actions.append(going[0])
        else:
            actions.append(Errand(name))
            errands[name] = going
    return tuple(actions), errands


def parse_stored(table: Any, source: str) -> tuple[Action, ...]:
    """Reads what `stored` wrote."""
    _check_names(table, source)

    def action(name: str, entry: Any) -> Action:
        where = f'{source}: "{name}"'
        if entry == {}:
            return Errand(name)
        if "pose" in entry:
            return _place(name, entry["pose"], where, entry["lasts"] is True)
        return _move(name, entry, where)

    return tuple(action(*item) for item in table.items())


def stored(actions: Iterable[Action]) -> dict[str, dict[str, Any]]:
    def entry(action: Action) -> dict[str, Any]:
        if isinstance(action, Move):
            return {"x": action.x, "y": action.y, "holds": action.holds}
        if isinstance(action, Place):
            return {"pose": {**action.pose._asdict(), "frame": action.frame}, "lasts": action.lasts}
        return {"x": 0, "y": 0} if isinstance(action, Stop) else {}

    return {action.name: entry(action) for action in actions}


def is_name(text: Any) -> bool:
    return isinstance(text, str) and 0 < len(text) <= _LONGEST_NAME and text.isprintable()


def _check_names(table: Any, source: str) -> None:
    if not isinstance(table, dict) or len(table) > MOST_ACTIONS:
        raise InputError(f"{source} must map up to {MOST_ACTIONS} names to actions.")
    for name in table:
        if not (isinstance(name, str) and name and name.isprintable()):
            raise InputError(f"{source}: the name {name!r} must be text. Put it in quotes.")
        if any(name == action.name for action in BASIC):
            raise InputError(f'{source}: "{name}" is built in. Choose another name.')


def _step(name: str, entry: Any, where: str) -> Step | Stop:
    keys = set(entry) if isinstance(entry, dict) else set()
    if keys == {"pose"}:
        return _place(name, entry["pose"], where)
    for verb in keys & {"publish", "call"}:
        data = entry.get("data", {})
        if keys - {"data"} != {verb, "type"} or not all(is_name(entry[x]) for x in (verb, "type")):
            raise InputError(f"{where} takes {verb}, type and, if you like, data.")
        fields = data if isinstance(data, dict) else {"data": data}
        return Message(name, verb, entry[verb], entry["type"], fields)
    if not keys & set(_RANGES):
        raise InputError(f"{where} must be a list, or have x and y, pose, publish or call.")
    return _move(name, entry, where)


def _move(name: str, fields: Any, where: str) -> Move | Stop:
    """Zero for both x and y is how a stop is written."""
    if not isinstance(fields, dict) or not {"x", "y"} <= fields.keys() <= _RANGES.keys():
        raise InputError(f"{where} takes x, y and, if you like, holds.")
    for key, value in fields.items():
        low, high = _RANGES[key]
        if type(value) not in (int, float) or not low <= value <= high:
            raise InputError(f"{where}: {key} must be from {low} to {high}.")
    numbers = {key: float(value) for key, value in fields.items()}
    return Move(name, **numbers) if fields["x"] or fields["y"] else Stop(name)


def _place(name: str, fields: Any, where: str, lasts: bool = True) -> Place:
    numbers = {"yaw": 0, "frame": "map", **fields} if isinstance(fields, dict) else {}
    frame = numbers.pop("frame", None)
    if numbers.keys() != set(Pose._fields) or not is_name(frame):
        raise InputError(f"{where}: a pose takes x, y and, if you like, yaw and frame.")
    for key, value in numbers.items():
        limit = math.tau if key == "yaw" else 1e7
        if type(value) not in (int, float) or not abs(value) <= limit:
            raise InputError(
                f"{where}: {key} must be in {'radians' if key == 'yaw' else 'metres'}."
            )
    return Place(name, str(frame), Pose(**{k: float(x) for k, x in numbers.items()}), lasts)
