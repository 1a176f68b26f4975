"""The teacher says beforehand what the next word will mean, so the robot has nothing to guess."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count

from voice_rl.errors import InputError
from voice_rl.motion.action_tables import is_name
from voice_rl.motion.actions import GOOD, NAME, Place, Stop
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.brain import Brain
from voice_rl.settings import unknown
from voice_rl.teaching.lesson import Lesson

TAKES, NAME_TAKES = 3, 5
_PATIENCE_S = 15.0  # for each take
_UNLIKE = 0.02  # A further take with less sureness than this is some other word.


class Showing:
    """Times are seconds on any steady clock. Each method returns what to tell the teacher.

    `here` gives the robot's present pose as a place of that name, if the pose is known.
    """

    def __init__(
        self, brain: Brain, lesson: Lesson[Command], here: Callable[[str], Place | None]
    ) -> None:
        self._brain, self._lesson, self._here = brain, lesson, here
        self._name = ""
        self._place: Place | None = None
        self._taken = self._wanted = 0
        self._until_s = -math.inf

    def is_open(self, now_s: float) -> bool:
        return now_s < self._until_s and self._taken < self._wanted

    def end(self) -> None:
        self._until_s = -math.inf

    def of_action(self, name: str, now_s: float) -> str:
        if name not in (meanings := self._brain.meanings):
            raise InputError(unknown("action", name, meanings))
        return self._begin(name, None, NAME_TAKES if meanings[name] == NAME else TAKES, now_s)

    def of_this_place(self, name: str, now_s: float) -> str:
        """A place that is known already is moved here, and keeps its words."""
        meanings = self._brain.meanings
        name = name or next(x for n in count(1) if (x := f"place_{n}") not in meanings)
        if not is_name(name) or not isinstance(meanings.get(name), Place | None):
            raise InputError(f'A place cannot be called "{name}". Choose another name.')
        if not (place := self._here(name)):
            raise InputError("The place cannot be remembered, since the robot's pose is not known.")
        if isinstance(known := meanings.get(name), Place):
            if known.lasts and not place.lasts:
                raise InputError(f"{name} is left as it is, since the robot is not localized.")
            self._brain.add(place)
            self._lesson.changes += 1
        caveat = f" It is in {place.frame}, so it will not outlast a restart." * (not place.lasts)
        return self._begin(name, place, TAKES, now_s) + caveat

    def take(self, command: Command, now_s: float) -> str:
        """Says nothing if the command is to be obeyed as usual."""
        recall, is_known = command.recall, not command.guess and command.name != self._name
        is_stop = isinstance(command.action, Stop) and not command.guess
        if is_stop and not is_known:  # It is both a take, and to be obeyed.
            self._lesson.add_take(command, self._name)
            self._taken += bool(recall)
            return ""
        if not recall or is_stop or (is_known and self._taken):
            self.end()  # It may be a take that was misheard, so only a stop is obeyed.
            return f"That sounded like {command.name}, so the showing is over." * (not is_stop)
        if is_known and command.action != GOOD:
            return f"That is too like the word for {command.name}. Choose another for {self._name}."
        if is_known or (self._taken and recall.sureness(self._name) < _UNLIKE):
            return f"That did not sound like {self._name}. Say it again."
        if self._place:
            self._brain.add(self._place)
        self._lesson.add_take(command, self._name)
        self._taken, self._until_s = self._taken + 1, now_s + _PATIENCE_S
        said = f"Heard {self._name}, {self._taken} of {self._wanted} times."
        return f"{said} {self._lesson.warning}".strip()

    def _begin(self, name: str, place: Place | None, takes: int, now_s: float) -> str:
        self._name, self._place, self._until_s = name, place, now_s + _PATIENCE_S
        self._taken, self._wanted = 0, takes
        return f"Say the word for {name} {takes} times, with a pause after each."
