"""Runs all five experiments for both agents, and fills the output folder."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from voice_rl.dialogue.world.training_world import TrainingWorld
from voice_rl.papers.dialogue import report
from voice_rl.papers.dialogue.runs import PublishedRuns, ours
from voice_rl.papers.dialogue.sizes import PRESETS
from voice_rl.papers.dialogue.task import EXPERIMENTS, Outcome, Task
from voice_rl.papers.folder import Folder

_OUTPUTS = ("work", "table2.csv", "curves.csv", "figure2.png", "report.md")


def reproduce(world: TrainingWorld, preset: str, out: Path) -> dict[str, Any]:
    """Each finished part is kept, and is not run again."""
    sizes, task = PRESETS[preset], Task(world)
    settings = {
        "preset": preset,
        **asdict(sizes),
        "seed": world.seed,
        "things": {thing.name: len(thing.photos) for thing in world.things},
        "photos": zlib.crc32(np.array(sorted(world.split.record.photos)).tobytes()),
        "speech": world.speech.source,
        "language": world.judge.recognizer.language,
    }
    folder = Folder(out, settings, _OUTPUTS)

    def kept(name: str, run: Callable[[], Outcome]) -> Outcome:
        if not (arrays := folder.read_arrays(f"work/{name}.safetensors")):
            arrays = {key: np.asarray(x) for key, x in run()._asdict().items()}
            folder.write_arrays(f"work/{name}.safetensors", arrays)
        return Outcome(float(arrays["accuracy"]), arrays["curve"])

    published = PublishedRuns(task, sizes, folder)
    methods: dict[str, Callable[..., Outcome]] = {
        "published": published.run,
        "ours": partial(ours, task, dialogues=sizes.dialogues_of_ours),
    }
    outcomes = {
        method: {key: kept(f"{method}_{key}", partial(run, x)) for key, x in EXPERIMENTS.items()}
        for method, run in methods.items()
    }
    folder.write_csv("table2.csv", report.table_rows(outcomes))
    folder.write_csv("curves.csv", report.curve_rows(outcomes))
    folder.write_figure("figure2.png", report.figure(outcomes))
    unsaid = [thing.name for thing in world.things if thing.name not in published.names]
    folder.write_text("report.md", report.report(outcomes, sizes, world, unsaid))
    return {
        method: {
            "accuracy": round(results["both"].accuracy, 4),
            "dialogues": int(results["both"].curve[-1, 0]),
            "by_experiment": {key: round(x.accuracy, 4) for key, x in results.items()},
        }
        for method, results in outcomes.items()
    }
