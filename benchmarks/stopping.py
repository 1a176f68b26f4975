"""How soon each fault stops a moving base that has no timeout of its own.

Run: python -m benchmarks.stopping [--trials 20] [--launch] [FAULT …]
With --launch, the graph is started by `ros2 launch voice_rl robot.launch.py`.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
import psutil
from geometry_msgs.msg import PoseStamped
from std_msgs.msg import Int16MultiArray
from std_srvs.srv import Trigger

from benchmarks.lessons import shown
from benchmarks.rig.observer import Observer, word_end_s
from benchmarks.rig.processes import Navigator, Neighbour, Program, Robot, run, separately, wait_for
from benchmarks.rig.sound_card import SoundCard
from benchmarks.streams import machine
from voice_rl.audio.files import read_sound
from voice_rl.audio.synthesis import Voice
from voice_rl.motion.actions import Place
from voice_rl.motion.pose import Pose
from voice_rl.navigation.brain import Brain
from voice_rl.storage import BUNDLED, CONFIG

_OTHER_TYPE = "policy frozen, after a listener of the other Twist type has joined"
_JOURNEY, _FAR = ", on the way to a place", Pose(60, 20, 0)
_STARTER, _GROUP, _NODES = "starter", "group", "nodes"
SIGNALS = {
    "Ctrl-C": (_GROUP, signal.SIGINT),
    "Ctrl-Z": (_GROUP, signal.SIGSTOP),
    "SIGTERM to the nodes": (_NODES, signal.SIGTERM),
    "SIGTERM to what started them": (_STARTER, signal.SIGTERM),
    "SIGKILL to what started them": (_STARTER, signal.SIGKILL),
    "exception in the policy": ("policy", signal.SIGUSR1),
    "featurizer killed": ("featurizer", signal.SIGKILL),
    "policy killed": ("policy", signal.SIGKILL),
    "policy killed" + _JOURNEY: ("policy", signal.SIGKILL),
    "policy frozen": ("policy", signal.SIGSTOP),
    _OTHER_TYPE: ("policy", signal.SIGSTOP),
    "watchdog killed": ("watchdog", signal.SIGKILL),
    "watchdog frozen": ("watchdog", signal.SIGSTOP),
}
FAULTS = [
    *SIGNALS,
    "microphone lost",
    "microphone lost" + _JOURNEY,
    "microphone muted",
    "emergency stop",
    "emergency stop, while Nav2 drives",
    "emergency stop, while teleop drives through twist_mux",
    '"stop", while Nav2 drives',
    '"stop", beside a second publisher on audio',
]


class NotMovingError(Exception):
    """There was nothing to stop, so the trial says nothing."""


@contextlib.contextmanager
def graph(arguments, environment, launch, has_starter):
    """Gives a function for the ids of a node's process, or of what `SIGNALS` calls the others."""
    if not (launch or has_starter):
        with separately("robot", arguments, environment) as programs:
            yield lambda name: [x.pid for key, x in programs.items() if name in (key, _NODES)]
        return
    given = [f"{key}:={value}" for key, value in arguments.items()]
    command = ["ros2", "launch", "voice_rl", "robot.launch.py", *given]
    program = (
        Program(command, environment) if launch else run("robot", *given, environment=environment)
    )
    children = []

    def process_ids(name):
        children[:] = psutil.Process(program.pid).children()
        nodes = [x.pid for x in children if name in (x.cmdline()[1].rpartition("/")[2], _NODES)]
        return {_STARTER: [program.pid], _GROUP: [-program.pid]}.get(name, nodes)

    try:
        with program:
            try:
                yield process_ids
            finally:
                for child in children:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        child.resume()
    except subprocess.TimeoutExpired:
        if not launch:
            raise
        print(
            "ros2 launch had to be killed, after:", *program.lines[-6:], sep="\n", file=sys.stderr
        )


def word(name):
    return np.pad(read_sound(BUNDLED / "guide" / name / "rms_0.opus"), 1600)


@cache
def garden():
    """The word for a place that is far away, and a brain that was shown it."""
    rng = np.random.default_rng(0)
    takes = [Voice("flite", "rms").say("garden", rng) for _ in range(4)]
    return np.pad(takes[0], 8000), shown(Brain.load(), {Place("far", "map", _FAR): takes[1:]})


