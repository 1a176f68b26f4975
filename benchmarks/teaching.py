"""Teaching Arabic words, places and a name, beside MFCC templates that are given the labels.

Run: python -m benchmarks.teaching [--develop] [--brain B] [PART …]
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from benchmarks.lessons import WORDS, plan_of, shown, takes, teach, teach_aloud
from benchmarks.streams import DATA, joined, machine, noisy, over
from benchmarks.templates import Templates
from voice_rl.audio.augmentation import any_of
from voice_rl.audio.files import read_folder, read_sound
from voice_rl.audio.loudness import at_level, trimmed
from voice_rl.audio.machines import beeps
from voice_rl.audio.spectrum import RATE_HZ, STEP
from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.motion.actions import NAME, Errand, Stop
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import NOTHING, STOP
from voice_rl.navigation.world.recordings import find_words, read_clip
from voice_rl.navigation.world.scoring import Score, in_stream

PARTS = ("words", "places", "stop", "name", "aloud", "slips", "text", "cost", "talk")


def add(score, listener, asked, sound):
    listener.reset()
    score.add(asked, listener.hear(sound), 0)


def moves(listener, sound):
    listener.reset()
    return sum(not isinstance(command.action, Stop) for command in listener.hear(sound))


def shares(scores, key, *names):
    return "; ".join(f"{scores[name].summary()[key]:.1%}" for name in names)


class Bench:
    """Each part yields rows of a measure, our result and the templates'."""

    def __init__(self, shipped, develop):
        self.shipped, self.rng = shipped, np.random.default_rng(0)
        self.speakers, self.split = (range(1, 8), "train") if develop else (range(8, 15), "test")
        self.names = ["computer"] if develop else ["alexa", "jarvis"]
        self.arabic = find_words(DATA / "words-ar", WORDS)

    def sounds(self, folder, every=1):
        """Development takes a part of the far larger training folders."""
        paths = sorted((DATA / folder / self.split).rglob("*.*"))
        return [read_sound(x) for x in paths[:: every if self.split == "train" else 1]]

    def examples(self, speaker):
        return [x for x in takes(self.arabic, speaker, range(5)) if x[0] != NOTHING]

    def later(self, speaker):
        return takes(self.arabic, speaker, range(5, 10))

    def stream(self, clip):
        return in_stream(clip, self.rng)[0]

    @cached_property
    def taught(self):
        return {x: teach(self.shipped, self.examples(x), 40, x) for x in self.speakers}

    @cached_property
    def english(self):
        words = find_words(DATA / "words-en" / self.split)
        return [(x.plan, path) for x in words if 0 <= x.meaning < STOP for path in x.paths]

    def named(self, name, seed):
        """A brain with that name, and the takes that it did not hear."""
        paths = sorted((DATA / "names" / name).iterdir())
        paths = [paths[x] for x in np.random.default_rng(seed).permutation(len(paths))]
        return shown(self.shipped, {NAME: [read_clip(x) for x in paths[:5]]}), paths[5:]

    def words(self):
        noise, rooms = self.sounds("noise", 3), read_folder(DATA / "rooms" / self.split)
        later = {speaker: self.later(speaker) for speaker in self.speakers}
        clean = {key: [(m, self.stream(x)) for m, x in clips] for key, clips in later.items()}
        scores, peer = defaultdict(Score), defaultdict(list)
        for speaker, (brain, _) in self.taught.items():
            listener, templates = Listener(brain), Templates(self.examples(speaker))
            for (meaning, clip), (_, sound) in zip(later[speaker], clean[speaker], strict=True):
                count = 1 if meaning == NOTHING else 3
                echoing = [("noisy", noisy(clip, noise, rooms, self.rng)[0]) for _ in range(count)]
                for name, stream in [("clean", sound), *echoing]:
                    add(scores[name], listener, plan_of(meaning), stream)
                    if meaning != NOTHING:
                        peer[name].append(templates.meaning(stream, clip) == meaning)
            for meaning, sound in (x for key in clean if key != speaker for x in clean[key]):
                if meaning != NOTHING:
                    add(scores["strangers"], listener, plan_of(meaning), sound)
        counts = [count for _, count in self.taught.values()]
        yield "Utterances to learn five words", f"median {np.median(counts):g}, worst {max(counts)}"
        theirs = "; ".join(f"{np.mean(peer[x]):.1%}" for x in ("clean", "noisy"))
        yield "Right: clean; noisy", shares(scores, "right", "clean", "noisy"), theirs
        yield "Right, from other speakers", shares(scores, "right", "strangers")
        yield "Wrong direction: clean; noisy", shares(scores, "wrong", "clean", "noisy")
        moved = shares(scores, "other_moved", "clean", "noisy")
        yield "The speaker's other 11 words that move it: clean; noisy", moved

    def places(self):
        """The twelve words that are no direction."""
        words = [x for x in self.arabic if x.meaning in (NOTHING, STOP)]
        heard = []
        for speaker in self.speakers:
            said = {Errand(f"to {x.name}"): takes([x], speaker, range(10)) for x in words}
            brain = shown(self.shipped, {key: [x for _, x in y[:3]] for key, y in said.items()})
            listener = Listener(brain)
            for action, clip in ((key, x) for key, y in said.items() for _, x in y[5:]):
                listener.reset()
                heard.append((action, [x.action for x in listener.hear(self.stream(clip))]))
        right = np.mean([done == [asked] for asked, done in heard])
        wrong = np.mean([any(x != a and not isinstance(x, Stop) for x in y) for a, y in heard])
        yield "Twelve actions, shown three times each: right; wrong", f"{right:.1%}; {wrong:.1%}"

    def stop(self):
        talk, heard = self.sounds("talk", 20) + self.sounds("talk-more", 20), []
        for speaker, (brain, _) in self.taught.items():
            listener = Listener(brain)
            for clip in [x for meaning, x in self.later(speaker) if meaning == STOP] * 4:
                listener.reset()
                commands = listener.hear(over(clip, talk, self.rng)[0])
                heard.append(any(x.name == "stop" and x.time_s > 1 for x in commands))
        yield "A taught stop over talk", f"{np.mean(heard):.1%} of {len(heard)}"

    def name(self):
        """Three lessons for each name. A stranger says it, and another a direction."""
        rng, scores = self.rng, defaultdict(Score)
        for name, seed in ((name, seed) for name in self.names for seed in range(3)):
            brain, others = self.named(name, seed)
            listener, nameless = Listener(brain), Listener(self.shipped)
            rivals = [x for x in sorted((DATA / "names").glob("*/*")) if x.parent.name != name]
            for _ in range(80):
                plan, path = any_of(self.english, rng)
                word = at_level(trimmed(read_clip(path), 0.02), -26)
                after = np.pad(word, (int(rng.uniform(0, 0.5) * RATE_HZ), 0))
                for key, paths in {"called": others, "another": rivals}.items():
                    call = at_level(trimmed(read_clip(any_of(paths, rng)), 0.02), -26)
                    sound = self.stream(np.append(call, after))
                    add(scores[key], listener, plan * (key == "called"), sound)
                add(scores["without"], listener, (), self.stream(word))
                add(scores["nameless"], nameless, plan, self.stream(word))
        obeyed = shares(scores, "right", "called", "nameless")
        yield "Obeyed after its name; the same words, by a brain with no name", obeyed
        moved = shares(scores, "other_moved", "without", "another")
        yield "Commands that move it without its name; after another's", moved

    def aloud(self):
        words = {x.name: x.paths for x in find_words(DATA / "words-en" / self.split)}

        def verdict(good):
            return read_clip(any_of(words["yes" if good else "no"], self.rng))

        counts = [
            [teach_aloud(self.shipped, self.examples(x), seed, how) for how in (verdict, None)]
            for x in self.speakers
            for seed in range(2)
        ]
        spoken, keyed = np.mean(counts, 0)
        yield (
            'Mean utterances to learn by real "yes" and "no"; by keys',
            f"{spoken:.1f}; {keyed:.1f}",
        )

    def slips(self):
        score = Score()
        for speaker in self.speakers:
            listener = Listener(teach(self.shipped, self.examples(speaker), 60, speaker, 0.1)[0])
            for meaning, clip in self.later(speaker):
                if meaning != NOTHING:
                    add(score, listener, plan_of(meaning), self.stream(clip))
        yield "Right after 60, with one feedback in ten wrong", f"{score.summary()['right']:.1%}"

    def text(self):
        """Japanese taught by synthetic voices, then said by a person."""
        rng, score = np.random.default_rng(0), Score()
        voices = [Voice("espeak", name, "ja") for name in rng.permutation(espeak_variants())[:16]]
        kana = ["うえ", "した", "ひだり", "みぎ", "とまる"]
        examples = [(m, voice.say(text, rng)) for m, text in enumerate(kana) for voice in voices]
        listener = Listener(teach(self.shipped, examples, 80, 0)[0])
        for word in find_words(DATA / "words-ja", WORDS):
            for path in word.paths:
                add(score, listener, word.plan, self.stream(read_clip(path)))
        result = f"{score.right} right, {score.wrong} wrong, {score.missed} missed"
        yield "Five real Japanese words, after teaching from text alone", result

    def cost(self):
        examples, talk = (
            self.examples(self.speakers[0]),
            np.concatenate(self.sounds("talk", 99)[:9]),
        )
        brain = teach(self.shipped, examples, 50, 0)[0]
        full = replace(brain, tries=[replace(x) for x in brain.tries * 10])
        listener, spent = Listener(full, learning=True), []
        recall = listener.hear(self.stream(examples[0][1]))[-1].recall
        began = time.process_time()
        listener.memory.learn(recall, {"up": 1.0})
        yield "CPU to learn, with 500 tries", f"{(time.process_time() - began) * 1000:.1f} ms"
        for listener in map(Listener, (self.shipped, full)):
            began = time.process_time()
            for step in talk[: len(talk) // STEP * STEP].reshape(-1, STEP):
                listener.hear(step)
            spent.append(time.process_time() - began)
        yield "Cost of listening to talk with 500 tries", f"{spent[1] / spent[0]:.2f} times"

    def talk(self):
        """The brains take turns at five minutes of the sound each."""
        folders = {"talk": 12, "talk-more": 8, "noise": 4, "noise-more": 4}
        streams = [x for item in folders.items() for x in joined(self.sounds(*item), self.rng, 5)]
        hours = sum(map(len, streams)) / RATE_HZ / 3600
        tones = [self.stream(at_level(beeps(self.rng), -26)) for _ in range(500)]
        taught = [brain for brain, _ in self.taught.values()]
        named = [
            replace(brain, tries=brain.tries + self.named(name, 0)[0].tries)
            for brain, name in zip(taught, self.names * len(taught), strict=False)
        ]
        for title, brains in {"After teaching": taught, "With a name too": named}.items():
            listeners, heard = [Listener(x) for x in brains] * 500, []
            for listener, sound in zip(listeners, streams, strict=False):
                listener.reset()
                heard += [isinstance(x.action, Stop) for x in listener.hear(sound)]
            rates = f"{heard.count(False) / hours:.1f}; {heard.count(True) / hours:.0f}"
            yield f"{title}: false moves; stops, an hour of {hours:.1f}", rates
            moved = sum(map(bool, map(moves, listeners, tones)))
            yield f"{title}: of 500 beeps and melodies", str(moved)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--develop", action="store_true", help="speakers 1 to 7, and train splits")
    parser.add_argument("--brain", default="default")
    arguments = parser.parse_args()
    bench = Bench(Brain.load(arguments.brain), arguments.develop)
    print(f"On {machine()}\n\n| Measure | voice_rl | MFCC templates |\n|---|---|---|")
    for part in arguments.parts:
        bench.rng = np.random.default_rng(0)
        for row in getattr(bench, part)():
            print(f"| {' | '.join([*row, ''][:3])} |", flush=True)


if __name__ == "__main__":
    main()
