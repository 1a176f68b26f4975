"""The shipped dialogue brain, through the object that the node runs."""

import lzma
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from voice_rl.audio.files import read_sound, sound_files, write_sound
from voice_rl.audio.spectrum import RATE_HZ, STEP_S, spectrum
from voice_rl.dialogue.brain import FORMAT, SHIPPED, DialogueBrain
from voice_rl.dialogue.chooser import NAMED
from voice_rl.dialogue.conversation import Conversation, Reply, Shot, parse_colour
from voice_rl.dialogue.world.asking import in_noise
from voice_rl.dialogue.world.recognizer import Recognizer
from voice_rl.errors import InputError
from voice_rl.teaching.credit import PATIENCE_S


class Table:
    """Puts things before the camera and speaks, in steps, on a clock of its own."""

    def __init__(self, drawn, speak, brain="default", learning=False):
        self.brain, self._drawn, self._speak = DialogueBrain.load(brain), drawn, speak
        liked = parse_colour("yellow", None)
        self.conversation = Conversation(self.brain.agent, liked, 1, 1.0, learning)
        self.now_s, self.frame = 0.0, None
        self.show("lemon", "cherry")

    def show(self, *foods):
        photos = [Image.open(self._drawn / food / "1.jpg") for food in foods]
        self.frame = Image.fromarray(np.hstack(photos))

    def play(self, sound, lead_s=1.5, late_s=0.0):
        padded = np.pad(sound, (int(lead_s * RATE_HZ), RATE_HZ // 2))
        frames, replies = spectrum(in_noise(padded, np.random.default_rng(0), 35)), []
        for start in range(0, len(frames), 4):
            self.now_s += STEP_S
            if self.frame:
                self.conversation.shots[0] = Shot(self.now_s, self.frame.copy)
            step = frames[start : start + 4]
            replies += self.conversation.hear(step, self.now_s - late_s, self.now_s)
        return replies

    def ask(self, text, **timing):
        return [side for reply in self.play(self._speak(text), **timing) for side in reply.named]


@pytest.fixture
def table(drawn, speak):
    return Table(drawn, speak)


@pytest.mark.slow
def test_it_answers_with_one_name_both_or_silence(table):
    expected = {
        "Which do you want?": ["left"],
        "Which don't you want?": ["right"],
        "Which is not yellow?": ["right"],
        "Which is yellow or green?": ["left"],
        "Which is a fruit and not red?": ["left"],
        "Which is red or yellow?": ["left", "right"],
        "Which is red and a vegetable?": [],
        "Which is neither green nor brown?": ["left", "right"],
    }
    assert {text: table.ask(text, lead_s=2.5) for text in expected} == expected


@pytest.mark.slow
def test_it_is_silent_during_talk(table, speak, data):
    """An empty reply shows that it heard and saw, and chose to say nothing."""
    for text in ("What time is it?", "I want a yellow car.", "Which bus goes to town?"):
        assert table.play(speak(text)) == [Reply([], [])]
    assert table.ask("Lemon.") == []
    talk = np.concatenate([read_sound(x) for x in sound_files(data / "talk/test")[::40]])[
        : 90 * RATE_HZ
    ]
    replies = table.play(talk)
    assert len(replies) > 5 and all(reply == Reply([], []) for reply in replies)


@pytest.mark.slow
def test_it_never_answers_from_a_missing_stale_or_strange_picture(table, speak):
    question, frame = speak("Which do you want?"), table.frame
    for shown, trouble in [
        (None, "No picture"),
        (frame, ""),
        (None, "stale"),
        (Image.new("RGB", (640, 480)), "like nothing"),
    ]:
        table.frame = shown
        (reply,) = table.play(question)
        assert trouble in reply.trouble and bool(reply.sounds) == (shown is frame)


@pytest.mark.slow
def test_a_question_is_answered_though_looking_takes_over_a_second(table, speak):
    def slow_picture():
        time.sleep(1.5)
        table.now_s += 1.5
        return table.frame

    frames = spectrum(
        in_noise(np.pad(speak("Which do you want?"), RATE_HZ), np.random.default_rng(0), 35)
    )
    named = []
    for number, step in enumerate(np.array_split(frames, len(frames) // 4)):
        table.now_s = max(table.now_s, heard_s := number * STEP_S)
        table.conversation.shots[0] = Shot(heard_s, slow_picture)
        named += [x.named for x in table.conversation.hear(step, heard_s, table.now_s)]
    assert named == [["left"]]


@pytest.mark.slow
def test_it_ignores_late_sound_and_whatever_begins_while_it_speaks(table):
    assert table.ask("Which do you want?", late_s=2) == []
    assert table.ask("Which is red or yellow?") == ["left", "right"]
    assert table.ask("Which do you want?", lead_s=0.2) == []
    assert table.ask("Which do you want?") == ["left"]


@pytest.mark.slow
def test_reward_changes_an_answer_and_leaves_the_others(drawn, speak, tmp_path):
    table = Table(drawn, speak, learning=True)
    torch.manual_seed(0)
    for _ in range(20):
        named = table.ask("Which is sour?", lead_s=2.5)
        assert table.conversation.reward(float(named == ["left"]), table.now_s)
        assert not table.conversation.reward(1.0, table.now_s)
    table.brain.save(tmp_path / "brain")
    later = Table(drawn, speak, tmp_path / "brain")
    assert (later.ask("Which is sour?"), Table(drawn, speak).ask("Which is sour?")) == (
        ["left"],
        [],
    )
    assert later.ask("Which don't you want?", lead_s=2.5) == later.ask("Which is red?") == ["right"]
    assert not later.conversation.reward(0.0, later.now_s) and later.brain.agent.taught == 20


@pytest.mark.slow
def test_a_reward_goes_to_the_last_answer_past_a_remark_and_not_for_ever(drawn, speak):
    table = Table(drawn, speak, learning=True)
    assert table.ask("Which is yellow?") == ["left"] and table.ask("What time is it?") == []
    assert table.conversation.reward(1.0, table.now_s)
    assert NAMED[table.brain.agent.replay[-1][0].choices[0]] == (0,)
    assert table.ask("Which is yellow?") == ["left"]
    assert not table.conversation.reward(1.0, table.now_s + PATIENCE_S)


@pytest.mark.slow
def test_ask_writes_the_names_as_sound(cli, refusal, drawn, speak, tmp_path):
    write_sound(question := tmp_path / "q.m4a", speak("Which is green or brown?"))
    ask = ["dialogue", "ask", drawn / "potato/2.jpg", drawn / "green_pepper/2.jpg", question]
    assert cli(*ask, "--out", tmp_path / "a.wav")[0]["named"] == ["left", "right"]
    heard = Recognizer()(read_sound(tmp_path / "a.wav")).lower()
    assert 0 <= heard.find("potato") < heard.find("green pepper")
    assert "replace the question" in refusal(*ask, "--out", question)
    assert "no colour" in refusal(*ask, "--out", tmp_path / "b.wav", "--colour", "bleu")


def test_a_brain_of_every_format_opens_whole(tmp_path):
    for version in range(1, FORMAT.version + 1):
        frozen = Path(__file__).parent / f"brains/dialogue-{version}.safetensors.xz"
        (tmp_path / "old").write_bytes(lzma.decompress(frozen.read_bytes()))
        brain = DialogueBrain.load(tmp_path / "old")
        assert (brain.agent.taught, len(brain.agent.replay)) == (1, 2)
        assert brain.record.pairs == {("cup", "コップ")}
        brain.save(tmp_path / "new")
        np.testing.assert_equal(load_file(tmp_path / "new"), load_file(tmp_path / "old"))


@pytest.mark.parametrize(
    "damage",
    [
        {"centres": np.zeros((5000, 48), np.float16)},
        {"names.lengths": np.full(28, 2**40)},
        {"replay.0.clusters": np.full((8, 2), 99)},
        {"chooser.bar.bias": np.array([1e300])},
        {"stowaway": np.zeros(1)},
    ],
)
def test_a_strangers_unsound_brain_is_refused(tmp_path, damage):
    with safe_open(SHIPPED, "np") as file:
        save_file(load_file(SHIPPED), tmp_path / "whole", file.metadata())
        save_file({**load_file(SHIPPED), **damage}, tmp_path / "brain", file.metadata())
    DialogueBrain.load(tmp_path / "whole")
    with pytest.raises(InputError, match="damaged"):
        DialogueBrain.load(tmp_path / "brain")
