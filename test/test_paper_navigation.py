import contextlib
import csv
import importlib
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import torch

from voice_rl.audio.files import write_sound
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.errors import InputError
from voice_rl.navigation.world import arena
from voice_rl.papers.folder import Folder
from voice_rl.papers.navigation import arenas, experiment, published, runs, task, workers
from voice_rl.papers.navigation.arenas import ArenaBatch, twelve_paths
from voice_rl.papers.navigation.figures import FIGURES
from voice_rl.papers.navigation.ours import Ours
from voice_rl.papers.navigation.published import Published
from voice_rl.papers.navigation.record import COLUMNS, median
from voice_rl.papers.navigation.runs import METHODS, Run, train
from voice_rl.papers.navigation.task import IDEAL, Clips
from voice_rl.storage import BUNDLED

GUIDE = BUNDLED / "guide"


@pytest.fixture(scope="module")
def clips():
    return Clips.read(GUIDE)


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 1)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def play(method, clips, utterances, seed=0, meanings=None):
    """`meanings` are those that the world goes by."""
    rng = np.random.default_rng(seed)
    learner = METHODS[method](clips, rng)
    world = ArenaBatch(clips.meanings if meanings is None else meanings, learner.arenas, rng)
    while world.utterances < utterances:
        learner.step(world)
    return learner


@pytest.mark.slow
@pytest.mark.parametrize(("episodes", "at_goal"), [(0, False), (0, True), (25_000, False)])
def test_one_published_update_follows_the_equations(clips, episodes, at_goal):
    rng = np.random.default_rng(0)
    learner = Published(clips.sounds, rng)
    learner.weights["w4"] += rng.uniform(-1, 1, (3, 100)).astype(np.float32)
    w = {k: torch.tensor(x).double().requires_grad_() for k, x in learner.weights.items()}

    def network(clip):
        o2 = torch.zeros(100).double()
        for s in torch.tensor(learner.spectra[clip]).double():
            o1 = torch.sigmoid(w["w1"] @ s) - 0.5
            o2 = torch.sigmoid(w["w2"] @ o1 + w["w_fb"] @ o2) - 0.5
        return torch.sigmoid(w["w4"] @ (torch.sigmoid(w["w3"] @ o2) - 0.5)) - 0.5

    world = ArenaBatch(clips.meanings, 1, np.random.default_rng(1))
    o = network(world.heard[0])
    a, v = o.detach()[:2], o.detach()[2]
    twin = np.random.default_rng()
    twin.bit_generator.state = rng.bit_generator.state
    noise = torch.tensor(twin.uniform(-0.5, 0.5, 2))
    world.lengths = [1] * episodes
    world.position[0], world.goal[0] = 0, a + noise if at_goal else 2.5
    learner.step(world)

    assert at_goal or np.allclose(world.position[0], a + noise, atol=1e-5)
    t_v = torch.tensor(0.4) if at_goal else 0.9 * network(world.heard[0]).detach()[2]
    target = torch.cat([a + 0.5 * (t_v - v) * noise, t_v[None]]).clamp(-0.4, 0.4)
    ((target - o) ** 2 / 2).sum().backward()
    for name, before in w.items():
        eta = (0.1 if name == "w_fb" else 1.0) * {0: 1, 25_000: 1 / 4}[episodes]
        expected = (-eta * before.grad).numpy()
        change = learner.weights[name] - before.detach().numpy()
        assert np.abs(change - expected).max() < 0.01 * np.abs(expected).max(), name


@pytest.mark.slow
def test_the_published_features_have_the_papers_frames_and_bins():
    def tone(seconds):
        return np.sin(2 * np.pi * 1000 * np.arange(seconds * RATE_HZ) / RATE_HZ, dtype=np.float32)

    short, long = published.features(tone(0.26)), published.features(tone(0.59))
    assert (short.shape, long.shape, long.max()) == ((19, 1024), (47, 1024), 1)
    assert long.mean(0).argmax() == round(1000 / 44_100 * 2048)


@pytest.mark.slow
def test_the_published_method_learns_from_reward_and_not_without(clips, monkeypatch):
    one_voice = Clips(clips.sounds[::4], clips.meanings[::4])
    assert one_voice.right(play("published", one_voice, 14_000).actions()) == 1
    monkeypatch.setattr(arenas, "REWARD", 0.0)
    assert not play("published", one_voice, 600).actions().any()


