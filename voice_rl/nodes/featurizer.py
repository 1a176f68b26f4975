"""Publishes the `spectrum` of `audio`."""

from __future__ import annotations

import time
from typing import Any

from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray

from voice_rl.audio.backlog import BacklogFilter
from voice_rl.audio.health import Health
from voice_rl.audio.spectrum import RATE_HZ, SpectrumStream
from voice_rl.errors import InputError
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import Diagnostics, Report
from voice_rl.nodes.messages import PUBLISH, SUBSCRIBE, from_array, to_samples, wall_stamp


class FeaturizerNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("featurizer", **options)
        self._stream, self._backlog, self._dropped = SpectrumStream(), BacklogFilter(), 0
        self.health = Health()
        self._spectrum = self.create_publisher(Image, "spectrum", PUBLISH)
        self.create_subscription(Int16MultiArray, "audio", self._on_audio, SUBSCRIBE)
        self.diagnostics = Diagnostics(self, self._reports)

    def _on_audio(self, message: Int16MultiArray) -> None:
        stamp = wall_stamp()
        try:
            samples = to_samples(message)
            if not self._backlog.is_live(time.monotonic(), len(samples) / RATE_HZ):
                raise InputError("Sound stalled, and what came straight after was dropped.")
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
        return [Report("dropped sound", "", self.diagnostics.incident, {"dropped": self._dropped})]
