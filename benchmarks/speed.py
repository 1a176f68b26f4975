"""Times the commands and public functions, on small and on very large inputs.

python -m benchmarks.speed [--clips 100000] [--only WORD]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import wave
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.streams import DATA, machine
from voice_rl.audio.files import encode_sound, read_sound, sound_files, write_sound
from voice_rl.audio.spectrum import RATE_HZ, STEP, spectrum, to_int16
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.environment import ArenaEnv
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.recordings import find_words, read_clip
from voice_rl.perception.sizes import FEATURES
from voice_rl.perception.utterances import Utterance
from voice_rl.storage import BUNDLED, write_atomically
from voice_rl.teaching.memory import MOST_TRIES, TaughtMemory, Try

GUIDE = BUNDLED / "guide"
CLIP = GUIDE / "left/rms_0.opus"
TURNS = 320


def talk(minutes):
    sounds = [read_sound(path) for path in sound_files(DATA / "talk/train")[::50]]
    return np.resize(np.concatenate(sounds), minutes * 60 * RATE_HZ)


def recording(path, minutes):
    """Unbroken talk, which is the dearest sound to listen to."""
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        pcm = to_int16(talk(6)).tobytes()
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
            for _ in range(minutes // 6):
                file.writeframes(pcm)
    return path


def linked(folder, sources, count):
    """`count` links that go round the sources, each in a subfolder named as its source's is."""
    if not folder.exists():
        for number in range(count):
            source = sources[number * len(sources) // count]
            link = folder / source.parent.name / f"{number}{source.suffix}"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source)
    return folder


def command(*arguments, status=0):
    """CPU of a new process, and its peak memory without the files that it merely maps."""
    line = [sys.executable, "-m", "voice_rl", *map(str, arguments)]
    with tempfile.TemporaryFile() as log, subprocess.Popen(line, stdout=log, stderr=log) as child:
        peak_kb = 0
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            rows = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            peak_kb = max([peak_kb, *(int(x.split()[1]) for x in rows if x.startswith("RssAnon"))])
            time.sleep(0.02)
        log.seek(0)
        assert os.waitstatus_to_exitcode(ended[1]) == status, log.read().decode()
    return f"{ended[2].ru_utime + ended[2].ru_stime:.2f} s | {peak_kb / 1024:.0f} MB"


def function(call, *arguments):
    """The mean CPU of one call, over half a second of them."""
    calls, began_s = 0, time.process_time()
    while (spent_s := time.process_time() - began_s) < 0.5:
        call(*arguments)
        calls += 1
    return f"{1000 * spent_s / calls:.2f} ms |"


def recall(tries):
    rng = np.random.default_rng(0)
    features = rng.integers(-127, 127, (tries, 20, FEATURES), np.int8)
    memory = TaughtMemory([Try(x, "up", 1.0) for x in features], ["up"])
    return function(memory.recall, Utterance(features[0].astype(np.float32), False))


def arena_step():
    env = ArenaEnv()
    env.reset(seed=0)
    return function(env.step, 0)


def photos(folder, count):
    """`count` photos of the foods. A number after each file's end makes it count as another."""
    if not folder.exists():
        sources = sorted((DATA / "foods").glob("*/*"))
        for number in range(count):
            source = sources[number % len(sources)]
            path = folder / source.parent.name / f"{number}.jpg"
            write_atomically(path, source.read_bytes() + str(number).encode())
    return folder


def dialogue_jobs(scratch):
    from PIL import Image

    from voice_rl.audio.synthesis import Voice
    from voice_rl.dialogue.brain import DialogueBrain
    from voice_rl.dialogue.world.things import find_things
    from voice_rl.perception.photos import read_photo
    from voice_rl.perception.senses import see

    small, large, question = (
        find_things("drawn")[0].photos[0],
        scratch / "large.jpg",
        scratch / "q.wav",
    )
    Image.open(small).resize((4000, 3000)).save(large)
    sound = Voice("flite", "slt").say("Which is red or green?", np.random.default_rng(0))
    write_sound(question, sound)
    many, brain = scratch / "photos", scratch / "many.safetensors"
    ask = ("dialogue", "ask", large, small, question, "--out", scratch / "a.wav")
    yield "`dialogue ask`, a 12-megapixel photo", lambda: command(*ask)
    yield "`dialogue eval drawn`", lambda: command("dialogue", "eval", "drawn")
    yield (
        "`dialogue train`, 4,000 dialogues, 10,000 photos",
        lambda: command(
            "dialogue", "train", photos(many, 10_000), "--out", brain, "--dialogues", 4000
        ),
    )
    yield "`DialogueBrain.load`", partial(function, DialogueBrain.load)
    yield "`perception.photos.read_photo`, 12 megapixels", partial(function, read_photo, large)
    agent, picture = DialogueBrain.load().agent, read_photo(small)
    for name, call, argument in [
        ("`perception.senses.see`, one picture", see, [picture]),
        ("`dialogue.agent.Agent.hear`, one question", agent.hear, [spectrum(sound)]),
    ]:
        yield name, lambda call=call, x=argument: (call(x), function(call, x))[1]


