from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_rl.audio import kokoro
from voice_rl.audio.files import write_sound
from voice_rl.audio.loudness import phrase
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.audio.synthesis import Voice, espeak_variants
from voice_rl.motion.actions import BASIC, ENDLESS, FASTER, STOP
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.sizes import CHOICES
from voice_rl.navigation.world import voice_sets
from voice_rl.navigation.world.english import meaning
from voice_rl.navigation.world.scoring import carried_out, in_stream
from voice_rl.navigation.world.script import Script, is_unseen

UP, DOWN, LEFT, RIGHT, _ = BASIC
UNSURE = pytest.mark.xfail(reason="the shipped brain often stands still, or does less than asked")


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("Robot, go forward two meters, please.", [replace(UP, metres=2)]),
        ("back half a metre", [replace(DOWN, metres=0.5)]),
        ("turn around", [replace(LEFT, degrees=180)]),
        ("a little to the right", [replace(RIGHT, holds=0.5)]),
        ("turn left, then forward three", [LEFT, replace(UP, metres=3)]),
        ("keep going", [replace(UP, holds=ENDLESS)]),
        ("left left left", [LEFT]),
        ("speed up", [FASTER]),
        ("no no no", [STOP]),
        ("don't go left", []),
        ("he went forward two metres", []),
        ("forward two feet", []),
        ("up and down", []),
    ],
)
def test_the_world_reads_a_phrase_as_a_person_would(text, plan):
    assert meaning(text) == tuple(plan)


@given(st.integers(0, 999))
def test_training_asks_only_for_what_the_actor_can_choose_and_keeps_some_unseen(seed):
    script, rng = Script(), np.random.default_rng(seed)
    for plan in map(meaning, (script.phrase(rng), script.sequence(rng))):
        assert plan and set(plan) <= set(CHOICES) and not is_unseen(plan)
    assert not any(meaning(x(rng)) for x in (script.negated, script.reported, script.sentence))


@pytest.mark.slow
def test_no_voice_near_miss_or_unseen_plan_of_the_test_set_is_trained_on(monkeypatch):
    monkeypatch.setattr(kokoro, "styles", lambda: [f"af_{index}" for index in range(20)])
    training, testing = voice_sets.training_lines(), voice_sets.testing_lines()
    voices = [{(x.voice.engine, x.voice.name) for x in lines} for lines in (training, testing)]
    assert len(voices[1]) > 10 and not voices[0] & voices[1]
    new = {x.path.parts[1] for x in testing if x.path.parts[0] in ("unseen", "near misses")}
    assert len(new) > 100 and not new & {x.path.parts[1] for x in training}


@pytest.fixture(scope="module")
def done(shipped):
    """What the robot does about a text, in each of some voices that training leaves out."""
    listener, voices = (
        Listener(shipped),
        [Voice("espeak", x, "en-us") for x in espeak_variants()[::20]],
    )

    def plans(text):
        rng = np.random.default_rng(0)
        for voice in voices:
            listener.reset()
            yield carried_out(listener.hear(in_stream(voice.say(text, rng), rng)[0]))

    return plans


@pytest.mark.slow
@pytest.mark.parametrize(
    "texts",
    [
        "forward/back/backward/turn left/turn right/go forward/go back/go straight/back up/reverse",
        "forward two metres/back half a metre/forward three/turn left ninety degrees/turn around",
        "left a bit/forward a little/keep going/faster/slower/please move back/left left left",
        "turn left, then go forward two metres",
        pytest.param("back one metre, then turn right, then forward", marks=UNSURE),
        "back four metres/forward eight metres/turn right thirty degrees",
        "halt/wait/whoa/no no no",
    ],
)
def test_phrases_are_understood_in_voices_left_out_of_training(done, texts):
    assert np.mean([x == meaning(text) for text in texts.split("/") for x in done(text)]) >= 0.85


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "go",
        "that's right, I left it there",
        "she went back down the hill",
        "don't go left",
        "don't go forward",
        "he went forward two metres",
        "forward twenty metres",
        "forward two centimetres",
    ],
)
def test_talk_and_requests_beyond_it_move_nothing(done, text):
    assert all(set(plan) <= {STOP} for plan in done(text))


@pytest.mark.parametrize("pause_s", [0.2, pytest.param(0.5, marks=UNSURE)])
def test_a_pause_inside_a_phrase_changes_nothing(shipped, speak, pause_s):
    first, second = (phrase(speak(x)) for x in ("go forward", "two metres"))
    sound = np.concatenate([first, np.zeros(int(pause_s * RATE_HZ), np.float32), second])
    commands = Listener(shipped).hear(in_stream(sound, np.random.default_rng(0))[0])
    assert carried_out(commands) == (replace(UP, metres=2),)


def test_listen_gives_a_line_for_each_step(cli, speak, tmp_path):
    write_sound(tmp_path / "a.flac", speak("turn left, then go forward two metres"))
    lines = cli("listen", tmp_path / "a.flac")
    assert [[x[key] for key in ("action", "x", "y", "metres", "degrees")] for x in lines] == [
        ["left", -1, 0, None, None],
        ["up", 0, 1, 2, None],
    ]
