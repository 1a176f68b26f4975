"""Where the package keeps its files, and writing a file so that it is whole or untouched."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from voice_rl.errors import InputError
from voice_rl.scratch import scratch_file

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
        Path(os.path.realpath(path)).stat()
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
    return user_path(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "voice_rl"))


def data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "voice_rl")


def holds_something(path: Path) -> bool:
    return path.exists() and not (path.is_file() and path.stat().st_size == 0)


def refuse_read_only(path: Path) -> None:
    """Renaming over a file needs no permission on it, and root has every permission."""
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f'"{path}" is read-only. Write to another name, or make it writable.')


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's errors into one line that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f'Cannot write "{path}": {error.strerror}.') from error


def write_atomically(path: Path, content: bytes, like: Path | None = None) -> None:
    """A crash, a kill or a full disk leaves the old file as it was.

    The new file has the permissions of the old one, or those of `like`.
    """
    with writing(path):
        target = user_path(path).resolve()  # A link keeps pointing at the file.
        refuse_read_only(target)
        with scratch_file(target.parent, os.urandom(16), ".part") as draft:
            if (model := like or target).exists():
                os.fchmod(draft.fileno(), model.stat().st_mode)
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(target)
        # The new name outlasts a power cut only once its folder is on the disk. Not all allow that.
        with contextlib.suppress(OSError):
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
