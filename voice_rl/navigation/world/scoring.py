"""How commands are scored. Nothing tells the listener where in a stream the word is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from voice_rl.audio.loudness import Span, word_span
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.motion.actions import BASIC, Action, Move, Plan, Stop
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import meaning_of_action
from voice_rl.navigation.world.recordings import Word
from voice_rl.progress import track

BACKGROUND_DB = -66


def hiss(length: int, rng: np.random.Generator) -> Floats:
    """The background of a quiet room."""
    return rng.standard_normal(length, np.float32) * np.float32(10 ** (BACKGROUND_DB / 20))


def in_stream(
    clip: Floats, rng: np.random.Generator, span: Span = word_span
) -> tuple[Floats, float]:
    """The clip with a second of background on each side, and when its word ends."""
    sound = np.pad(clip, RATE_HZ) + hiss(len(clip) + 2 * RATE_HZ, rng)
    return sound, 1 + span(clip)[1] / RATE_HZ


def carried_out(commands: Sequence[Command]) -> Plan:
    """A taught move counts as the basic one that it is most like."""
    done: list[Action] = []
    for command in commands:
        action = command.action
        if command.taught and isinstance(action, Move | Stop):
            action = BASIC[meaning_of_action(action)]
        done[len(done) - command.amends :] = [action]
    return tuple(done)


def _goes_astray(done: Action, asked: Plan) -> bool:
    """Whether it is a move another way than any that was asked for, or further."""
    return isinstance(done, Move) and not any(
        isinstance(step, Move) and step.bare == done.bare and _is_within(done, step)
        for step in asked
    )


def _is_within(done: Move, asked: Move) -> bool:
    if not done.measured:
        return done.holds <= asked.holds
    return (done.metres or 0) <= (asked.metres or 0) and (done.degrees or 0) <= (asked.degrees or 0)


@dataclass
class Score:
    """Right: just what was asked for, once. Wrong: a move another way, or further. Else missed."""

    right: int = 0
    wrong: int = 0
    missed: int = 0
    others: int = 0
    others_moved: int = 0
    latencies_s: list[float] = field(default_factory=list)

    def add(self, asked: Plan, commands: Sequence[Command], end_s: float) -> None:
        done = carried_out(commands)
        if not asked:
            self.others += 1
            self.others_moved += any(not isinstance(one, Stop) for one in done)
        elif done == asked:
            self.right += 1
            self.latencies_s.append(commands[-1].time_s - end_s)
        elif any(_goes_astray(one, asked) for one in done):
            self.wrong += 1
        else:
            self.missed += 1

    def summary(self) -> dict[str, float]:
        asked = self.right + self.wrong + self.missed
        return {
            "right": self.right / max(asked, 1),
            "wrong": self.wrong / max(asked, 1),
            "missed": self.missed / max(asked, 1),
            "other_moved": self.others_moved / max(self.others, 1),
            "clips": asked + self.others,
        }


def score(listener: Listener, words: Iterable[Word]) -> Score:
    result, rng = Score(), np.random.default_rng(0)
    for word, path in track([(x, path) for x in words for path in x.paths], "Scoring"):
        sound, end_s = in_stream(word.read(path), rng, word.span)
        listener.reset()
        result.add(word.plan, listener.hear(sound), end_s)
    return result
