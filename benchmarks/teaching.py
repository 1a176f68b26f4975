"""Teaching Arabic commands by good and bad, beside MFCC templates that are given the labels.

Run: python -m benchmarks.teaching [--speakers 8-14] [--brain B]
"""

import argparse
import time
from collections import defaultdict

import numpy as np

from benchmarks.lessons import WORDS, plan_of, takes, teach
from benchmarks.streams import DATA, joined, machine, noisy
from benchmarks.templates import Templates
from voice_rl.audio.files import read_folder
from voice_rl.audio.spectrum import RATE_HZ, STEP, spectrum
from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.motion.actions import Move
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import NOTHING
from voice_rl.navigation.world.recordings import find_words, read_clip
from voice_rl.navigation.world.scoring import Score, in_stream
from voice_rl.progress import track


def add(score, listener, streams):
    for meaning, frames in streams:
        listener.reset()
        score.add(plan_of(meaning), listener.feed(frames), 0)


def costs(shipped, examples, talk):
    """With 500 tries: the time to learn from one more, and the CPU to listen, as a multiple."""
    full = teach(shipped, examples, 500, 0)[0]
    listener = Listener(full, learning=True)
    recall = listener.hear(in_stream(examples[0][1], np.random.default_rng(0))[0])[-1].recall
    began = time.perf_counter()
    listener.memory.learn(recall, {"up": 1.0})
    learning_s = time.perf_counter() - began
    spent = []
    for listener in map(Listener, (shipped, full)):
        began = time.process_time()
        for step in talk[: len(talk) // STEP * STEP].reshape(-1, STEP):
            listener.hear(step)
        spent.append(time.process_time() - began)
    return learning_s, spent[1] / spent[0]


def from_text(shipped):
    """Japanese taught by synthetic voices, then said by a person."""
    rng = np.random.default_rng(0)
    voices = [Voice("espeak", name, "ja") for name in rng.permutation(espeak_variants())[:16]]
    kana = ["うえ", "した", "ひだり", "みぎ", "とまる"]
    examples = [(m, voice.say(text, rng)) for m, text in enumerate(kana) for voice in voices]
    score, words = Score(), find_words(DATA / "words-ja", WORDS)
    clips = [(w.meaning, read_clip(path)) for w in words for path in w.paths]
    streams = [(meaning, spectrum(in_stream(clip, rng)[0])) for meaning, clip in clips]
    add(score, Listener(teach(shipped, examples, 80, 0)[0]), streams)
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speakers", default="8-14", help="1-7 are for development")
    parser.add_argument("--brain", default="default")
    arguments = parser.parse_args()
    first, last = map(int, arguments.speakers.split("-"))
    speakers, split = range(first, last + 1), "test" if first > 7 else "train"
    rng, shipped = np.random.default_rng(0), Brain.load(arguments.brain)
    words = find_words(DATA / "words-ar", WORDS)
    noise, rooms = read_folder(DATA / "noise" / split), read_folder(DATA / "rooms" / split)
    # Development takes a part of the far larger training folders.
    talk = joined(read_folder(DATA / "talk" / split)[:: 1 if split == "test" else 6], rng)
    talk_frames = [spectrum(stream) for stream in talk]
    english = [
        (word.meaning, spectrum(in_stream(read_clip(path), rng)[0]))
        for word in find_words(DATA / "words-en" / split)
        for path in word.paths[:: 1 if split == "test" else 20]
        if word.meaning != NOTHING
    ]
    later = {speaker: takes(words, speaker, range(5, 10)) for speaker in speakers}
    clean = {s: [(m, spectrum(in_stream(x, rng)[0])) for m, x in later[s]] for s in speakers}

    scores, peer, learned, false_moves = defaultdict(Score), defaultdict(list), [], 0
    add(scores["english before"], Listener(shipped), english)
    for speaker in track(speakers, "Teaching"):
        examples = [item for item in takes(words, speaker, range(5)) if item[0] != NOTHING]
        brain, learned_after = teach(shipped, examples, 40, speaker)
        learned.append(learned_after)
        listener, templates = Listener(brain), Templates(examples)
        add(scores["clean"], listener, clean[speaker])
        for meaning, clip in later[speaker]:
            if meaning == NOTHING:
                stream = noisy(clip, noise, rooms, rng)[0]
                add(scores["noisy"], listener, [(meaning, spectrum(stream))])
            else:
                peer["clean"].append(templates.meaning(in_stream(clip, rng)[0], clip) == meaning)
                for stream in (noisy(clip, noise, rooms, rng)[0] for _ in range(3)):
                    add(scores["noisy"], listener, [(meaning, spectrum(stream))])
                    peer["noisy"].append(templates.meaning(stream, clip) == meaning)
        for other in set(speakers) - {speaker}:
            add(scores["strangers"], listener, [x for x in clean[other] if x[0] != NOTHING])
        add(scores["english after"], listener, english)
        for frames in talk_frames:
            listener.reset()
            false_moves += sum(
                isinstance(command.action, Move) for command in listener.feed(frames)
            )
        slipped = teach(shipped, examples, 60, speaker, slips=0.1)[0]
        add(scores["slips"], Listener(slipped), [x for x in clean[speaker] if x[0] != NOTHING])

    right = {name: f"{score.summary()['right']:.1%}" for name, score in scores.items()}
    hours = sum(map(len, talk)) / RATE_HZ / 3600 * len(speakers)
    learning_s, cost = costs(shipped, examples, talk[0])
    japanese = from_text(shipped)
    rows = [
        (
            "Utterances until all five are learned",
            f"median {np.median(learned):g}, worst {max(learned):g}",
            "",
        ),
        ("Right after 40 utterances, clean", right["clean"], f"{np.mean(peer['clean']):.1%}"),
        ("Right after 40 utterances, noisy", right["noisy"], f"{np.mean(peer['noisy']):.1%}"),
        (
            "Wrong direction, clean and noisy",
            " and ".join(f"{scores[x].summary()['wrong']:.1%}" for x in ("clean", "noisy")),
            "",
        ),
        ("The same words from other speakers", right["strangers"], ""),
        (
            "The other 11 words moving the robot, clean and noisy",
            " and ".join(f"{scores[x].summary()['other_moved']:.1%}" for x in ("clean", "noisy")),
            "",
        ),
        ("False moves an hour in talk", f"{false_moves / hours:.2f}", ""),
        ("Right after 60, one feedback in ten wrong", right["slips"], ""),
        (
            "English before and after teaching",
            f"{right['english before']} and {right['english after']}",
            "",
        ),
        ("Time to learn from one feedback, 500 tries", f"{learning_s * 1000:.1f} ms", ""),
        ("Listening cost with 500 tries", f"{cost:.2f} times", ""),
        (
            "Real Japanese after teaching from text",
            f"{japanese.right} right, {japanese.wrong} wrong, {japanese.missed} missed",
            "",
        ),
    ]
    print(f"Speakers {arguments.speakers}, on {machine()}\n")
    print("| Measure | voice_rl | MFCC templates |\n|---|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
