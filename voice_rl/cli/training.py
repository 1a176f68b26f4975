"""What the commands that train share."""

from __future__ import annotations

import contextlib
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.files import read_folder
from voice_rl.audio.machines import home_noises
from voice_rl.audio.spectrum import Floats
from voice_rl.brains.output import Output
from voice_rl.navigation.training.checkpoint_file import is_checkpoint


class Backgrounds(NamedTuple):
    noise: list[Floats]
    rooms: list[Floats]
    talk: list[list[Floats]]  # of each folder

    def augmentation(self) -> Augmentation:
        return Augmentation(self.noise, self.rooms, list(chain(*self.talk)))

    def in_a_home(self) -> Backgrounds:
        return self._replace(noise=home_noises(self.noise))


def read_backgrounds(arguments: Namespace, wanted: Callable[[Path], bool] = bool) -> Backgrounds:
    talk = [read_folder(folder, wanted) for folder in getattr(arguments, "talk", ())]
    noise = [sound for folder in arguments.noise for sound in read_folder(folder, wanted)]
    return Backgrounds(noise, read_folder(arguments.rooms) if arguments.rooms else [], talk)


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
