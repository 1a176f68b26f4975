import hashlib
import json
import lzma
import pickle
import resource
import signal
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from voice_rl.brains.autosave import Autosave
from voice_rl.errors import InputError
from voice_rl.motion.actions import Errand, Move, Place, Stop
from voice_rl.motion.pose import Pose
from voice_rl.navigation import migration
from voice_rl.navigation.actor import Judge
from voice_rl.navigation.brain import FORMAT, SHIPPED, Brain
from voice_rl.navigation.critic import Critic
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.sizes import REFLEX_STATE
from voice_rl.perception.ear import Ear
from voice_rl.perception.frozen import FrozenNetwork
from voice_rl.storage import BUNDLED
from voice_rl.teaching.memory import IGNORE, Try

GUIDE = BUNDLED / "guide"
# A brain of each format, as its release wrote it. These files are never written again.
FROZEN = Path(__file__).parent / "brains"
FRAMES = np.linspace(-9, 0, 16 * 80, dtype=np.float32).reshape(16, 80)
TRY = Try(np.ones((5, 128), np.int8), "up", 1.0)


def test_a_saved_brain_opens_whole(shipped, tmp_path):
    tries = [TRY, Try(-np.ones((9, 128), np.int8), "回れ", -1.0)]
    brain = replace(shipped, further_actions=(Move("回れ", 1, 0, 4),), tries=tries)
    brain.save(tmp_path / "brain")
    opened = Brain.load(tmp_path / "brain")
    assert opened.actions == brain.actions
    assert all(np.array_equal(opened.weights[name], x) for name, x in brain.weights.items())
    for kept, one in zip(opened.tries, tries, strict=True):
        assert (kept.action, kept.reward) == (one.action, one.reward)
        assert np.array_equal(kept.features, one.features)


def test_a_brain_of_every_format_is_kept():
    kept = {path.name for path in FROZEN.glob("format-*")}
    assert kept == {f"format-{version}.safetensors.xz" for version in range(1, FORMAT.version + 1)}


def thawed(version, folder):
    path = folder / "brain"
    path.write_bytes(lzma.decompress((FROZEN / f"format-{version}.safetensors.xz").read_bytes()))
    return path


def opened_whole(path):
    brain = Brain.load(path)
    assert brain.further_actions == (Move("回れ", -1, 0, 10), Move("slow", 0, 0.4))
    taught = [(6, "left", 1), (50, "回れ", 3), (9, "up", -1), (12, IGNORE, 3)]
    assert [(len(one.features), one.action, one.reward) for one in brain.tries] == taught
    for one in brain.tries:
        assert np.array_equal(one.features.ravel(), np.arange(one.features.size) % 251 - 125)
    return brain


def test_a_brain_of_format_1_opens_whole_and_computes_what_it_did(tmp_path, say):
    path = thawed(1, tmp_path)
    opened_whole(path).save(path)
    brain = opened_whole(path)
    assert (brain.move_threshold, brain.stop_threshold) == (0.6, 0.25)
    stream, features, speech = Ear(brain.weights).feed(FRAMES)
    choices = FrozenNetwork("actor", brain.weights, REFLEX_STATE)(stream)[0]
    assert choices[-1] == pytest.approx([0.097, 0.326, 0.010, 0.105, 0.040, 0.423], abs=2e-3)
    assert features[-1, :3] == pytest.approx([0.240, -0.526, 0.627], abs=2e-3)
    assert speech == pytest.approx([-0.739, -0.826, -0.804, -0.793], abs=2e-3)
    assert Critic(brain)(1, 2) == pytest.approx(0.150, abs=2e-3)
    assert Listener(brain).hear(say("up"))


def test_words_taught_to_the_brain_that_format_1_shipped_get_todays_actor(
    shipped, tmp_path, monkeypatch
):
    path = thawed(1, tmp_path)
    weights = {k: x for k, x in sorted(load_file(path).items()) if not k.startswith("taught.")}
    digest = hashlib.sha256(b"".join(x.tobytes() for x in weights.values())).hexdigest()
    monkeypatch.setattr(migration, "_SHIPPED_SHA256", digest)
    assert opened_whole(path).has("actor")  # Its thresholds were edited, so it stays as it is.
    monkeypatch.setattr(migration, "_SHIPPED_THRESHOLDS", (0.6, 0.25))
    assert opened_whole(path).weights.keys() == shipped.weights.keys()


