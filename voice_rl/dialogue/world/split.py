"""Which photos, pairs of things and combinations of attributes are trained on, and which not."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from voice_rl.dialogue.record import Pair, TrainingRecord
from voice_rl.dialogue.world.questions import Question
from voice_rl.dialogue.world.things import Thing
from voice_rl.errors import InputError

FEWEST_PHOTOS = 4
MOST_PHOTOS = 100  # of a thing are trained on
_TEST, _VALIDATION = 0.25, 0.075


@dataclass(frozen=True)
class Split:
    """What the record leaves out is for testing."""

    record: TrainingRecord
    training: list[Thing]  # each with only its training photos
    validation: list[Thing]

    @classmethod
    def draw(cls, things: Sequence[Thing], seed: int) -> Split:
        rng = np.random.default_rng(seed)
        training, validation, used = [], [], set()
        for thing in things:
            by_print = {fingerprint(photo): photo for photo in thing.photos}  # Copies count once.
            if len(by_print) < FEWEST_PHOTOS:
                raise InputError(
                    f"There are {len(by_print)} different photos of {thing.name}. "
                    f"Each thing needs {FEWEST_PHOTOS}, and 40 are better."
                )
            prints = rng.permutation(list(by_print)).tolist()[round(_TEST * len(by_print)) :]
            held = min(max(round(_VALIDATION * len(by_print)), 1), round(MOST_PHOTOS / 9))
            prints = prints[: held + MOST_PHOTOS]
            used.update(prints)
            validation.append(replace(thing, photos=tuple(by_print[x] for x in prints[:held])))
            training.append(replace(thing, photos=tuple(by_print[x] for x in prints[held:])))
        attributes = sorted({x for thing in things for x in thing.attributes})
        pairs, combined = (_two_thirds(x, rng) for x in ([t.name for t in things], attributes))
        return cls(TrainingRecord(frozenset(used), pairs, combined), training, validation)


def is_trained_on(record: TrainingRecord, question: Question) -> bool:
    return len(question.attributes) < 2 or tuple(sorted(question.attributes)) in record.combinations


def new_pairs(record: TrainingRecord, things: Sequence[Thing]) -> list[Pair]:
    """Among three things or fewer, no pair can be spared, and all are given."""
    pairs = list(combinations([thing.name for thing in things], 2))
    return [pair for pair in pairs if pair not in record.pairs] or pairs


def new_photos(record: TrainingRecord, things: Sequence[Thing]) -> list[Thing]:
    """The things, with only the photos that training never saw."""
    kept = [
        replace(x, photos=tuple(p for p in x.photos if fingerprint(p) not in record.photos))
        for x in things
    ]
    if used := [thing.name for thing in kept if not thing.photos]:
        raise InputError(f"The brain was trained on every photo of {used[0]}. Add new ones.")
    return kept


def fingerprint(photo: Path) -> int:
    try:
        with photo.open("rb") as file:
            return zlib.crc32(file.read(2**16), photo.stat().st_size)
    except OSError as error:
        raise InputError(f'Cannot read the photo "{photo}": {error.strerror}.') from error


def _two_thirds(names: Sequence[str], rng: np.random.Generator) -> frozenset[Pair]:
    """Of all pairs. The names sit in a ring, so that each is in equally many."""
    seats = dict(zip(names, rng.permutation(len(names)).tolist(), strict=True))
    return frozenset(
        (a, b)
        for a, b in combinations(names, 2)
        if min(apart := abs(seats[a] - seats[b]), len(names) - apart) % 3 != 2
    )
