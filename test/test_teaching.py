import os
import pty
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.lessons import WORDS, plan_of, takes, teach
from benchmarks.rig.processes import wait_for
from voice_rl.audio.files import write_sound
from voice_rl.audio.synthesis import Voice
from voice_rl.motion.actions import BASIC
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import NOTHING
from voice_rl.navigation.world.recordings import find_words
from voice_rl.navigation.world.scoring import Score, in_stream
from voice_rl.storage import CONFIG
from voice_rl.teaching.lesson import Lesson
from voice_rl.teaching.memory import HINT
from voice_rl.teaching.warping import Templates, Warping, directions

UP, DOWN, LEFT, RIGHT, STOP = BASIC


def italian(text, name="m3"):
    rng = np.random.default_rng(0)
    return in_stream(Voice("espeak", name, "it").say(text, rng), rng)[0]


def scored(brain, clips):
    score, listener, rng = Score(), Listener(brain), np.random.default_rng(0)
    for meaning, clip in clips:
        listener.reset()
        score.add(plan_of(meaning), listener.hear(in_stream(clip, rng)[0]), 0)
    return score.summary()


class Learner:
    def __init__(self, brain):
        self.brain = replace(brain, tries=[])
        self.listener = Listener(self.brain, learning=True)
        self.lesson = Lesson(self.listener.memory)

    def hear(self, sound):
        command = self.listener.hear(sound)[-1]
        self.lesson.issued(command, command.time_s)
        return command

    def judge(self, sound, action, rounds):
        for _ in range(rounds):
            good = self.hear(sound).action == action
            assert self.lesson.reward(1 if good else -1, self.listener.time_s)

    def does(self, sound):
        return [command.action for command in Listener(self.brain).hear(sound)]


@pytest.fixture
def learner(shipped):
    return Learner(shipped)


@pytest.fixture(scope="module")
def arabic(data):
    words = find_words(data / "words-ar", WORDS)
    return [x for x in takes(words, 2, range(5)) if x[0] != NOTHING], takes(words, 2, range(5, 10))


def test_a_new_language_is_learned_from_good_and_bad_and_english_stays(shipped, arabic, say):
    brain, learned_after = teach(shipped, arabic[0], 40, 0)
    before, after = scored(shipped, arabic[1]), scored(brain, arabic[1])
    assert learned_after <= 40 and before["right"] < 0.2
    assert after["right"] >= 0.88 and after["other_moved"] <= before["other_moved"] + 0.05
    assert [c.action for c in Listener(brain).hear(say(*(a.name for a in BASIC)))] == list(BASIC)


@pytest.mark.slow
def test_some_wrong_feedback_is_outvoted_but_random_feedback_teaches_nothing(shipped, arabic):
    assert scored(teach(shipped, arabic[0], 60, 0, slips=0.1)[0], arabic[1])["right"] >= 0.8
    runs = [teach(shipped, arabic[0], 40, seed, slips=0.5)[0] for seed in range(3)]
    assert np.mean([scored(brain, arabic[1])["right"] for brain in runs]) < 0.45


def test_a_second_stop_gets_no_guess(shipped, say):
    for gap_s in (0.2, 0.35, 0.5):
        commands = Listener(shipped, learning=True).hear(
            np.pad(say("stop", "stop", gap_s=gap_s), 16000)
        )
        assert {command.action for command in commands} == {STOP}


def test_only_a_learning_robot_guesses_and_no_reward_teaches_nothing(learner):
    word = italian("avanti")
    guesses = [learner.hear(word) for _ in range(5)]
    assert all(x.guess for x in guesses) and {x.action for x in guesses} == set(BASIC)
    assert not any(learner.lesson.reward(x, learner.listener.time_s) for x in (0, np.nan, np.inf))
    assert learner.brain.tries == [] and learner.does(word) == []


def test_a_word_can_be_retaught_shown_forgotten_and_undone(learner):
    word, other = italian("avanti"), italian("sinistra")
    learner.judge(word, UP, 12)
    learner.judge(other, LEFT, 6)
    learner.judge(word, RIGHT, 10)
    assert learner.does(word) == [RIGHT]
    for action in (DOWN, None):
        learner.hear(word)
        assert learner.lesson.show(action.name if action else None)
        assert learner.does(word) == ([action] if action else [])
    assert learner.lesson.undo(0) and learner.does(word) == [DOWN]
    assert learner.does(other) == [LEFT]


def test_a_shipped_word_can_be_retaught_or_forgotten_but_stop_never_moves(learner, say):
    for word, action in (("left", RIGHT), ("down", None), ("stop", UP)):
        learner.hear(say(word))
        learner.lesson.show(action.name if action else None)
    assert learner.does(say("left", "down", "stop", "up")) == [RIGHT, STOP, UP]


def test_praise_for_a_phrase_teaches_no_bare_direction_and_blame_stops_it(learner, speak):
    sound = in_stream(speak("back two metres"), np.random.default_rng(0))[0]
    learner.judge(sound, replace(DOWN, metres=2), 2)
    assert learner.brain.tries == []
    learner.judge(sound, None, 1)
    assert learner.does(sound) == []


