"""The Arabic takes, and scripted lessons with them."""

from dataclasses import replace

import numpy as np

from voice_rl.audio.loudness import trimmed
from voice_rl.audio.spectrum import RATE_HZ, spectrum
from voice_rl.motion.actions import BASIC, Cue
from voice_rl.motion.interlock import Interlock
from voice_rl.motion.limits import Limits
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.pilot import Pilot
from voice_rl.navigation.world.arena import MEANINGS, NOTHING
from voice_rl.navigation.world.recordings import read_clip
from voice_rl.navigation.world.scoring import hiss
from voice_rl.navigation.world.scripted_teacher import Phrase, ScriptedTeacher

WORDS = ",".join(MEANINGS)


def plan_of(meaning):
    return () if meaning == NOTHING else (BASIC[meaning],)


def takes(words, speaker, numbers):
    return [
        (word.meaning, read_clip(path))
        for word in words
        for path in word.paths
        if int(path.name[1:3]) == speaker and int(path.stem.split("_")[1]) in numbers
    ]


def teach(brain, examples, utterances, seed, slips=0.0):
    """The taught brain, and how soon every word was answered surely and rightly."""
    phrases = {
        name: Phrase(name, [clip for meaning, clip in examples if meaning == index])
        for index, name in enumerate(MEANINGS)
    }
    brain = replace(brain, tries=[])
    teacher = ScriptedTeacher(phrases, Listener(brain, learning=True), seed, slips)
    learned_after = np.inf
    for _ in range(utterances):
        teacher.speak()
        if not teacher.unlearned:
            learned_after = min(learned_after, teacher.utterances)
    return brain, learned_after


def shown(brain, examples):
    """A brain that was shown each action's takes."""
    brain = replace(brain, tries=[])
    brain.add(*(action for action in examples if not isinstance(action, Cue)))
    phrases = {action.name: Phrase(action.name, clips) for action, clips in examples.items()}
    teacher = ScriptedTeacher(phrases, Listener(brain, learning=True, needs_name=False), 0)
    for _ in range(sum(map(len, examples.values()))):
        teacher.speak()
    return brain


def teach_aloud(brain, examples, seed, verdict=None, most=60):
    """How many words the policy's pilot needs to hear, until it is sure and right of each.

    `verdict` gives a recording for good or bad. Without it, reward comes as from a key.
    """
    rng, unlearned = np.random.default_rng(seed), set(range(len(MEANINGS)))
    listener = Listener(replace(brain, tries=[]), learning=True, hears_reward=True)
    pilot = Pilot(listener, Limits(), Interlock())

    def play(clip):
        sound = np.pad(trimmed(clip, 0.3), (RATE_HZ // 2, RATE_HZ * 3 // 4))
        frames = spectrum(sound + hiss(len(sound), np.random.default_rng(0)))
        parts = np.array_split(frames, len(frames) // 16)
        return [x for part in parts for x in pilot.hear(part, 0, listener.time_s)]

    order = np.concatenate([rng.permutation(len(MEANINGS)) for _ in range(most)])
    for count, meaning in enumerate(order[:most].tolist()):
        clips = [clip for one, clip in examples if one == meaning]
        unlearned.add(meaning)
        for command in play(clips[(count // len(MEANINGS) + seed) % len(clips)])[-1:]:
            good = command.name == MEANINGS[meaning]
            unlearned -= {meaning} if good and not command.guess else set()
            if verdict:
                play(verdict(good))
            else:
                pilot.lesson.reward(1 if good else -1, listener.time_s)
        if not unlearned:
            return count + 1
    return most
