from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.sounds import beep
from benchmarks.streams import joined, over, recorded
from voice_rl.audio.files import read_folder, read_sound, sound_files
from voice_rl.audio.loudness import at_level, trimmed
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.errors import InputError
from voice_rl.motion.actions import BASIC
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.arena import MEANINGS
from voice_rl.navigation.world.english import meaning
from voice_rl.navigation.world.scoring import Score, hiss, in_stream


@pytest.mark.slow
def test_strangers_are_understood_and_other_words_ignored(data, cli):
    (result,) = cli("eval", data / "words-en/test")
    assert result["clips"] > 2000
    assert result["right"] >= 0.95 and result["wrong"] <= 0.01 and result["other_moved"] <= 0.02


def test_a_blank_brain_obeys_nothing(say):
    assert Listener(Brain.load("blank")).hear(say(*MEANINGS)) == []


@pytest.mark.slow
def test_a_quarter_of_an_hour_of_talk_and_noise_moves_the_robot_once_at_most(data, hear):
    sounds = [read_sound(path) for path in sound_files(data / "talk/test")[::8]]
    streams = joined(sounds + read_folder(data / "noise/test"), np.random.default_rng(0))
    assert sum(name != "stop" for stream in streams for name in hear(stream)) <= 1


def test_stop_is_heard_over_talk(data, hear):
    talk = [read_sound(path) for path in sound_files(data / "talk/test")[::20]]
    rng = np.random.default_rng(0)
    stops = read_folder(data / "words-en/test/stop")
    assert np.mean([hear(over(clip, talk, rng)[0]) == ["stop"] for clip in stops]) >= 0.9


def test_repeated_shouting_stops_the_robot(data, hear):
    rng = np.random.default_rng(0)
    clips = read_folder(data / "words-en/test/stop")[:30]
    shouts = [recorded(at_level(np.tile(trimmed(clip, 0), 3), -3)) for clip in clips]
    assert sum(set(hear(in_stream(shout, rng)[0])) == {"stop"} for shout in shouts) >= 27


@pytest.mark.parametrize("gain_db", [-30, 0, 20])
def test_commands_half_a_second_apart_are_each_heard_once(say, hear, gain_db):
    words = ["left", "left", "up", "stop", "down", "right"]
    assert hear(recorded(say(*words, gap_s=0.5) * 10 ** (gain_db / 20))) == words


def test_talk_asks_for_more_certainty_only_for_some_seconds(shipped, say, speak):
    listener = Listener(replace(shipped, move_threshold=0.88))  # 0.97 after talk
    talk = in_stream(
        speak("we had better call them about the dinner tomorrow evening"), np.random.default_rng(0)
    )[0]
    for pause_s, commands in ((0, 0), (6, 1), (60, 1)):
        listener.reset()
        sound = np.concatenate([talk, hiss(pause_s * RATE_HZ, np.random.default_rng(0)), say("up")])
        assert len(listener.hear(sound)) == commands


def test_a_request_that_is_said_again_is_no_harder_to_hear(shipped, say, speak):
    brain = replace(shipped, move_threshold=0.999)
    listener, request = (
        Listener(brain),
        in_stream(speak("go forward two metres"), np.random.default_rng(0))[0],
    )
    assert listener.hear(np.tile(request, 2)) == []
    brain.move_threshold = 0.88
    assert len(listener.hear(say("up"))) == 1


def test_beeps_and_melodies_move_nothing(hear):
    rng = np.random.default_rng(1)
    assert not {x for _ in range(60) for x in hear(in_stream(beep(rng), rng)[0])} - {"stop"}


@settings(max_examples=8)
@given(st.lists(st.integers(0, 6 * RATE_HZ), max_size=60))
def test_chunk_size_does_not_change_the_commands(shipped, say, cuts):
    sound, listener = say("up", "right", gap_s=2), Listener(shipped)
    whole = listener.hear(sound)
    listener.reset()
    assert [c for x in np.split(sound, sorted(cuts)) for c in listener.hear(x)] == whole != []


def test_sound_that_is_not_finite_is_refused_and_leaves_no_trace(shipped, say):
    listener = Listener(shipped)
    with pytest.raises(InputError):
        listener.hear(np.full(RATE_HZ, np.nan, np.float32))
    assert [command.x for command in listener.hear(say("right"))] == [1]


@pytest.mark.parametrize(
    ("asked", "done", "verdict"),
    [
        ("left", ["left"], "right"),
        ("left", [], "missed"),
        ("left", ["left", "left"], "missed"),
        ("left", ["stop"], "missed"),
        ("left", ["left", "right"], "wrong"),
        ("forward", ["forward two"], "wrong"),
        ("forward two", ["forward one"], "missed"),
        ("forward two", ["forward five"], "wrong"),
        ("turn left then go back", ["left", "back"], "right"),
    ],
)
def test_a_clip_is_right_only_if_just_what_it_asks_is_done(asked, done, verdict):
    score = Score()
    score.add(meaning(asked), [Command(1, *meaning(text)) for text in done], 0.8)
    score.add((), [Command(1, BASIC[4])], 0.8)
    assert score.summary()[verdict] == 1 and score.summary()["other_moved"] == 0