def test_late_reward_goes_to_the_command_that_it_is_about(learner):
    first, second = learner.hear(italian("avanti")), learner.hear(italian("sinistra"))
    assert learner.lesson.reward(1, second.time_s + 0.05)  # too soon to be about the second
    assert learner.lesson.reward(-1, second.time_s + 8)
    assert not learner.lesson.reward(1, second.time_s + 9)
    assert [(x.action, x.reward) for x in learner.brain.tries] == [
        (first.action.name, 1),
        (second.action.name, -1),
    ]
    assert not learner.lesson.reward(1, learner.hear(italian("destra")).time_s + 11)


def test_the_arenas_hints_teach_new_words_but_change_no_known_one(learner, say, tmp_path):
    known, new = {UP: italian("avanti"), LEFT: say("left")}, italian("indietro")
    learner.judge(known[UP], UP, 3)
    for _ in range(8):
        for word in known.values():
            learner.hear(word)
            assert not learner.lesson.reward(-2, learner.listener.time_s, hint=True)
        good = learner.hear(new).action == DOWN
        learner.lesson.reward(0.05 if good else -2, learner.listener.time_s, hint=True)
    # As if each known word had once been missed, guessed wrongly, and paid for that.
    for action, word in known.items():
        recall = learner.hear(word).recall
        for _ in range(5):
            learner.listener.memory.learn(recall, {action.name: -HINT, "right": HINT})
    learner.brain.save(tmp_path / "brain")
    learner.brain = Brain.load(tmp_path / "brain")
    assert [learner.does(x) for x in (*known.values(), new)] == [[UP], [LEFT], [DOWN]]


def test_a_hint_does_not_bring_back_a_forgotten_word(learner, say):
    learner.hear(say("left"))
    learner.lesson.show(None)
    for _ in range(8):
        assert learner.lesson.reward(1, learner.hear(say("left")).time_s + 1, hint=True)
    assert learner.does(say("left")) == []


def test_a_hint_leaves_a_guess_open_to_a_persons_reward(learner):
    now_s = learner.hear(italian("avanti")).time_s + 1
    assert [learner.lesson.reward(1, now_s, hint) for hint in (1, 1, 0, 0)] == [1, 0, 1, 0]


def test_typed_words_and_further_actions_add_to_a_brain(cli, tmp_path):
    out = tmp_path / "brain"
    cli("teach", "--say", "avanti=up,indietro=down", "--lang", "it", "--out", out)
    actions = ["--actions", CONFIG / "actions.yaml"]
    cli("teach", "--say", "lentamente=slow", "--lang", "it", *actions, "--out", out)
    words = ["avanti", "indietro", "lentamente", "formaggio"]
    write_sound(tmp_path / "a.flac", np.concatenate([italian(word, "f2") for word in words]))
    assert [c["y"] for c in cli("listen", tmp_path / "a.flac", "--brain", out)] == [1, -1, 0.4]


@pytest.mark.slow
def test_the_screen_teaches_through_a_microphone_and_survives_a_kill(card, tmp_path):
    out, shown, (keyboard, terminal) = tmp_path / "brain", [], pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "voice_rl", "teach", "--out", out, "--words", "left"],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        env={**os.environ, **card.environment, "TERM": "xterm"},
    )

    def watch():
        while process.poll() is None:
            shown.append(os.read(keyboard, 65536))

    def sees(text):
        shown.clear()
        wait_for(lambda: text.encode() in b"".join(shown))

    threading.Thread(target=watch, daemon=True).start()
    try:
        sees("Say a word")
        card.play(italian("sinistra"))
        sees("I guess")
        os.write(keyboard, b"\x1b[D")
        sees("That word means left")
        card.play(italian("sinistra"))
        sees("I think that means left")
        os.write(keyboard, b"g")
        sees("I know them all")
        time.sleep(0.5)
    finally:
        process.send_signal(signal.SIGKILL)
        process.wait()
    assert [c.action for c in Listener(Brain.load(out)).hear(italian("sinistra"))] == [LEFT]


@given(st.lists(st.integers(1, 9), min_size=2, max_size=5), st.integers(0, 99))
def test_warping_many_templates_at_once_equals_the_textbook_recurrence(lengths, seed):
    rng = np.random.default_rng(seed)
    query, *templates = (directions(rng.normal(size=(length, 4))) for length in lengths)
    for template, distance in zip(
        templates, Warping(Templates(templates), query).distances, strict=True
    ):
        total = np.full((len(query) + 1, len(template) + 1), np.inf)
        total[0, 0] = 0
        for (i, j), c in np.ndenumerate(1 - query @ template.T):
            total[i + 1, j + 1] = min(total[i, j] + 2 * c, total[i, j + 1] + c, total[i + 1, j] + c)
        assert distance == pytest.approx(total[-1, -1] / (len(query) + len(template)), abs=1e-4)
