"""`voice-rl brain forget`"""

from __future__ import annotations

import contextlib
from argparse import Namespace

from voice_rl.brains.autosave import Autosave
from voice_rl.brains.file import refuse_shipped
from voice_rl.cli import Results
from voice_rl.errors import InputError
from voice_rl.motion.actions import Place
from voice_rl.navigation.brain import Brain
from voice_rl.settings import unknown


def main(arguments: Namespace) -> Results:
    path, name = arguments.brain.absolute(), arguments.action
    refuse_shipped(path)
    brain = Brain.load(path)
    if name not in brain.meanings:
        raise InputError(unknown("action", name, brain.meanings))
    if not (isinstance(brain.meanings[name], Place) or any(x.action == name for x in brain.tries)):
        raise InputError(f'Nothing was taught for "{name}", so nothing was changed.')
    with contextlib.closing(Autosave(Brain.load, str(path))) as autosave:
        dropped = autosave.brain.forget(name)
        autosave.save()
    yield (
        {"action": name, "dropped": dropped, "backup": str(autosave.backup)},
        f"Forgot {name}, and {dropped} tries. The brain as it was is in {autosave.backup}.",
    )