@pytest.mark.slow
def test_the_supervised_network_reaches_the_ideal_outputs(clips):
    assert clips.rms_errors(play("supervised", clips, 1000).actions())[0] < 0.05


@pytest.mark.slow
def test_ours_gets_sixty_real_clips_right_within_150_episodes(data):
    clips, needed = Clips.read(data / "paper-60"), []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        learner = Ours(clips.sounds, rng)
        world = ArenaBatch(clips.meanings, learner.arenas, rng)
        while clips.right(learner.actions()) < 1 and world.utterances < 3000:
            learner.step(world)
        needed.append(world.episodes if world.utterances < 3000 else np.inf)
    assert np.median(needed) <= 150


@pytest.mark.slow
def test_ours_walks_to_the_goal_and_its_critic_peaks_there(clips):
    learner = play("ours", clips, 3000)
    paths = twelve_paths(clips.meanings, learner.actions(), 0)
    assert len(paths) == 12 and all(arena.reached(x[-1]) and len(x) < 10 for x in paths)
    for way in IDEAL / 0.4:
        assert (np.diff(learner.critic(np.outer([0.6, 1.5, 2.5], way))) < 0).all()


@pytest.mark.slow
def test_ours_learns_whatever_meaning_the_world_gives_a_word(clips):
    swapped = Clips(clips.sounds, clips.meanings ^ 1)
    assert swapped.right(play("ours", clips, 2000, meanings=swapped.meanings).actions()) == 1


@pytest.mark.slow
@pytest.mark.parametrize("reward", [0.0, -0.4])
def test_the_pose_alone_does_not_lead_ours_to_the_goal(clips, monkeypatch, reward):
    monkeypatch.setattr(arenas, "REWARD", reward)
    actions = play("ours", clips, 2000).actions()
    assert clips.right(actions) < 0.3
    assert actions.any() == bool(reward)  # With the punishment it does learn, and moves.


@pytest.mark.slow
def test_ours_learns_nothing_when_all_words_sound_alike(clips):
    alike = Clips([clips.sounds[0]] * len(clips.sounds), clips.meanings)
    assert alike.right(play("ours", alike, 2000).actions()) == 0.25


@pytest.mark.slow
def test_the_informed_critic_and_replay_each_lower_the_error(clips):
    ours, *ablated = (
        clips.rms_errors(play(method, clips, 2000).actions())[0]
        for method in ("ours", "uninformed_critic", "no_replay")
    )
    assert ours < min(ablated)


def test_the_world_counts_every_arena_and_pays_only_at_the_goal(clips):
    world = ArenaBatch(clips.meanings, 3, np.random.default_rng(0))
    assert (clips.meanings[world.heard] == arena.meaning_of(world.offset)).all()
    assert world.step(world.offset * [[1], [0], [0]]).reward.tolist() == [0.4, 0, 0]
    assert (world.episodes, world.utterances) == (3, 3)
    assert not any(world.step(np.zeros((3, 2))).reward.any() for _ in range(299))
    assert (world.lengths, world.episodes, world.utterances) == ([1, 300, 300], 4, 900)


def test_a_seed_that_never_learns_counts_as_the_slowest():
    assert median([{"episodes": x} for x in (None, 10, 30)]) == {"episodes": 30}
    assert median([{"episodes": x} for x in (None, 10, None)]) == {"episodes": None}


@pytest.mark.slow
@pytest.mark.parametrize("run", [Run("published", 0, episodes=4), Run("ours", 0, utterances=640)])
def test_an_interrupted_run_ends_exactly_as_an_unbroken_one(clips, tmp_path, monkeypatch, run):
    def interrupt(progress):
        if progress >= 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(runs, "SAVE_EVERY_S", 0)
    whole, broken = (Folder(tmp_path / name, {}, ["runs"]) for name in "ab")
    train(run, clips, whole, lambda _: None)
    with pytest.raises(KeyboardInterrupt):
        train(run, clips, broken, interrupt)
    told = []
    train(run, clips, broken, told.append)
    assert (told[0] > 0) == (run.method == "published")
    first, second = (run.record(folder).arrays for folder in (whole, broken))
    for arrays in (first, second):
        arrays["checks"][:, COLUMNS.index("cpu_s")] = 0
    assert all(np.array_equal(x, second[name]) for name, x in first.items())


