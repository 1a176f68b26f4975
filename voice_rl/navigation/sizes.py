"""The dimensions of the actor and the critic. They are part of the brain's format."""

from __future__ import annotations

from dataclasses import replace

from voice_rl.motion.actions import (
    BASIC,
    DEGREES,
    DIRECTIONS,
    ENDLESS,
    FASTER,
    METRES,
    SLOWER,
    Action,
    Move,
)

REFLEX_WIDTH = 192
REFLEX_STATE: dict[str, tuple[int, ...]] = {"memory": (2, 1, REFLEX_WIDTH)}
SPANS = (44, 88, 192)  # the steps that the reflex can have the judge look back
LOOK_THRESHOLD = 0.05  # A needless look costs only time.
ONE_STAGE_WINDOW = 14  # steps over which format 1's actor adds up its probabilities

# The judge chooses a kind for each step of a plan, and for a move an amount. None ends the plan.
KINDS: tuple[Action | None, ...] = (None, *BASIC, FASTER, SLOWER)
AMOUNTS: tuple[dict[str, float], ...] = (
    *({"holds": x} for x in (1.0, 0.5, ENDLESS)),
    *({"metres": x} for x in METRES),
    *({"degrees": x} for x in DEGREES),
)
CHOICES: tuple[Action | None, ...] = (
    *KINDS,
    *(
        replace(way, **amount)  # type: ignore[arg-type]
        for way in DIRECTIONS
        for amount in AMOUNTS[1:]
        if way.x or "degrees" not in amount
    ),
)
OFFSET = 4  # A goal lies so many metres to the right and ahead, radians round, and notches faster.


def parts_of(choice: Action | None) -> tuple[int, int]:
    """Its kind and its amount. What is no move has an amount past the last."""
    if not isinstance(choice, Move):
        return KINDS.index(choice), len(AMOUNTS)
    amounts = [replace(choice.bare, **amount) for amount in AMOUNTS]  # type: ignore[arg-type]
    return KINDS.index(choice.bare), amounts.index(choice)
