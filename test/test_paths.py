"""A path that cannot be used gives one line, wherever it is given."""

import os
from pathlib import Path

import numpy as np
import pytest

from voice_rl.audio.files import read_folder, read_sound, write_sound
from voice_rl.brains.autosave import Autosave
from voice_rl.cli.main import main
from voice_rl.dialogue.brain import DialogueBrain
from voice_rl.errors import InputError
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.world.guide import Guide
from voice_rl.perception.photos import read_photo
from voice_rl.storage import BUNDLED, user_path

GUIDE = BUNDLED / "guide"
ODD = {
    "no such user": "~no-such-user/x.wav",
    "loop": "loop.wav",
    "below a loop": "loop.wav/x.wav",
    "long": "x" * 300 + ".wav",
    "long, below nothing": "absent/" + "x" * 300 + ".wav",
    "deep": "x/" * 3000 + "x.wav",
    "NUL": "a\0b.wav",
}
COMMANDS = """\
listen ODD
listen SOUND --brain ODD
eval ODD
teach --teacher ODD --out new
teach --teacher GUIDE --out ODD
teach --teacher GUIDE --brain ODD --out new
teach --teacher GUIDE --actions ODD --out new
train ODD --out new
train GUIDE --out ODD
train GUIDE --ear ODD --out new
train GUIDE --also ODD --out new
train GUIDE --noise ODD --out new
ear ODD --out new
ear GUIDE --out ODD
voices guide --out ODD
dialogue train ODD --out new
dialogue train DRAWN --out ODD
dialogue train DRAWN --speech ODD --out new
dialogue eval DRAWN --brain ODD
dialogue ask ODD PHOTO SOUND --out new.wav
dialogue ask PHOTO PHOTO ODD --out new.wav
dialogue ask PHOTO PHOTO SOUND --out ODD
reproduce navigation ODD --out new
reproduce navigation --out ODD
reproduce dialogue ODD --out new
""".splitlines()


@pytest.fixture(params=ODD)
def odd(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loop.wav").symlink_to("loop.wav")
    return ODD[request.param]


def test_every_command_names_an_unusable_path(odd, refusal, drawn):
    words = {"ODD": odd, "GUIDE": GUIDE, "SOUND": GUIDE / "up/rms_0.opus"}
    words |= {"DRAWN": drawn, "PHOTO": drawn / "lemon/0.jpg"}
    for command in COMMANDS:
        assert "Cannot use the path" in refusal(*(words.get(x, x) for x in command.split())), (
            command
        )
    assert list(Path().iterdir()) == [Path("loop.wav")]


def test_the_library_names_an_unusable_path(odd, shipped):
    for use in (
        *(Brain.load, DialogueBrain.load, shipped.save, shipped.add_actions),
        *(read_sound, read_folder, read_photo),
        lambda path: write_sound(path, np.zeros(9, np.float32)),
        lambda path: Autosave(Brain.load, str(path)),
        lambda path: Autosave(Brain.load, "default", path),
        lambda path: Guide(path, np.random.default_rng(0)),
    ):
        with pytest.raises(InputError, match="Cannot use the path"):
            use(Path(odd))


def test_a_tilde_is_the_home_unless_it_begins_a_files_name(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert user_path("~/new/brain") == tmp_path / "new/brain"
    assert user_path("~draft.wav") == Path("~draft.wav")


def test_a_file_whose_name_is_no_text_is_heard(tmp_path, say, capsys):
    write_sound(path := tmp_path / os.fsdecode(b"caf\xe9.wav"), say("left"))
    assert main(["listen", str(path)]) == 0 and "left" in capsys.readouterr().out
