"""The paper's Figures 2 to 6, with our learner on the same axes, and three of our own."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.navigation.world import arena
from voice_rl.papers.navigation.ours import ARENAS
from voice_rl.papers.navigation.record import Record
from voice_rl.papers.navigation.runs import ABLATIONS
from voice_rl.papers.navigation.task import DIRECTIONS, IDEAL, Clips

Records = Mapping[str, Sequence[Record]]  # by method, one for each seed

LABELS = {
    "published": "Published method",
    "supervised": "Published network, supervised",
    "ours": "Ours",
    "uninformed_critic": "Ours, uninformed critic",
    "no_replay": "Ours, no replay",
    "published_features": "Ours, published features",
}
_COLOURS = dict(zip(LABELS, ["black", "grey", "C3", "C0", "C2", "C1"], strict=True))
_COMPARED = ("published", "supervised", "ours")
_WALLS = (-arena.SIZE / 2, arena.SIZE / 2)


def _grid(
    title: str, rows: int, columns: int, size: tuple[float, float], share: bool = True
) -> tuple[Figure, np.ndarray]:
    """`size` is one panel's, in inches."""
    figure = Figure((columns * size[0], rows * size[1] + 0.4), layout="constrained")
    figure.suptitle(title)
    return figure, figure.subplots(rows, columns, sharex=share, sharey=share, squeeze=False)


def _stages(records: Records, *stages: str) -> list[tuple[Record, str]]:
    """The first seed of the published method and then of ours, at each stage."""
    return [(records[method][0], stage) for method in ("published", "ours") for stage in stages]


def _title(record: Record, stage: str) -> str:
    when = f"{record.at(stage, 'episodes'):,} episodes" if record.has(stage) else "never all right"
    return f"{LABELS[record.method]}\n{when}"


def _draw_arena(axes: Axes) -> None:
    axes.add_patch(Circle((0, 0), arena.GOAL_RADIUS, fill=False))
    axes.set(xlim=_WALLS, ylim=_WALLS, aspect="equal")


def _draw_curves(axes: Axes, records: Sequence[Record], x: str, y: str) -> None:
    """One line for each seed."""
    for index, record in enumerate(records):
        label, colour = None if index else LABELS[record.method], _COLOURS[record.method]
        axes.plot(record.column(x)[1:], record.column(y)[1:], colour, lw=0.8, label=label)
    axes.set_xscale("log")


def waveforms(clips: Clips, records: Records) -> Figure:
    figure, grid = _grid("Figure 2. One recording of each word", 1, 4, (2.6, 2))
    for axes, name, (clip, _) in zip(grid.flat, DIRECTIONS, clips.examples(), strict=True):
        sound = clips.sounds[clip]
        axes.plot(np.arange(len(sound)) / RATE_HZ, sound / np.abs(sound).max(), "black", lw=0.4)
        axes.set(title=name, xlabel="Seconds")
    return figure


def steps(clips: Clips, records: Records) -> Figure:
    figure, ((axes,),) = _grid("Figure 3. Steps to the goal", 1, 1, (7, 3.6))
    for method in _COMPARED:
        for index, record in enumerate(records[method]):
            lengths = record.arrays["lengths"]
            # Means over spans of equal width on the logarithmic axis. The first holds all the
            # episodes that our arenas begin at once.
            ends = np.unique(np.geomspace(min(ARENAS, len(lengths)), len(lengths), 30).round())
            means = [span.mean() for span in np.split(lengths, ends.astype(int))[:-1]]
            label = None if index else LABELS[method]
            axes.loglog(ends, means, ".-", color=_COLOURS[method], lw=1, ms=3, label=label)
    axes.set(xlabel="Episodes", ylabel="Mean steps")
    axes.legend()
    return figure


def paths(clips: Clips, records: Records) -> Figure:
    figure, grid = _grid("Figure 4. Twelve paths without noise", 1, 4, (2.6, 3))
    for axes, (record, stage) in zip(grid.flat, _stages(records, "fifth", "end"), strict=True):
        for side in (_WALLS, _WALLS[::-1]):
            axes.plot(_WALLS, side, "lightgrey", lw=0.8)
        for path in record.paths(stage, clips):
            axes.plot(*path.T, ".-", ms=3, lw=1)
        _draw_arena(axes)
        axes.set_title(_title(record, stage))
    return figure


