"""A newcomer's machine: models are fetched once or named at once, and nothing else gets out."""

import http.server
import os
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from huggingface_hub import constants

from voice_rl.audio.files import write_sound
from voice_rl.pretrained import DINOV2, PIPER, WHISPER, fetch_senses
from voice_rl.storage import BUNDLED

GUIDE = BUNDLED / "guide"
PHOTOS = [BUNDLED / f"drawings/{name}.png" for name in ("lemon", "potato")]
VOICE_RL = [sys.executable, "-m", "voice_rl"]
SETTINGS = ("XDG_", "ORT_", "HF_", "PULSE_", "NUMBA_", "MPL", "TORCH")


@pytest.fixture
def newcomer(tmp_path):
    """The environment of an empty home, in which a program finds no settings of ours."""
    for name in ("home", "tmp", "work"):
        (tmp_path / name).mkdir()
    kept = {name: x for name, x in os.environ.items() if not name.startswith(SETTINGS)}
    return {**kept, "HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp")}


@pytest.fixture
def question(tmp_path, speak):
    write_sound(tmp_path / "question.wav", speak("Which is yellow?"))
    return tmp_path / "question.wav"


@pytest.fixture
def broken_hub():
    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

        do_GET = do_HEAD

    with http.server.HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def run(command, environment, folder):
    line = list(map(str, command))
    return subprocess.run(
        line, env=environment, cwd=folder, capture_output=True, text=True, timeout=180
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "model"),
    [
        ("dialogue train DRAWN --out b", WHISPER.repository),
        ("dialogue eval DRAWN", WHISPER.repository),
        ("dialogue ask LEFT RIGHT QUESTION --out a.wav", DINOV2.repository),
        ("reproduce dialogue DRAWN --out r", WHISPER.repository),
        ("ear GUIDE --out b", WHISPER.repository),
        ("voices training --out v", "rhasspy/piper-voices"),
    ],
)
def test_a_model_that_cannot_be_had_is_named_before_any_work(
    newcomer, broken_hub, drawn, question, tmp_path, command, model
):
    words = {"DRAWN": drawn, "QUESTION": question, "GUIDE": GUIDE}
    words |= {"LEFT": PHOTOS[0], "RIGHT": PHOTOS[1]}
    line = [*VOICE_RL, *(words.get(x, x) for x in command.split())]
    done = run(line, {**newcomer, "HF_ENDPOINT": broken_hub}, tmp_path / "work")
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1, done.stderr
    assert model in done.stderr and not list((tmp_path / "work").iterdir())


def test_a_missing_voice_is_named_before_any_work(refusal, drawn, tmp_path, monkeypatch):
    (tmp_path / "espeak-ng").symlink_to(shutil.which("espeak-ng"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("voice_rl.dialogue.training.trainer.see", pytest.fail)
    for command in (["dialogue", "train", drawn, "--lang", "it"], ["voices", "training"]):
        assert "apt install flite" in refusal(*command, "--out", tmp_path / "out")
        assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_half_filled_cache_is_completed(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    files = {name: WHISPER.files[name] for name in ("config.json", "generation_config.json")}
    folder = replace(WHISPER, files={"config.json": files["config.json"]}).fetch()
    assert folder.name == WHISPER.revision and folder.is_relative_to(tmp_path)
    (folder / "config.json").resolve().chmod(0o644)
    (folder / "config.json").write_text("{")
    replace(WHISPER, files=files).fetch()
    assert {path.name: path.stat().st_size for path in folder.iterdir()} == files


SPEAKING = """
import numpy
from voice_rl.audio.synthesis import Voice
for voice in Voice("piper", "en_US-john-medium"), Voice("flite", "rms"), Voice("espeak", "f2"):
    voice.say("left", numpy.random.default_rng())
from voice_rl.dialogue.world.recognizer import Recognizer
Recognizer()(numpy.zeros(8000, "float32"))
"""
PAPERS = """
import numpy
from voice_rl.papers.navigation import figures, published
published._feed_back(numpy.zeros((2, 2), "float32"), numpy.zeros((2, 2), "float32"))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        [*VOICE_RL, "listen", GUIDE / "up/rms_0.opus"],
        [*VOICE_RL, "teach", "--say", "avanti=up", "--utterances", 1, "--out", "b"],
        [*VOICE_RL, "train", GUIDE, "--turns", 1, "--out", "b"],
        [*VOICE_RL, "dialogue", "ask", *PHOTOS, "../question.wav", "--out", "a.wav"],
        [sys.executable, "-c", SPEAKING],
        [sys.executable, "-c", PAPERS],
    ],
    ids=["listen", "teach", "train", "ask", "speaking", "papers"],
)
def test_with_its_models_a_command_stays_off_the_network_and_in_its_folders(
    newcomer, question, tmp_path, command
):
    fetch_senses()
    PIPER["en_US-john-medium"].fetch()
    calls = "trace=socket,openat,mkdir,mkdirat,symlink,symlinkat"
    strace = ["strace", "--seccomp-bpf", "-fqqz", "-e", calls, "-o", tmp_path / "trace"]
    settings = {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "PYTHONDONTWRITEBYTECODE": "1"}
    done = run([*strace, *command], {**newcomer, **settings}, tmp_path / "work")
    assert done.returncode == 0, done.stderr
    trace = (tmp_path / "trace").read_text()
    assert "openat(" in trace and "AF_INET" not in trace
    written = re.findall(r'"([^"]*)", O_(?:WRONLY|RDWR)', trace)
    written += re.findall(r'(?:mkdir|symlink).*"([^"]*)"', trace)
    assert written or not list((tmp_path / "work").iterdir())
    cache = tmp_path / "home/.cache"
    allowed = (cache / "voice_rl", tmp_path / "work", tmp_path / "tmp", "/dev", "/proc")
    paths = {tmp_path / "work" / name for name in written} - {cache}
    assert not [path for path in paths if not any(map(path.is_relative_to, allowed))]
    assert not list((tmp_path / "tmp").iterdir())


def test_a_program_that_imported_onnxruntime_first_is_warned(newcomer):
    # It is imported with telemetry off, so that this test reports nothing.
    code = "import os, onnxruntime; del os.environ['ORT_DISABLE_TELEMETRY']; import voice_rl"
    done = run([sys.executable, "-c", code], {**newcomer, "ORT_DISABLE_TELEMETRY": "1"}, Path())
    assert "Import voice_rl first" in done.stderr