def jobs(scratch, clips):
    """Each row's name, and how to measure it. Inputs are made only when they are needed."""
    words = sound_files(DATA / "words-en/train")
    brains = (scratch / f"{number}.safetensors" for number in range(99))

    def folder(count):
        return linked(scratch / f"clips-{count}", words, count)

    def long(minutes):
        return recording(scratch / "talk" / f"{minutes}.wav", minutes)

    def hours(count):
        return linked(scratch / f"hours-{count}", [long(6)], 10 * count)

    def learn(*arguments):
        return command(*arguments, "--out", next(brains))

    def train(*arguments):
        return learn("train", *arguments, "--turns", TURNS)

    yield "`--help`", lambda: command("--help")
    yield "`listen`, one clip", lambda: command("listen", CLIP)
    yield "`listen`, an hour of talk", lambda: command("listen", long(60))
    yield "`listen`, ten hours of talk", lambda: command("listen", long(600))
    yield "`eval`, 34 clips", lambda: command("eval", GUIDE)
    yield f"`eval`, {clips:,} clips", lambda: command("eval", folder(clips))
    yield "`teach --teacher`, 34 clips", lambda: learn("teach", "--teacher", GUIDE)
    yield "`teach --teacher`, 100,000 clips", lambda: learn("teach", "--teacher", folder(100_000))
    yield "`teach --say`, two words", lambda: learn("teach", "--say", "avanti=up,indietro=down")
    yield f"`train`, {TURNS} turns, 34 clips", lambda: train(GUIDE)
    yield f"`train`, {TURNS} turns, {clips:,} clips", lambda: train(folder(clips))
    yield f"`train`, {TURNS} turns, ten hours of talk", lambda: train(GUIDE, "--talk", hours(10))
    yield (
        "`train` refusing a ten-hour file",
        lambda: command(
            *("train", GUIDE, "--out", next(brains)),
            *("--talk", linked(scratch / "too long", [long(600)], 1)),
            status=2,
        ),
    )
    yield "`ear`, one update, 34 clips", lambda: learn("ear", GUIDE, "--updates", 1)
    yield "`voices guide`", lambda: command("voices", "guide", "--out", scratch / "voices")

    minute, brain = talk(1), Brain.load()
    listener, steps = Listener(brain), np.split(minute, len(minute) // STEP)
    yield "`Brain.load`", partial(function, Brain.load)
    yield "`Brain.save`", partial(function, brain.save, next(brains))
    yield "`Listener(brain)`", partial(function, Listener, brain)
    yield "`Listener.hear`, a minute of talk at once", partial(function, listener.hear, minute)
    yield (
        "`Listener.hear`, the same in steps of 40 ms",
        partial(function, lambda: [listener.hear(step) for step in steps]),
    )
    for tries in (40, MOST_TRIES):
        yield f"`TaughtMemory.recall`, {tries:,} tries", partial(recall, tries)
    yield "`ArenaEnv.step`", arena_step
    yield "`spectrum`, a minute", partial(function, spectrum, minute)
    yield "`read_clip`, a second of Opus", partial(function, read_clip, words[0])
    yield "`read_sound`, an hour of WAV", lambda: function(read_sound, long(60))
    for suffix in (".wav", ".opus"):
        yield (
            f"`encode_sound`, a minute as {suffix}",
            partial(function, encode_sound, minute, suffix),
        )
    yield "`find_words`, 100,000 clips", lambda: function(find_words, folder(100_000))
    yield from dialogue_jobs(scratch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=10_000, help="for eval and train")
    parser.add_argument("--only", default="", help="just the rows whose name holds this")
    arguments = parser.parse_args()
    print(f"{machine()}\n\n| What | CPU | Memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, measure in jobs(Path(scratch), arguments.clips):
            if arguments.only.lower() in name.lower():
                print(f"| {name} | {measure()} |", flush=True)


if __name__ == "__main__":
    main()
