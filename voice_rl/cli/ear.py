"""`voice-rl ear`"""

from __future__ import annotations

import time
from argparse import Namespace
from pathlib import Path

import torch

from voice_rl.audio.files import read_folder
from voice_rl.cli import Results
from voice_rl.cli.training import checkpoint_for, read_home
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.networks import weights_of
from voice_rl.navigation.training.distil import distil


def main(arguments: Namespace) -> Results:
    torch.set_num_threads(max(torch.get_num_threads() - 1, 1))  # One core makes the lessons.
    with checkpoint_for(arguments.out) as checkpoint:
        sources = [
            [sound for folder in source.split(",") for sound in read_folder(Path(folder))]
            for source in arguments.folders
        ]
        ear = distil(sources, read_home(arguments)[0], arguments.updates, checkpoint)
        Brain(weights_of(ear, "ear")).save(arguments.out)
    cpu_s = round(time.process_time(), 1)
    yield {"cpu_s": cpu_s}, f"Wrote {arguments.out} after {cpu_s:.0f} s of CPU."
