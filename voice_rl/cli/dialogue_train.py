"""`voice-rl dialogue train`"""

from __future__ import annotations

import time
from argparse import Namespace
from functools import partial

from voice_rl.brains.output import Output
from voice_rl.cli import Results
from voice_rl.dialogue.world import page
from voice_rl.dialogue.world.things import find_things
from voice_rl.storage import write_atomically


def main(arguments: Namespace) -> Results:
    started_s = time.monotonic()
    things, out = find_things(arguments.photos), arguments.out
    html = out.parent / (out.name.removesuffix(".safetensors") + ".html")
    with Output(out) as brain_file, Output(html, page.is_page) as page_file:
        # torch takes seconds to import, so bad input is found first.
        from voice_rl.cli.training import read_backgrounds
        from voice_rl.dialogue.brain import DialogueBrain
        from voice_rl.dialogue.training.trainer import DIALOGUES, Trainer
        from voice_rl.dialogue.world.training_world import TrainingWorld

        world = TrainingWorld(things, arguments.speech, arguments.lang, arguments.seed)
        augmentation = read_backgrounds(arguments).augmentation()
        trainer = Trainer(world, arguments.seed)
        agent, dialogues = trainer.train(augmentation, arguments.dialogues or DIALOGUES)
        brain_file.write_or_rescue(DialogueBrain(agent, world.split.record).save)
        content = page.page(agent, world, trainer.sights).encode()
        page_file.write_or_rescue(partial(write_atomically, content=content))
    named = int((agent.names.beliefs.max(1) > 0).sum())
    yield (
        {
            "dialogues": dialogues,
            "clusters": len(agent.centres),
            "named": named,
            "seconds": round(time.monotonic() - started_s, 1),
            "page": str(html),
        },
        f"Wrote {out} after {dialogues:,} dialogues. Of {len(agent.centres)} picture clusters, "
        f"{named} have a name: see and hear them in {html}.",
    )
