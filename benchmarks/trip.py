"""Five metres with two right angles, spoken into a virtual microphone, on the TurtleBot3 stand-in.

Run: python -m benchmarks.trip
"""

import math
import time

import numpy as np
from std_msgs.msg import Int16MultiArray

from benchmarks.rig.observer import Observer, word_end_s
from benchmarks.rig.processes import Robot, run, wait_for
from benchmarks.rig.sound_card import SoundCard
from voice_rl.audio.loudness import phrase, phrase_span
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.audio.synthesis import Voice

SAID = (
    "Forward two metres.",
    "Turn left ninety degrees.",
    "Forward two metres.",
    "Turn right ninety degrees.",
    "Forward one metre.",
)
END = (3.0, 2.0, 0.0)


def trip(voice, *arguments):
    """How far from its end the robot stops, in metres and degrees, and how soon it set off."""
    rng, latencies_s = np.random.default_rng(0), []
    with (
        SoundCard() as card,
        Robot("turtlebot3") as robot,
        Observer() as observer,
        run("robot", *arguments, environment=card.environment),
    ):
        audio = observer.watch(Int16MultiArray, "audio")
        observer.wait_until_listening()
        for text in SAID:
            sound, before = phrase(voice.say(text, rng)), len(robot.records())
            audio.clear()
            card.play(np.pad(sound, RATE_HZ))
            began_s = wait_for(lambda n=before: robot.records()[n:], 2)[0]["time_s"]
            latencies_s.append(began_s - word_end_s(sound, list(audio), phrase_span))
            while time.monotonic() - robot.records()[-1]["time_s"] < 0.5:
                time.sleep(0.5)
        x, y, yaw = np.subtract(robot.pose, END)
    return math.hypot(x, y), abs(math.degrees(yaw)), latencies_s


if __name__ == "__main__":
    for voice in (Voice("piper", "en_US-john-medium"), Voice("kokoro", "af_alloy", "en-us")):
        metres, degrees, latencies_s = trip(voice)
        print(
            f"{voice.name}: {len(SAID)} utterances, {metres * 100:.1f} cm and {degrees:.1f}° off. "
            f"From a phrase's end to cmd_vel: {np.round(np.multiply(latencies_s, 1000))} ms."
        )
