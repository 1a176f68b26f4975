"""A dialogue brain: the agent, and the record of what it was trained on."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from voice_rl.audio.spectrum import RATE_HZ, to_int16
from voice_rl.brains.file import Format
from voice_rl.dialogue.agent import KEPT, SHORTLIST, Agent, Answers
from voice_rl.dialogue.chooser import FEATURES, NAMED, Chooser, Situation
from voice_rl.dialogue.names import Names
from voice_rl.dialogue.record import TrainingRecord
from voice_rl.dialogue.sizes import EMBEDDING, MOST_CLUSTERS
from voice_rl.perception.senses import HEARD, SEEN
from voice_rl.perception.turns import LONGEST_STEPS
from voice_rl.storage import BUNDLED, user_path

FORMAT = Format("voice_rl.dialogue", 1)
SHIPPED = BUNDLED / "dialogue.safetensors"
_SENSES = ("ear_view", "embedding", "centres", "looks")
_SCENES = ("clusters", "colours", "liked", "choices", "said", "rewards")


@dataclass
class DialogueBrain:
    agent: Agent
    record: TrainingRecord  # for whoever scores it; the agent never reads this

    @classmethod
    def load(cls, name: str | Path = "default") -> DialogueBrain:
        """Opens a file, or `default`: the shipped brain, which knows the drawn foods."""
        return FORMAT.read(SHIPPED if name == "default" else user_path(name), _decode)

    def save(self, path: Path) -> None:
        agent, names = self.agent, self.agent.names
        sounds = [names.sound(number) for number in names.candidates.flatten().tolist()]
        tensors = {
            **{name: getattr(agent, name).half().numpy() for name in _SENSES},
            **{f"chooser.{key}": x.numpy() for key, x in agent.chooser.state_dict().items()},
            "names.sounds": to_int16(np.concatenate(sounds)),
            "names.lengths": np.array(list(map(len, sounds))),
            "names.beliefs": names.beliefs,
        }
        for index, (answers, rewards) in enumerate(list(agent.replay)):
            situation, choices, said, _ = answers
            parts = (*(x.numpy() for x in situation), choices, said, rewards)
            for name, part in zip(("heard", *_SCENES), parts, strict=True):
                tensors[f"replay.{index}.{name}"] = part
        record = {key: sorted(x) for key, x in vars(self.record).items()}
        FORMAT.write(path, tensors, {"familiar": agent.familiar, "taught": agent.taught, **record})


def _decode(tensors: dict[str, np.ndarray], settings: Any, version: int) -> DialogueBrain:
    def take(name: str, *shape: int | range, below: int = 0, least: int = 0) -> np.ndarray:
        """Floats, or with `below` whole numbers."""
        x = tensors.pop(name)
        allowed = [size if isinstance(size, range) else [size] for size in shape]
        if x.ndim != len(shape) or not all(n in ok for n, ok in zip(x.shape, allowed, strict=True)):
            raise ValueError(f"{name} has another size")
        low, high = (least, below - 1) if below else (-6e4, 6e4)
        if x.dtype.kind != ("i" if below else "f") or x.min() < low or x.max() > high:
            raise ValueError(f"{name} is out of range")
        return x.astype(np.int64 if below else np.float32)

    centres = take("centres", range(1, MOST_CLUSTERS + 1), EMBEDDING)
    count = len(centres)
    senses = (
        take("ear_view", HEARD + 1, FEATURES),
        take("embedding", SEEN + 1, EMBEDDING),
        centres,
        take("looks", range(1, 1025), SEEN),
    )
    chooser = Chooser(count)
    shapes = {key: x.shape for key, x in chooser.state_dict().items()}
    chooser.load_state_dict({k: torch.tensor(take(f"chooser.{k}", *x)) for k, x in shapes.items()})

    beliefs = take("names.beliefs", count, range(1, SHORTLIST + 1))
    lengths = take("names.lengths", beliefs.size, least=1, below=2 * RATE_HZ)
    samples = take("names.sounds", int(lengths.sum()), least=-(2**15), below=2**15)
    sounds = np.split((samples / 2**15).astype(np.float32), np.cumsum(lengths)[:-1])
    names = Names(sounds.__getitem__, np.arange(beliefs.size).reshape(count, -1), beliefs)

    replay = []
    for at in (f"replay.{i}." for i in range(2 * KEPT) if f"replay.{i}.heard" in tensors):
        rewards = take(at + "rewards", range(1, 65))
        scenes = len(rewards)
        situation = Situation(
            torch.tensor(take(at + "heard", range(2, 2 * LONGEST_STEPS), FEATURES)).half(),
            torch.tensor(take(at + "clusters", scenes, 2, below=count)),
            torch.tensor(take(at + "colours", scenes, 2, 3)),
            torch.tensor(take(at + "liked", scenes, 3)),
        )
        choices = take(at + "choices", scenes, below=len(NAMED))
        said = take(at + "said", scenes, 2, least=-1, below=beliefs.shape[1])
        replay.append((Answers(situation, choices, said, np.ones(scenes)), rewards))
    taught = int(settings["taught"])
    if tensors or not 0 <= min(taught, KEPT) <= len(replay):
        raise ValueError("its dialogues do not add up")

    view, embedding, centred, looks = map(torch.from_numpy, senses)
    familiar = float(settings["familiar"])
    if not -1 <= familiar < 1:
        raise ValueError("its threshold for a familiar picture is out of range")
    pairs, combined = (frozenset(map(tuple, settings[x])) for x in ("pairs", "combinations"))
    return DialogueBrain(
        Agent(view, embedding, centred, looks, familiar, chooser, names, replay, taught),
        TrainingRecord(frozenset(settings["photos"]), pairs, combined),
    )
