"""`voice-rl voices`"""

from __future__ import annotations

from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from voice_rl.cli import Results
from voice_rl.navigation.world import voice_sets
from voice_rl.progress import track


def main(arguments: Namespace) -> Results:
    lines = getattr(voice_sets, f"{arguments.kind}_lines")()
    for voice in dict.fromkeys(line.voice for line in lines):
        voice.prepare()
    with ProcessPoolExecutor() as pool:
        recorded = pool.map(
            partial(voice_sets.Line.record, root=arguments.out), lines, chunksize=20
        )
        clips = sum(1 for _ in track(recorded, "Speaking", len(lines)))
    yield {"clips": clips}, f"{arguments.out} holds {clips} recordings."
