"""A brain: one safetensors file with all that was learned, its settings and a format version."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from voice_rl.brain_file import Format, refuse_shipped
from voice_rl.errors import InputError
from voice_rl.navigation.actions import BASIC, MOST_ACTIONS, Action, parse_actions
from voice_rl.navigation.memory import IGNORE, MOST_TRIES, Try
from voice_rl.navigation.sizes import FEATURES
from voice_rl.navigation.utterances import LONGEST_STEPS
from voice_rl.settings import read_yaml
from voice_rl.storage import BUNDLED, holds_something

FORMAT = Format("voice_rl.brain", 1)
SHIPPED = BUNDLED / "default.safetensors"


@cache
def weight_shapes() -> dict[str, list[int]]:
    return dict(json.loads((BUNDLED / "shapes.json").read_text()))


@dataclass
class Brain:
    """The ear's weights, those of the actor and critic if it has them, and what was taught."""

    weights: dict[str, np.ndarray]
    move_threshold: float = 0.55
    stop_threshold: float = 0.12  # A needless stop is cheap.
    further_actions: tuple[Action, ...] = ()
    tries: list[Try] = field(default_factory=list)

    @property
    def actions(self) -> tuple[Action, ...]:
        return BASIC + self.further_actions

    def has(self, part: str) -> bool:
        return any(name.startswith(f"{part}.") for name in self.weights)

    def only(self, *parts: str) -> Brain:
        """A new brain with just these networks."""
        return Brain({k: x for k, x in self.weights.items() if k.split(".")[0] in parts})

    def add_actions(self, path: Path) -> None:
        """Takes further actions from a YAML file. One of the same name is redefined."""
        merged = {
            a.name: a for a in (*self.further_actions, *parse_actions(read_yaml(path), f'"{path}"'))
        }
        if len(merged) > MOST_ACTIONS:
            raise InputError(
                f'With "{path}" the brain would have over {MOST_ACTIONS} further actions.'
            )
        self.further_actions = tuple(merged.values())

    @classmethod
    def load(cls, name: str | Path = "default") -> Brain:
        """Opens a file, `default` (the shipped brain) or `blank` (it hears, but knows no word)."""
        if name == "blank":
            return cls.load().only("ear")
        path = SHIPPED if name == "default" else Path(name).expanduser()
        return FORMAT.read(path, partial(_decode, source=f'The brain "{path}"'))

    def save(self, path: Path) -> None:
        tries = list(self.tries)
        nothing = np.zeros((0, FEATURES), np.int8)
        tensors = {
            **self.weights,
            "taught.features": np.concatenate([nothing, *(one.features for one in tries)]),
            "taught.steps": np.array([len(one.features) for one in tries], np.int32),
            "taught.rewards": np.array([one.reward for one in tries], np.float32),
        }
        settings = {
            "move_threshold": self.move_threshold,
            "stop_threshold": self.stop_threshold,
            "actions": {
                a.name: {"x": a.x, "y": a.y, "holds": a.holds} for a in self.further_actions
            },
            "tried": [one.action for one in tries],
        }
        FORMAT.write(path, tensors, settings)


def _decode(tensors: dict[str, np.ndarray], settings: Any, source: str) -> Brain:
    features, steps, rewards = (
        tensors.pop(f"taught.{x}") for x in ("features", "steps", "rewards")
    )
    brain = Brain(
        tensors,
        float(settings["move_threshold"]),
        float(settings["stop_threshold"]),
        parse_actions(settings["actions"], source),
    )
    parts = tuple(part for part in ("actor", "critic") if brain.has(part))
    expected = {k: x for k, x in weight_shapes().items() if k.startswith(("ear", *parts))}
    if {key: list(x.shape) for key, x in tensors.items()} != expected:
        raise ValueError("its networks have other sizes")
    if any(x.dtype not in (np.float16, np.float32) for x in tensors.values()):
        raise ValueError("its weights are not 16- or 32-bit floats")
    if not (0 < brain.move_threshold <= 1 and 0 < brain.stop_threshold <= 1):
        raise ValueError("its thresholds are not between 0 and 1")
    if (
        len(steps) > MOST_TRIES
        or not ((steps > 0) & (steps <= LONGEST_STEPS)).all()
        or features.dtype != np.int8
        or features.shape != (steps.sum(), FEATURES)
        or not set(settings["tried"]) <= {IGNORE, *(action.name for action in brain.actions)}
    ):
        raise ValueError("its taught words do not add up")
    sounds = np.split(features, np.cumsum(steps))[:-1]
    for sound, action, reward in zip(sounds, settings["tried"], rewards, strict=True):
        brain.tries.append(Try(sound, action, float(reward)))
    return brain


def refuse_to_replace(path: Path) -> None:
    """Raises unless writing a new brain here loses nothing that a person made."""
    refuse_shipped(path)
    if holds_something(path):
        try:
            taught = Brain.load(path).tries
        except InputError as error:
            raise InputError(
                f'"{path}" exists and is no brain for steering. Choose another name.'
            ) from error
        if taught:
            raise InputError(
                f'"{path}" holds taught words that would be lost. Choose another name.'
            )
