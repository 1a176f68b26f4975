"""The whole `robot` graph on a virtual microphone, through talk and commands, with a core busy.

Run: python -m benchmarks.soak [--minutes 30] [--busy 1]
"""

import argparse
import contextlib
import sys
import time
from itertools import cycle

import numpy as np
import psutil
from std_msgs.msg import Int16MultiArray

from benchmarks.rig.observer import Observer, word_end_s
from benchmarks.rig.processes import Program, Robot, run, wait_for
from benchmarks.rig.sound_card import SoundCard
from benchmarks.streams import DATA, machine
from voice_rl.audio.files import read_folder, read_sound, sound_files
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.navigation.world.scoring import hiss

PERIODS = 6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--busy", type=int, default=1, help="cores to keep busy meanwhile")
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    talk = cycle(sound_files(DATA / "talk/test")[::5])
    words = [
        x
        for name in ("up", "down", "left", "right")
        for x in read_folder(DATA / "words-en/test" / name)
    ]
    with contextlib.ExitStack() as stack:
        card, robot, observer = map(
            stack.enter_context, (SoundCard(), Robot("turtlebot3"), Observer())
        )
        audio = observer.watch(Int16MultiArray, "audio")
        for _ in range(arguments.busy):
            stack.enter_context(Program([sys.executable, "-c", "while True: pass"]))
        began_s = time.monotonic()
        graph = stack.enter_context(run("robot", "hold_s:=0.3", environment=card.environment))
        wait_for(lambda: graph.said("Ready"))
        print(f"On {machine()}. Ready in {time.monotonic() - began_s:.1f} s.\n")
        observer.wait_until_listening()
        processes = [psutil.Process(graph.pid), *psutil.Process(graph.pid).children()]

        def cpu_s():
            return sum(sum(process.cpu_times()[:2]) for process in processes)

        print("| Minute | RSS | PSS | CPU | Median latency | Commands heard | Moves in talk |")
        print("|---" * 7 + "|")
        everything = []
        for period in range(1, PERIODS + 1):
            began_s, spent_s, latencies, said, false = time.monotonic(), cpu_s(), [], 0, 0
            while time.monotonic() - began_s < arguments.minutes * 60 / PERIODS:
                robot.lines.clear()
                card.play(np.pad(read_sound(next(talk)), (0, RATE_HZ)))
                false += any(any(record["velocity"]) for record in robot.records())
                for clip in (words[index] for index in rng.integers(len(words), size=3)):
                    robot.lines.clear()
                    audio.clear()
                    sound = np.pad(clip, (RATE_HZ // 4, RATE_HZ))
                    card.play(sound + hiss(len(sound), rng))
                    said += 1
                    if moves := [record for record in robot.records() if any(record["velocity"])]:
                        latencies.append(
                            (moves[0]["time_s"] - word_end_s(clip, list(audio))) * 1000
                        )
            share = (cpu_s() - spent_s) / (time.monotonic() - began_s)
            memory = " + ".join(f"{process.memory_info().rss / 1e6:.0f}" for process in processes)
            shared_once = sum(process.memory_full_info().pss for process in processes) / 1e6
            everything += latencies
            print(
                f"| {arguments.minutes * period / PERIODS:g} | {memory} MB | "
                f"{shared_once:.0f} MB | {share:.1%} | "
                f"{np.median(latencies):.0f} ms | {len(latencies)} of {said} | {false} |",
                flush=True,
            )
        median, slowest = np.percentile(everything, [50, 99])
        print(f"\nLatency over all: median {median:.0f} ms, 99th percentile {slowest:.0f} ms.")
        print("Dropped messages:", observer.status("policy: dropped sound")["dropped"])


if __name__ == "__main__":
    main()
