"""The shipped brain at other thresholds, on the part of `train` that it never learned from.

Run: python -m benchmarks.thresholds [--brain B]
"""

import argparse
from dataclasses import replace
from functools import cache
from multiprocessing import Pool

from benchmarks.conditions import Conditions
from benchmarks.measures import LISTENING, conditions_of
from voice_rl.audio.spectrum import spectrum
from voice_rl.navigation.actor import Judge
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener

THRESHOLDS = ((0.6, 0.15), (0.8, 0.3), (0.92, 0.5))  # for a move, and for a stop
_LEFT_OUT = ("synthetic", "motors", "beeps")
_looks = {}


@cache
def listeners(name):
    """They share a judge, so that a look which they all take is computed once."""
    brain = Brain.load(name)
    judge = Judge(brain)

    def judged(frames, stream):
        if (key := stream.tobytes()) not in _looks:
            _looks[key] = judge(frames, stream)
        return _looks[key]

    found = [Listener(replace(brain, move_threshold=x, stop_threshold=y)) for x, y in THRESHOLDS]
    for listener in found:
        listener._actor._judge = judged
    return found


def hear(name, sound):
    frames = spectrum(sound)
    _looks.clear()
    for listener in listeners(name):
        listener.reset()
    return [listener.feed(frames) for listener in listeners(name)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brain", default="default")
    name, streams, heard = parser.parse_args().brain, Conditions(validation=True), {}
    rows = {
        title: row
        for title, row in LISTENING.items()
        if not any(x in " ".join(row[0]) for x in _LEFT_OUT)
    }
    with Pool() as pool:
        for condition in conditions_of(rows):
            items = streams(condition)
            found = pool.starmap(hear, [(name, stream.sound) for stream in items])
            heard[condition] = list(zip(items, found, strict=True))
    print(f"| Measure | {' | '.join(f'{x}, {y}' for x, y in THRESHOLDS)} |")
    print("|---" * (1 + len(THRESHOLDS)) + "|")
    for title, (needed, figure) in rows.items():
        cells = (
            figure([(stream, found[index]) for key in needed for stream, found in heard[key]])
            for index in range(len(THRESHOLDS))
        )
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