def outputs(clips: Clips, records: Records) -> Figure:
    figure, grid = _grid("Figure 5. Outputs during two recordings of each word", 4, 4, (2.6, 1.8))
    for row, (record, stage) in zip(grid, _stages(records, "fifth", "end"), strict=True):
        for axes, examples, ideal in zip(row, clips.examples(), IDEAL, strict=True):
            for clip, style in zip(examples, ["-", "--"], strict=True):
                trace, samples = record.at(stage, f"outputs/{clip}"), len(clips.sounds[clip])
                time_s = np.linspace(0, samples / RATE_HZ, len(trace) + 1)[1:]
                for index, line in enumerate(trace.T):
                    axes.plot(time_s, line, f"C{index}{style}", lw=1)
            for index, level in enumerate(ideal):
                axes.axhline(level, color=f"C{index}", lw=4, alpha=0.15)
        row[0].set(ylabel=_title(record, stage), ylim=(-0.5, 0.5))
    for top, bottom, name in zip(grid[0], grid[-1], DIRECTIONS, strict=True):
        top.set_title(name)
        bottom.set_xlabel("Seconds")
    names = ["$A_x$ (band: ideal)", "$A_y$", "$V$"]
    figure.legend(grid[0, 0].lines[:3], names, loc="outside lower center", ncols=3)
    return figure


def errors(clips: Clips, records: Records) -> Figure:
    figure, grid = _grid("Figure 6. RMS error from the ideal outputs", 1, 4, (2.6, 3))
    for axes, name in zip(grid.flat, DIRECTIONS, strict=True):
        for method in _COMPARED:
            _draw_curves(axes, records[method], "episodes", f"rms_error_{name}")
        axes.set(title=name, xlabel="Episodes")
    grid[0, 0].set_ylim(bottom=0)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def ablations(clips: Clips, records: Records) -> Figure:
    figure, grid = _grid(
        "What each change buys, with a line for each seed", 2, 3, (3.4, 2.4), False
    )
    for column, ablation in zip(grid.T, ABLATIONS, strict=True):
        for axes, measure in zip(column, ["right", "rms_error"], strict=True):
            for method in ("published", ablation, "ours"):
                _draw_curves(axes, records[method], "utterances", measure)
        column[0].set(ylim=(0, 1.03), title=LABELS[ablation])
        column[1].set(ylim=(0, 0.45), xlabel="Utterances")
        column[1].legend(fontsize="x-small", loc="upper right")
    grid[0, 0].set_ylabel("Share of clips right")
    grid[1, 0].set_ylabel("RMS error")
    return figure


def values(clips: Clips, records: Records) -> Figure:
    figure, grid = _grid("The critic's value, with the goal at the centre", 1, 4, (2.6, 2.8))
    for axes, (record, stage) in zip(grid.flat, _stages(records, "right", "end"), strict=True):
        if record.has(stage):
            value = record.at(stage, "value")
            axes.imshow(value, origin="lower", extent=_WALLS * 2, vmin=0, vmax=0.4)
        _draw_arena(axes)
        axes.set_title(_title(record, stage))
    figure.colorbar(grid[0, -1].images[0], ax=grid, shrink=0.7, label="$V$")
    return figure


def hidden_states(clips: Clips, records: Records) -> Figure:
    title = "The last hidden layer after each clip, on its two main components"
    figure, grid = _grid(title, 2, 3, (2.8, 2.6), False)
    stages = _stages(records, "start", "right", "end")
    for axes, (record, stage) in zip(grid.flat, stages, strict=True):
        if record.has(stage):
            hidden = record.at(stage, "hidden")
            u, s, _ = np.linalg.svd(hidden - hidden.mean(0), full_matrices=False)
            for meaning, name in enumerate(DIRECTIONS):
                axes.plot(*(u * s)[clips.meanings == meaning, :2].T, "o", ms=4, label=name)
        axes.set(title=_title(record, stage), xticks=[], yticks=[])
    figure.legend(handles=grid[0, 0].lines, loc="outside lower center", ncols=4)
    return figure


FIGURES: dict[str, Callable[[Clips, Records], Figure]] = {
    "figure2_waveforms.png": waveforms,
    "figure3_steps.png": steps,
    "figure4_paths.png": paths,
    "figure5_outputs.png": outputs,
    "figure6_errors.png": errors,
    "ablations.png": ablations,
    "values.png": values,
    "hidden_states.png": hidden_states,
}
