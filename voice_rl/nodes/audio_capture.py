"""Publishes `audio` from a microphone, or from a sound file at its real pace."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from std_msgs.msg import Int16MultiArray

from voice_rl.audio.health import Health
from voice_rl.audio.microphone import Microphone
from voice_rl.audio.spectrum import STEP_S, Floats
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import STEADY, Diagnostics, Report
from voice_rl.nodes.messages import from_samples
from voice_rl.nodes.sound_topics import SoundPublisher
from voice_rl.storage import user_path

if TYPE_CHECKING:
    from voice_rl.audio.playback import Playback


class AudioCaptureNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("audio_capture", **options)
        self._audio = SoundPublisher(self, Int16MultiArray, "audio")
        self._health = Health()
        self._microphone: Microphone | None = None
        self.playback: Playback | None = None
        self._playing = False
        if self.settings.file:
            from voice_rl.audio.playback import Playback  # FFmpeg is 20 MB that a robot can spare.

            self.playback = Playback(user_path(self.settings.file))
            self.create_timer(STEP_S, self._play, clock=STEADY)
        else:
            self._microphone = Microphone(
                self._publish, self.settings.device, self.settings.channel
            )
            self.get_logger().info(f'Listening to "{self._microphone.name}".')
        self.diagnostics = Diagnostics(self, self._reports)

    def close(self) -> None:
        if self._microphone:
            self._microphone.close()
        self._audio.close()

    def _play(self) -> None:
        self._playing = self._playing or self._audio.has_audience()
        if self.playback and self._playing:
            self._publish(self.playback.sound())

    def _publish(self, samples: Floats) -> None:
        self._health.feed(samples)
        self._audio.publish(from_samples(samples))

    def _reports(self) -> list[Report]:
        level: dict[str, object] = {"peak_db": round(self._health.peak_db)}
        if not (microphone := self._microphone):
            return [Report("microphone", values={"file": self.settings.file, **level})]
        values = {"device": microphone.name, "dropped": microphone.dropped, **level}
        return [Report("microphone", microphone.fault, self._health.complaint, values)]
