"""A brain: one safetensors file with all that was learned, its settings and a format version."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from voice_rl.brains.file import Format
from voice_rl.errors import InputError
from voice_rl.motion.action_tables import MOST_ACTIONS, Errands, parse_file, parse_stored, stored
from voice_rl.motion.actions import BASIC, CUES, STOP, Action, Place
from voice_rl.navigation import migration
from voice_rl.navigation.sizes import KINDS, LOOK_THRESHOLD, ONE_STAGE_WINDOW
from voice_rl.perception.frozen import weight_shapes
from voice_rl.perception.sizes import FEATURES
from voice_rl.perception.utterances import LONGEST_STEPS
from voice_rl.settings import read_yaml
from voice_rl.storage import BUNDLED, user_path
from voice_rl.teaching.memory import IGNORE, MOST_TRIES, Try

FORMAT = Format("voice_rl.brain", 3)
SHIPPED = BUNDLED / "default.safetensors"
# Above one half, a stop that is as likely as not goes unheard. Near zero, any sound is a command.
_THRESHOLDS = {"move_threshold": (0.25, 0.999), "stop_threshold": (0.01, 0.5)}
# The networks that a brain may have. `actor` is format 1's, which has one stage.
_PARTS = (("ear",), ("ear", "reflex", "judge"), ("ear", "actor"))
_EAR_OUTPUT = "ear.features.weight"


@dataclass
class Brain:
    """The ear's weights, those of the actor and critic if it has them, and what was taught."""

    weights: dict[str, np.ndarray]
    move_threshold: float = 0.8
    stop_threshold: float = 0.3  # A missed stop costs more than a needless one.
    further_actions: tuple[Action, ...] = ()
    tries: list[Try] = field(default_factory=list)

    @property
    def actions(self) -> tuple[Action, ...]:
        return BASIC + self.further_actions

    @property
    def meanings(self) -> dict[str, Action]:
        """All that a word can be taught to mean. A user's own action wins over a cue."""
        return {action.name: action for action in (*BASIC, *CUES, *self.further_actions)}

    @cached_property
    def has_shipped_ear(self) -> bool:
        """The cues were learned on its features, and mean nothing to another."""
        with safe_open(SHIPPED, "np") as file:
            return np.array_equal(file.get_tensor(_EAR_OUTPUT), self.weights[_EAR_OUTPUT])

    def has(self, part: str) -> bool:
        return any(name.startswith(f"{part}.") for name in self.weights)

    def only(self, *parts: str) -> Brain:
        """A new brain with just these networks."""
        return Brain({k: x for k, x in self.weights.items() if k.split(".")[0] in parts})

    def add_actions(self, path: Path) -> Errands:
        """Takes further actions from a YAML file. Returns their steps, which no brain holds."""
        path = user_path(path)
        actions, errands = parse_file(read_yaml(path), f'"{path}"')
        for action in actions:
            if isinstance(self.meanings.get(action.name), Place):
                raise InputError(
                    f'"{path}" has "{action.name}", which would replace the remembered place. '
                    "Choose another name, or drop the place with voice-rl brain forget."
                )
        self.add(*actions)
        return errands

    def add(self, *actions: Action) -> None:
        """One of the same name is redefined."""
        merged = {action.name: action for action in (*self.further_actions, *actions)}
        if len(merged) > MOST_ACTIONS:
            raise InputError(f"A brain has room for {MOST_ACTIONS} further actions and places.")
        self.further_actions = tuple(merged.values())

    def forget(self, name: str) -> int:
        """Drops an action's tries, and a place itself. Returns how many tries went."""
        words = {x.features.tobytes() for x in self.tries if x.action == name and x.reward > 0}
        # Showing a word also punished what it was taken for, perhaps its shipped meaning.
        kept = [
            x
            for x in self.tries
            if x.action != name and not (x.reward < 0 and x.features.tobytes() in words)
        ]
        dropped, self.tries[:] = len(self.tries) - len(kept), kept
        self.further_actions = tuple(
            x for x in self.further_actions if not (x.name == name and isinstance(x, Place))
        )
        return dropped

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
            "actions": stored(self.further_actions),
            "tried": [one.action for one in tries],
        }
        FORMAT.write(path, tensors, settings)


def _decode(tensors: dict[str, np.ndarray], settings: Any, version: int, source: str) -> Brain:
    features, steps, rewards = (
        tensors.pop(f"taught.{x}") for x in ("features", "steps", "rewards")
    )
    thresholds = float(settings["move_threshold"]), float(settings["stop_threshold"])
    if version == 1 and migration.was_shipped(tensors, thresholds):
        brain = Brain.load()
    else:
        brain = Brain(
            migration.with_wider_critic(tensors) if version == 1 else tensors, *thresholds
        )
    brain.further_actions = parse_stored(settings["actions"], source)
    _check_networks(brain)
    _check_that_it_can_stop(brain)
    if (
        len(steps) > MOST_TRIES
        or not ((steps > 0) & (steps <= LONGEST_STEPS)).all()
        or features.dtype != np.int8
        or features.shape != (steps.sum(), FEATURES)
        or not set(settings["tried"]) <= {IGNORE, *brain.meanings}
    ):
        raise ValueError("its taught words do not add up")
    sounds = np.split(features, np.cumsum(steps))[:-1]
    for sound, action, reward in zip(sounds, settings["tried"], rewards, strict=True):
        brain.tries.append(Try(sound, action, float(reward)))
    return brain


def _check_networks(brain: Brain) -> None:
    weights, critic = brain.weights, ("critic",) * brain.has("critic")
    if {key: list(x.shape) for key, x in weights.items()} not in [
        {key: x for key, x in weight_shapes().items() if key.startswith(parts + critic)}
        for parts in _PARTS
    ]:
        raise ValueError("its networks have other sizes")
    for key, x in weights.items():
        if key.endswith(".weight") and key.replace("weight", "scale") in weights:
            if x.dtype != np.int8:
                raise ValueError("its scaled weights are not bytes")
        elif x.dtype not in (np.float16, np.float32):
            raise ValueError("its weights are not 16- or 32-bit floats")
        elif x.dtype == np.float32 and np.abs(x).max() > np.finfo(np.float16).max:
            raise ValueError("its weights are large enough to overflow")


def _check_that_it_can_stop(brain: Brain) -> None:
    for name, (least, most) in _THRESHOLDS.items():
        if not least <= (value := getattr(brain, name)) <= most:
            raise ValueError(f"its {name} is {value:g}, outside {least} to {most}")
    if brain.has("judge"):
        looks = _likeliest(brain, "reflex.choice", slice(1, None)) >= LOOK_THRESHOLD
        stop = slice(KINDS.index(STOP), KINDS.index(STOP) + 1)
        can_stop = looks and _likeliest(brain, "judge.kind.2", stop) >= brain.stop_threshold
    elif brain.has("actor"):
        likeliest = _likeliest(brain, "actor.choice", slice(-1, None))
        can_stop = ONE_STAGE_WINDOW * likeliest >= brain.stop_threshold
    else:
        return
    if not can_stop:
        raise ValueError("no sound could make its actor stop")


def _likeliest(brain: Brain, layer: str, outputs: slice) -> float:
    """How likely a last layer can make one of these outputs, given inputs within ±1."""
    weight, bias = (brain.weights[f"{layer}.{x}"].astype(float) for x in ("weight", "bias"))
    lead = bias[outputs, None] - bias + np.abs(weight[outputs, None] - weight).sum(2)
    return float(np.exp(lead.min(1).max()))
