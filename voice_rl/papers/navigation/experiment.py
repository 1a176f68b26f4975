"""The whole reproduction: which runs there are, and what is written about them."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from types import ModuleType

from voice_rl import __version__
from voice_rl.papers.folder import Folder
from voice_rl.papers.navigation import ours, published
from voice_rl.papers.navigation.figures import FIGURES
from voice_rl.papers.navigation.record import COLUMNS, Record, Summary, median, tidy
from voice_rl.papers.navigation.report import report
from voice_rl.papers.navigation.runs import ABLATIONS, METHODS, Run, train
from voice_rl.papers.navigation.task import Clips
from voice_rl.papers.navigation.workers import spread

OUR_UTTERANCES = 24_000
SUPERVISED_EPISODES = 2000  # at most; twice what the paper needed
_OUTPUTS = ("runs", "report.md", "results.csv", "curves.csv", "steps.csv", *FIGURES)
_STEPS_PER_EPISODE = 12  # roughly, for the progress bar


@dataclass(frozen=True)
class Plan:
    seeds: tuple[int, ...]  # The published method and the supervised one use the first.
    episodes: int  # of the published method

    def runs(self) -> list[Run]:
        """The longest comes first, so that the others share the remaining cores."""
        return [
            Run("published", self.seeds[0], episodes=self.episodes),
            Run("supervised", self.seeds[0], episodes=min(self.episodes, SUPERVISED_EPISODES)),
            *(
                Run(method, seed, utterances=OUR_UTTERANCES)
                for method in ("ours", *ABLATIONS)
                for seed in self.seeds
            ),
        ]


def reproduce(clips: Clips, plan: Plan, out: Path) -> dict[str, Summary]:
    """Does the runs that `out` does not yet hold. Returns each method's median over its seeds."""
    settings = {
        "paper": "navigation",
        "version": __version__,
        "clips": len(clips.sounds),
        "recordings": clips.fingerprint(),
        **asdict(plan),
        "published": _constants(published),
        "ours": {"utterances": OUR_UTTERANCES, **_constants(ours)},
    }
    folder = Folder(out, settings, _OUTPUTS)
    to_do = [run for run in plan.runs() if not run.record(folder).has("end")]
    spread(
        [partial(train, run, clips, folder) for run in to_do],
        [min(run.utterances, run.episodes * _STEPS_PER_EPISODE) for run in to_do],
        "Learning to navigate",
    )

    records = [run.record(folder) for run in plan.runs()]
    summaries = [(record, record.summary(clips)) for record in records]
    medians = {name: median([x for of, x in summaries if of.method == name]) for name in METHODS}
    _write_tables(folder, summaries)
    by_method = {name: [x for x in records if x.method == name] for name in METHODS}
    for name, draw in FIGURES.items():
        folder.write_figure(name, draw(clips, by_method))
    folder.write_text("report.md", report(medians, len(clips.sounds), plan.seeds))
    return medians


def _constants(module: ModuleType) -> dict[str, object]:
    """Kept in the settings, so that after editing one nobody resumes into old results."""
    return {
        name.lower(): value
        for name, value in vars(module).items()
        if name.isupper() and isinstance(value, int | float | dict)
    }


def _write_tables(folder: Folder, summaries: list[tuple[Record, Summary]]) -> None:
    def row(record: Record, numbers: Summary) -> dict[str, object]:
        cells = {name: tidy(x) for name, x in numbers.items()}
        return {"method": record.method, "seed": record.seed, **cells}

    folder.write_csv("results.csv", [row(*pair) for pair in summaries])
    curves = [
        row(record, dict(zip(COLUMNS, check, strict=True)))
        for record, _ in summaries
        for check in record.arrays["checks"]
    ]
    folder.write_csv("curves.csv", curves)
    steps = [
        row(record, {"episode": episode, "steps": length})
        for record, _ in summaries
        for episode, length in enumerate(record.arrays["lengths"], 1)
    ]
    folder.write_csv("steps.csv", steps)
