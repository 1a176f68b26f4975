"""`voice-rl train`"""

from __future__ import annotations

import time
from argparse import Namespace

from voice_rl.cli import Results
from voice_rl.cli.training import read_backgrounds, training_files
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.world import english
from voice_rl.navigation.world.practice import TrainingArenas
from voice_rl.navigation.world.recordings import find_words, is_left_out, require_directions
from voice_rl.pretrained import WHISPER_TINY


def main(arguments: Namespace) -> Results:
    sources = [find_words(arguments.folder, arguments.words)]
    sources += [find_words(folder, arguments.words, commands=False) for folder in arguments.also]
    if arguments.leave_out:
        sources = [[word.part(left_out=False) for word in source] for source in sources]
    require_directions([word for source in sources for word in source if word.paths])
    hearing = Brain.load(arguments.ear)
    with training_files(arguments.out) as (out, checkpoint):
        if tunes := arguments.from_whisper or not hearing.has("judge"):
            WHISPER_TINY.fetch()
        heard = read_backgrounds(arguments, lambda x: not (arguments.leave_out and is_left_out(x)))
        augmentation = heard.in_a_home().augmentation()
        meaning = None if arguments.words else english.meaning
        world = TrainingArenas(sources, augmentation, heard.talk, arguments.seed, meaning)
        # torch takes seconds to import, so bad input is found first.
        from voice_rl.navigation.training.actor_critic import learn

        hearing = hearing.only("ear") if tunes else hearing
        out.write_or_rescue(learn(hearing, world, arguments.turns, arguments.seed, checkpoint).save)
    cpu_s = round(time.process_time(), 1)
    yield (
        {"episodes": world.episodes, "utterances": world.utterances, "cpu_s": cpu_s},
        f"Wrote {arguments.out} after {world.episodes} goals, "
        f"{world.utterances} utterances and {cpu_s:.0f} s of CPU.",
    )
