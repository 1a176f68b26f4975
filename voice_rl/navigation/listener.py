"""Sound in, commands out. The policy node, `listen`, `eval` and `teach` all run this object."""

from __future__ import annotations

import numpy as np

from voice_rl.audio.spectrum import STEP_S, Floats, SpectrumStream
from voice_rl.errors import InputError
from voice_rl.navigation.arbiter import Arbiter, Command
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.runtime import Actor
from voice_rl.navigation.trigger import Trigger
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
        self._actor = Actor(brain) if brain.has("actor") else None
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
        self._trigger = Trigger(self.brain.move_threshold, self.brain.stop_threshold)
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
            stream, features, speech = self._ear.feed(np.concatenate(rows))
            choices = self._actor.feed(stream).tolist() if self._actor else None
            for index, number in enumerate(numbers):
                proposal = self._trigger.step(choices[index]) if choices else None
                if command := self._arbiter.step(number, proposal, features[index], speech[index]):
                    commands.append(command)
        return commands
