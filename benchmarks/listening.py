"""voice_rl beside PocketSphinx and Whisper, on the same streams: single words, and phrases.

Run: voice-rl voices testing --out build/voices && python -m benchmarks.listening
The peers' detections are kept under --out by the stream's content, so a run can resume. Whisper
takes hours. `mistakes.tsv` there lists the streams that voice_rl got wrong.
"""

import argparse
import hashlib
import json
import re
import time
from functools import cache
from multiprocessing import Pool
from pathlib import Path

import numpy as np

from benchmarks.conditions import LONG, Conditions
from benchmarks.measures import LISTENING, PHRASES, an_hour, conditions_of, scored
from benchmarks.peers import KEYWORDS, PocketSphinx, Whisper
from benchmarks.streams import machine, recorded
from voice_rl.audio.spectrum import RATE_HZ, STEP
from voice_rl.motion.actions import Move
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.scoring import carried_out, hiss
from voice_rl.storage import write_atomically

PEERS = {"sphinx": PocketSphinx, "tiny": lambda: Whisper("tiny"), "base": lambda: Whisper("base")}


class Ours:
    def __init__(self, brain):
        self.name = "voice_rl" if brain == "default" else Path(brain).stem
        self._listener = Listener(Brain.load(brain))

    def hear(self, stream):
        self._listener.reset()
        return self._listener.hear(stream)

    def live(self, stream):
        for start in range(0, len(stream), STEP):
            self._listener.hear(stream[start : start + STEP])


@cache
def listener(name):
    return PEERS[name]() if name in PEERS else Ours(name)


def detect(name, sound, folder):
    if name not in PEERS:
        return listener(name).hear(sound)
    path = folder / name / hashlib.sha256(sound.tobytes()).hexdigest()
    if not path.exists():
        write_atomically(path, json.dumps(listener(name).hear(sound)).encode())
    return json.loads(path.read_text())


def tune(sphinx, detections):
    """Each keyword's threshold, for the least sum of the share of commands missed, the share of
    other words obeyed, and a hundredth for each false move an hour."""
    streams = Conditions(validation=True)
    said = ("five words", "five words, noisy", "forward and backward", "other words")
    found = {name: detections("sphinx", streams(name)) for name in (*said, *LONG)}

    def cost(word, threshold):
        sphinx.thresholds[word] = threshold
        words, long = (
            [(stream, sphinx.commands(x)) for name in names for stream, x in found[name]]
            for names in (said, LONG)
        )
        result = scored(words).summary()
        return result["other_moved"] - result["right"] + an_hour(long, Move)[0] / 100

    for word in [*KEYWORDS] * 2:
        sphinx.thresholds[word] = min(np.arange(0.83, 0.96, 0.004), key=lambda x: cost(word, x))


def cpu_ms(one, sound):
    """For each second of sound; the best of three."""

    def spent(work):
        began = time.process_time()
        work(sound)
        return (time.process_time() - began) * 1000 * RATE_HZ / len(sound)

    counted_twice = min(spent(one.batched) for _ in range(3)) if isinstance(one, Whisper) else 0
    return min(spent(one.live) for _ in range(3)) - counted_twice


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brains", nargs="*", default=["default"])
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=list(PEERS))
    parser.add_argument("--rows", default="", help="a regular expression that picks rows")
    parser.add_argument("--validation", action="store_true", help="use the left-out part of train")
    parser.add_argument("--voices", type=Path, default=Path("build/voices"))
    parser.add_argument("--out", type=Path, default=Path("build/listening"))
    arguments = parser.parse_args()
    names, streams = (
        arguments.brains + arguments.peers,
        Conditions(arguments.validation, arguments.voices),
    )
    rows = {x: row for x, row in (LISTENING | PHRASES).items() if re.search(arguments.rows, x)}
    if arguments.validation:
        rows = {x: row for x, row in rows.items() if "synthetic" not in " ".join(row[0])}

    heard = {name: {} for name in names}
    with Pool() as pool:

        def detections(name, items):
            jobs = [(name, stream.sound, arguments.out) for stream in items]
            return list(zip(items, pool.starmap(detect, jobs, 1 + len(jobs) // 50), strict=True))

        if "sphinx" in names:
            tune(listener("sphinx"), detections)
        for condition in conditions_of(rows):
            items = streams(condition)
            for name in names:
                read = listener(name).commands if name in PEERS else list
                heard[name][condition] = [(x, read(found)) for x, found in detections(name, items)]

    print(f"On {machine()}\n\n| Measure | {' | '.join(listener(x).name for x in names)} |")
    print("|---" * (1 + len(names)) + "|")
    for title, (needed, figure) in rows.items():
        cells = (figure([x for key in needed for x in heard[name][key]]) for name in names)
        print(f"| {title} | {' | '.join(cells)} |", flush=True)
    if re.search(arguments.rows, "CPU"):
        quiet = recorded(hiss(60 * RATE_HZ, np.random.default_rng(0)))
        talk = np.concatenate([x.sound[: 10 * RATE_HZ] for x in streams("talk-more")])
        for title, sound in (("quiet", quiet), ("everyday talk", talk)):
            cells = (f"{cpu_ms(listener(name), sound):.1f}" for name in names)
            print(f"| CPU ms a second on one thread, {title} | {' | '.join(cells)} |")

    mistakes = [
        f"{name}\t{condition}\t{stream.source}\t{[(x.time_s, x.text) for x in commands]}\n"
        for name in arguments.brains
        for condition, pairs in heard[name].items()
        for stream, commands in pairs
        if carried_out(commands) != stream.plan
    ]
    write_atomically(arguments.out / "mistakes.tsv", "".join(mistakes).encode())


if __name__ == "__main__":
    main()
