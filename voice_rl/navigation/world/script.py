"""What the guides say: requests in many wordings, and things that only sound like them."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from voice_rl.audio.augmentation import any_of
from voice_rl.motion.actions import DEGREES, DIRECTIONS, ENDLESS, METRES, Move, Plan
from voice_rl.navigation.world.english import DOWN, LEFT, NUMBERS, RIGHT, UP, meaning
from voice_rl.settings import read_yaml
from voice_rl.storage import BUNDLED

# No brain is trained on these, nor on a fifth of the sequences, so that they can test it.
_UNSEEN = {
    replace(DOWN, metres=4.0),
    replace(UP, metres=8.0),
    replace(LEFT, metres=3.0),
    replace(RIGHT, degrees=30.0),
}
_PAST = {"go": "went", "move": "moved", "drive": "drove", "turn": "turned", "keep": "kept"}
_ONSETS = "b ch d f g h j k kh l m n p r s sh t th v w y z q x br kl st tr".split() + [""] * 4
_VOWELS = "a a a aa e i i ii o u uu ai ei ou".split()
_CODAS = "b d f h k l m n r s sh t ng nt".split() + [""] * 12

Draw = Callable[[np.random.Generator], str]


def is_unseen(plan: Plan) -> bool:
    measured = sum(isinstance(step, Move) and step.measured for step in plan)
    return bool(_UNSEEN & set(plan)) or (measured > 1 and _is_fifth(repr(plan)))


def _is_fifth(text: str) -> bool:
    return zlib.crc32(text.encode()) % 5 == 0


class Script:
    """Each method draws a text. With `unseen`, it draws only what training leaves out."""

    def __init__(self, unseen: bool = False) -> None:
        self._unseen, self._lists = unseen, read_yaml(BUNDLED / "script.yaml")
        self._near_misses = set(self._lists["near misses"])
        for key in ("near misses", "negations", "reports"):
            self._lists[key] = [x for x in self._lists[key] if _is_fifth(x) == unseen]

    def any(self, key: str, rng: np.random.Generator) -> str:
        return str(any_of(self._lists[key], rng))

    def phrase(self, rng: np.random.Generator) -> str:
        return self._request(1, rng)

    def sequence(self, rng: np.random.Generator) -> str:
        return self._request(2 + (rng.random() < 0.35), rng)

    def negated(self, rng: np.random.Generator) -> str:
        return self.any("negations", rng).format(self._order(rng))

    def reported(self, rng: np.random.Generator) -> str:
        verb, rest = self._order(rng).split(" ", 1)
        return self.any("reports", rng).format(f"{verb} {rest}", did=f"{_PAST[verb]} {rest}")

    def beyond(self, rng: np.random.Generator) -> str:
        """A request that the robot cannot meet, or not all of it."""
        chance, step = rng.random(), self._wording(self._step(rng), rng)
        if chance < 0.04:
            return ", then ".join(self._wording(any_of(DIRECTIONS, rng), rng) for _ in range(4))
        if chance < 0.2:
            return any_of(["{}, then {}", "{1}, then {0}"], rng).format(
                step, self.any("deeds", rng)
            )
        if chance < 0.3:  # cut short, or with no direction
            return any_of([f"{step} and", f"{step}, then", f"{any_of(NUMBERS, rng)} metres"], rng)
        way = self._wording(any_of(DIRECTIONS[:2] * 2 + DIRECTIONS, rng), rng)
        return f"{way} {self.any('other amounts', rng).format(any_of(NUMBERS[1:], rng))}"

    def sentence(self, rng: np.random.Generator) -> str:
        """Talk with a direction in it."""
        way = self.any(any_of(DIRECTIONS, rng).name, rng)
        text = f"{self.any('openings', rng)} {way} {self.any('endings', rng)}".strip()
        return self.sentence(rng) if meaning(text) or text in self._near_misses else text

    @staticmethod
    def made_up(rng: np.random.Generator) -> str:
        """Two or three syllables, since one could be a command by chance."""
        syllables = range(rng.choice([2, 2, 3]))
        return "".join(any_of(part, rng) for _ in syllables for part in (_ONSETS, _VOWELS, _CODAS))

    def _request(self, steps: int, rng: np.random.Generator) -> str:
        while True:
            plan = tuple(self._step(rng) for _ in range(steps))
            text = self._wording(plan[0], rng)
            for step in plan[1:]:
                text += f"{self.any('thens', rng)} {self._wording(step, rng)}"
            if rng.random() < 0.22:
                text = self.any("courtesies", rng).format(text)
            if meaning(text) == plan and is_unseen(plan) == self._unseen:
                return text

    def _order(self, rng: np.random.Generator) -> str:
        """One step, beginning with its verb."""
        while True:
            step = self._step(rng)
            text = self._wording(step.bare if rng.random() < 0.5 else step, rng)
            if text.split()[0] in _PAST:
                return text

    @staticmethod
    def _step(rng: np.random.Generator) -> Move:
        way, chance = any_of(DIRECTIONS, rng), rng.random()
        if chance < 0.2:
            return way
        if chance < 0.3:
            return replace(way, holds=0.5)
        if chance < 0.35:
            return replace(any_of([UP, UP, way], rng), holds=ENDLESS)
        if way.x and chance < 0.85:
            return replace(way, degrees=any_of(DEGREES, rng))
        return replace(way, metres=any_of(METRES + METRES[:4], rng))

    def _wording(self, step: Move, rng: np.random.Generator) -> str:
        while True:
            amount = step.metres or step.degrees or step.holds
            unit = "metres" if step.metres else "degrees" if step.degrees else "holds"
            verb = self.any("turning verbs" if step.x and not step.metres else "verbs", rng)
            way = self.any(step.name, rng)
            verb = "" if way in ("reverse", "back up") else verb
            if amount == ENDLESS:
                parts = [self.any("endless", rng), way * (rng.random() < 0.4)]
            elif step == step.bare:
                parts = [verb, way]
            elif step.degrees == 180 and step.x < 0 and rng.random() < 0.75:
                parts = [self.any("around", rng)]
            elif f"{amount:g} {unit}" in self._lists:
                parts = [verb, way, self.any(f"{amount:g} {unit}", rng)]
            else:
                parts = [verb, way, NUMBERS[int(amount) - 1] + " metres" * (rng.random() < 0.65)]
            if len(parts) == 3 and " " in parts[2] and rng.random() < 0.2:
                parts = [verb, parts[2], way] if rng.random() < 0.7 else [verb, way, "by", parts[2]]
            if meaning(text := " ".join(filter(None, parts))) == (step,):
                return text
