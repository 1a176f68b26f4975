"""Notices speech that led to no command, so that a user can tell it from speech not heard."""

from __future__ import annotations

from voice_rl.perception.endpoints import Endpoints
from voice_rl.perception.utterances import SHORTEST_STEPS

_PATIENCE_STEPS = 15  # of silence, by when any answer has come
_PAUSE_STEPS = 5  # What is said after such a pause needs an answer of its own.


class Unanswered:
    def __init__(self) -> None:
        self._endpoints = Endpoints()
        self._is_answered = False

    def step(self, speech: float, answered: bool) -> bool:
        """Whether an utterance is now known to have gone unanswered."""
        endpoints = self._endpoints
        had_paused = endpoints.silence >= _PAUSE_STEPS
        endpoints.step(speech)
        goes_on = had_paused and not endpoints.silence
        self._is_answered = answered or (self._is_answered and not goes_on)
        if endpoints.silence < _PATIENCE_STEPS:
            return False
        is_unanswered = endpoints.spoken >= SHORTEST_STEPS and not self._is_answered
        endpoints.end()
        self._is_answered = False
        return is_unanswered
