"""Sound in, commands out. The policy node, `listen`, `eval` and `teach` all run this object."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import STEP_S, Floats, SpectrumStream
from voice_rl.errors import InputError
from voice_rl.navigation.actor import WAITING, Actor
from voice_rl.navigation.arbiter import Arbiter, Command
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.one_stage import OneStageActor
from voice_rl.navigation.unanswered import Unanswered
from voice_rl.perception.ear import Ear
from voice_rl.perception.quiet import QuietFilter
from voice_rl.perception.steps import StepBuffer
from voice_rl.teaching.memory import TaughtMemory

_STEPS_AT_ONCE = 256


class Listener:
    """Listens to one continuous stream. How it is cut into chunks does not change the commands.

    The actor proposes commands; the taught memory overrides it where it knows the word. With
    `learning`, a word that neither knows is answered with a guess.
    """

    def __init__(self, brain: Brain, learning: bool = False) -> None:
        self.brain, self._learning = brain, learning
        self.memory = TaughtMemory(brain.tries, [action.name for action in brain.actions])
        self._ear = Ear(brain.weights)
        self._actor = (
            Actor(brain)
            if brain.has("judge")
            else OneStageActor(brain)
            if brain.has("actor")
            else None
        )
        self.not_understood = 0  # utterances that led to no command
        self.reset()

    @property
    def time_s(self) -> float:
        """How much of the stream has been heard."""
        return self._quiet.steps * STEP_S

    def reset(self) -> None:
        """Begins a new stream."""
        self._ear.reset()
        if self._actor:
            self._actor.reset()
        self._spectrum, self._buffer, self._quiet = SpectrumStream(), StepBuffer(), QuietFilter()
        self._unanswered = Unanswered()
        self._arbiter = Arbiter(self.memory, self.brain.actions, self._learning)

    def hear(self, samples: Floats) -> list[Command]:
        """Takes mono sound at 16 kHz, from -1 to 1."""
        if samples.ndim != 1 or samples.dtype.kind != "f":
            raise InputError(f"Sound must be mono floats, not {samples.dtype} {samples.shape}.")
        return self.feed(self._spectrum.feed(samples))

    def feed(self, frames: Floats) -> list[Command]:
        """Takes spectrum frames."""
        if not np.isfinite(frames).all():
            self.reset()
            raise InputError("The sound holds values that are not finite.")
        steps = self._quiet.feed(self._buffer.feed(frames))
        commands = []
        for start in range(0, len(steps), _STEPS_AT_ONCE):
            numbers, rows = zip(*steps[start : start + _STEPS_AT_ONCE], strict=True)
            heard = self._ear.feed(np.concatenate(rows))
            proposals = (
                self._actor.feed(numbers, rows, heard) if self._actor else [WAITING] * len(rows)
            )
            for number, proposal, features, speech in zip(
                numbers, proposals, heard.features, heard.speech.tolist(), strict=True
            ):
                issued = self._arbiter.step(number, proposal, features, speech)
                self.not_understood += self._unanswered.step(speech, bool(issued))
                commands += issued
        return commands
