"""What the robot can do."""

from __future__ import annotations

import math
from dataclasses import dataclass

from voice_rl.motion.pose import Pose


@dataclass(frozen=True)
class Move:
    """A joystick position: +y is up or forward, +x is right.

    It goes on for `metres` or `degrees` if it has either, and else for `holds` usual times.
    """

    name: str
    x: float
    y: float
    holds: float = 1.0
    metres: float | None = None
    degrees: float | None = None

    @property
    def measured(self) -> bool:
        return self.metres is not None or self.degrees is not None

    @property
    def bare(self) -> Move:
        """As its direction's word alone would give it."""
        return Move(self.name, self.x, self.y)


@dataclass(frozen=True)
class Stop:
    name: str = "stop"


@dataclass(frozen=True)
class Pace:
    """Changes the speed by one notch, and moves nothing."""

    name: str
    notches: int


@dataclass(frozen=True)
class Place:
    """Somewhere to go. Unless its frame `lasts`, that begins afresh whenever the robot does."""

    name: str
    frame: str
    pose: Pose
    lasts: bool = True


@dataclass(frozen=True)
class Errand:
    """A brain holds only its name. What it does is in the user's own file."""

    name: str


@dataclass(frozen=True)
class Cue:
    """A word that steers the listening or the teaching, and not the robot."""

    name: str


Action = Move | Stop | Pace | Place | Errand | Cue
Plan = tuple[Action, ...]  # what one utterance asks for, in order; empty if nothing

DIRECTIONS = (
    Move("up", 0.0, 1.0),
    Move("down", 0.0, -1.0),
    Move("left", -1.0, 0.0),
    Move("right", 1.0, 0.0),
)
STOP = Stop()
FASTER, SLOWER = Pace("faster", 1), Pace("slower", -1)
BASIC: tuple[Action, ...] = (*DIRECTIONS, STOP)  # What any word can be taught to mean.
CUES = NAME, GO_TO, GOOD, BAD, REMEMBER = tuple(
    map(Cue, ("name", "go_to", "good", "bad", "remember"))
)
ENDLESS = math.inf  # holds
MOST_STEPS = 3  # in a plan
METRES = (0.5, *map(float, range(1, 11)))
DEGREES = (30.0, 45.0, 90.0, 180.0)
