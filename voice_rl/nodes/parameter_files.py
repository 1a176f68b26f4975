"""ROS parameter files, read as ROS reads them, so that one file can serve a whole fleet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import Field
from pathlib import Path
from typing import Any, NamedTuple

from voice_rl.errors import InputError
from voice_rl.settings import Pairs, checked, is_misspelling, read_yaml, unknown

_WILDCARDS = {"*": r"/\w+", "**": r"(/\w+)*"}
_OF_ROS = ("qos_overrides", "start_type_description_service")  # Every node has these.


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


class ParameterFile(NamedTuple):
    path: Path
    sections: list[Section]  # in the file's order, in which later ones win
    shared: bool  # with other packages, whose parameters may look like misspellings of ours

    @classmethod
    def read(cls, path: Path, shared: bool) -> ParameterFile:
        """A repeated name adds to its first section."""
        sections: dict[str, dict[str, Any]] = {}
        for pattern, values in _walk(path, read_yaml(path, as_pairs=True), ""):
            sections.setdefault(pattern, {}).update({str(key): x for key, x in values})
        return cls(path, [Section(*item) for item in sections.items()], shared)

    def values_for(
        self,
        namespace: str,
        takes: Mapping[str, set[str]],
        known: Mapping[str, Field[Any]],
        remarks: list[str],
    ) -> list[tuple[str, dict[str, Any]]]:
        """What each section gives each node that `takes` such parameters. Adds to `remarks`."""
        found, own = [], []
        for section in self.sections:
            if section.pattern[1:] in takes and namespace != "/":
                own.append(f"{section.pattern} is skipped, as the nodes are in {namespace}.")
            for node in (node for node in takes if section.applies_to(namespace, node)):
                try:
                    found.append((node, self._checked(section, node, takes[node], known, own)))
                except InputError as error:
                    raise InputError(f'"{self.path}": {error}') from error
        if not found:
            own.append(f"No section is for a node in {namespace}, so it sets nothing.")
        remarks += [f'"{self.path}": {remark}' for remark in own]
        return found

    def _checked(
        self,
        section: Section,
        node: str,
        taken: set[str],
        known: Mapping[str, Field[Any]],
        remarks: list[str],
    ) -> dict[str, Any]:
        values = {}
        for key, value in section.values.items():
            if key.startswith(_OF_ROS) or (key not in known and value == ""):  # as in a dump
                continue
            if key in known and key in taken:
                values[key] = checked(known[key], value)
            elif key in known and section.names_a_node:
                raise InputError(f'"{key}" is no parameter of {node}. Move it under /**.')
            elif key not in known and (section.names_a_node or is_misspelling(key, known)):
                if section.names_a_node or not self.shared:
                    raise InputError(unknown("parameter", key, known))
                remarks.append(unknown("parameter", key, known))
        return values


def _walk(path: Path, level: Any, pattern: str) -> Iterator[tuple[str, Pairs]]:
    if not isinstance(level, Pairs):
        raise InputError(f'"{path}" must list parameters under NODE: and ros__parameters:.')
    for key, below in level:
        if key == "ros__parameters" and pattern and isinstance(below, Pairs | None):
            yield pattern, below or Pairs()
        else:
            yield from _walk(path, below, f"{pattern}/{str(key).strip('/')}".rstrip("/"))
