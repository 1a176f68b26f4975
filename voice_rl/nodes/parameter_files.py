"""ROS parameter files, read as ROS reads them, so that one file can serve a whole fleet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from voice_rl.errors import InputError
from voice_rl.settings import Pairs, read_yaml

_WILDCARDS = {"*": r"/\w+", "**": r"(/\w+)*"}


class Section(NamedTuple):
    pattern: str  # a node's full name, such as /rover/policy or /**
    values: dict[str, Any]

    def applies_to(self, namespace: str, node: str) -> bool:
        parts = self.pattern.split("/")[1:]
        pattern = "".join(_WILDCARDS.get(x) or re.escape(f"/{x}") for x in parts)
        return bool(re.fullmatch(pattern, f"{namespace.rstrip('/')}/{node}"))

    @property
    def names_a_node(self) -> bool:
        return not self.pattern.endswith("*")


def read_sections(path: Path) -> list[Section]:
    """In the file's order, in which later ones win. A repeated name adds to its first section."""
    sections: dict[str, dict[str, Any]] = {}
    for pattern, values in _walk(path, read_yaml(path, as_pairs=True), ""):
        sections.setdefault(pattern, {}).update({str(key): x for key, x in values})
    return [Section(*item) for item in sections.items()]


def _walk(path: Path, level: Any, pattern: str) -> Iterator[tuple[str, Pairs]]:
    if not isinstance(level, Pairs):
        raise InputError(f'"{path}" must list parameters under NODE: and ros__parameters:.')
    for key, below in level:
        if key == "ros__parameters" and pattern and isinstance(below, Pairs | None):
            yield pattern, below or Pairs()
        else:
            yield from _walk(path, below, f"{pattern}/{str(key).strip('/')}".rstrip("/"))
