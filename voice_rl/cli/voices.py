"""`voice-rl voices`"""

from __future__ import annotations

from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from voice_rl.cli import Results
from voice_rl.navigation.world.voice_sets import Line, guide_lines, testing_lines, training_lines
from voice_rl.progress import track


def main(arguments: Namespace) -> Results:
    lines = {"guide": guide_lines, "training": training_lines, "testing": testing_lines}[
        arguments.kind
    ]()
    for voice in dict.fromkeys(line.voice for line in lines):
        voice.prepare()
    with ProcessPoolExecutor() as pool:
        recorded = pool.map(partial(Line.record, root=arguments.out), lines, chunksize=20)
        clips = sum(1 for _ in track(recorded, "Speaking", len(lines)))
    yield {"clips": clips}, f"{arguments.out} holds {clips} recordings."
