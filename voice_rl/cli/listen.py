"""`voice-rl listen`"""

from __future__ import annotations

from argparse import Namespace
from itertools import chain
from pathlib import Path

import numpy as np

from voice_rl.audio.files import stream_sound
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.cli import Results
from voice_rl.motion.actions import ENDLESS
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener


def main(arguments: Namespace) -> Results:
    listener = Listener(Brain.load(arguments.brain))
    # A word at either end of a file has silence beside it, as it would in a room.
    silence = [np.zeros(RATE_HZ, np.float32)]
    for file in arguments.files:
        listener.reset()
        for block in chain(silence, stream_sound(Path(file)), silence):
            for command in listener.hear(block):
                time_s = round(command.time_s - 1, 2)
                result = {"file": file, "time_s": time_s}
                result |= {"x": command.x, "y": command.y, "action": command.name}
                result |= {"metres": command.metres, "degrees": command.degrees}
                result["holds"] = "endless" if command.holds == ENDLESS else command.holds
                yield result, f"{file}  {time_s:.2f} s  {command.text}"
