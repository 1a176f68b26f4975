"""Keeps a brain on disk while it is taught."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from voice_rl.brains.backups import back_up
from voice_rl.brains.file import is_shipped, same_brain
from voice_rl.brains.output import Output, dated_name
from voice_rl.errors import InputError
from voice_rl.storage import data_folder, user_path


class _Saved(Protocol):
    def save(self, path: Path) -> None: ...


AnyBrain = TypeVar("AnyBrain", bound=_Saved)


class Autosave(Generic[AnyBrain]):
    """Opens a brain for teaching, and saves it in the background, so that no robot waits on a disk.

    Teaching goes to `out`; without one, back into the brain's own file, or for `default` and
    `blank` into a new file. Only one program at a time may teach a file.

    When teaching goes back into the brain's own file, `backup` is a copy of how that was before.
    If nothing has changed by the end, the copy is removed and `backup` becomes None.
    """

    def __init__(self, load: Callable[[str], AnyBrain], name: str, out: Path | None = None) -> None:
        source = None if name in ("default", "blank") else user_path(name).resolve()
        if source and is_shipped(source):
            source = None
        self.path = user_path(out or source or data_folder() / dated_name("taught", ".safetensors"))
        in_place = self.path.resolve() == source
        self.backup: Path | None = None
        with contextlib.ExitStack() as unless_opened:
            self._output = unless_opened.enter_context(Output(self.path, lambda _: in_place))
            self.brain = load(name)
            if in_place:
                self.backup, self._backup_is_new = back_up(self.path.resolve())
            unless_opened.pop_all()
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
        with self._output:
            if self.fault:
                self._output.write_or_rescue(self.brain.save)
                self.fault = ""
            if self.backup and same_brain(self.backup, self.path):
                if self._backup_is_new:
                    self.backup.unlink()
                self.backup = None

    def _write(self) -> None:
        try:
            self._output.write(self.brain.save)
            self.fault = ""
        except InputError as error:
            self.fault = str(error)
