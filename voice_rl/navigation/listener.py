"""Sound in, commands out. The policy node, `listen`, `eval` and `teach` all run this object."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import numpy as np

from voice_rl.audio.spectrum import STEP_S, Floats, SpectrumStream
from voice_rl.errors import InputError
from voice_rl.motion.actions import BAD, GO_TO, GOOD, NAME, STOP, Move, Stop
from voice_rl.navigation.actor import WAITING, Actor
from voice_rl.navigation.arbiter import Arbiter, Command
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.keywords import Keyword, TaughtStop
from voice_rl.navigation.one_stage import OneStageActor
from voice_rl.navigation.unanswered import Unanswered
from voice_rl.perception.ear import Ear
from voice_rl.perception.quiet import QuietFilter
from voice_rl.perception.steps import StepBuffer
from voice_rl.teaching.memory import TaughtMemory

ATTENTION_S = 6.0  # after its name, and after each command
_STEPS_AT_ONCE = 256
_PAST_STEPS, _HUSH_STEPS = 75, 12
_TAIL_STEPS = 2  # A name rings on for so long after its match ends.

Step = tuple[int, Floats]  # its number in the stream, and its spectrum


class Listener:
    """Listens to one continuous stream. How it is cut into chunks does not change the commands.

    The actor proposes commands; the taught memory overrides it where it knows the word. With
    `learning`, a word that neither knows is answered with a guess. With `hears_reward`, "good" and
    "bad" are commands too. With `needs_name`, a brain that has a name must be called by it.
    While the robot `is_under_way`, only another taught word can take the place of a taught stop.
    """

    def __init__(
        self,
        brain: Brain,
        learning: bool = False,
        hears_reward: bool = False,
        needs_name: bool = True,
    ) -> None:
        self.brain, self.learning, self.needs_name = brain, learning, needs_name
        self._hears_reward, self.is_under_way = hears_reward, False
        guesses = [x.name for x in brain.actions if isinstance(x, Move | Stop)]
        self.memory = TaughtMemory(brain.tries, guesses)
        self._ear = Ear(brain.weights)
        self._actor = (
            Actor(brain)
            if brain.has("judge")
            else OneStageActor(brain)
            if brain.has("actor")
            else None
        )
        self.not_understood = 0  # utterances that led to no command
        self.unaddressed = 0  # commands that came without its name
        self._find_keywords()
        self.reset()

    @property
    def time_s(self) -> float:
        """How much of the stream has been heard."""
        return self._quiet.steps * STEP_S

    @property
    def knows_stop(self) -> bool:
        return bool(self._actor or self._stop)

    def reset(self) -> None:
        """Begins a new stream."""
        self._spectrum, self._buffer, self._quiet = SpectrumStream(), StepBuffer(), QuietFilter()
        self._attends_until_s, self._called_at = -1.0, 0
        self._stop.reset()
        self._begin_afresh()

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
        if self._changes != self.memory.changes:
            self._find_keywords()
        steps, commands = deque(self._quiet.feed(self._buffer.feed(frames))), []
        while steps:
            part = [steps.popleft() for _ in range(min(len(steps), _STEPS_AT_ONCE))]
            issued, left = self._hear_until_called(part)
            commands += issued
            steps.extendleft(reversed(left))
        return commands

    def _find_keywords(self) -> None:
        tries, self._changes = self.brain.tries, self.memory.changes
        named = tries if self.brain.meanings[NAME.name] == NAME else []
        self._name = Keyword(named, NAME.name, 0.0, comes_first=True)
        self._stop = TaughtStop(tries)

    def _begin_afresh(self) -> None:
        self._ear.reset()
        self._name.reset()
        if self._actor:
            self._actor.reset()
        self._past: deque[Step] = deque(maxlen=_PAST_STEPS)
        self._unanswered = Unanswered()
        self._arbiter = Arbiter(self.memory, self.brain, self.learning, self._hears_reward)

    def _hear_until_called(self, steps: Sequence[Step]) -> tuple[list[Command], list[Step]]:
        """The commands, and the steps that are still to be heard."""
        numbers, rows = zip(*steps, strict=True)
        heard = self._ear.feed(np.concatenate(rows))
        proposals = self._actor.feed(numbers, rows, heard) if self._actor else [WAITING] * len(rows)
        commands: list[Command] = []
        for index, (step, proposal, features, speech) in enumerate(
            zip(steps, proposals, heard.features, heard.speech.tolist(), strict=True)
        ):
            self._past.append(step)
            if self._stop:
                proposal = self._stop.step(step[0], proposal, features, speech)
            issued = self._arbiter.step(step[0], proposal, features, speech)
            is_settled = any(x.taught or (x.action == STOP and not x.guess) for x in issued)
            if is_settled or (issued and not self.is_under_way):
                self._stop.answered()
            self.not_understood += self._unanswered.step(speech, bool(issued))
            commands += self._addressed(issued)
            ago = self._name.step(features, speech) if self._name and self.needs_name else None
            if ago and step[0] > self._called_at:
                self._called_at, self._attends_until_s = step[0], step[0] * STEP_S + ATTENTION_S
                return commands, [*self._without_name(ago), *steps[index + 1 :]]
        return commands, []

    def _without_name(self, ago: int) -> list[Step]:
        """What followed the name is heard again, as if the room had been quiet until then."""
        past = list(self._past)
        hush, after = min((row for _, row in past), key=np.sum), past[_TAIL_STEPS - ago :]
        self._begin_afresh()
        return [(after[0][0] - before, hush) for before in range(_HUSH_STEPS, 0, -1)] + after

    def _addressed(self, commands: list[Command]) -> list[Command]:
        """Of one answer, what is meant for the robot. Stop and reward always are."""
        if not commands:
            return []
        first = commands[0]
        if first.action in (GOOD, BAD):
            return commands * self.learning
        if not (self._name and self.needs_name):
            return commands * (self.learning or first.action not in (NAME, GO_TO))
        if first.action != NAME and first.time_s > self._attends_until_s:
            is_stop = isinstance(first.action, Stop) and not first.guess
            self.unaddressed += not (is_stop or first.guess)
            return commands * is_stop
        if not (first.guess or isinstance(first.action, Stop)):
            self._attends_until_s = first.time_s + ATTENTION_S
        return commands * (first.action not in (NAME, GO_TO))
