"""Folders of photos, and what is true of each thing. Only the partner reads this."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from voice_rl.dialogue.world.drawings import drawn_foods
from voice_rl.errors import InputError
from voice_rl.folders import by_subfolder, plain
from voice_rl.perception.photos import SUFFIXES
from voice_rl.settings import read_yaml, unknown
from voice_rl.storage import BUNDLED, user_path

MOST_THINGS = 40
MOST_ATTRIBUTES = 20


@dataclass(frozen=True)
class Thing:
    name: str
    attributes: tuple[str, ...]  # Each follows "it is". Descriptions use the first.
    photos: tuple[Path, ...]


def find_things(photos: str | Path) -> list[Thing]:
    """Reads `photos/<thing>/`, or for `drawn` the drawn foods."""
    folder = drawn_foods() if photos == "drawn" else user_path(photos)
    paths = by_subfolder(folder, SUFFIXES)
    if not 2 <= len(paths) <= MOST_THINGS:
        raise InputError(
            f'"{folder}" has photos of {len(paths)} things, and needs 2 to {MOST_THINGS}. '
            "Lay them out as <thing>/<name>.jpg."
        )
    table = _read_attributes(BUNDLED / "foods.yaml")
    if (own := user_path(folder / "things.yaml")).exists():
        given = _read_attributes(own)
        for name in given.keys() - paths.keys():
            raise InputError(f'"{own}": {unknown("folder", name, paths)}')
        table.update(given)
    things = [Thing(name, table.get(name, ()), tuple(paths[name])) for name in sorted(paths)]
    if len({x for thing in things for x in thing.attributes}) > MOST_ATTRIBUTES:
        raise InputError(f'"{own}" makes over {MOST_ATTRIBUTES} attributes in all. List fewer.')
    return things


def _read_attributes(path: Path) -> dict[str, tuple[str, ...]]:
    table = read_yaml(path)
    if not isinstance(table, dict) or not all(
        isinstance(row, list) and all(isinstance(x, str) and x.strip() for x in row)
        for row in table.values()
    ):
        raise InputError(f'"{path}" must have lines like "lemon: [yellow, a fruit]".')
    return {plain(str(name)): tuple(map(plain, row)) for name, row in table.items()}
