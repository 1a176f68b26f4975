"""`voice-rl dialogue train`"""

from __future__ import annotations

import time
from argparse import Namespace
from functools import partial

from voice_rl.audio.files import read_folder
from voice_rl.brains.output import Output
from voice_rl.cli import Results
from voice_rl.dialogue import page
from voice_rl.dialogue.things import find_things
from voice_rl.storage import write_atomically


def main(arguments: Namespace) -> Results:
    started_s = time.monotonic()
    things, out = find_things(arguments.photos), arguments.out
    html = out.parent / (out.name.removesuffix(".safetensors") + ".html")
    with Output(out) as brain_file, Output(html, page.is_page) as page_file:
        # torch takes seconds to import, so bad input is found first.
        from voice_rl.audio.augmentation import Augmentation
        from voice_rl.dialogue.brain import DialogueBrain
        from voice_rl.dialogue.school import School

        school = School(things, arguments.speech, arguments.lang, arguments.seed)
        home = Augmentation(
            *(read_folder(x) if x else [] for x in (arguments.noise, arguments.rooms))
        )
        agent, dialogues = school.bring_up(home, arguments.dialogues)
        brain_file.write_or_rescue(DialogueBrain(agent, school.syllabus).save)
        content = page.page(agent, school).encode()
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
