"""`voice-rl calibrate`"""

from __future__ import annotations

import time
from argparse import Namespace
from dataclasses import replace

from safetensors.numpy import save

from voice_rl.brains.output import Output
from voice_rl.cli import Results
from voice_rl.cli.training import read_backgrounds
from voice_rl.navigation.world.clips import read_clips
from voice_rl.navigation.world.lessons import CUES, Lessons
from voice_rl.navigation.world.recordings import find_words
from voice_rl.storage import write_atomically

_TAKES, _CUE_TAKES, _OTHER_TAKES = 90, 500, 130  # from each folder


def main(arguments: Namespace) -> Results:
    words = [
        replace(word, paths=word.paths[: _CUE_TAKES if word.name in CUES else _TAKES])
        for folder in arguments.folders
        for word in find_words(folder, commands=False)
    ]
    words += [
        replace(word, name="", paths=word.paths[:: len(word.paths) // _OTHER_TAKES + 1])
        for folder in arguments.others
        for word in find_words(folder, commands=False)
    ]
    with Output(arguments.out) as out:
        heard = read_backgrounds(arguments)
        augmentation = heard.in_a_home().augmentation()
        talk = [speech for source in heard.talk for speech in source]
        teacher = Lessons(read_clips(words), augmentation, talk, arguments.seed)
        from voice_rl.navigation.training.calibrating import calibrate

        weights = calibrate(teacher, arguments.lessons, arguments.seed)
        out.write_or_rescue(lambda path: write_atomically(path, save(weights)))
    cpu_s = round(time.process_time(), 1)
    yield {"cpu_s": cpu_s}, f"Wrote {arguments.out} after {cpu_s:.0f} s of CPU."
