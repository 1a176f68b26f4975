"""The partner's reward for an answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from voice_rl.audio.spectrum import Floats
from voice_rl.dialogue.training.interface import Trial
from voice_rl.dialogue.world.partner import Scene
from voice_rl.dialogue.world.recognizer import Recognizer
from voice_rl.dialogue.world.speech import Speech
from voice_rl.dialogue.world.things import Thing


class Judge:
    """Rewards an answer by what a speech recognizer makes of its sound."""

    def __init__(self, things: Sequence[Thing], speech: Speech, recognizer: Recognizer) -> None:
        self._things, self._speech, self.recognizer = things, speech, recognizer

    def reward(self, scene: Scene, sounds: Iterable[Floats]) -> float:
        """1 for just the right names, in either order, and otherwise 0."""
        return float(sorted(map(self.name_in, sounds)) == sorted(scene.answer))

    def trial(self, scene: Scene) -> Trial:
        """The scene as an agent gets it: with a reward in place of the right answer."""
        return Trial(scene.photos, scene.liked, partial(self.reward, scene))

    def name_in(self, sound: Floats) -> str:
        """The name, if the sound is that and at most an article. Otherwise nothing."""
        return self._names.get(_letters(self.recognizer(sound)), "")

    @cached_property
    def _names(self) -> dict[str, str]:
        spellings = {thing.name: thing.name for thing in self._things}
        # The recognizer may write a well-said "pear" as "pair".
        for thing in self._things:
            own = self._speech.name(thing, np.random.default_rng(0))
            if own is not None and _letters(written := self.recognizer(own)):
                spellings.setdefault(written, thing.name)
        names: dict[str, str] = {}
        for spelling, name in spellings.items():
            for article in ("", "a", "an"):
                names.setdefault(article + _letters(spelling), name)
        return names


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
