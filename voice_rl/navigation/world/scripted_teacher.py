"""A scripted person who speaks recordings, watches the robot, and says good or bad."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from voice_rl.audio.loudness import trimmed
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.motion.actions import Move, Stop
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.showing import NAME_TAKES
from voice_rl.navigation.world.scoring import hiss
from voice_rl.teaching.lesson import Lesson

_BEFORE_S = 0.5
_AFTER_S = 1.5  # to watch the move and press a key


@dataclass(frozen=True)
class Phrase:
    action: str
    takes: Sequence[Floats]


class ScriptedTeacher:
    """Goes round the words in a shuffled order. `slips` is the share of feedback that is wrong.

    An action that the robot never guesses is shown instead, up to five times.
    """

    def __init__(
        self, phrases: Mapping[str, Phrase], listener: Listener, seed: int, slips: float = 0.0
    ) -> None:
        self._phrases, self._listener, self._slips = phrases, listener, slips
        self._rng = np.random.default_rng(seed)
        self._script = self._rounds()
        self._lesson: Lesson[Command] = Lesson(listener.memory)
        self.utterances = 0
        self.unlearned = set(phrases)  # words not answered surely and rightly when last said
        self.alike: set[tuple[str, ...]] = set()  # pairs of actions whose words are too alike
        self._shown: Counter[str] = Counter()

    def speak(self) -> None:
        """Says the next word and judges the answer."""
        word, take = next(self._script)
        sound = np.pad(trimmed(take, 0.3), (int(_BEFORE_S * RATE_HZ), int(_AFTER_S * RATE_HZ)))
        commands = self._listener.hear(sound + hiss(len(sound), self._rng))
        self.utterances += 1
        self.unlearned.add(word)
        if not commands:
            return
        command, phrase, lesson = commands[-1], self._phrases[word], self._lesson
        right = command.name == phrase.action
        is_learned = right and not command.guess
        lesson.issued(command, command.time_s)
        if isinstance(self._listener.brain.meanings[phrase.action], Move | Stop):
            good = right != (self._rng.random() < self._slips)
            lesson.reward(1.0 if good else -1.0, self._listener.time_s)
        else:
            lesson.add_take(command, phrase.action)
            self._shown[word] += 1
            is_learned &= self._shown[word] >= min(len(phrase.takes), NAME_TAKES)
        if is_learned:
            self.unlearned.remove(word)
        if lesson.too_like:
            self.alike.add(tuple(sorted((phrase.action, lesson.too_like))))
            lesson.too_like = ""

    def _rounds(self) -> Iterator[tuple[str, Floats]]:
        orders = {word: self._rng.permutation(len(x.takes)) for word, x in self._phrases.items()}
        words = list(self._phrases)
        for lap in count():
            for word in (words[index] for index in self._rng.permutation(len(words))):
                yield word, self._phrases[word].takes[orders[word][lap % len(orders[word])]]
