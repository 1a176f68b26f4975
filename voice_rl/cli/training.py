"""What `train` and `ear` share."""

from __future__ import annotations

import contextlib
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from voice_rl.audio.files import read_folder
from voice_rl.audio.home import Home
from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.brain import refuse_to_replace
from voice_rl.storage import check_writable


def read_home(arguments: Namespace) -> tuple[Home, list[list[Floats]]]:
    """The home, and each folder of talk. The first of those is also the home's background."""
    talk = [read_folder(folder) for folder in arguments.talk]
    noise, rooms = (read_folder(x) if x else [] for x in (arguments.noise, arguments.rooms))
    return Home(noise, rooms, talk[0] if talk else []), talk


@contextlib.contextmanager
def checkpoint_for(out: Path) -> Iterator[Path]:
    """Checks that the result can be written before the work begins, and clears up after it."""
    refuse_to_replace(out)
    check_writable(out)
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    yield checkpoint
    checkpoint.unlink(missing_ok=True)
