"""Where the package keeps its files, and writing a file so that it is whole or untouched."""

from __future__ import annotations

import errno
import os
import uuid
from pathlib import Path

from voice_rl.errors import InputError

BUNDLED = Path(__file__).resolve().parent / "data"
CONFIG = BUNDLED / "config"

_LONGEST_NAME = 255  # bytes


def user_path(text: str | Path) -> Path:
    """Expands `~`, and refuses a path that cannot be looked at. It need not exist."""
    path = Path(text)
    try:
        path = Path(os.path.expanduser(path))  # noqa: PTH111 (a file's name may begin with ~)
        # Below a missing folder, the system would not say so until the file is written.
        if any(len(os.fsencode(part)) > _LONGEST_NAME for part in path.parts):
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))
        path.stat()
        return path
    except FileNotFoundError:
        first, *below = Path(text).parts or [""]
        if not (first[:1] == "~" and first[1:] and below) or path.parents[len(below) - 1].is_dir():
            return path
        cause = f"there is no user {first[1:]!r} with a home folder"
    except OSError as error:
        cause = str(error.strerror)
    except ValueError:
        cause = "it has a character that no file name can have"
    shown = "".join(x if x.isprintable() else ascii(x)[1:-1] for x in str(text))
    raise InputError(f'Cannot use the path "{shown}": {cause}. Correct it, or give another.')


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
