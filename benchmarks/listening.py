"""voice_rl beside PocketSphinx and Whisper tiny, on the same streams.

Run: python -m benchmarks.listening [--brain B] [--out build/listening]
The peers' detections are kept under --out by the stream's content, so a run can resume. CPU is
measured afresh for all three in every run.
"""

import argparse
import hashlib
import json
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.peers import PocketSphinx, Whisper
from benchmarks.streams import DATA, joined, machine, noisy, over, recorded
from voice_rl.audio.files import read_folder
from voice_rl.audio.spectrum import RATE_HZ, STEP, spectrum
from voice_rl.motion.actions import BASIC, Move
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import NOTHING, STOP
from voice_rl.navigation.world.recordings import find_words, read_clip
from voice_rl.navigation.world.scoring import Score, hiss, in_stream
from voice_rl.progress import track
from voice_rl.storage import write_atomically

THRESHOLDS = (0.3, 0.55, 0.7, 0.85, 0.95)


def streams(split, most=None):
    """For each condition, a list of (meaning, sound, when the word ends)."""
    rng = np.random.default_rng(0)
    noise, rooms, talk = (read_folder(DATA / x / split) for x in ("noise", "rooms", "talk"))
    clips = [
        (word.meaning, read_clip(path))
        for word in find_words(DATA / "words-en" / split)
        for path in word.paths[:: max(len(word.paths) // most, 1) if most else 1]
    ]
    clean = [(meaning, *in_stream(clip, rng)) for meaning, clip in clips]
    return {
        "clean": [(meaning, recorded(sound), end_s) for meaning, sound, end_s in clean],
        "noisy": [(m, *noisy(clip, noise, rooms, rng)) for m, clip in clips if m != NOTHING],
        "stop": [(m, *over(clip, talk, rng)) for m, clip in clips if m == STOP],
        "talk": [(NOTHING, x, 0) for x in joined(talk + noise, rng)] if not most else [],
    }


def detections(peer, conditions, folder):
    def hear(sound):
        path = folder / type(peer).__name__ / hashlib.sha256(sound.tobytes()).hexdigest()
        if not path.exists():
            write_atomically(path, json.dumps(peer.hear(sound)).encode())
        return json.loads(path.read_text())

    return {
        name: [hear(sound) for _, sound, _ in track(items, f"{type(peer).__name__}, {name}")]
        for name, items in conditions.items()
    }


def above(found, thresholds):
    """Detections as commands."""
    return {
        name: [[Command(0, BASIC[m]) for m, score in x if score >= thresholds[m]] for x in lists]
        for name, lists in found.items()
    }


def ours(brain, conditions):
    listener = Listener(brain)

    def hear(sound):
        listener.reset()
        return listener.feed(spectrum(sound))

    return {name: [hear(sound) for _, sound, _ in items] for name, items in conditions.items()}


def measure(conditions, commands):
    scores = {name: Score() for name in (*conditions, "clean stop")}
    for name, items in conditions.items():
        for (meaning, _, end_s), heard in zip(items, commands[name], strict=True):
            scores[name].add(meaning, heard, end_s)
            if name == "clean" and meaning == STOP:
                scores["clean stop"].add(meaning, heard, end_s)
    hours = sum(len(sound) for _, sound, _ in conditions["talk"]) / RATE_HZ / 3600 or 1
    moves = [isinstance(command.action, Move) for heard in commands["talk"] for command in heard]
    return {
        **{name: score.summary() for name, score in scores.items()},
        "false": sum(moves) / hours,
        "needless": (len(moves) - sum(moves)) / hours,
        "latency_ms": np.percentile(scores["clean"].latencies_s or [0], [50, 99]) * 1000,
    }


def tuned(peer, folder):
    """PocketSphinx's threshold for each word, with the fewest errors of all kinds on `train`."""
    train = streams("train", 60)
    found = detections(peer, train, folder)

    def errors(thresholds):
        result = measure(train, above(found, thresholds))
        return result["clean"]["other_moved"] - result["clean"]["right"] - result["noisy"]["right"]

    best = np.full(len(BASIC), 0.86)
    for word in [*range(len(BASIC))] * 2:
        options = [
            np.where(np.arange(len(best)) == word, x, best) for x in np.arange(0.83, 0.92, 0.004)
        ]
        best = min(options, key=errors)
    return best


def cpu_ms(work, sound):
    """For each second of sound; the best of three."""
    spent = []
    for _ in range(3):
        began = time.process_time()
        work(sound)
        spent.append(time.process_time() - began)
    return min(spent) * 1000 * RATE_HZ / len(sound)


def plot(curves, chosen, path):
    from matplotlib.figure import Figure

    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    for name, results in curves.items():
        x, y = np.transpose(
            [(r["false"], 100 - 100 * r["clean"]["right"]) for r in (*results, chosen[name])]
        )
        (line,) = axes.plot(x[:-1], y[:-1], ".-", label=name)
        axes.plot(x[-1], y[-1], "*", color=line.get_color(), markersize=14, clip_on=False)
    axes.set_xscale("symlog", linthresh=1)
    axes.set(xlim=0, yscale="log", title="Stars are the settings in the table")
    axes.set(xlabel="False moves an hour", ylabel="Clean commands wrong or missed (%)")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3, which="both")
    axes.legend()
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brain", default="default")
    parser.add_argument("--out", type=Path, default=Path("build/listening"))
    arguments = parser.parse_args()
    brain, test = Brain.load(arguments.brain), streams("test")
    sphinx, whisper, listener = PocketSphinx(), Whisper(), Listener(brain)
    thresholds = tuned(sphinx, arguments.out)
    spotted, transcribed = (detections(peer, test, arguments.out) for peer in (sphinx, whisper))
    results = {
        "voice_rl": measure(test, ours(brain, test)),
        "PocketSphinx": measure(test, above(spotted, thresholds)),
        "Whisper tiny": measure(test, above(transcribed, [0] * len(BASIC))),
    }
    swept = {**test, "noisy": [], "stop": []}
    curves = {
        "voice_rl": [
            measure(swept, ours(replace(brain, move_threshold=x), swept)) for x in THRESHOLDS
        ],
        "PocketSphinx": [
            measure(test, above(spotted, thresholds + x)) for x in np.arange(-0.01, 0.06, 0.005)
        ],
        "Whisper tiny": [results["Whisper tiny"]],
    }
    plot(curves, results, arguments.out / "listening.png")

    def live(sound):
        for start in range(0, len(sound), STEP):
            listener.hear(sound[start : start + STEP])

    minute = 60 * RATE_HZ
    sounds = {
        "quiet": recorded(hiss(minute, np.random.default_rng(0))),
        "talk": test["talk"][0][1][:minute],
    }
    for name, sound in sounds.items():
        results["voice_rl"][f"cpu {name}"] = cpu_ms(live, sound)
        results["PocketSphinx"][f"cpu {name}"] = cpu_ms(sphinx.live, sound)
        results["Whisper tiny"][f"cpu {name}"] = cpu_ms(whisper.live, sound) - cpu_ms(
            whisper.batched, sound
        )

    rows = {
        "Right, clean": lambda r: f"{r['clean']['right']:.1%}",
        "Right, noisy": lambda r: f"{r['noisy']['right']:.1%}",
        "Wrong direction, clean": lambda r: f"{r['clean']['wrong']:.1%}",
        "Wrong direction, noisy": lambda r: f"{r['noisy']['wrong']:.1%}",
        "Other words that move the robot": lambda r: f"{r['clean']['other_moved']:.1%}",
        "False moves an hour": lambda r: f"{r['false']:.2f}",
        "Needless stops an hour": lambda r: f"{r['needless']:.1f}",
        "Stop heard, clean": lambda r: f"{r['clean stop']['right']:.0%}",
        "Stop heard, over talk": lambda r: f"{r['stop']['right']:.0%}",
        "CPU ms a second, quiet": lambda r: f"{r['cpu quiet']:.1f}",
        "CPU ms a second, talk": lambda r: f"{r['cpu talk']:.1f}",
    }
    print(f"On {machine()}\n\n| Measure | {' | '.join(results)} |\n|---|---|---|---|")
    for name, cell in rows.items():
        print(f"| {name} | {' | '.join(map(cell, results.values()))} |")
    median, slowest = results["voice_rl"]["latency_ms"]
    print(
        f"\nvoice_rl decides {median:.0f} ms after a word ends (99th percentile {slowest:.0f} ms)."
    )
    print({name: len(items) for name, items in test.items()})


if __name__ == "__main__":
    main()
