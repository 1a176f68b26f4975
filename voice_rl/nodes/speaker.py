"""Plays `speech`, and the simulated partner's questions."""

from __future__ import annotations

from typing import Any

from std_msgs.msg import Int16MultiArray

from voice_rl.audio.speaker import Speaker
from voice_rl.errors import InputError
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import Diagnostics, Report
from voice_rl.nodes.messages import LONGEST_SPEECH_S, SUBSCRIBE, to_samples


class SpeakerNode(VoiceNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("speaker", **options)
        self._speaker = Speaker(self.settings.speaker)
        for topic in ("speech", "partner/speech"):
            self.create_subscription(Int16MultiArray, topic, self._on_speech, SUBSCRIBE)
        self.diagnostics = Diagnostics(self, self._reports)

    def close(self) -> None:
        self._speaker.close()

    def _on_speech(self, message: Int16MultiArray) -> None:
        try:
            self._speaker.play(to_samples(message, LONGEST_SPEECH_S))
        except InputError as error:
            self.diagnostics.note(str(error))

    def _reports(self) -> list[Report]:
        self._speaker.look()
        return [Report("playing", "", self._speaker.fault or self.diagnostics.incident)]
