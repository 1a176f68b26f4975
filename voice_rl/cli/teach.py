"""`voice-rl teach`"""

from __future__ import annotations

import contextlib
import signal
import sys
from argparse import Namespace

import numpy as np

from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.brains.autosave import Autosave
from voice_rl.cli import Results
from voice_rl.errors import InputError
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.recordings import basic_meaning, parse_words, read_clip, word_folders
from voice_rl.navigation.world.scripted_teacher import Phrase, ScriptedTeacher
from voice_rl.progress import track
from voice_rl.storage import holds_something

_VOICES = 16  # that say each typed word
_MOST_ROUNDS = 20


def main(arguments: Namespace) -> Results:
    if arguments.say is not None and (arguments.teacher or arguments.words):
        raise InputError("--say lists its own words, so it takes neither --teacher nor --words.")
    scripted = arguments.teacher or arguments.say is not None
    if not scripted and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError("Teaching by hand needs a terminal. Without one, use --teacher or --say.")
    name = arguments.brain or (
        str(arguments.out.absolute()) if holds_something(arguments.out) else "default"
    )
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with contextlib.closing(Autosave(Brain.load, name, arguments.out)) as autosave:
        if arguments.actions:
            autosave.brain.add_actions(arguments.actions)
        listener = Listener(
            autosave.brain, learning=True, hears_reward=not scripted, needs_name=False
        )
        alike: list[tuple[str, ...]] = []
        if scripted:
            utterances, unlearned, alike = _by_script(arguments, autosave, listener)
        else:
            from voice_rl.cli.teach_screen import by_hand

            utterances, unlearned = by_hand(arguments, autosave, listener)
        autosave.save()
    seconds = round(listener.time_s, 1)
    text = f"Wrote {autosave.path} after {utterances} utterances in {seconds:.0f} s."
    if unlearned:
        text += f" Not sure yet of: {', '.join(unlearned)}."
    for pair in alike:
        text += f" The words for {' and '.join(pair)} are very alike."
    result = {"utterances": utterances, "seconds": seconds, "unlearned": unlearned, "alike": alike}
    if autosave.backup:
        text += f" The brain as it was before is in {autosave.backup}."
    yield {**result, "backup": autosave.backup and str(autosave.backup)}, text


def _by_script(
    arguments: Namespace, autosave: Autosave[Brain], listener: Listener
) -> tuple[int, list[str], list[tuple[str, ...]]]:
    actions = list(autosave.brain.meanings)
    phrases = (_recorded if arguments.teacher else _synthesized)(arguments, actions)
    teacher = ScriptedTeacher(phrases, listener, arguments.seed)
    # Synthetic voices are all unlike the user's, so every one of them is worth hearing.
    least = arguments.utterances or (0 if arguments.teacher else _VOICES * len(phrases))
    for _ in track(range(arguments.utterances or _MOST_ROUNDS * len(phrases)), "Teaching"):
        if teacher.utterances >= least and not teacher.unlearned:
            break
        teacher.speak()
        autosave.save()
    return teacher.utterances, sorted(teacher.unlearned), sorted(teacher.alike)


def _recorded(arguments: Namespace, actions: list[str]) -> dict[str, Phrase]:
    listed = parse_words(arguments.words, actions) if arguments.words else None
    folders, rng = word_folders(arguments.teacher, listed), np.random.default_rng(arguments.seed)
    meanings = listed or {word: name for word in folders if (name := basic_meaning(word))}
    needed = max(arguments.utterances or 0, _MOST_ROUNDS)
    return {
        word: Phrase(
            meanings[word], [read_clip(paths[i]) for i in rng.permutation(len(paths))[:needed]]
        )
        for word, paths in folders.items()
        if word in meanings
    }


def _synthesized(arguments: Namespace, actions: list[str]) -> dict[str, Phrase]:
    words, rng = parse_words(arguments.say, actions), np.random.default_rng(arguments.seed)
    names = rng.permutation(espeak_variants()) if arguments.engine == "espeak" else [""] * _VOICES
    voices = [Voice(arguments.engine, str(name), arguments.lang) for name in names[:_VOICES]]
    return {
        word: Phrase(action, [voice.say(word, rng) for voice in voices])
        for word, action in words.items()
    }
