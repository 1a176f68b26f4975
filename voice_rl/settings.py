"""Settings as dataclasses whose fields carry a description and a range."""

from __future__ import annotations

import dataclasses
import difflib
import math
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from voice_rl.errors import InputError
from voice_rl.storage import user_path

LARGEST_YAML_BYTES = 2**19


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


def is_misspelling(name: str, known: Iterable[str]) -> bool:
    """Whether the name is too like one of these to be meant for anything else."""
    return bool(difflib.get_close_matches(name.lower(), list(known), 1, cutoff=0.8))


class Pairs(list[tuple[Any, Any]]):
    """A YAML mapping with all its entries, even those whose key is repeated."""


class _PairsLoader(yaml.SafeLoader):
    def construct_entries(self, node: yaml.MappingNode) -> Pairs:
        self.flatten_mapping(node)
        return Pairs(self.construct_pairs(node, deep=True))


_PairsLoader.add_constructor("tag:yaml.org,2002:map", _PairsLoader.construct_entries)


def read_yaml(path: Path, as_pairs: bool = False) -> Any:
    try:
        with user_path(path).open("rb") as file:
            content = file.read(LARGEST_YAML_BYTES + 1)
        if len(content) > LARGEST_YAML_BYTES:
            raise InputError(f'"{path}" is over the limit of {LARGEST_YAML_BYTES // 1024} KiB.')
        loader = (_PairsLoader if as_pairs else yaml.SafeLoader)(content)
        if (root := loader.get_single_node()) is None:
            return None
        if _written_out(root, {}) > 4 * LARGEST_YAML_BYTES:
            raise InputError(f'"{path}" repeats too much through aliases. Write its values out.')
        return loader.construct_document(root)
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}.') from error
    except yaml.reader.ReaderError as error:
        raise InputError(f'"{path}" is not Unicode text. Save it as UTF-8.') from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise InputError(f'"{path}" is not valid YAML: {cause}') from error


def _written_out(node: yaml.Node, sizes: dict[int, float]) -> float:
    """About how many characters it would take with no aliases. Infinite if it holds itself."""
    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 1
    if id(node) not in sizes:
        sizes[id(node)] = math.inf
        parts = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
        sizes[id(node)] = 1 + sum(_written_out(part, sizes) for part in parts)
    return sizes[id(node)]
