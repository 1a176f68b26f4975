import fcntl
import json
import os
from itertools import cycle

import numpy as np
import pytest
from hypothesis import settings

from benchmarks.rig.sound_card import SoundCard
from benchmarks.streams import DATA
from voice_rl.audio.files import read_sound
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.audio.synthesis import Voice
from voice_rl.cli.main import main
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.scoring import hiss
from voice_rl.storage import BUNDLED, cache_folder
from voice_rl.threads import let_idle_threads_sleep

# Pretrained models are fetched once, not into each test's private cache.
os.environ.setdefault("HF_HOME", str(cache_folder().with_name("huggingface")))
let_idle_threads_sleep()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
STEERING = ("test_arena", "test_learning", "test_listening")  # about half of the computing


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two workers take turns at the tests in real time, which mostly wait. Two more share out the
    rest by file, so that each fixture is trained once."""
    turns = cycle(["live 1", "live 2"])
    for item in items:
        if is_live(item):
            group = next(turns)
        else:
            group = "steering" if item.path.stem in STEERING else "others"
        item.add_marker(pytest.mark.xdist_group(group))


def is_live(item):
    files = ("test_ros", "test_launch", "test_privacy", "test_microphone")
    return item.path.name.startswith(files) or {"card", "observer"} & {*item.fixturenames}


def pytest_runtest_setup(item):
    """A worker that computes gets only the time that those in real time leave."""
    if os.environ.get("PYTEST_XDIST_WORKER") and not is_live(item):
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


@pytest.fixture(autouse=True)
def turn_on_the_cores(request, tmp_path_factory):
    """A graph that is starting takes both cores, and a policy that is held up refuses a word or
    ends its move. So a test that speaks to one runs alone."""
    is_alone = "alone" in request.keywords or "say" in request.fixturenames
    with (tmp_path_factory.getbasetemp().parent / "cores.lock").open("a") as lock:
        if is_live(request.node):
            fcntl.flock(lock, fcntl.LOCK_EX if is_alone else fcntl.LOCK_SH)
        yield


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test touches the user's brains, cache or sound card."""
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME", "ROS_HOME"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{home}/none")
    return home


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"CI needs the recordings in {DATA}")
        pytest.skip("needs the recordings: set VOICE_RL_DATA")
    return DATA


@pytest.fixture(scope="session")
def shipped():
    return Brain.load()


@pytest.fixture(scope="session")
def hear(shipped):
    """The names of the commands that the shipped brain finds in a new stream."""
    listener = Listener(shipped)

    def names(sound):
        listener.reset()
        return [command.action.name for command in listener.hear(sound)]

    return names


@pytest.fixture(scope="session")
def say():
    """A stream in which a bundled voice says the words."""

    def stream(*words, gap_s=1.0, voice="rms"):
        parts = [np.zeros(RATE_HZ, np.float32)]
        for word in words:
            parts.append(read_sound(BUNDLED / "guide" / word / f"{voice}_0.opus"))
            parts.append(np.zeros(int(gap_s * RATE_HZ), np.float32))
        sound = np.concatenate(parts)
        return sound + hiss(len(sound), np.random.default_rng(0))

    return stream


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """A folder of the drawn foods."""
    from voice_rl.dialogue.world.drawings import drawn_foods

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        return drawn_foods()


@pytest.fixture(scope="session")
def speak():
    """A sentence in a voice that the shipped dialogue brain was trained with, in a new take."""
    return lambda text, voice="slt": Voice("flite", voice).say(text, np.random.default_rng(1))


@pytest.fixture
def cli(capfd):
    """Runs `voice-rl … --json` and returns what it printed."""

    def run(*arguments):
        status = main([*map(str, arguments), "--json"])
        out, err = capfd.readouterr()
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run


@pytest.fixture
def refusal(capfd):
    """Runs `voice-rl …`, which must refuse in one line, and returns that line."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        out, err = capfd.readouterr()
        assert (status, out, err.count("\n")) == (2, "", 1), err
        return err.rpartition("\r")[2]  # what is left once a progress bar has been wiped

    return run


@pytest.fixture
def hasty_critic(monkeypatch):
    """For a test that trains, but needs nothing to be learned."""
    monkeypatch.setattr("voice_rl.navigation.training.critic.UPDATES", 5)


@pytest.fixture
def card():
    with SoundCard() as card:
        yield card


@pytest.fixture
def observer():
    from benchmarks.rig.observer import Observer

    with Observer() as observer:
        yield observer