def test_the_shipped_ear_is_still_the_one_that_taught_words_were_stored_with(shipped):
    ear = b"".join(x.tobytes() for _, x in sorted(shipped.only("ear").weights.items()))
    assert zlib.crc32(ear) == 1402932052


def test_a_brain_of_format_2_opens_whole_and_computes_what_it_did(tmp_path):
    brain = opened_whole(thawed(2, tmp_path))
    assert (brain.move_threshold, brain.stop_threshold) == (0.95, 0.25)
    stream = Ear(brain.weights).feed(FRAMES).stream
    reflex = FrozenNetwork("reflex", brain.weights, REFLEX_STATE)(stream)[0]
    assert reflex[-1] == pytest.approx([0.171, 0.251, 0.362, 0.216], abs=2e-3)
    assert Judge(brain)(FRAMES, stream).max(1) == pytest.approx([0.416, 0.528, 0.493], abs=0.02)
    assert Critic(brain)(1, 2) == pytest.approx(2.047, abs=2e-3)


def test_a_brain_of_format_3_opens_with_its_name_places_and_errands(tmp_path):
    brain = Brain.load(thawed(3, tmp_path))
    assert brain.further_actions[2:] == (
        Place("台所", "map", Pose(1.5, -2, 0.5)),
        Place("sofa", "odom", Pose(0, 1, 3), lasts=False),
        Errand("dock"),
        Stop("rest"),
    )
    assert [one.action for one in brain.tries[4:]] == ["name", "台所", "dock"]


def test_show_lists_what_was_taught_and_forget_drops_one_action_with_a_backup(
    cli, refusal, tmp_path
):
    def rewarded(brain):
        listed = cli("brain", "show", brain)[0]["actions"]
        return {x["action"]: x["rewarded"] for x in listed if x["rewarded"] or x["kind"] == "place"}

    path, kept = thawed(3, tmp_path), {"left": 1, "name": 1, "回れ": 1, "sofa": 0, "dock": 1}
    (result,) = cli("brain", "forget", path, "台所")
    assert rewarded(path) == kept and rewarded(result["backup"]) == {**kept, "台所": 1}
    assert 'mean "dock"' in refusal("brain", "forget", path, "dok")
    assert "Nothing was taught" in refusal("brain", "forget", path, "down")
    assert "shipped" in refusal("brain", "forget", SHIPPED, "up")


def test_a_brain_with_tries_too_short_or_blank_to_spot_still_listens(shipped, say):
    sounds = [np.ones((1, 128), np.int8), np.zeros((9, 128), np.int8)]
    brain = replace(shipped, tries=[Try(x, name, 1) for x in sounds for name in ("stop", "name")])
    assert [x.name for x in Listener(brain).hear(say("stop"))] == ["stop"]


def test_a_pickle_passed_off_as_a_brain_runs_no_code(tmp_path, refusal):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "brain").write_bytes(pickle.dumps(Trap()))
    assert "not a brain" in refusal("eval", GUIDE, "--brain", tmp_path / "brain")
    assert not (tmp_path / "ran").exists()


def test_a_huge_brain_is_refused_unread(tmp_path, refusal):
    with (tmp_path / "brain").open("wb") as file:
        file.truncate(2**32)
    assert "over 64 MiB" in refusal("eval", GUIDE, "--brain", tmp_path / "brain")


@given(st.floats(0, 0.9999))
def test_a_cut_off_brain_is_named(tmp_path_factory, share):
    path = tmp_path_factory.getbasetemp() / "cut"
    path.write_bytes(SHIPPED.read_bytes()[: int(share * SHIPPED.stat().st_size)])
    with pytest.raises(InputError, match="cut off"):
        Brain.load(path)


