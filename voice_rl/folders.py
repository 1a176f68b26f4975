"""Folders as people keep them: any case, any script, and hidden files among the rest."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

from voice_rl.errors import InputError
from voice_rl.storage import user_path


def plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    if not (folder := user_path(folder)).is_dir():
        raise InputError(f'"{folder}" is not a folder.')
    try:
        return list(_walk(folder, suffixes, set()))
    except OSError as error:
        raise InputError(f'Cannot read "{error.filename}": {error.strerror}.') from error


def _walk(folder: Path, suffixes: Collection[str], above: set[Path]) -> Iterator[Path]:
    """Follows links to folders, except those that lead round in a circle."""
    if (real := folder.resolve()) in above:
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        path = folder / entry.name
        if entry.is_dir():
            yield from _walk(path, suffixes, above | {real})
        elif path.suffix.lower() in suffixes:
            yield path


def by_subfolder(folder: Path, suffixes: Collection[str]) -> dict[str, list[Path]]:
    """The files in `folder/<name>/`, by plain name."""
    folder = user_path(folder)
    paths: dict[str, list[Path]] = {}
    for path in files_in(folder, suffixes):
        name, *below = path.parts[len(folder.parts) :]
        if below:
            paths.setdefault(plain(name), []).append(path)
    return dict(sorted(paths.items()))  # The case of a name must not change a seeded run.
