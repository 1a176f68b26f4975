"""Sees the camera, hears `spectrum`, publishes `speech`, and with `learn` learns from `reward`."""

from __future__ import annotations

import io
import time
from functools import partial
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import ColorRGBA, Int16MultiArray

from voice_rl.dialogue.brain import DialogueBrain
from voice_rl.dialogue.conversation import Conversation, Shot, parse_colour
from voice_rl.errors import InputError
from voice_rl.nodes.clock import RobotClock
from voice_rl.nodes.diagnostics import STEADY, Report
from voice_rl.nodes.learning import LearningNode
from voice_rl.nodes.messages import PATIENT, PUBLISH, age_s, from_samples, to_frames
from voice_rl.nodes.sound_topics import SoundSubscription
from voice_rl.perception.camera import raw_frame
from voice_rl.perception.photos import open_photo


class DialogueNode(LearningNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("dialogue", DialogueBrain.load, **options)

    def set_up(self, brain: DialogueBrain) -> None:
        settings = self.settings
        liked = parse_colour(settings.colour, np.random.default_rng())
        cameras = [
            topic.rstrip("/") for topic in (settings.camera, settings.second_camera) if topic
        ]
        if not settings.camera or not all(cameras):
            raise InputError("camera needs the name of an image topic.")
        self.conversation = Conversation(
            brain.agent, liked, len(cameras), settings.stale_s, settings.learn
        )
        self.conversation.warm_up()
        self.answers, self.last_answer = 0, ""
        self._time = RobotClock(self)
        self._shots: dict[int, Shot] = {}  # dated on that clock
        self._cameras = [self._watch(index, topic, False) for index, topic in enumerate(cameras)]
        self.create_timer(1.0, self._match_cameras, clock=STEADY)
        self._speech = self.create_publisher(Int16MultiArray, "speech", PUBLISH)
        colour = self.create_publisher(ColorRGBA, "dialogue/colour", PUBLISH)
        told = ColorRGBA(**dict(zip("rgb", liked.tolist(), strict=True)), a=1.0)
        self.create_timer(1.0, partial(colour.publish, told), clock=STEADY)
        self.learn_from("reward", self.conversation.reward)
        self._spectrum = SoundSubscription(self, Image, "spectrum", self._on_spectrum, PATIENT)

    def close(self) -> None:
        self._spectrum.close()
        super().close()

    def _watch(self, index: int, topic: str, reliably: bool) -> Any:
        kind = CompressedImage if topic.endswith("/compressed") else Image
        policy = ReliabilityPolicy.RELIABLE if reliably else ReliabilityPolicy.BEST_EFFORT
        latest = QoSProfile(depth=1, reliability=policy)
        return self.create_subscription(kind, topic, partial(self._on_image, index), latest)

    def _match_cameras(self) -> None:
        """A large frame is lost with any one of its fragments, so take resending where offered."""
        for index, camera in enumerate(self._cameras):
            senders = self.get_publishers_info_by_topic(camera.topic_name)
            reliable = [x.qos_profile.reliability == ReliabilityPolicy.RELIABLE for x in senders]
            reliably = bool(reliable) and all(reliable)
            if reliably != (camera.qos_profile.reliability == ReliabilityPolicy.RELIABLE):
                self._cameras[index] = self._watch(index, camera.topic_name, reliably)
                self.destroy_subscription(camera)

    def _on_image(self, index: int, image: Image | CompressedImage) -> None:
        stamp = Time.from_msg(image.header.stamp).nanoseconds
        waited_s = (self.get_clock().now().nanoseconds - stamp) / 1e9 if stamp else 0.0
        if isinstance(image, Image):
            shape = image.encoding, image.width, image.height, image.step
            decode = partial(raw_frame, *shape, image.data)
        else:
            decode = partial(open_photo, io.BytesIO(image.data), "the camera's frame")
        self._shots[index] = Shot(self._time.now_s() - waited_s, decode)

    def _date_shots(self) -> float:
        """Hands the pictures over, as old as the robot's clock has them. Returns the real time."""
        now_s, robot_s = time.monotonic(), self._time.now_s()
        for index, shot in self._shots.items():
            self.conversation.shots[index] = shot._replace(taken_s=shot.taken_s - robot_s + now_s)
        return now_s

    def _on_spectrum(self, image: Image) -> None:
        try:
            self._spectrum.require_one_source()
            frames = to_frames(image)
        except InputError as error:
            self.diagnostics.note(str(error))
            return
        now_s = self._date_shots()
        for reply in self.conversation.hear(frames, now_s - age_s(image.header.stamp), now_s):
            for sound in reply.sounds:
                self._speech.publish(from_samples(sound))
            self.diagnostics.note(reply.trouble)
            if reply.named:
                self.answers += 1
                self.last_answer = f"the {' and the '.join(reply.named)} thing"
                self.get_logger().info(f"Named {self.last_answer}.")

    def reports(self) -> list[Report]:
        return [
            Report("camera", self.conversation.blindness(self._date_shots())),
            Report("answers", "", self.diagnostics.incident, {"answers": self.answers}),
            self.brain_report(rewards=self.conversation.agent.taught),
        ]
