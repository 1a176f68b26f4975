"""`voice-rl train`"""

from __future__ import annotations

import time
from argparse import Namespace

from voice_rl.cli import Results
from voice_rl.cli.training import read_backgrounds, training_files
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.world.practice import TrainingArenas
from voice_rl.navigation.world.recordings import find_words
from voice_rl.navigation.world.scenes import Scenes


def main(arguments: Namespace) -> Results:
    words = find_words(arguments.folder, arguments.words)
    further = find_words(arguments.also, arguments.words) if arguments.also else []
    ear = Brain.load(arguments.ear)
    with training_files(arguments.out) as (out, checkpoint):
        augmentation, talk = read_backgrounds(arguments)
        world = TrainingArenas(Scenes(words, augmentation, talk, further), arguments.seed)
        # torch takes seconds to import, so bad input is found first.
        from voice_rl.navigation.training.actor_critic import learn

        out.write_or_rescue(learn(ear, world, arguments.turns, arguments.seed, checkpoint).save)
    cpu_s = round(time.process_time(), 1)
    yield (
        {"episodes": world.episodes, "utterances": world.utterances, "cpu_s": cpu_s},
        f"Wrote {arguments.out} after {world.episodes} goals, "
        f"{world.utterances} utterances and {cpu_s:.0f} s of CPU.",
    )
