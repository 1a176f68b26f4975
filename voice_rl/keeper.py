"""Keeps a brain on disk while it is taught."""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from voice_rl.brain_file import is_shipped, refuse_shipped
from voice_rl.errors import InputError
from voice_rl.storage import holds_something


class _Saved(Protocol):
    def save(self, path: Path) -> None: ...


AnyBrain = TypeVar("AnyBrain", bound=_Saved)


class Keeper(Generic[AnyBrain]):
    """Opens a brain for teaching, and saves it in the background, so that no robot waits on a disk.

    Teaching goes to `out`; without one, back into the brain's own file, or for `default` and
    `blank` into a new file. Only one program at a time may teach a file.
    """

    def __init__(self, load: Callable[[str], AnyBrain], name: str, out: Path | None = None) -> None:
        source = None if name in ("default", "blank") else Path(name).expanduser().resolve()
        if source and is_shipped(source):
            source = None
        self.path = out.expanduser() if out else source or _new_path()
        if self.path.resolve() != source:
            refuse_shipped(self.path)
            if holds_something(self.path):
                raise InputError(
                    f'"{self.path}" exists. Choose a new name, or if it is a brain, add to it.'
                )
        target = self.path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            self._lock = target.with_name(f".{target.name}.lock").open("w")
        except OSError as error:
            raise InputError(f'Cannot write "{self.path}": {error.strerror}.') from error
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            self._lock.close()
            raise InputError(f'"{self.path}" is being taught by another program.') from error
        try:
            self.brain = load(name)
        except InputError:
            self._unlock()
            raise
        self.fault = ""  # why the last save failed
        self._writer = ThreadPoolExecutor(1)
        self._queued: Future[None] | None = None

    def save(self) -> None:
        if self._queued:
            self._queued.cancel()
        self._queued = self._writer.submit(self._write)

    def close(self) -> None:
        """Waits for the last save. If that failed, tries again, and then somewhere else."""
        self._writer.shutdown()
        if self.fault:
            self._write()
        self._unlock()
        if self.fault:
            raise InputError(f"{self.fault} {self._rescue()}")

    def _unlock(self) -> None:
        Path(self._lock.name).unlink(missing_ok=True)
        self._lock.close()

    def _write(self) -> None:
        try:
            self.brain.save(self.path)
            self.fault = ""
        except InputError as error:
            self.fault = str(error)

    def _rescue(self) -> str:
        for path in (_new_path(), Path("/dev/shm", _new_path().name)):
            try:
                self.brain.save(path)
            except InputError:
                continue
            return f'The brain is in "{path}" instead; copy it from there.'
        return "What was saved before is unharmed."


def _new_path() -> Path:
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return home / "voice_rl" / f"taught-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.safetensors"
