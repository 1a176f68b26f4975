"""One learner's run in the world: timed, checked as it goes, and resumable."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from voice_rl.navigation.world import arena
from voice_rl.papers.folder import Folder
from voice_rl.papers.navigation import published
from voice_rl.papers.navigation.arenas import ArenaBatch
from voice_rl.papers.navigation.ours import Ours
from voice_rl.papers.navigation.published import Published, Supervised
from voice_rl.papers.navigation.record import PLACES, Record
from voice_rl.papers.navigation.task import DIRECTIONS, IDEAL, Clips

Learner = Published | Ours

# Only the supervised comparison is given the meanings.
METHODS: dict[str, Callable[[Clips, np.random.Generator], Learner]] = {
    "published": lambda clips, rng: Published(clips.sounds, rng),
    "supervised": lambda clips, rng: Supervised(clips.sounds, rng, IDEAL[clips.meanings]),
    "ours": lambda clips, rng: Ours(clips.sounds, rng),
    "uninformed_critic": lambda clips, rng: Ours(clips.sounds, rng, informed=False),
    "no_replay": lambda clips, rng: Ours(clips.sounds, rng, replay=False),
    "published_features": lambda clips, rng: Ours(clips.sounds, rng, features=published.features),
}
ABLATIONS = ("uninformed_critic", "no_replay", "published_features")

# Every learner is checked by one rule: when its utterances have grown by both of these.
CHECK_GROWTH = 1.02
CHECK_UTTERANCES = 32
SAVE_EVERY_S = 10  # of CPU
_WARM_UP_STEPS = 10


@dataclass(frozen=True)
class Run:
    """Lasts for so many ended episodes, or so many utterances."""

    method: str
    seed: int
    episodes: float = math.inf
    utterances: float = math.inf

    @property
    def file(self) -> str:
        return f"runs/{self.method}-{self.seed}.safetensors"

    def record(self, folder: Folder) -> Record:
        """As far as it has been saved."""
        return Record(self.method, self.seed, folder.read_arrays(self.file))

    def progress(self, world: ArenaBatch) -> float:
        return max(len(world.lengths) / self.episodes, world.utterances / self.utterances)


def train(run: Run, clips: Clips, folder: Folder, tell: Callable[[float], None]) -> None:
    """Finishes the run, from wherever it was last saved, and tells its progress from 0 to 1.

    The CPU time covers features, acting, the world and learning. It leaves out the checks, and
    what a process pays once for imports and compiling. Only the published network is saved on the
    way: a run of ours takes seconds.
    """
    torch.set_num_threads(1)
    learner, world = _begin(run, clips)
    for _ in range(_WARM_UP_STEPS):
        learner.step(world)

    began = time.process_time()
    learner, world = _begin(run, clips)
    cpu_s = time.process_time() - began
    record = run.record(folder)
    if record.arrays and isinstance(learner, Published):
        world.restore(record.arrays)
        learner.weights = {name: record.arrays.pop(name).copy() for name in learner.weights}
        cpu_s = float(record.column("cpu_s")[-1])
    else:
        _check(record, learner, world, clips, cpu_s, "start")

    saved_s, checked = cpu_s, record.column("utterances")[-1]
    while (progress := run.progress(world)) < 1:
        tell(progress)
        began = time.process_time()
        learner.step(world)
        cpu_s += time.process_time() - began
        if run.progress(world) >= 1 / 5 and not record.has("fifth"):
            _snapshot(record, "fifth", learner, world, clips)
        if world.utterances >= max(checked * CHECK_GROWTH, checked + CHECK_UTTERANCES):
            _check(record, learner, world, clips, cpu_s)
            checked = world.utterances
            if isinstance(learner, Published) and cpu_s - saved_s >= SAVE_EVERY_S:
                folder.write_arrays(run.file, record.arrays | world.state() | learner.weights)
                saved_s = cpu_s
    _check(record, learner, world, clips, cpu_s, "end")
    # Side by side, short episodes end first, which would flatter the start of the curve.
    lengths = np.array(world.lengths, np.int64)[np.argsort(world.beginnings, kind="stable")]
    folder.write_arrays(run.file, record.arrays | {"lengths": lengths})


def _begin(run: Run, clips: Clips) -> tuple[Learner, ArenaBatch]:
    rng = np.random.default_rng(run.seed)
    learner = METHODS[run.method](clips, rng)
    return learner, ArenaBatch(clips.meanings, learner.arenas, rng)


def _check(
    record: Record, learner: Learner, world: ArenaBatch, clips: Clips, cpu_s: float, stage: str = ""
) -> None:
    """Scores every clip without noise. Nothing of it reaches the learner."""
    actions = learner.actions()
    right = clips.right(actions)
    row = [world.episodes, world.utterances, cpu_s, right, *clips.rms_errors(actions)]
    record.arrays["checks"] = np.array([*record.arrays.get("checks", []), row])
    if right == 1 and not record.has("right"):
        _snapshot(record, "right", learner, world, clips)
    if stage:
        _snapshot(record, stage, learner, world, clips)


def _snapshot(
    record: Record, stage: str, learner: Learner, world: ArenaBatch, clips: Clips
) -> None:
    hidden, outputs = zip(*map(learner.listen, range(len(clips.sounds))), strict=True)
    if isinstance(learner, Ours):
        value = learner.critic(-PLACES.reshape(-1, 2)).reshape(PLACES.shape[:2])
    else:  # This critic knows a place only by the word that is said there.
        v = np.array([x[-1, 2] for x in outputs])
        by_word = np.array([v[clips.meanings == x].mean() for x in range(len(DIRECTIONS))])
        value = by_word[arena.meaning_of(-PLACES)]
    arrays = {
        "episodes": np.array(world.episodes),
        "ended": np.array(len(world.lengths)),
        "actions": learner.actions(),
        "hidden": np.array([x[-1] for x in hidden]),
        "value": value,
        **{f"outputs/{clip}": outputs[clip] for clip in clips.examples().flat},
    }
    record.arrays |= {f"{stage}/{name}": x for name, x in arrays.items()}
