"""The shipped brain at other gains and sample rates, and on synthetic voices left out of training.

Run: python -m benchmarks.robustness [--brain B] [--voices build/brain/voices]
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import soxr

from benchmarks.streams import DATA, recorded
from voice_rl.audio.files import read_folder
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.audio.voice_sets import training_lines
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import MEANINGS, NOTHING
from voice_rl.navigation.world.recordings import find_words, read_clip
from voice_rl.navigation.world.scoring import Score, in_stream


def through(rate_hz):
    return lambda x: soxr.resample(soxr.resample(x, RATE_HZ, rate_hz), rate_hz, RATE_HZ)


CHANGES = {
    "As recorded": lambda x: x,
    "-30 dB": lambda x: x * 10 ** (-30 / 20),
    "Peaks 12 dB over full scale": lambda x: x * 4 / np.abs(x).max(),
    "8 kHz": through(8000),
    "44.1 kHz": through(44_100),
    "48 kHz": through(48_000),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brain", default="default")
    parser.add_argument("--voices", type=Path, default=Path("build/brain/voices"))
    arguments = parser.parse_args()
    listener, rng = Listener(Brain.load(arguments.brain)), np.random.default_rng(0)
    scores = defaultdict(Score)

    def add(name, meaning, stream):
        listener.reset()
        scores[name].add(meaning, listener.hear(recorded(stream)), 0)

    for word in find_words(DATA / "words-en/test"):
        for path in word.paths:
            stream = in_stream(read_clip(path), rng)[0]
            for name, change in CHANGES.items():
                add(name, word.meaning, change(stream))
    for line in training_lines():
        if line.path.parts[1] == "test":
            line.record(arguments.voices)
    for word in find_words(arguments.voices / "words/test"):
        kind = "phrases" if word.name not in MEANINGS and word.meaning != NOTHING else "words"
        for path in word.paths:
            engine = "Piper" if path.name.startswith("en-") else "espeak-ng"
            add(f"Synthetic {kind}, {engine}", word.meaning, in_stream(read_clip(path), rng)[0])
    for sentence in read_folder(arguments.voices / "talk/test"):
        add("Synthetic sentences with a direction", NOTHING, in_stream(sentence, rng)[0])

    print("| Sound | Clips | Right | Wrong | Others that move |\n|---|---|---|---|---|")
    for name, score in scores.items():
        result = score.summary()
        asked = [
            f"{result[x]:.1%}" if score.others < result["clips"] else "" for x in ("right", "wrong")
        ]
        moved = f"{result['other_moved']:.1%}" if score.others else ""
        print(f"| {name} | {result['clips']} | {' | '.join(asked)} | {moved} |")


if __name__ == "__main__":
    main()
