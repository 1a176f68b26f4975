"""`voice-rl dialogue eval`"""

from __future__ import annotations

from argparse import Namespace

import numpy as np

from voice_rl.cli import Results
from voice_rl.dialogue.things import find_things
from voice_rl.pretrained import fetch_senses


def main(arguments: Namespace) -> Results:
    things = find_things(arguments.photos)
    # torch takes seconds to import, so bad input is found first.
    from voice_rl.dialogue.brain import DialogueBrain
    from voice_rl.dialogue.exam import Exam, summary
    from voice_rl.dialogue.partner import Judge
    from voice_rl.dialogue.recognizer import Recognizer
    from voice_rl.dialogue.speech import Speech

    brain = DialogueBrain.load(arguments.brain)
    speech, rng = (
        Speech(things, arguments.speech, arguments.lang),
        np.random.default_rng(arguments.seed),
    )
    judge = Judge(things, speech, Recognizer(arguments.lang))
    exam = Exam(brain.syllabus.new_photos(things), brain.syllabus)
    fetch_senses()
    items = exam.items(speech, exam.questions(speech, rng), rng)
    result = summary(items, exam.marker(brain.agent, items, judge)())
    rows = {
        "want and not want": result["accuracy"],
        "two attributes": result["logic"],
        **{f"  {kind}": share for kind, share in result["by_question"].items()},
    }
    lines = [f"{name:<20}{share:>7.1%}" for name, share in rows.items() if share is not None]
    photos = len(exam.partner.photos)
    yield (
        {**result, "photos": photos},
        "\n".join([f"Right answers on {photos} new photos:", *lines]),
    )
