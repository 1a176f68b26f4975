"""The file that holds a brain of any kind: numbers and JSON, so that opening one runs no code."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from voice_rl.errors import InputError
from voice_rl.storage import BUNDLED, user_path, write_atomically

LARGEST_BYTES = 64 * 2**20
LARGEST_HEADER_BYTES = 4 * 2**20  # Parsed, JSON can take 25 times its size.
_PURPOSES = {"voice_rl.brain": "steering", "voice_rl.dialogue": "dialogue"}
_DAMAGE = (SafetensorError, LookupError, ValueError, TypeError, OverflowError, RecursionError)

Decoded = TypeVar("Decoded")


@dataclass(frozen=True)
class Format:
    name: str
    version: int

    def read(
        self, path: Path, decode: Callable[[dict[str, np.ndarray], Any, int], Decoded]
    ) -> Decoded:
        """`decode` takes the tensors, settings and version. It raises ValueError if unsound."""
        if not path.is_file():
            raise InputError(f'There is no brain at "{path}". Give a file, or default.')
        if path.stat().st_size > LARGEST_BYTES:
            raise InputError(f'"{path}" is no brain: it is over {LARGEST_BYTES // 2**20} MiB.')
        try:
            with path.open("rb") as raw:
                if int.from_bytes(raw.read(8), "little") > LARGEST_HEADER_BYTES:
                    raise ValueError("its header is too large")
            with safe_open(path, "np") as file:
                metadata = file.metadata() or {}
                self._check(path, metadata)
                tensors = {key: file.get_tensor(key) for key in file.keys()}
            if not all(np.isfinite(x).all() for x in tensors.values()):
                raise ValueError("some numbers are not finite")
            return decode(tensors, json.loads(metadata["settings"]), int(metadata["version"]))
        except OSError as error:
            raise InputError(f'Cannot read the brain "{path}": {error}.') from error
        except _DAMAGE as error:
            raise InputError(
                f'The brain "{path}" is cut off, damaged or not a brain ({error}). Copy it again.'
            ) from error

    def write(self, path: Path, tensors: Mapping[str, np.ndarray], settings: Any) -> None:
        refuse_shipped(path := user_path(path))
        metadata = {"format": self.name, "version": str(self.version)}
        contiguous = {key: np.ascontiguousarray(x) for key, x in tensors.items()}
        write_atomically(path, save(contiguous, {**metadata, "settings": json.dumps(settings)}))

    def _check(self, path: Path, metadata: Mapping[str, str]) -> None:
        found = metadata.get("format", "")
        if found not in _PURPOSES:
            raise InputError(f'"{path}" is a safetensors file, but not a voice_rl brain.')
        if found != self.name:
            raise InputError(
                f'"{path}" is a brain for {_PURPOSES[found]}, not for {_PURPOSES[self.name]}.'
            )
        if (version := int(metadata["version"])) > self.version:
            raise InputError(
                f'"{path}" has format {version}, from a newer voice_rl. Upgrade to open it.'
            )


def same_brain(one: Path, other: Path) -> bool:
    """Their bytes cannot tell, since safetensors writes its header in any order."""

    def content(path: Path) -> tuple[Any, bytes]:
        with path.open("rb") as file:
            header_bytes = min(int.from_bytes(file.read(8), "little"), LARGEST_HEADER_BYTES)
            return json.loads(file.read(header_bytes)), file.read(LARGEST_BYTES)

    try:
        return content(one) == content(other)
    except (OSError, *_DAMAGE):
        return False


def is_shipped(path: Path) -> bool:
    return path.resolve() in (x.resolve() for x in BUNDLED.glob("*.safetensors"))


def refuse_shipped(path: Path) -> None:
    if is_shipped(path):
        raise InputError(f'"{path}" is the shipped brain, which is never overwritten.')
