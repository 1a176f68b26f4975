"""The results in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from voice_rl.papers.folder import markdown_table
from voice_rl.papers.navigation.figures import FIGURES, LABELS
from voice_rl.papers.navigation.record import Summary

_UNTIL_RIGHT = {
    "episodes": ("Episodes", ",.0f"),
    "utterances": ("Utterances", ",.0f"),
    "cpu_s": ("CPU (s)", ".2f"),
    "episodes_to_stay_right": ("Episodes to stay right", ",.0f"),
}
_AT_THE_END = {
    "total_episodes": ("Episodes", ",.0f"),
    "total_utterances": ("Utterances", ",.0f"),
    "total_cpu_s": ("CPU (s)", ".1f"),
    "right": ("Clips right", ".1%"),
    "rms_error": ("RMS error", ".3f"),
    "steps": ("Steps to the goal", ".1f"),
    "paths_reached": ("Paths of 12 that arrive", ".0f"),
}


def _table(medians: Mapping[str, Summary], columns: Mapping[str, tuple[str, str]]) -> str:
    def cells(summary: Summary) -> list[str]:
        return [
            "never" if summary[name] is None else format(summary[name], form)
            for name, (_, form) in columns.items()
        ]

    header = ["Method", *(title for title, _ in columns.values())]
    return markdown_table(header, ([LABELS[name], *cells(x)] for name, x in medians.items()))


def headline(medians: Mapping[str, Summary]) -> str:
    def line(method: str) -> str:
        x = medians[method]
        outcome = (
            f"not all clips right in {x['total_episodes']:,.0f} episodes"
            if x["episodes"] is None
            else f"all clips right after {x['episodes']:,.0f} episodes, "
            f"{x['utterances']:,.0f} utterances and {x['cpu_s']:.2f} s of CPU"
        )
        return f"{LABELS[method]}: {outcome}; final RMS error {x['rms_error']:.3f}."

    return f"{line('published')}\n{line('ours')}"


def report(medians: Mapping[str, Summary], clips: int, seeds: Sequence[int]) -> str:
    figures = "\n\n".join(f"![{name}]({name})" for name in FIGURES)
    return f"""# Navigation by voice

Egoshi and Shibata's learner beside ours, on {clips} clips, from random weights and with reward at
the goal only. The paper, on its own 60 recordings, converges in about 10,000 of 50,000 episodes,
and in about 1,000 when supervised.

The published network ran with seed {seeds[0]}. Figures for ours and its ablations are medians over
seeds {", ".join(map(str, seeds))}; pictures of one run show the first.

## Until all clips are right

A clip is right when its action, without noise, lies in its word's 90° sector. These are the clips
that were learned from, as in the paper. Episodes and utterances are summed over all arenas, and
include episodes under way.

{_table(medians, _UNTIL_RIGHT)}

## At the end

{_table(medians, _AT_THE_END)}

`results.csv` has these for every seed, `curves.csv` every check, and `steps.csv` every episode.
`settings.json` has the seeds and each method's constants.

## Figures

{figures}
"""
