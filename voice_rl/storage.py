"""Where the package keeps its files, and writing a file so that it is whole or untouched."""

from __future__ import annotations

import os
import uuid
from pathlib import Path

from voice_rl.errors import InputError

BUNDLED = Path(__file__).resolve().parent / "data"
CONFIG = BUNDLED / "config"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voice_rl"


def holds_something(path: Path) -> bool:
    return path.exists() and not (path.is_file() and path.stat().st_size == 0)


def check_writable(path: Path) -> None:
    """Raises now, not after long work, if nothing can be written beside `path`."""
    probe = path.absolute().parent / f".{uuid.uuid4().hex}.probe"
    try:
        write_atomically(probe, b"")
    except InputError as error:
        raise InputError(str(error).replace(str(probe), str(path))) from error
    probe.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """A crash, a kill or a full disk leaves the old file as it was."""
    target = path.resolve()  # A link keeps pointing at the file.
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f'Cannot write "{path}": {error.strerror}.') from error
