"""Hidden files that last only as long as the program that holds them: drafts and locks.

Each is locked while in use. One that nobody has locked was left by a kill, and is swept away.
"""

from __future__ import annotations

import contextlib
import errno
import fcntl
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_NAME = re.compile(r"\.[0-9a-f]{32}\.(part|probe|lock)")
_TRIES, _PAUSE_S = 20, 0.01  # Another program's sweep holds a file for a moment.


@contextlib.contextmanager
def scratch_file(folder: Path, key: bytes, suffix: str) -> Iterator[BinaryIO]:
    """The file that a key of 16 bytes names. Raises BlockingIOError if another holds it."""
    folder.mkdir(parents=True, exist_ok=True)
    _sweep(folder)
    path = folder / f".{key.hex()}{suffix}"
    for _ in range(_TRIES):
        with path.open("ab") as file:
            if _hold(file, path):
                try:
                    yield file
                finally:
                    path.unlink(missing_ok=True)
                return
        time.sleep(_PAUSE_S)
    raise BlockingIOError(errno.EWOULDBLOCK, "Another program is writing it")


def _hold(file: BinaryIO, path: Path) -> bool:
    """Locks the file, unless it is locked or was removed since it was opened."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except (BlockingIOError, FileNotFoundError):
        return False


def _sweep(folder: Path) -> None:
    for name in filter(_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208 (names are quicker)
        path = folder / name
        with contextlib.suppress(OSError), path.open("r+b") as file:  # It may be another user's.
            if _hold(file, path):
                path.unlink()
