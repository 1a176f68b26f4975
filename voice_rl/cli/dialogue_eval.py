"""`voice-rl dialogue eval`"""

from __future__ import annotations

from argparse import Namespace

import numpy as np

from voice_rl.cli import Results
from voice_rl.dialogue.world.things import find_things
from voice_rl.pretrained import fetch_senses


def main(arguments: Namespace) -> Results:
    things = find_things(arguments.photos)
    # torch takes seconds to import, so bad input is found first.
    from voice_rl.dialogue.brain import DialogueBrain
    from voice_rl.dialogue.world.evaluation import Evaluation, summary
    from voice_rl.dialogue.world.judge import Judge
    from voice_rl.dialogue.world.recognizer import Recognizer
    from voice_rl.dialogue.world.speech import Speech
    from voice_rl.dialogue.world.split import new_photos

    brain = DialogueBrain.load(arguments.brain)
    speech, rng = (
        Speech(things, arguments.speech, arguments.lang),
        np.random.default_rng(arguments.seed),
    )
    judge = Judge(things, speech, Recognizer(arguments.lang))
    evaluation = Evaluation(new_photos(brain.record, things), brain.record)
    fetch_senses()
    items = evaluation.items(speech, evaluation.questions(speech, rng), rng)
    result = summary(items, evaluation.scorer(brain.agent, items, judge)())
    rows = {
        "want and not want": result["accuracy"],
        "two attributes": result["logic"],
        **{f"  {kind}": share for kind, share in result["by_question"].items()},
    }
    lines = [f"{name:<20}{share:>7.1%}" for name, share in rows.items() if share is not None]
    photos = len(evaluation.partner.photos)
    yield (
        {**result, "photos": photos},
        "\n".join([f"Right answers on {photos} new photos:", *lines]),
    )
