"""What the commands that train share."""

from __future__ import annotations

import contextlib
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.files import read_folder
from voice_rl.audio.spectrum import Floats
from voice_rl.brains.output import Output
from voice_rl.navigation.training.checkpoint_file import is_checkpoint


def read_backgrounds(arguments: Namespace) -> tuple[Augmentation, list[list[Floats]]]:
    """The augmentation, and each folder of talk. The first of those is also a background."""
    talk = [read_folder(folder) for folder in getattr(arguments, "talk", ())]
    noise, rooms = (read_folder(x) if x else [] for x in (arguments.noise, arguments.rooms))
    return Augmentation(noise, rooms, talk[0] if talk else []), talk


@contextlib.contextmanager
def training_files(out: Path) -> Iterator[tuple[Output, Path]]:
    """Reserves the result and its checkpoint before the work begins, and clears up after it."""
    with (
        Output(out) as result,
        Output(out.with_name(f"{out.name}.checkpoint"), is_checkpoint) as checkpoint,
    ):
        yield result, checkpoint.path
        if is_checkpoint(checkpoint.path):
            checkpoint.path.unlink()
