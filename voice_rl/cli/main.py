"""Parses the command line. A subcommand's imports wait until it runs, so `--help` is instant."""

from __future__ import annotations

import argparse
import importlib
import json
import math
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from voice_rl import __version__
from voice_rl.errors import InputError, naming_extras
from voice_rl.storage import user_path
from voice_rl.threads import use_one_blas_thread

_EXTRAS = {"run": "dialogue", "dialogue": "dialogue", "reproduce": "papers"}  # that bring torch


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _at_least(least: float, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"must be {least:g} or more")
        return kind(text)

    return number


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="voice-rl", description="Steer a robot by voice, teach it words, and talk with it."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    groups = {"": commands}

    def repeated(purpose: str) -> dict[str, Any]:
        return {"action": "append", "default": [], "help": f"{purpose}; may be repeated"}

    def group(name: str, purpose: str) -> None:
        parent = commands.add_parser(name, help=purpose, description=purpose)
        groups[name] = parent.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str, *shared: str) -> Callable[..., object]:
        parent, _, own = name.rpartition(" ")
        child = groups[parent].add_parser(own, help=purpose, description=purpose)
        child.set_defaults(command=name.replace(" ", "_"))
        add = child.add_argument
        if "brain" in shared:
            add("--brain", default="default", help="a path, default or blank")
        if "photos" in shared:
            add("photos", metavar="PHOTOS", help="a folder of <thing>/<name>.jpg, or drawn")
        if "photos" in shared or "speech" in shared:
            add("--speech", default="offline", help="offline, gtts, or a folder of recordings")
            add("--lang", default="en", help="the language of the things' names")
        if "words" in shared:
            add("--words", default="", help="the commands, like avanti=up,indietro=down,left")
        if "out" in shared:
            add("--out", type=user_path, required=True, help="the brain to write")
        if "seed" in shared:
            add("--seed", type=_at_least(0), default=0, help="makes the run repeatable")
        if "talk" in shared:
            add("--talk", type=user_path, **repeated("speech to ignore"))
        if "backgrounds" in shared:
            add("--noise", type=user_path, **repeated("a folder of background sounds"))
            add("--rooms", type=user_path, help="a folder of impulse responses")
        add("--json", action="store_true", help="print only JSON on standard output")
        return add

    add = command("run", "Run a graph in one process, with a live view.")
    add("graph", help="nav_sim, turtlesim, robot or dialogue")
    add("arguments", nargs="*", metavar="name:=value", help="the same as for ros2 launch")
    add("--seconds", type=_at_least(0, float), help="end after this long")

    add = command("listen", "Print the commands heard in sound files.", "brain")
    add("files", nargs="+", metavar="FILE")

    add = command("eval", "Score a brain on streamed recordings.", "brain", "words")
    add("folder", type=user_path, metavar="DIR", help="recordings, as DIR/<word>/<name>")

    add = command("teach", "Teach words by good and bad.", "out", "words", "seed")
    add("--brain", help="the brain to add to (default: --out if it exists, else the shipped one)")
    add("--teacher", type=user_path, metavar="DIR", help="let a script speak these recordings")
    add("--say", metavar="WORDS", help="let synthetic voices speak, like avanti=up,indietro=down")
    add("--lang", default="en", help="the language of --say")
    add(
        "--engine",
        choices=["espeak", "gtts"],
        default="espeak",
        help="gtts sends the text to Google",
    )
    add("--utterances", type=_at_least(1), help="end after this many")
    add(
        "--actions",
        type=user_path,
        metavar="YAML",
        help="further actions, as in config/actions.yaml",
    )
    add("--device", default="", help="the microphone's name")

    group("brain", "Look into a steering brain.")
    add = command("brain show", "List what a brain knows.")
    add("brain", metavar="BRAIN", help="a path, default or blank")

    add = command("brain forget", "Drop what was taught for an action.")
    add("brain", type=user_path, metavar="BRAIN")
    add("action", metavar="ACTION", help="its name, as brain show gives it")

    add = command(
        "train",
        "Learn in the arena from recordings.",
        "out",
        "words",
        "seed",
        "talk",
        "backgrounds",
    )
    add("folder", type=user_path, metavar="DIR", help="recordings, as DIR/<word>/<name>")
    add("--also", type=user_path, metavar="DIR", **repeated("further words, to obey or ignore"))
    add("--from-whisper", action="store_true", help="tune a new encoder, which takes many turns")
    add("--leave-out", action="store_true", help="keep a twelfth of the speakers, for validation")
    add("--ear", default="default", metavar="BRAIN", help="the brain whose ear and encoder to use")
    add(
        "--turns",
        type=_at_least(1),
        default=20_000,
        help="how long to learn (default: %(default)s)",
    )

    add = command("ear", "Train an ear on unlabelled speech.", "out", "talk", "backgrounds")
    add("folders", nargs="+", metavar="DIR[,DIR…]", help="sources of speech, heard equally often")
    add(
        "--updates",
        type=_at_least(1),
        default=12_000,
        help="how long to learn (default: %(default)s)",
    )

    add = command(
        "calibrate", "Learn when a taught word is to be answered.", "seed", "talk", "backgrounds"
    )
    add("folders", nargs="+", type=user_path, metavar="DIR", help="words, as DIR/<word>/<name>")
    add("--others", type=user_path, metavar="DIR", **repeated("words that are each said once"))
    add("--lessons", type=_at_least(3), default=2100, help="how many (default: %(default)s)")
    add("--out", type=user_path, required=True, help="the weights to write")

    add = command("voices", "Synthesize recordings.")
    add("kind", choices=["guide", "training", "testing", "teaching"], help="whose voices and lines")
    add("--out", type=user_path, required=True, metavar="DIR")

    add = command("cut", "Cut English talk into words, for training.")
    add("transcripts", type=user_path, metavar="TSV", help="a path and its words on each line")
    add("folders", nargs="+", type=user_path, metavar="DIR", help="the recordings to cut")
    add("--out", type=user_path, required=True, metavar="DIR")

    group("dialogue", "Talk about what a camera sees.")
    add = command(
        "dialogue train", "Learn names and questions.", "photos", "out", "seed", "backgrounds"
    )
    add("--dialogues", type=_at_least(1), help="how long to learn (default: a full training)")

    add = command("dialogue eval", "Score a brain on what it was not taught.", "photos", "seed")
    add("--brain", default="default", help="a path, or default")

    add = command("dialogue ask", "Answer one spoken question about two photos.")
    add("left", type=user_path, metavar="PHOTO")
    add("right", type=user_path, metavar="PHOTO")
    add("question", type=user_path, metavar="QUESTION", help="a sound file")
    add("--out", type=user_path, required=True, help="the sound file to write, such as answer.wav")
    add("--brain", default="default", help="a path, or default")
    add("--colour", default="random", help="the preferred colour, like gold or '#ffd700'")

    group("reproduce", "Rerun a paper, beside our method.")
    add = command("reproduce navigation", "Egoshi and Shibata's figures.", "words", "seed")
    add(
        "data",
        type=user_path,
        nargs="?",
        metavar="DATA",
        help="recordings (default: synthetic ones)",
    )
    add("--out", type=user_path, required=True, metavar="DIR", help="run again to resume")
    add("--seeds", type=_at_least(1), default=5, help="runs of ours (default: %(default)s)")
    add("--episodes", type=_at_least(1), default=50_000, help="of the published method")

    add = command("reproduce dialogue", "Toyoda and Shinozaki's results.", "seed", "speech")
    add("photos", nargs="?", default="drawn", metavar="DATA", help="photos (default: drawn ones)")
    add("--out", type=user_path, required=True, metavar="DIR", help="run again to resume")
    add(
        "--preset",
        choices=["quick", "small", "published"],
        default="small",
        help="the sizes (default: small)",
    )

    add = command("doctor", "Check the microphone, speaker, ROS and brain.", "brain")
    add("--device", default="", help="the microphone's name")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        parser = _parser()
        arguments, rest = parser.parse_known_args(argv)
        if arguments.command == "run" and not any(item.startswith("-") for item in rest):
            arguments.arguments += rest  # name:=value may come after an option
        elif rest:
            parser.error(f"unrecognized arguments: {' '.join(rest)}")
        use_one_blas_thread()
        with naming_extras(_EXTRAS.get(arguments.command.split("_")[0], "train")):
            module = importlib.import_module(f"voice_rl.cli.{arguments.command}")
            for result, text in module.main(arguments):
                line = json.dumps(result) if arguments.json else text
                # A file's name may hold bytes that are no text.
                print(line.encode(errors="backslashreplace").decode(), flush=True)
                if result.get("ok") is False:
                    return 1
    except InputError as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0
