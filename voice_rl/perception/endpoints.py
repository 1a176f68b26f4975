"""Where an utterance begins and ends, by the ear's judgement of speech."""

from __future__ import annotations

PAUSE_STEPS = 8  # of silence end an utterance; a doubled consonant is nearly as long
_SPEECH = 0.5  # log-odds


class Endpoints:
    def __init__(self) -> None:
        self.length = 0  # steps since the utterance began; zero between utterances
        self.silence = 0  # steps since anyone spoke

    @property
    def spoken(self) -> int:
        """The utterance's steps, without the pause after it."""
        return self.length - self.silence

    def step(self, speech: float) -> bool:
        """Whether the utterance is over. `end` is then due."""
        self.silence = 0 if speech > _SPEECH else self.silence + 1
        self.length += bool(self.length or not self.silence)
        return self.length > 0 and self.silence >= PAUSE_STEPS

    def end(self) -> None:
        self.length = 0
