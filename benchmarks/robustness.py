"""The shipped brain at other gains and sample rates.

Run: python -m benchmarks.robustness [--brain B]
"""

import argparse
from collections import defaultdict

import numpy as np
import soxr

from benchmarks.streams import DATA, recorded
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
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
    arguments = parser.parse_args()
    listener, rng = Listener(Brain.load(arguments.brain)), np.random.default_rng(0)
    scores = defaultdict(Score)

    for word in find_words(DATA / "words-en/test"):
        for path in word.paths:
            stream = in_stream(read_clip(path), rng)[0]
            for name, change in CHANGES.items():
                listener.reset()
                scores[name].add(word.plan, listener.hear(recorded(change(stream))), 0)

    print("| Sound | Clips | Right | Wrong | Others that move |\n|---|---|---|---|---|")
    for name, score in scores.items():
        result = score.summary()
        cells = " | ".join(f"{result[x]:.1%}" for x in ("right", "wrong", "other_moved"))
        print(f"| {name} | {result['clips']} | {cells} |")


if __name__ == "__main__":
    main()
