"""What is measured during one run, kept as plain arrays so that it can be saved."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from voice_rl.navigation.world import arena
from voice_rl.papers.navigation.arenas import twelve_paths
from voice_rl.papers.navigation.task import DIRECTIONS, Clips

COSTS = ("episodes", "utterances", "cpu_s")
COLUMNS = (*COSTS, "right", "rms_error", *(f"rms_error_{name}" for name in DIRECTIONS))

_AXIS = np.linspace(-arena.SIZE / 2, arena.SIZE / 2, 60)
PLACES = np.stack(np.meshgrid(_AXIS, _AXIS), -1)  # where the value is mapped, the goal at (0, 0)

Summary = dict[str, "float | None"]


@dataclass
class Record:
    """`arrays` holds `checks`, with a row of COLUMNS for each, and `lengths` of the episodes.

    It also holds snapshots, as STAGE/NAME. The stages are `start`, `right` (when all clips first
    are), `fifth` (of the run) and `end`.
    """

    method: str
    seed: int
    arrays: dict[str, np.ndarray] = field(default_factory=dict)

    def column(self, name: str) -> np.ndarray:
        return self.arrays["checks"][:, COLUMNS.index(name)]

    def has(self, stage: str) -> bool:
        return f"{stage}/actions" in self.arrays

    def at(self, stage: str, name: str) -> np.ndarray:
        return self.arrays[f"{stage}/{name}"]

    def paths(self, stage: str, clips: Clips) -> list[np.ndarray]:
        return twelve_paths(clips.meanings, self.at(stage, "actions"), self.seed)

    def summary(self, clips: Clips) -> Summary:
        """The costs are those until all clips are first right, and None if they never are."""
        right = self.column("right") == 1
        stays_right = np.logical_and.accumulate(right[::-1])[::-1]

        def first(name: str, when: np.ndarray) -> float | None:
            return float(self.column(name)[when][0]) if when.any() else None

        summary = {name: first(name, right) for name in COSTS}
        summary["episodes_to_stay_right"] = first("episodes", stays_right)
        for stage, suffix in [("fifth", "_at_fifth"), ("end", "")]:
            actions, ended = self.at(stage, "actions"), int(self.at(stage, "ended"))
            latest = self.arrays["lengths"][ended * 9 // 10 : ended]
            summary |= {
                f"right{suffix}": clips.right(actions),
                f"rms_error{suffix}": clips.rms_errors(actions)[0],
                f"steps{suffix}": float(latest.mean()) if ended else None,
                f"paths_reached{suffix}": sum(
                    bool(arena.reached(path[-1])) for path in self.paths(stage, clips)
                ),
            }
        return summary | {f"total_{name}": float(self.column(name)[-1]) for name in COSTS}


def median(summaries: Sequence[Summary]) -> Summary:
    """Over seeds. A seed that never got there counts as the slowest."""
    middle = {
        name: np.median([math.inf if x[name] is None else x[name] for x in summaries])
        for name in summaries[0]
    }
    return {name: tidy(x) for name, x in middle.items()}


def tidy(number: float | None) -> float | None:
    """As it is written in JSON and CSV."""
    if number is None or math.isinf(number):
        return None
    return int(number) if number == int(number) else round(float(number), 4)