@pytest.mark.slow
def test_the_command_writes_its_folder_and_does_no_run_twice(cli, refusal, tmp_path, monkeypatch):
    monkeypatch.setattr(experiment, "OUR_UTTERANCES", 960)
    (tmp_path / "notes.txt").write_text("mine")
    command = ["reproduce", "navigation", "--out", tmp_path, "--episodes", 2, "--seeds", 1]
    (result,) = cli(*command)
    assert [result["published"][x] for x in ("episodes", "utterances", "cpu_s")] == [None] * 3
    assert 0 < result["ours"]["episodes"] < result["ours"]["utterances"] <= 960
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in FIGURES)
    rows = csv.DictReader((tmp_path / "results.csv").read_text().splitlines())
    assert [row["method"] for row in rows] == list(METHODS)
    assert json.loads((tmp_path / "settings.json").read_text())["seeds"] == [0]
    assert "never" in (tmp_path / "report.md").read_text()
    assert (tmp_path / "notes.txt").read_text() == "mine"

    monkeypatch.setattr(experiment, "FIGURES", {})
    monkeypatch.setattr(experiment, "train", None)
    assert cli(*command) == [result]
    assert "other settings (seeds)" in refusal(*command, "--seed", 1)
    assert "(recordings)" in refusal(*command, "--words", "up=down,down=up,left,right")
    (tmp_path / "runs/ours-0.safetensors").write_bytes(b"cut off")
    assert "damaged" in refusal(*command)


@pytest.mark.parametrize("name", ["report.md", "settings.json", "figure3_steps.png", "runs"])
def test_a_users_file_is_never_overwritten(refusal, tmp_path, name):
    (tmp_path / name).write_text("{}")
    assert "would be overwritten" in refusal("reproduce", "navigation", "--out", tmp_path)
    assert "is a file" in refusal("reproduce", "navigation", "--out", tmp_path / name)
    assert [(x.name, x.read_text()) for x in tmp_path.iterdir()] == [(name, "{}")]


def test_bad_recordings_are_named_before_anything_is_written(refusal, tmp_path, monkeypatch):
    data = shutil.copytree(GUIDE, tmp_path / "data")
    command = ["reproduce", "navigation", data, "--out", tmp_path / "out"]
    assert "mean up, down" in refusal(*command, "--words", "left,right")
    write_sound(data / "up/odd.flac", np.zeros(RATE_HZ, np.float32))
    assert 'odd.flac" is silent' in refusal(*command)
    write_sound(data / "up/odd.flac", np.sin(np.arange(5 * RATE_HZ, dtype=np.float32)) / 2)
    assert "one word a file" in refusal(*command)
    monkeypatch.setattr(task, "MOST_CLIPS", 16)
    assert "the limit is 16" in refusal(*command)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.parametrize("method", ["published", "ours"])
def test_a_clip_shorter_than_one_window_is_heard(clips, method):
    with_click = Clips([clips.sounds[0][:160], *clips.sounds[1:]], clips.meanings)
    assert np.isfinite(play(method, with_click, 200).actions()).all()


@pytest.fixture
def toy_jobs(tmp_path):
    """In a module of their own, so that the workers need not import this one, and torch with it."""
    (tmp_path / "toy_jobs.py").write_text(
        "import time\n"
        "from voice_rl.errors import InputError\n"
        "def finish(path, tell): tell(0.5); path.touch()\n"
        "def hang(tell): print('hanging', flush=True); time.sleep(3600)\n"
        "def fail(tell): raise InputError('The disk is full.')\n"
    )
    return tmp_path


def test_jobs_run_side_by_side_and_all_end_when_one_fails(toy_jobs, monkeypatch):
    monkeypatch.syspath_prepend(toy_jobs)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    jobs, results = importlib.import_module("toy_jobs"), [toy_jobs / name for name in "abc"]
    workers.spread([partial(jobs.finish, path) for path in results], [1] * 3, "")
    assert all(path.exists() for path in results)
    with pytest.raises(InputError, match="full"):
        workers.spread([jobs.hang, jobs.fail, jobs.hang, jobs.hang], [1] * 4, "")
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)]
)
def test_no_worker_outlives_ctrl_c_or_a_killed_parent(toy_jobs, send, number):
    code = (
        "import signal, toy_jobs; from voice_rl.papers.navigation import workers\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "workers.cores = lambda: 2\n"
        "workers.spread([toy_jobs.hang] * 4, [1] * 4, '')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=toy_jobs, stdout=subprocess.PIPE, start_new_session=True
    ) as parent:
        try:
            assert parent.stdout.readline() and parent.stdout.readline()
            send(parent.pid, number)
            parent.communicate(timeout=20)  # The pipe stays open while any worker lives.
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)