def set_moving(card, robot, sound=None):
    for _ in range(3):  # On an overloaded machine, a word may be dropped as stale.
        card.play(word("up") if sound is None else sound)
        with contextlib.suppress(TimeoutError):
            return wait_for(lambda: robot.velocity[0] > 0.1, 2)


def trial(fault, launch=False):
    """Seconds from the fault, or from the end of "stop", until the base is at rest for good."""
    target, number = SIGNALS.get(fault, (_NODES, None))
    with contextlib.ExitStack() as stack:
        start, arguments = stack.enter_context, {"continuous": "true"}
        card = start(SoundCard())
        robot = start(Robot("turtlebot3_humble" if fault == _OTHER_TYPE else "turtlebot3"))
        if "twist_mux" in fault:
            start(Neighbour("twist_mux", CONFIG / "twist_mux.yaml"))
            arguments["cmd_vel"] = "cmd_vel_voice"
        if "Nav2" in fault:
            start(Neighbour("nav2", "cmd_vel"))
        home, sound = start(tempfile.TemporaryDirectory()), None
        if _JOURNEY in fault:
            start(Navigator())
            (sound, brain), arguments["brain"] = garden(), f"{home}/brain"
            brain.save(Path(arguments["brain"]))
        environment = {**card.environment, "ROS_HOME": home}
        observer = start(Observer())
        goal = observer.node.create_publisher(PoseStamped, "goal_pose", 1)
        audio = observer.watch(Int16MultiArray, "audio") if '"stop"' in fault else None
        process_ids = start(graph(arguments, environment, launch, target in (_STARTER, _GROUP)))
        observer.wait_until_listening()
        observer.client(Trigger, "policy/emergency_stop")
        wait_for(lambda: audio != [])
        victims = process_ids(target)

        if "twist_mux" in fault:
            start(Neighbour("teleop", "cmd_vel_teleop"))
        elif "Nav2" in fault:
            wait_for(goal.get_subscription_count)
            goal.publish(PoseStamped())
        else:
            set_moving(card, robot, sound)
        if fault == _OTHER_TYPE or "second publisher" in fault:
            start(Neighbour("logger") if fault == _OTHER_TYPE else Neighbour("talker", 16_000))
            time.sleep(1.1)  # for every node to discover it, and to act on that
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: robot.velocity[0] > 0.1, 5)
        time.sleep(np.random.default_rng().uniform(0, 0.04))  # at any point of the policy's cycle
        if robot.velocity[0] <= 0.1:
            raise NotMovingError(f"{fault}: at rest before it, with {observer.status('drive')}")

        began_s = time.monotonic()
        if number:
            for process_id in victims:
                os.kill(process_id, number)
        elif fault.startswith("microphone lost"):
            card.unplug()
        elif fault == "microphone muted":
            card.mute()
        elif audio is None:
            observer.call(Trigger, "policy/emergency_stop")
        else:
            card.play(word("stop"))
        time.sleep(0.7)
        if audio is not None:
            began_s = word_end_s(word("stop"), [x for x in audio if x[1].layout.dim])
        with contextlib.suppress(TimeoutError):
            return wait_for(lambda: robot.stopped_at(began_s), 3) - began_s
        return np.inf


def counted_trial(fault, launch=False):
    """A trial that says nothing is named, and run once more."""
    try:
        return trial(fault, launch)
    except NotMovingError as error:
        print(error, file=sys.stderr, flush=True)
        return trial(fault, launch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", default=FAULTS)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--launch", action="store_true")
    arguments = parser.parse_args()
    print(f"On {machine()}\n\n| Fault | Within 300 ms | Median | Worst |\n|---|---|---|---|")
    for fault in arguments.faults:
        ms = (
            np.array([counted_trial(fault, arguments.launch) for _ in range(arguments.trials)])
            * 1000
        )
        within = f"{(ms <= 300).sum()} of {len(ms)}"
        print(f"| {fault} | {within} | {np.median(ms):.0f} ms | {ms.max():.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
