"""How soon the dialogue node answers, over topics: `python -m benchmarks.answering`."""

import time

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray

from benchmarks.rig.observer import Observer
from benchmarks.rig.processes import separately, wait_for
from benchmarks.streams import machine
from voice_rl.audio.loudness import audible
from voice_rl.audio.spectrum import HOP, RATE_HZ, STEP, STEP_S
from voice_rl.dialogue.world.asking import in_noise, spoken
from voice_rl.dialogue.world.questions import NOT_WANT, WANT
from voice_rl.dialogue.world.speech import Speech
from voice_rl.dialogue.world.things import find_things
from voice_rl.nodes import messages
from voice_rl.perception.photos import read_photo

QUESTIONS = 30


def main():
    things, rng = find_things("drawn"), np.random.default_rng(0)
    frame = np.hstack([read_photo(x.photos[0]) for x in things[:2]]).repeat(2, 0).repeat(2, 1)
    questions = list(spoken(Speech(things), [WANT, NOT_WANT] * (QUESTIONS // 2), rng))
    with Observer() as observer, separately("dialogue", {"voice": "mic"}, without="audio_capture"):
        speech = observer.watch(Int16MultiArray, "speech")
        audio = observer.node.create_publisher(Int16MultiArray, "audio", 10)
        camera = observer.node.create_publisher(Image, "camera/image_raw", 1)
        observer.node.create_timer(
            0.1, lambda: camera.publish(messages.from_array(frame, "rgb8", messages.wall_stamp()))
        )
        wait_for(lambda: observer.status("camera")["message"] == "OK", 120)
        delays_s = []
        for question in questions:
            sound = in_noise(np.pad(question, (RATE_HZ, 2 * RATE_HZ)), rng)
            started_s = time.monotonic()
            for step in range(1, len(sound) // STEP):  # Each is sent once it has been spoken.
                time.sleep(max(started_s + step * STEP_S - time.monotonic(), 0))
                audio.publish(messages.from_samples(sound[(step - 1) * STEP : step * STEP]))
            ended_s = started_s + 1 + (np.flatnonzero(audible(question))[-1] + 1) * HOP / RATE_HZ
            delays_s += [at_s - ended_s for at_s, _ in speech[:1]]
            speech.clear()
    median, worst = np.percentile(delays_s, [50, 100]) * 1000
    print(machine())
    print(f"{len(delays_s)} of {QUESTIONS} answered: median {median:.0f} ms, worst {worst:.0f} ms")


if __name__ == "__main__":
    main()
