"""`voice-rl cut`"""

from __future__ import annotations

import importlib
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from voice_rl.audio.files import sound_files
from voice_rl.cli import Results
from voice_rl.errors import InputError
from voice_rl.navigation.world.cutting import cut_words, read_transcripts
from voice_rl.progress import track


def main(arguments: Namespace) -> Results:
    said = read_transcripts(arguments.transcripts)
    paths = [x for folder in arguments.folders for x in sound_files(folder) if x.resolve() in said]
    if not paths:
        raise InputError(
            f'"{arguments.transcripts}" names none of these recordings. Each of its lines needs '
            "a path from its own folder, a tab, and the words."
        )
    importlib.import_module("pocketsphinx")
    texts = [said[path.resolve()] for path in paths]
    with ProcessPoolExecutor() as pool:
        counts = pool.map(partial(cut_words, out=arguments.out), paths, texts, chunksize=20)
        clips = sum(track(counts, "Cutting", len(paths)))
    yield {"clips": clips}, f"Wrote {clips} words to {arguments.out}."
