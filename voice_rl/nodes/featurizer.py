"""Publishes the `spectrum` of `audio`."""

from __future__ import annotations

import time
from typing import Any

from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray

from voice_rl.audio.health import Health
from voice_rl.audio.pace import Pace
from voice_rl.audio.spectrum import RATE_HZ, SpectrumStream
from voice_rl.errors import InputError
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import STEADY, Diagnostics, Report
from voice_rl.nodes.messages import from_array, to_samples, wall_stamp
from voice_rl.nodes.sound_topics import SoundPublisher, SoundSubscription


class FeaturizerNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("featurizer", **options)
        self._stream, self._pace, self._dropped = SpectrumStream(), Pace(), 0
        self.health = Health()
        self._spectrum = SoundPublisher(self, Image, "spectrum")
        # A file waits for this node to connect, so that does not happen until it is listened to.
        self._listened_to = False
        self._waiting = self.create_timer(0.1, self._look_for_listeners, clock=STEADY)
        self._audio = SoundSubscription(
            self, Int16MultiArray, "audio", self._on_audio, wanted=lambda: self._listened_to
        )
        self.diagnostics = Diagnostics(self, self._reports)

    def close(self) -> None:
        self._audio.close()
        self._spectrum.close()

    def _look_for_listeners(self) -> None:
        if self._spectrum.connected() or self._spectrum.topic.get_subscription_count():
            self._listened_to = True
            self._waiting.cancel()

    def _on_audio(self, message: Int16MultiArray) -> None:
        stamp = wall_stamp()
        try:
            self._audio.require_one_source()
            samples = to_samples(message)
            self._pace.check(time.monotonic(), len(samples) / RATE_HZ)
        except InputError as error:
            self._dropped += 1
            self._stream.reset()
            self.diagnostics.note(str(error))
            return
        frames = self._stream.feed(samples)
        if len(frames):
            self.health.feed(samples)
            self._spectrum.publish(from_array(frames, "32FC1", stamp))

    def _reports(self) -> list[Report]:
        trouble = self._audio.rivalry() or self.diagnostics.incident
        return [Report("dropped sound", "", trouble, {"dropped": self._dropped})]
