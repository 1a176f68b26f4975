"""`voice-rl dialogue train`"""

from __future__ import annotations

import time
from argparse import Namespace

from voice_rl.audio.files import read_folder
from voice_rl.cli import Results
from voice_rl.dialogue.things import find_things
from voice_rl.errors import InputError
from voice_rl.storage import check_writable, holds_something, write_atomically


def main(arguments: Namespace) -> Results:
    started_s = time.monotonic()
    things, out = find_things(arguments.photos), arguments.out
    check_writable(out)
    # torch takes seconds to import, so bad input is found first.
    from voice_rl.audio.home import Home
    from voice_rl.dialogue import page
    from voice_rl.dialogue.brain import DialogueBrain, refuse_to_replace
    from voice_rl.dialogue.school import School

    refuse_to_replace(out)
    html = out.with_name(out.name.removesuffix(".safetensors") + ".html")
    if holds_something(html) and not (
        html.is_file() and html.read_bytes().startswith(page.START.encode())
    ):
        raise InputError(f'The page would replace "{html}". Move that, or choose another --out.')
    home = Home(*(read_folder(x) if x else [] for x in (arguments.noise, arguments.rooms)))
    school = School(things, arguments.speech, arguments.lang, arguments.seed)
    agent, dialogues = school.bring_up(home, arguments.dialogues)
    refuse_to_replace(out)
    DialogueBrain(agent, school.syllabus).save(out)
    write_atomically(html, page.page(agent, school).encode())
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
