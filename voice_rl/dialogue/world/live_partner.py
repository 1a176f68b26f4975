"""The partner in real time: it shows two things, asks, waits for the answer and rewards it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import combinations, repeat
from typing import Any

import numpy as np

from voice_rl.audio.augmentation import SPEECH_DB, any_of
from voice_rl.audio.loudness import at_level
from voice_rl.audio.spectrum import STEP, STEP_S, Floats
from voice_rl.dialogue.world.asking import in_noise
from voice_rl.dialogue.world.judge import Judge
from voice_rl.dialogue.world.partner import Partner
from voice_rl.dialogue.world.questions import NOT_WANT, WANT
from voice_rl.dialogue.world.recognizer import Recognizer
from voice_rl.dialogue.world.speech import Speech
from voice_rl.dialogue.world.things import find_things

_SHOW_S, _ANSWER_S, _BETWEEN_NAMES_S, _SHOW_SILENTLY_S = 0.8, 2.3, 0.2, 15.0
_LATE_ANSWER_S = 6.0  # more, for an agent on a slow computer
_SILENCE = np.zeros(STEP, np.float32)


class LivePartner:
    """`speech` is as for `Speech`. Without it, this only shows things, for a person to ask."""

    def __init__(
        self,
        photos: str,
        speech: str,
        rng: np.random.Generator,
        on_question: Callable[[Floats], None],
        on_reward: Callable[[float], None],
        on_remark: Callable[[str], None],
    ) -> None:
        things = find_things(photos)
        self._partner = Partner(things, combinations([thing.name for thing in things], 2))
        self._rng, self._worker = rng, ThreadPoolExecutor(1)
        self._on_question, self._on_reward, self._on_remark = on_question, on_reward, on_remark
        self.liked: np.ndarray | None = None  # the agent's preferred colour, once it has told
        self.picture: np.ndarray | None = None
        self.answer: list[Floats] = []
        self.asked = self.right = 0
        if speech:
            voices = Speech(things, speech)
            judge = Judge(things, voices, Recognizer())
            judge.name_in(_SILENCE)  # loads the recognizer before anyone waits for it
            self._steps = self._converse(voices, judge)
        else:
            self._steps = self._show()

    def sound(self) -> Floats:
        """The next step of what the microphone would hear."""
        return in_noise(next(self._steps), self._rng, 40)

    def _show(self) -> Iterator[Floats]:
        while True:
            self._on_remark(f"Showing {self._set(self._partner.scene(WANT, self._rng).photos)}.")
            yield from _pause(_SHOW_SILENTLY_S)

    def _converse(self, speech: Speech, judge: Judge) -> Iterator[Floats]:
        wishes = [x for x in speech.questions if x in (WANT, NOT_WANT)]
        facts = [
            x for x in speech.questions if x.attributes and any(map(x.fits, self._partner.things))
        ]
        rng = np.random.default_rng(self._rng.integers(2**32))
        while self.liked is None:
            yield _SILENCE
        while True:
            question = any_of(
                any_of([x for x in (wishes, facts) if x] or [speech.questions], rng), rng
            )
            scene = self._partner.scene(question, rng, self.liked)
            shown = self._set(scene.photos)
            asking = self._worker.submit(speech.ask, question, rng)
            yield from _pause(_SHOW_S, asking)
            sound, self.answer = at_level(asking.result(), SPEECH_DB), []
            self._on_question(sound)
            yield from np.pad(sound, (0, -len(sound) % STEP)).reshape(-1, STEP)
            yield from _pause(_ANSWER_S)
            for silence in _pause(_LATE_ANSWER_S):
                if self.answer or not scene.answer:
                    break
                yield silence
            yield from _pause(_BETWEEN_NAMES_S)
            answer = list(self.answer)
            judging = self._worker.submit(judge.reward, scene, answer)
            yield from _pause(0, judging)
            self.asked, self.right = self.asked + 1, self.right + int(judging.result())
            self._on_reward(judging.result())
            heard = ", ".join(f'"{judge.recognizer(x)}"' for x in answer) or "silence"
            verdict = "right" if judging.result() else "wrong"
            self._on_remark(f"{shown}. Which: {question.name}? {heard}: {verdict}.")

    def _set(self, photos: tuple[int, int]) -> str:
        self.picture = np.hstack([self._partner.picture(number) for number in photos])
        return " and ".join(self._partner.shown[number].name for number in photos)


def _pause(seconds: float, work: Future[Any] | None = None) -> Iterator[Floats]:
    """Silence for that long, and until the work is done."""
    yield from repeat(_SILENCE, round(seconds / STEP_S))
    while work and not work.done():
        yield _SILENCE
