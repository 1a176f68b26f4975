"""A brain: one safetensors file with all that was learned, its settings and a format version."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from voice_rl.brains.file import Format
from voice_rl.errors import InputError
from voice_rl.motion.actions import BASIC, MOST_ACTIONS, Action, action_table, parse_actions
from voice_rl.navigation.trigger import WINDOW
from voice_rl.perception.frozen import weight_shapes
from voice_rl.perception.sizes import FEATURES
from voice_rl.perception.utterances import LONGEST_STEPS
from voice_rl.settings import read_yaml
from voice_rl.storage import BUNDLED, user_path
from voice_rl.teaching.memory import IGNORE, MOST_TRIES, Try

FORMAT = Format("voice_rl.brain", 1)
SHIPPED = BUNDLED / "default.safetensors"
# Above one half, a stop that is as likely as not goes unheard. Near zero, any sound is a command.
_THRESHOLDS = {"move_threshold": (0.25, 0.99), "stop_threshold": (0.01, 0.5)}


@dataclass
class Brain:
    """The ear's weights, those of the actor and critic if it has them, and what was taught."""

    weights: dict[str, np.ndarray]
    move_threshold: float = 0.55
    stop_threshold: float = 0.12  # A missed stop costs more than a needless one.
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
        path = user_path(path)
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
        path = SHIPPED if name == "default" else user_path(name)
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
            "actions": action_table(self.further_actions),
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
    _check_that_it_can_stop(brain)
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


def _check_that_it_can_stop(brain: Brain) -> None:
    for name, (least, most) in _THRESHOLDS.items():
        if not least <= (value := getattr(brain, name)) <= most:
            raise ValueError(f"its {name} is {value:g}, outside {least} to {most}")
    if any(np.abs(x).max() > np.finfo(np.float16).max for x in brain.weights.values()):
        raise ValueError("its weights are large enough to overflow")
    if brain.has("actor"):
        weight, bias = (
            brain.weights[f"actor.choice.{x}"].astype(float) for x in ("weight", "bias")
        )
        # The actor's memory gives numbers within ±1, which bounds how far stop can lead the rest.
        lead = bias[-1] - bias + np.abs(weight[-1] - weight).sum(1)
        if WINDOW * np.exp(lead.min()) < brain.stop_threshold:
            raise ValueError("no sound could make its actor stop")
