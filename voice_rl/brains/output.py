"""The overwrite guard: a result never replaces a file that it was not meant to."""

from __future__ import annotations

import contextlib
import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path

from voice_rl.brains.file import refuse_shipped
from voice_rl.errors import InputError
from voice_rl.scratch import scratch_file
from voice_rl.storage import data_folder, holds_something, refuse_read_only, user_path, writing

Save = Callable[[Path], None]


class Output(contextlib.ExitStack):
    """Reserves a path for this program until it is closed. Raises now, not after long work.

    A file that is there already is refused, unless `may_replace` says that it is ours to replace.
    """

    def __init__(self, path: Path, may_replace: Callable[[Path], bool] = lambda _: False) -> None:
        super().__init__()
        self.path = user_path(path)
        refuse_shipped(self.path)
        with writing(self.path), contextlib.ExitStack() as lock:
            target = self.path.resolve()
            key = hashlib.sha256(os.fsencode(target.name)).digest()[:16]
            try:
                lock.enter_context(scratch_file(target.parent, key, ".lock"))
            except BlockingIOError as error:
                raise InputError(
                    f'"{self.path}" is being taught or written by another program. '
                    "End that, or choose another name."
                ) from error
            if holds_something(target) and not (target.is_file() and may_replace(target)):
                raise InputError(f'"{self.path}" exists, and would be lost. Choose another name.')
            refuse_read_only(self.path)
            self._seen = self._version()
            self.push(lock.pop_all())

    def write(self, save: Save) -> None:
        """Saves, unless another file has taken the path since this program last looked."""
        with writing(self.path):
            if self._version() not in (self._seen, None):
                raise InputError(f'Another program wrote "{self.path}" meanwhile, so that is kept.')
            save(self.path)
            self._seen = self._version()

    def write_or_rescue(self, save: Save) -> None:
        """For the result of long work. If it cannot go here, the error says where it went."""
        try:
            self.write(save)
        except InputError as error:
            raise InputError(f"{error} {self._rescue(save)}") from error

    def _rescue(self, save: Save) -> str:
        name = dated_name("rescued", self.path.suffix)
        for folder in (self.path.parent, data_folder(), Path("/dev/shm")):
            with contextlib.suppress(InputError), Output(folder / name) as elsewhere:
                elsewhere.write(save)
                return f'The result is in "{elsewhere.path}" instead; copy it from there.'
        return "What was saved before is unharmed."

    def _version(self) -> tuple[int, int] | None:
        if not holds_something(target := self.path.resolve()):
            return None
        status = target.stat()
        return status.st_size, status.st_mtime_ns


def dated_name(word: str, suffix: str) -> str:
    return f"{word}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}{suffix}"