@pytest.mark.parametrize(
    ("tensors", "metadata", "cause"),
    [
        ({}, {"version": str(FORMAT.version + 1)}, "newer voice_rl"),
        ({}, {"format": "pt"}, "not a voice_rl brain"),
        ({}, {"settings": json.dumps([1])}, "damaged"),
        ({"ear.speech.bias": np.zeros(2, np.float16)}, {}, "other sizes"),
        ({"ear.speech.bias": np.full(1, np.nan, np.float16)}, {}, "not finite"),
        ({"ear.speech.bias": np.full(1, 1e300)}, {}, "32-bit floats"),
        ({}, {"settings": json.dumps([[]] * 2**21)}, "header is too large"),
        ({}, {"settings": json.dumps({"move_threshold": 10**400})}, "damaged"),
        ({"taught.steps": np.array([10**9], np.int32)}, {}, "do not add up"),
    ],
)
def test_a_strange_brain_is_refused(tmp_path, refusal, tensors, metadata, cause):
    with safe_open(SHIPPED, "np") as file:
        metadata = {**file.metadata(), **metadata}
    save_file({**load_file(SHIPPED), **tensors}, tmp_path / "brain", metadata)
    assert cause in refusal("eval", GUIDE, "--brain", tmp_path / "brain")


def test_nothing_that_a_person_made_is_overwritten(shipped, tmp_path, refusal):
    taught, notes, link = tmp_path / "taught", tmp_path / "notes.txt", tmp_path / "link"
    replace(shipped, tries=[TRY]).save(taught)
    notes.write_text("mine")
    link.symlink_to(SHIPPED)
    for path in (taught, notes, link):
        before = path.read_bytes()
        assert path.name in refusal("teach", "--teacher", GUIDE, "--brain", "blank", "--out", path)
        assert path.name in refusal("train", GUIDE, "--out", path)
        assert path.read_bytes() == before


def test_two_programs_cannot_teach_one_brain(tmp_path):
    first = Autosave(Brain.load, "default", tmp_path / "brain")
    with pytest.raises(InputError, match="another program"):
        Autosave(Brain.load, "default", tmp_path / "brain")
    first.close()


def test_a_full_disk_harms_nothing_and_what_was_taught_is_saved_once_there_is_room(
    shipped, tmp_path
):
    path = tmp_path / "brain"
    replace(shipped, tries=[TRY]).save(path)
    autosave = Autosave(Brain.load, str(path))
    autosave.brain.tries.append(TRY)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, limits[1]))
    try:
        autosave.save()
        autosave._queued.result()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Cannot write" in autosave.fault
    assert len(Brain.load(path).tries) == 1 and not list(tmp_path.glob(".*.part"))
    autosave.close()
    assert len(Brain.load(path).tries) == 2


def test_a_brain_that_cannot_be_saved_is_rescued_elsewhere(tmp_path):
    autosave = Autosave(Brain.load, "default", tmp_path / "brain")
    autosave.brain.tries.append(TRY)
    (tmp_path / "brain").mkdir()
    autosave.save()
    with pytest.raises(InputError, match="instead") as error:
        autosave.close()
    assert len(Brain.load(Path(str(error.value).split('"')[3])).tries) == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [("stop_threshold", x) for x in (1, 0.999, 0.7, 1e-9, float("nan"))]
    + [("move_threshold", x) for x in (1, 0.01, 1e-9)],
)
def test_a_brain_with_an_absurd_threshold_is_refused(shipped, tmp_path, name, value):
    replace(shipped, **{name: value}).save(tmp_path / "brain")
    with pytest.raises(InputError, match=name):
        Brain.load(tmp_path / "brain")


@pytest.mark.parametrize(
    ("layer", "bias", "cause"),
    [
        ("judge.kind.2", [0, 0, 0, 0, 0, -1e3, 0, 0], "stop"),
        ("judge.kind.2", [1e3, 0, 0, 0, 0, 0, 0, 0], "stop"),
        ("reflex.choice", [1e3, 0, 0, 0], "stop"),
        ("reflex.choice", [3e38] * 4, "overflow"),
    ],
)
def test_a_brain_whose_actor_could_never_stop_is_refused(shipped, tmp_path, layer, bias, cause):
    weights = {**shipped.weights, f"{layer}.bias": np.float32(bias)}
    replace(shipped, weights=weights).save(tmp_path / "brain")
    with pytest.raises(InputError, match=cause):
        Brain.load(tmp_path / "brain")


@pytest.mark.slow
def test_a_brain_that_has_hardly_been_trained_opens(cli, tmp_path, hasty_critic):
    cli("train", GUIDE, "--turns", 1, "--out", tmp_path / "brain")
    assert Brain.load(tmp_path / "brain").has("judge")
