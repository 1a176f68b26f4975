"""The folder that a reproduction writes: its settings, results, figures and report."""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from voice_rl.errors import InputError
from voice_rl.storage import user_path, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SETTINGS = "settings.json"


class Folder:
    """Claims `path` for one run, or takes it up again if it holds a run with the same settings.

    `outputs` names every file and subfolder that the run will write. Other files are left alone.
    """

    def __init__(self, path: Path, settings: Mapping[str, object], outputs: Collection[str]):
        path = user_path(path)
        self.path, self._outputs = path, {SETTINGS, *outputs}
        text = json.dumps(settings, indent=2) + "\n"
        if path.is_file():
            raise InputError(f'"{path}" is a file. Give --out a folder.')
        if os.path.lexists(path / SETTINGS):
            self._require_same(json.loads(text))
        elif taken := sorted(name for name in outputs if os.path.lexists(path / name)):
            raise InputError(f'"{path / taken[0]}" would be overwritten. Choose another --out.')
        # Also on resuming, so that a folder that cannot be written is found before the work.
        self.write_text(SETTINGS, text)

    def _require_same(self, settings: Mapping[str, object]) -> None:
        try:
            found = json.loads((self.path / SETTINGS).read_bytes())
        except (OSError, ValueError):
            found = None
        if not isinstance(found, dict) or found.keys() != settings.keys():
            raise InputError(
                f'"{self.path / SETTINGS}" is not from this command, and would be overwritten. '
                "Choose another --out."
            )
        if changed := [name for name in settings if found[name] != settings[name]]:
            raise InputError(
                f'"{self.path}" is from a run with other settings ({", ".join(changed)}). '
                f"Repeat those in its {SETTINGS} to resume, or choose another --out."
            )

    def write_bytes(self, name: str, content: bytes) -> None:
        assert Path(name).parts[0] in self._outputs, f"{name} is not among the outputs"
        write_atomically(self.path / name, content)

    def write_text(self, name: str, text: str) -> None:
        self.write_bytes(name, text.encode())

    def write_csv(self, name: str, rows: Sequence[Mapping[str, object]]) -> None:
        """The first row gives the columns. None is written as an empty cell."""
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        self.write_text(name, text.getvalue())

    def write_figure(self, name: str, figure: Figure) -> None:
        image = io.BytesIO()
        figure.savefig(image, format=Path(name).suffix[1:])
        self.write_bytes(name, image.getvalue())

    def write_arrays(self, name: str, arrays: Mapping[str, np.ndarray]) -> None:
        """Work to resume from, as safetensors: reading it back can run no code."""
        self.write_bytes(name, save({key: np.array(x, order="C") for key, x in arrays.items()}))

    def read_arrays(self, name: str) -> dict[str, np.ndarray]:
        """What `write_arrays` wrote, or nothing if it has not yet."""
        path = self.path / name
        try:
            return load_file(path) if path.exists() else {}
        except (SafetensorError, OSError) as error:
            raise InputError(f'"{path}" is damaged. Delete it to redo that part.') from error


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
