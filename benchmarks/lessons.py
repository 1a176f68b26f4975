"""The Arabic takes, and a scripted lesson with them."""

from dataclasses import replace

import numpy as np

from voice_rl.motion.actions import BASIC
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import MEANINGS, NOTHING
from voice_rl.navigation.world.recordings import read_clip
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
