"""`voice-rl eval`"""

from __future__ import annotations

from argparse import Namespace

from voice_rl.cli import Results
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.recordings import find_words
from voice_rl.navigation.world.scoring import score


def main(arguments: Namespace) -> Results:
    words = find_words(arguments.folder, arguments.words)
    scored = score(Listener(Brain.load(arguments.brain), needs_name=False), words)
    result = scored.summary()
    text = (
        f"Of {result['clips'] - scored.others} commands, {result['right']:.1%} were right, "
        f"{result['wrong']:.1%} wrong and {result['missed']:.1%} missed."
    )
    if scored.others:
        text += f" Of {scored.others} other words, {result['other_moved']:.1%} moved the robot."
    yield result, text
