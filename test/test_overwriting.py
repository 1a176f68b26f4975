"""No command loses a file, or the result of its own work."""

import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from voice_rl.audio.files import sound_comment, write_sound
from voice_rl.brains.autosave import Autosave
from voice_rl.errors import InputError
from voice_rl.navigation.brain import SHIPPED, Brain
from voice_rl.navigation.training import actor_critic, checkpoints
from voice_rl.navigation.world.practice import TrainingArenas
from voice_rl.scratch import scratch_file
from voice_rl.storage import BUNDLED, write_atomically
from voice_rl.teaching.memory import Try

GUIDE = BUNDLED / "guide"
TRAIN = ["train", GUIDE, "--turns", 64]
TRY = Try(np.ones((5, 128), np.int8), "up", 1.0)


@pytest.fixture
def mine(tmp_path):
    return Path(shutil.copyfile(SHIPPED, tmp_path / "mine.safetensors"))


@pytest.fixture(params=["train", "ear", "dialogue train"])
def training(request, drawn):
    return [*request.param.split(), drawn if " " in request.param else GUIDE, "--out"]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def teach(path, tries):
    with contextlib.closing(Autosave(Brain.load, str(path))) as autosave:
        autosave.brain.tries += [TRY] * tries
        autosave.save()
    return autosave


@pytest.mark.parametrize("kind", ["default", "dialogue"])
def test_training_never_replaces_a_brain(training, refusal, tmp_path, kind):
    original = BUNDLED / f"{kind}.safetensors"
    shutil.copyfile(original, tmp_path / "brain")
    for out in (tmp_path / "brain", tmp_path / "absent/../brain"):
        assert "exists" in refusal(*training, out)
    assert (tmp_path / "brain").read_bytes() == original.read_bytes()
    assert names(tmp_path) == ["brain"]


def test_training_never_takes_the_name_of_a_brain_being_taught(training, refusal, tmp_path):
    (tmp_path / "link").symlink_to("new")
    with contextlib.closing(Autosave(Brain.load, "default", tmp_path / "new")):
        assert "being taught" in refusal(*training, tmp_path / "link")


@pytest.mark.slow
def test_files_that_appear_during_training_are_kept_and_so_is_the_result(
    refusal, tmp_path, monkeypatch, hasty_critic
):
    theirs, listen = [tmp_path / "brain", tmp_path / "brain.checkpoint"], TrainingArenas.listen

    def meanwhile(world):
        for path in theirs:
            if not path.exists():
                path.write_text("mine")
        return listen(world)

    monkeypatch.setattr(TrainingArenas, "listen", meanwhile)
    monkeypatch.setattr(checkpoints, "_EVERY_S", 0)
    line = refusal(*TRAIN, "--out", theirs[0])
    assert [path.read_text() for path in theirs] == ["mine", "mine"]
    assert Brain.load(re.search('result is in "(.*)"', line)[1]).has("judge")


@pytest.mark.slow
def test_an_interrupted_command_resumes_and_leaves_only_the_brain(
    cli, tmp_path, monkeypatch, hasty_critic
):
    monkeypatch.setattr(checkpoints, "_EVERY_S", 0)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(AssertionError):
        patch.setattr(actor_critic, "weights_of", interrupt)
        cli(*TRAIN, "--out", tmp_path / "brain")
    assert names(tmp_path) == ["brain.checkpoint"]
    monkeypatch.setattr(TrainingArenas, "listen", interrupt)  # Every turn has been played.
    cli(*TRAIN, "--out", tmp_path / "brain")
    assert names(tmp_path) == ["brain"]


def test_a_file_with_the_name_of_a_checkpoint_or_page_is_refused(refusal, drawn, tmp_path):
    (tmp_path / "b.checkpoint").mkdir()
    (tmp_path / "b.html").write_text("mine")
    assert "b.checkpoint" in refusal(*TRAIN, "--out", tmp_path / "b")
    assert "b.html" in refusal("dialogue", "train", drawn, "--out", tmp_path / "b")


