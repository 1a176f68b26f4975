"""`voice-rl reproduce dialogue`"""

from __future__ import annotations

from argparse import Namespace

from voice_rl.cli import Results
from voice_rl.dialogue.things import find_things


def main(arguments: Namespace) -> Results:
    things = find_things(arguments.photos)
    # torch takes seconds to import, so bad input is found first.
    from voice_rl.dialogue.school import School
    from voice_rl.papers.dialogue.experiment import reproduce

    school = School(things, arguments.speech, arguments.lang, arguments.seed)
    results = reproduce(school, arguments.preset, arguments.out)
    lines = [
        f"{method.title()}: {x['accuracy']:.1%} right on want and not want, "
        f"after {x['dialogues']:,} dialogues."
        for method, x in results.items()
    ]
    yield results, "\n".join([*lines, f"Wrote {arguments.out / 'report.md'}."])
