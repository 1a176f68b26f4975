"""How soon each fault stops a moving base that has no timeout of its own.

Run: python -m benchmarks.stopping [--trials 20] [--launch]
With --launch, the graph is started by `ros2 launch voice_rl robot.launch.py`.
"""

import argparse
import contextlib
import os
import signal
import time

import numpy as np
import psutil
from std_srvs.srv import Trigger

from benchmarks.rig.observer import Observer
from benchmarks.rig.processes import Program, Robot, separately, wait_for
from benchmarks.rig.sound_card import SoundCard
from benchmarks.streams import machine
from voice_rl.audio.files import read_sound
from voice_rl.storage import BUNDLED

SIGNALS = {
    "Ctrl-C": (None, signal.SIGINT),
    "SIGTERM": (None, signal.SIGTERM),
    "exception in the policy": ("policy", signal.SIGUSR1),
    "featurizer killed": ("featurizer", signal.SIGKILL),
    "policy killed": ("policy", signal.SIGKILL),
    "policy frozen": ("policy", signal.SIGSTOP),
}
FAULTS = [*SIGNALS, "microphone lost", "emergency stop"]


@contextlib.contextmanager
def graph(card, launch):
    """Gives a function that returns the process id of each node."""
    if not launch:
        with separately("robot", {"continuous": "true"}, card.environment) as programs:
            yield lambda: {name: program.pid for name, program in programs.items()}
        return
    command = ["ros2", "launch", "voice_rl", "robot.launch.py", "continuous:=true"]
    with Program(command, card.environment) as program:
        yield lambda: {
            child.cmdline()[1].rpartition("/")[2]: child.pid
            for child in psutil.Process(program.pid).children()
        }


def trial(fault, launch=False):
    """Seconds from the fault until the base is at rest for good."""
    word = np.pad(read_sound(BUNDLED / "guide/up/rms_0.opus"), 1600)
    with (
        SoundCard() as card,
        Robot("turtlebot3") as robot,
        Observer() as observer,
        graph(card, launch) as process_ids,
    ):
        observer.wait_until_listening()
        observer.client(Trigger, "policy/emergency_stop")
        nodes = process_ids()
        for _ in range(3):  # On an overloaded machine, a word may be dropped as stale.
            card.play(word)
            with contextlib.suppress(TimeoutError):
                wait_for(lambda: robot.velocity[0] > 0.1, 2)
                break
        time.sleep(np.random.default_rng().uniform(0, 0.04))  # at any point of the policy's cycle
        assert robot.velocity[0] > 0.1
        began_s = time.monotonic()
        if fault == "microphone lost":
            card.unplug()
        elif fault == "emergency stop":
            observer.call(Trigger, "policy/emergency_stop")
        else:
            name, number = SIGNALS[fault]
            for process_id in [nodes[name]] if name else nodes.values():
                os.kill(process_id, number)
        time.sleep(0.6)
        return wait_for(lambda: robot.stopped_at(began_s), 3) - began_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--launch", action="store_true")
    arguments = parser.parse_args()
    print(f"On {machine()}\n\n| Fault | Within 300 ms | Median | Worst |\n|---|---|---|---|")
    for fault in FAULTS:
        ms = np.array([trial(fault, arguments.launch) for _ in range(arguments.trials)]) * 1000
        within = f"{(ms <= 300).sum()} of {len(ms)}"
        print(f"| {fault} | {within} | {np.median(ms):.0f} ms | {ms.max():.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
