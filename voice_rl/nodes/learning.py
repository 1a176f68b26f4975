"""What the nodes with a brain share: opening it, taking `reward`, and keeping what is learned."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from std_msgs.msg import Float32

from voice_rl.brains.autosave import Autosave
from voice_rl.errors import InputError
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.diagnostics import Diagnostics, Report
from voice_rl.nodes.messages import SUBSCRIBE
from voice_rl.storage import user_path


class LearningNode(VoiceNode):
    def __init__(self, name: str, load: Callable[[str], Any], **options: Any) -> None:
        super().__init__(name, **options)
        settings = self.settings
        self.autosave: Autosave[Any] | None = None
        self.diagnostics = Diagnostics(self, self.reports)
        if not settings.learn:
            self.set_up(load(settings.brain))
            return
        out = user_path(settings.out) if settings.out else None
        self.autosave = autosave = Autosave(load, settings.brain, out)
        try:
            self.set_up(autosave.brain)
        except BaseException:
            autosave.close()
            raise
        before = f' "{autosave.backup}" keeps the brain as it was.' if autosave.backup else ""
        self.get_logger().info(f'What is learned is saved in "{autosave.path}".{before}')

    def set_up(self, brain: Any) -> None:
        raise NotImplementedError

    def reports(self) -> list[Report]:
        raise NotImplementedError

    def close(self) -> None:
        if self.autosave:
            self.autosave.close()

    def learn_from(self, topic: str, learn: Callable[[float, float], bool]) -> None:
        """`learn` takes a reward and the time, and says whether that changed the brain."""

        def on_reward(reward: Float32) -> None:
            try:
                if self.autosave and learn(reward.data, time.monotonic()):
                    self.autosave.save()
            except InputError as error:
                self.diagnostics.note(str(error))

        if self.autosave:
            self.create_subscription(Float32, topic, on_reward, SUBSCRIBE)

    def brain_report(self, warning: str = "", **values: object) -> Report:
        fault, path = (self.autosave.fault, self.autosave.path) if self.autosave else ("", "")
        return Report(
            "brain", fault, warning, {"brain": self.settings.brain, **values, "saved_in": path}
        )
