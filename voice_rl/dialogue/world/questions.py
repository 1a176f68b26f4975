"""What the partner may ask, and the right answer to each. Only the partner reads this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from voice_rl.dialogue.world.things import Thing

_FORMS: dict[str, tuple[str, Callable[..., bool]]] = {
    "is": ("{}", lambda a: a),
    "not": ("not {}", lambda a: not a),
    "and": ("{} and {}", lambda a, b: a and b),
    "or": ("{} or {}", lambda a, b: a or b),
    "and not": ("{} and not {}", lambda a, b: a and not b),
    "or not": ("{} or not {}", lambda a, b: a or not b),
    "neither": ("neither {} nor {}", lambda a, b: not (a or b)),
}


@dataclass(frozen=True)
class Question:
    kind: str
    attributes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """Like "want" or "a fruit and not red". A folder of its recordings is called this."""
        return _FORMS[self.kind][0].format(*self.attributes) if self.attributes else self.kind

    def fits(self, thing: Thing) -> bool:
        return _FORMS[self.kind][1](*(x in thing.attributes for x in self.attributes))

    def is_telling(self, things: Sequence[Thing]) -> bool:
        """One that fits every thing, or none, could be answered without looking."""
        return not self.attributes or len(set(map(self.fits, things))) == 2

    def answer(self, things: Sequence[Thing], colours: np.ndarray, liked: np.ndarray) -> list[str]:
        """The names to say, given two things, their photos' colours and the preferred colour."""
        if self.attributes:
            return [thing.name for thing in things if self.fits(thing)]
        nearer = int(np.linalg.norm(colours - liked, axis=1).argmin())
        return [] if self == TALK else [things[nearer if self == WANT else 1 - nearer].name]


WANT, NOT_WANT = Question("want"), Question("not want")
TALK = Question("talk")  # not meant for the agent


def questions_about(things: Sequence[Thing]) -> list[Question]:
    """Every form, with every attribute or ordered pair of attributes."""
    attributes = sorted({x for thing in things for x in thing.attributes})
    return [
        Question(kind, chosen)
        for kind, (wording, _) in _FORMS.items()
        for chosen in permutations(attributes, wording.count("{}"))
    ]
