"""The simulated partner: a camera that shows two things, a voice that asks, and reward."""

from __future__ import annotations

from collections import deque
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import ColorRGBA, Float32, Int16MultiArray

from voice_rl.audio.spectrum import STEP_S
from voice_rl.dialogue.world.live_partner import LivePartner
from voice_rl.errors import InputError
from voice_rl.nodes import messages
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import STEADY
from voice_rl.nodes.messages import LONGEST_SPEECH_S, PUBLISH, SUBSCRIBE
from voice_rl.nodes.sound_topics import SoundPublisher

_CAMERA = "camera/image_raw"


class PartnerNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("partner", **options)
        settings = self.settings
        self.remarks: deque[str] = deque(maxlen=6)
        aloud = self.create_publisher(Int16MultiArray, "partner/speech", PUBLISH)
        reward = self.create_publisher(Float32, "reward", PUBLISH)
        self.partner = LivePartner(
            settings.photos or "drawn",
            "offline" if settings.guide == "guide" else settings.guide,
            np.random.default_rng(None if settings.seed < 0 else settings.seed),
            lambda sound: aloud.publish(messages.from_samples(sound)),
            lambda value: reward.publish(Float32(data=value)),
            self._on_remark,
        )
        self._image = self.create_publisher(Image, _CAMERA, PUBLISH)
        self._audio = None
        if settings.guide:
            self._audio = SoundPublisher(self, Int16MultiArray, "audio")
            self.create_subscription(Int16MultiArray, "speech", self._on_speech, SUBSCRIBE)
            self.create_subscription(ColorRGBA, "dialogue/colour", self._on_colour, SUBSCRIBE)
        self.create_timer(STEP_S, self._step, clock=STEADY)
        self.create_timer(0.2, self._show, clock=STEADY)

    def close(self) -> None:
        if self._audio:
            self._audio.close()

    def _step(self) -> None:
        sound = self.partner.sound()
        if self._audio:
            self._audio.publish(messages.from_samples(sound))

    def _show(self) -> None:
        if self.count_publishers(self._image.topic_name) > 1:
            raise InputError(
                f"A camera already publishes {_CAMERA}. Pass voice:=mic to talk about what it "
                "sees, or a namespace for the simulated partner."
            )
        if self.partner.picture is not None:
            stamp = self.get_clock().now().to_msg()
            self._image.publish(messages.from_array(self.partner.picture, "rgb8", stamp))

    def _on_speech(self, message: Int16MultiArray) -> None:
        try:
            self.partner.answer.append(messages.to_samples(message, LONGEST_SPEECH_S))
        except InputError as error:
            self._on_remark(str(error))

    def _on_colour(self, colour: ColorRGBA) -> None:
        self.partner.liked = np.array([colour.r, colour.g, colour.b], np.float32)

    def _on_remark(self, remark: str) -> None:
        self.remarks.append(remark)
        self.get_logger().info(remark)
