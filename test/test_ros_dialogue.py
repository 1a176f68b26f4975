"""The dialogue graph on real rclpy, with a virtual sound card."""

import time

import numpy as np
import pytest
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Float32, Int16MultiArray

from benchmarks.rig.processes import run, separately, wait_for
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.dialogue.brain import DialogueBrain
from voice_rl.dialogue.world.recognizer import Recognizer
from voice_rl.nodes import messages
from voice_rl.perception.photos import read_photo

pytestmark = pytest.mark.slow


def test_camera_microphone_node_and_speaker_work_together(card, observer, drawn, speak, tmp_path):
    node, speech = observer.node, observer.watch(Int16MultiArray, "speech")
    left = node.create_publisher(Image, "left/image_raw", messages.SUBSCRIBE)
    right = node.create_publisher(CompressedImage, "right/image_raw/compressed", 1)
    reward = node.create_publisher(Float32, "reward", 1)
    bgr, frozen = read_photo(drawn / "lemon/3.jpg")[..., ::-1], []

    def film():
        left.publish(
            messages.from_array(bgr, "bgr8", frozen[0] if frozen else messages.wall_stamp())
        )
        right.publish(CompressedImage(format="jpeg", data=(drawn / "potato/3.jpg").read_bytes()))

    node.create_timer(0.1, film)
    arguments = {"voice": "mic", "learn": "true", "out": str(tmp_path / "brain")}
    arguments |= {"camera": left.topic_name, "second_camera": right.topic_name}
    question = np.pad(speak("Which is not yellow?"), (RATE_HZ // 2, 0))
    with separately("dialogue", arguments, card.environment) as nodes:
        wait_for(lambda: observer.status("camera")["message"] == "OK", 180)
        card.play(question)
        with card.recording() as room:
            wait_for(lambda: speech)
            time.sleep(3)  # It hears its own answer meanwhile.
            answer = room()
        reward.publish(Float32(data=1.0))  # before the slow recognizer, or it would come too late
        wait_for(lambda: observer.status("brain").get("rewards") == "1")
        assert "potato" in Recognizer()(answer).lower() and len(speech) == 1

        frozen.append(messages.wall_stamp())
        wait_for(lambda: "stale" in observer.status("camera")["message"])
        card.play(question)
        wait_for(lambda: "stale" in observer.status("answers")["message"])
        assert len(speech) == 1
        assert [program.finish() for program in nodes.values()] == [0] * 4
    assert DialogueBrain.load(tmp_path / "brain").agent.taught == 1


def test_the_simulated_partner_needs_no_photos_camera_or_sound_card():
    with run("dialogue", "seed:=1", "colour:=yellow", "--json") as program:
        wait_for(lambda: len(program.said("Which: ")) >= 4, 180)
        assert program.finish() == 0
        (result,) = program.records()
        assert result["goals"] >= result["episodes"] - 1 >= 3 and not program.said("Traceback")


def test_pictures_age_in_simulated_time_and_losing_the_sound_card_ends_nothing(card, observer):
    clock, now = observer.node.create_publisher(Clock, "/clock", 1), Clock()
    camera = observer.node.create_publisher(Image, "camera/image_raw", 1)
    now.clock.sec = 50
    observer.node.create_timer(0.05, lambda: clock.publish(now))
    with run("dialogue", "voice:=mic", "use_sim_time:=true", environment=card.environment) as graph:
        wait_for(lambda: "No picture" in observer.status("camera")["message"], 180)
        wait_for(lambda: camera.get_subscription_count() and clock.get_subscription_count())
        time.sleep(1.2)  # It subscribes afresh, on finding that the camera is reliable.
        camera.publish(messages.from_array(np.zeros((8, 16, 3), np.uint8), "rgb8", now.clock))
        speech = observer.node.create_publisher(Int16MultiArray, "speech", 1)
        wait_for(speech.get_subscription_count)
        speech.publish(messages.from_samples(np.zeros(5 * RATE_HZ, np.float32)))
        time.sleep(0.5)
        card.unplug()
        wait_for(lambda: "no sound" in observer.status("microphone")["message"])
        card.plug_in()
        wait_for(lambda: observer.status("microphone")["message"] == "OK")
        assert observer.status("camera")["message"] == "OK"
        now.clock.sec = 52
        wait_for(lambda: "stale" in observer.status("camera")["message"])
        assert graph.finish() == 0
