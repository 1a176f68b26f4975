"""`voice-rl ear`"""

from __future__ import annotations

import time
from argparse import Namespace
from itertools import chain
from pathlib import Path

from voice_rl.audio.files import read_folder, sound_files
from voice_rl.cli import Results
from voice_rl.cli.training import read_backgrounds, training_files
from voice_rl.navigation.brain import Brain
from voice_rl.pretrained import WHISPER


def main(arguments: Namespace) -> Results:
    folders = [[Path(folder) for folder in source.split(",")] for source in arguments.folders]
    for folder in chain(*folders):
        sound_files(folder)  # A mistyped folder is named before a download.
    with training_files(arguments.out) as (out, checkpoint):
        WHISPER.fetch()
        # torch takes seconds to import, so bad input is found first.
        import torch

        from voice_rl.navigation.networks import weights_of
        from voice_rl.navigation.training.distil import distil

        torch.set_num_threads(max(torch.get_num_threads() - 1, 1))  # One core makes examples.
        sources = [[sound for x in source for sound in read_folder(x)] for source in folders]
        ear = distil(
            sources, read_backgrounds(arguments).augmentation(), arguments.updates, checkpoint
        )
        out.write_or_rescue(Brain(weights_of(ear, "ear")).save)
    cpu_s = round(time.process_time(), 1)
    yield {"cpu_s": cpu_s}, f"Wrote {arguments.out} after {cpu_s:.0f} s of CPU."
