"""`voice-rl reproduce navigation`"""

from __future__ import annotations

from argparse import Namespace

from voice_rl.cli import Results
from voice_rl.papers.navigation.task import Clips
from voice_rl.storage import BUNDLED


def main(arguments: Namespace) -> Results:
    clips = Clips.read(arguments.data or BUNDLED / "guide", arguments.words)
    # torch and numba take seconds to import, so bad recordings are found first.
    from voice_rl.papers.navigation.experiment import Plan, reproduce
    from voice_rl.papers.navigation.report import headline

    seeds = tuple(range(arguments.seed, arguments.seed + arguments.seeds))
    medians = reproduce(clips, Plan(seeds, arguments.episodes), arguments.out)
    yield medians, f"{headline(medians)}\nWrote {arguments.out / 'report.md'}."
