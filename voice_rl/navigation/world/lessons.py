"""Where the taught memory's rule is learned: in short lessons, on words drawn by chance."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from voice_rl.audio.augmentation import SPEECH_DB, Augmentation, any_of, excerpt
from voice_rl.audio.loudness import at_level
from voice_rl.audio.machines import beeps
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.navigation.training.interface import Quiz
from voice_rl.navigation.world.clips import Clip
from voice_rl.navigation.world.takes import CROWDED, NOISY, QUIET, Take, hear_takes
from voice_rl.perception.utterances import AFTER, BEFORE

CUES = {
    **dict.fromkeys(["yes", "good", "very good"], "good"),
    **dict.fromkeys(["no", "bad"], "bad"),
    **dict.fromkeys(["go to", "go to the"], "go_to"),
}
_DOUBTFUL = ("bed",)  # Many people's is other people's "bad".
_MOST_WORDS, _MOST_TAKES = 12, 6
_OTHERS = 14  # sounds in a lesson that were not taught
_SENTENCES = 2  # in a lesson, that hold a taught word
_OWN_VOICE = 0.6  # of the words are asked by whoever taught them, where there are takes for that

Rng = np.random.Generator


class Lessons:
    """A `training.interface.Teacher`. A word with only one recording is never taught."""

    def __init__(
        self, clips: Sequence[Clip], augmentation: Augmentation, talk: Sequence[Floats], seed: int
    ) -> None:
        self._rng = rng = np.random.default_rng(seed)
        clips = [
            *clips,
            *_going_to(clips, rng),
            *_no_words(len(clips) // 6, augmentation, talk, rng),
        ]
        self._takes = hear_takes(clips, (QUIET, NOISY, CROWDED), augmentation, rng)
        words: dict[str, list[Take]] = defaultdict(list)
        for take in self._takes:
            words[take.word] += [take] * bool(take.word and take.utterance)
        self._words = [x for x in words.values() if sum(y.setting == QUIET for y in x) > 2]
        if len(self._words) < _MOST_WORDS:
            raise InputError(f"Calibrating takes {_MOST_WORDS} words with three recordings each.")
        quiet = (x for takes in self._words for x in takes if x.setting == QUIET)
        self._clear = [x.utterance.features for x in quiet if x.utterance]
        odds = np.array([len(x) for x in self._words]) ** 0.7
        self._odds = odds / odds.sum()

    def lesson(self, amid_talk: bool) -> Quiz:
        rng, count = self._rng, 1 if amid_talk else self._rng.integers(1, _MOST_WORDS + 1)
        words = rng.choice(len(self._words), count, replace=False, p=self._odds)
        shown, asked = [], [any_of(self._takes, rng) for _ in range(_OTHERS)]
        for takes in (self._words[index] for index in words):
            taught, later = self._parted(takes)
            shown.append([x.utterance.features for x in taught if x.utterance])
            asked += [any_of(later, rng) for _ in range(max(_OTHERS // 2 // count, 1))]
        names = [self._words[index][0].word for index in words]
        asked = [x for x in asked if amid_talk or (x.utterance and x.setting != CROWDED)]
        heard = [
            x.utterance.features if x.utterance and not amid_talk else x.features for x in asked
        ]
        meant = [x.word for x in asked]
        for word in [] if amid_talk else heard[-_SENTENCES:]:
            heard.append(_in_a_phrase(word, any_of(self._clear, rng), rng))
            meant.append("")
        return Quiz(shown, heard, lambda index, answer: meant[index] == names[answer])

    def cues(self, names: Sequence[str]) -> Quiz:
        """Everything that was heard, both as an utterance and as cut out of its sentence."""
        rng, heard, meant = self._rng, [], []
        for take in (x for x in self._takes if x.word not in _DOUBTFUL):
            cue = CUES.get(take.word, "")
            if take.utterance and take.setting != CROWDED:
                heard.append(take.utterance.features)
                meant.append(cue)
            if cue not in ("good", "bad"):
                heard.append(word := take.cut_out(int(rng.integers(-1, 2))))
                meant.append(cue)
                if cue == "go_to" or len(word) > 16:  # Half of "go to", or the start of anything.
                    heard.append(word[: rng.integers(5, max(len(word) // 2, 6) + 1)])
                    meant.append("")
        return Quiz([], heard, lambda index, answer: meant[index] == names[answer])

    def _parted(self, every: list[Take]) -> tuple[list[Take], list[Take]]:
        """Some to teach with, mostly in quiet, and some of other recordings to ask with."""
        rng, takes = self._rng, every
        speaker = any_of(takes, rng).speaker
        own = [x for x in takes if x.speaker == speaker]
        if rng.random() < _OWN_VOICE and len({x.source for x in own}) > 1:
            takes = own
        sources = rng.permutation(sorted({x.source for x in takes})).tolist()
        sources = sources[: min(rng.integers(1, _MOST_TAKES + 1), len(sources) - 1)]
        setting = QUIET if rng.random() < 0.85 else NOISY
        taught = [x for x in takes if x.source in sources and x.setting == setting]
        later = [x for x in takes if x.source not in sources]
        return (taught, later) if taught else self._parted(every)


def _in_a_phrase(word: np.ndarray, other: np.ndarray, rng: Rng) -> np.ndarray:
    """With a short word before or after it. "In the kitchen" asks for nothing."""
    steps = rng.integers(6, 12)
    if rng.random() < 0.7:
        return np.concatenate([other[: BEFORE + steps], word[BEFORE:]])
    return np.concatenate([word[:-AFTER], other[-steps - AFTER :]])


def _going_to(clips: Sequence[Clip], rng: Rng) -> list[Clip]:
    """Real voices for "go to", joined from their "go" and "two"."""
    go, two = ([x for x in clips if x.name == name] for name in ("go", "two"))
    joined = [np.append(x.bare(), any_of(two, rng).bare()) for x in go if two]
    return [Clip(x, 0, len(x), "go to") for x in joined]


def _no_words(
    count: int, augmentation: Augmentation, talk: Sequence[Floats], rng: Rng
) -> list[Clip]:
    """Scraps of talk, beeps and clatter."""

    def sound(kind: int) -> Floats:
        if kind < 4 and talk:
            return excerpt(any_of(talk, rng), int(rng.uniform(0.4, 1.8) * RATE_HZ), rng)
        return (beeps(rng) if kind % 2 else augmentation.clatter(rng))[: 2 * RATE_HZ]

    sounds = [at_level(sound(index % 6), SPEECH_DB) for index in range(count)]
    return [Clip(x, 0, len(x)) for x in sounds]