def test_a_read_only_brain_is_not_taught_in_place(mine, cli, refusal, tmp_path):
    mine.chmod(0o444)
    command = ["teach", "--teacher", GUIDE, "--brain", mine, "--utterances", 1, "--out"]
    assert "read-only" in refusal(*command, mine)
    assert mine.read_bytes() == SHIPPED.read_bytes() and names(tmp_path) == [mine.name]
    assert cli(*command, tmp_path / "copy")[0]["backup"] is None


def test_a_file_put_in_a_brains_place_during_teaching_is_kept(mine):
    autosave = Autosave(Brain.load, str(mine))
    mine.write_text("mine")
    autosave.save()
    with pytest.raises(InputError, match="instead"):
        autosave.close()
    assert mine.read_text() == "mine"


def test_each_run_of_learning_keeps_the_brain_as_it_was(mine, tmp_path):
    mine.chmod(0o600)
    first, idle, second = teach(mine, 1), teach(mine, 0), teach(mine, 2)
    assert first.backup.read_bytes() == SHIPPED.read_bytes() and idle.backup is None
    assert [len(Brain.load(path).tries) for path in (second.backup, mine)] == [1, 3]
    assert names(tmp_path) == [f"mine{x}.safetensors" for x in (".before-1", ".before-2", "")]
    assert first.backup.stat().st_mode == mine.stat().st_mode


def test_teach_names_the_brain_as_it_was(mine, cli):
    (result,) = cli("teach", "--teacher", GUIDE, "--utterances", 2, "--out", mine)
    assert Path(result["backup"]).read_bytes() == SHIPPED.read_bytes()


def test_what_a_kill_leaves_is_cleared_by_the_next_write(mine, tmp_path):
    code = (
        "import os, sys; from voice_rl.brains.autosave import Autosave\n"
        "from voice_rl.navigation.brain import Brain\n"
        "autosave = Autosave(Brain.load, sys.argv[1])\n"
        "os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
        "autosave.save(); autosave.close()"
    )
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", code, mine]).returncode == -9
    assert len(list(tmp_path.glob(".*"))) == 2
    (tmp_path / ".theirs.lock").touch()
    with scratch_file(tmp_path, bytes(16), ".part") as in_use:
        write_atomically(tmp_path / "other", b"")
        assert Path(in_use.name).exists()
    assert names(tmp_path) == [".theirs.lock", "mine.before-1.safetensors", mine.name, "other"]


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".ogg", ".opus", ".mp3", ".m4a"])
def test_every_kind_of_sound_file_keeps_its_comment(tmp_path, say, suffix):
    for comment in ("ours", ""):
        write_sound(tmp_path / f"a{suffix}", say("up"), comment)
        assert sound_comment(tmp_path / f"a{suffix}") == comment


@pytest.mark.slow
def test_ask_replaces_its_own_answer_and_no_other_recording(cli, refusal, drawn, speak, tmp_path):
    question, theirs = tmp_path / "question.wav", tmp_path / "interview.wav"
    for path in (question, theirs):
        write_sound(path, speak("Which is yellow?"))
    ask = ["dialogue", "ask", drawn / "lemon/2.jpg", drawn / "potato/2.jpg", question, "--out"]
    assert "exists" in refusal(*ask, theirs) and theirs.read_bytes() == question.read_bytes()
    for _ in range(2):
        assert cli(*ask, tmp_path / "answer.wav")[0]["named"] == ["left"]


@pytest.mark.slow
def test_cut_files_each_word_under_its_name_and_replaces_nothing(cli, speak, tmp_path):
    write_sound(tmp_path / "talk/a.flac", speak("Forward, five, metres."))
    (tmp_path / "said.tsv").write_text("talk/a.flac\tforward five meters")
    command = ["cut", tmp_path / "said.tsv", tmp_path / "talk", "--out", tmp_path / "cut"]
    assert cli(*command)[0]["clips"] == len(list(tmp_path.glob("cut/*/*.flac"))) > 0
    (five,) = tmp_path.glob("cut/five/*.flac")
    five.write_text("mine")
    assert cli(*command) == [{"clips": 0}] and five.read_text() == "mine"
