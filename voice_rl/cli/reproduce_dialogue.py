"""`voice-rl reproduce dialogue`"""

from __future__ import annotations

from argparse import Namespace

from voice_rl.cli import Results
from voice_rl.dialogue.world.things import find_things


def main(arguments: Namespace) -> Results:
    things = find_things(arguments.photos)
    # torch takes seconds to import, so bad input is found first.
    from voice_rl.dialogue.world.training_world import TrainingWorld
    from voice_rl.papers.dialogue.experiment import reproduce

    world = TrainingWorld(things, arguments.speech, arguments.lang, arguments.seed)
    results = reproduce(world, arguments.preset, arguments.out)
    lines = [
        f"{method.title()}: {x['accuracy']:.1%} right on want and not want, "
        f"after {x['dialogues']:,} dialogues."
        for method, x in results.items()
    ]
    yield results, "\n".join([*lines, f"Wrote {arguments.out / 'report.md'}."])
