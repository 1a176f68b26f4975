"""The dialogue agent on real photos: `python -m benchmarks.dialogue [--foods 14] [--seeds 0 1 2]`.

Prints a line of JSON for each seed, and then the means.
"""

import argparse
import json
import time

import numpy as np

from benchmarks.boundaries import boundary_f_score
from benchmarks.streams import DATA, joined, machine
from voice_rl.audio.augmentation import Augmentation, any_of
from voice_rl.audio.files import read_folder
from voice_rl.audio.spectrum import RATE_HZ, spectrum
from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.dialogue.world.asking import in_noise
from voice_rl.dialogue.world.evaluation import Item, summary
from voice_rl.dialogue.world.questions import NOT_WANT, TALK, WANT
from voice_rl.dialogue.world.speech import Speech
from voice_rl.dialogue.world.things import find_things
from voice_rl.dialogue.world.training_world import TrainingWorld
from voice_rl.papers.dialogue import runs
from voice_rl.papers.dialogue.sizes import PRESETS
from voice_rl.papers.dialogue.task import EXPERIMENTS, Task
from voice_rl.perception.senses import Sights
from voice_rl.perception.turns import Turns

SEVEN = ("eggplant", "green pepper", "lemon", "orange", "potato", "sweet potato", "tomato")
PIPERS = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
DIALOGUES = PRESETS["small"].dialogues_of_ours


def strangers():
    """Voices that training never uses: half of the questions go to Piper, half to espeak-ng."""
    espeak = [Voice("espeak", name, "en-us") for name in espeak_variants()[::5]]
    return espeak + [Voice("piper", name) for name in PIPERS] * (len(espeak) // len(PIPERS))


def trained(trainer):
    started_s, started_cpu_s = time.monotonic(), time.process_time()
    agent, dialogues = trainer.train(Augmentation())
    spent = {"seconds": time.monotonic() - started_s, "cpu_s": time.process_time() - started_cpu_s}
    return agent, {"dialogues": dialogues, "clusters": len(agent.centres), **spent}


def scored(world, agent, evaluation):
    rng = world.rng("benchmark")
    items = evaluation.items(world.speech, evaluation.questions(world.speech, rng), rng)
    result = summary(items, evaluation.scorer(agent, items, world.judge)())
    double = [x for item in items if len(item.question.attributes) == 2 for x in item.scenes]
    answers = np.bincount([len(scene.answer) for scene in double], minlength=3) / len(double)
    return {
        "want and not want": result["accuracy"],
        "logic": result["logic"],
        "logic, if always silent": answers[0],
        **{f"kind: {kind}": share for kind, share in result["by_question"].items()},
    }


def with_strangers(world, agent, evaluation):
    rng, noise = world.rng("strangers"), read_folder(DATA / "noise/test")
    questions = [WANT, NOT_WANT] * 100
    questions += [x for x in evaluation.questions(world.speech, rng) if len(x.attributes) == 2][
        :100
    ]
    speech = Speech(world.things, voices=strangers())
    items = evaluation.items(
        speech, questions, rng, lambda x, rng: in_noise(x, rng, 10, any_of(noise, rng))
    )
    result = summary(items, evaluation.scorer(agent, items, world.judge)())
    return {"strangers in noise": result["accuracy"], "strangers in noise, logic": result["logic"]}


def with_real_talk(world, agent, evaluation, minutes=30):
    """How often read English is answered."""
    rng, turns = world.rng("talk"), Turns()
    talk = read_folder(DATA / "talk/test")
    streams = joined([talk[i] for i in rng.permutation(len(talk))], rng, 1)[:minutes]
    items = [
        Item(TALK, [utterance], evaluation.scenes(TALK, rng))
        for stream in streams
        for utterance in turns.feed(spectrum(stream))
    ]
    answered = (1 - evaluation.scorer(agent, items, world.judge)()).sum()
    return {"answers in an hour of talk": answered / sum(map(len, streams)) * RATE_HZ * 3600}


def on_the_papers_task(task):
    results = {}
    for key, experiment in EXPERIMENTS.items():
        outcome = runs.ours(task, experiment, DIALOGUES)
        results[f"paper: {key}"] = outcome.accuracy
        if key == "both":
            results["dialogues to 95%, focused"] = needed(outcome.curve)
    unfocused = runs.ours(task, EXPERIMENTS["both"], DIALOGUES, focusing=False)
    results["dialogues to 95%, unfocused"] = needed(unfocused.curve)
    results["paper: both, unfocused"] = unfocused.accuracy
    deaf = EXPERIMENTS["both"]._replace(aloud=False)
    results["control: deaf"] = runs.ours(task, deaf, DIALOGUES).accuracy
    return results


def blind(task):
    """Each photo is swapped for another on its way to the eye, in training and in the test."""
    rng = task.world.rng("blind")
    for holder in (task.trainer, *task.evaluations.values()):
        order = rng.permutation(len(holder.sights.colours))
        holder.sights = Sights(*(x[order] for x in holder.sights))
    return {"control: blind": runs.ours(task, EXPERIMENTS["both"], DIALOGUES).accuracy}


def needed(curve):
    """Dialogues until the validation reward first reaches 95%."""
    return next((so_far for so_far, reward in curve if reward >= 0.95), np.inf)


def measure(foods, seed, parts):
    things = [x for x in find_things(DATA / "foods") if foods == 14 or x.name in SEVEN]
    world = TrainingWorld(things, seed=seed)
    task, results = Task(world), {}
    if "agent" in parts:
        agent, results = trained(task.trainer)
        for score in [scored, with_strangers, with_real_talk] if foods == 7 else [scored]:
            results |= score(world, agent, task.evaluations["test"])
    if "paper" in parts and foods == 7:
        results |= boundary_f_score(world, task.trainer.observation.cuts)
        results |= on_the_papers_task(task) | blind(task)
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foods", type=int, choices=[7, 14], default=7)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument(
        "--parts", nargs="+", choices=["agent", "paper"], default=["agent", "paper"]
    )
    arguments, rows = parser.parse_args(), []
    print(machine())
    for seed in arguments.seeds:
        rows.append(measure(arguments.foods, seed, arguments.parts))
        print(
            json.dumps({"seed": seed, **{k: round(float(x), 4) for k, x in rows[-1].items()}}),
            flush=True,
        )
    for key in rows[0]:
        print(f"{key:<34}{np.mean([row[key] for row in rows]):>12.4f}")
