"""Settings as dataclasses whose fields carry a description and a range."""

from __future__ import annotations

import dataclasses
import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from voice_rl.errors import InputError


def setting(
    default: Any,
    description: str,
    within: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    live: bool = False,
) -> Any:
    """A dataclass field. A `live` one may be changed while the node runs."""
    metadata = {"description": description, "within": within, "choices": choices, "live": live}
    return dataclasses.field(default=default, metadata=metadata)


def constraint(field: dataclasses.Field[Any]) -> str:
    """What the field accepts, in words."""
    if isinstance(field.default, bool):
        return "true or false"
    if within := field.metadata["within"]:
        return f"{within[0]:.10g} to {within[1]:.10g}"
    return ", ".join(field.metadata["choices"]) or "text"


def checked(field: dataclasses.Field[Any], value: Any) -> Any:
    """The value in the field's type. Text from a command line and 1 for 1.0 are welcome."""
    kind: Any = type(field.default)
    within, choices = field.metadata["within"], field.metadata["choices"]
    text = str(value)
    try:
        if kind is bool:
            return {"true": True, "false": False}[text.lower()]
        if within and within[0] <= (number := float(text)) <= within[1] and kind(number) == number:
            return kind(number)
        if kind is str and isinstance(value, str | int) and (text in choices or not choices):
            return text
    except (KeyError, ValueError):
        pass
    raise InputError(f'{field.name} cannot be "{value}". It takes {constraint(field)}.')


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a misspelt name."""
    names = sorted(known)
    if close := difflib.get_close_matches(name, names, 1):
        return f'There is no {kind} "{name}". Did you mean "{close[0]}"?'
    return f'There is no {kind} "{name}". Choose from {", ".join(names)}.'


def read_yaml(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return yaml.safe_load(file)
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}.') from error
    except yaml.reader.ReaderError as error:
        raise InputError(f'"{path}" is not Unicode text. Save it as UTF-8.') from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f'"{path}" is not valid YAML: {" ".join(str(error).split())}') from error
