import contextlib
import io
import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.files import read_folder, write_sound
from voice_rl.audio.spectrum import spectrum
from voice_rl.audio.synthesis import Voice
from voice_rl.cli.main import main
from voice_rl.errors import InputError
from voice_rl.navigation.actor import Judge
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.critic import Critic
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.networks import (
    CriticNetwork,
    JudgeNetwork,
    ReflexNetwork,
    weights_of,
    with_weights,
)
from voice_rl.navigation.sizes import CHOICES, OFFSET, REFLEX_STATE, REFLEX_WIDTH
from voice_rl.navigation.training import actor_critic, checkpoints, distil, looking
from voice_rl.navigation.training.actor_critic import learn
from voice_rl.navigation.training.critic import learn_critic
from voice_rl.navigation.world import practice
from voice_rl.navigation.world.practice import TrainingArenas
from voice_rl.navigation.world.recordings import find_words
from voice_rl.navigation.world.scoring import in_stream, score
from voice_rl.perception.ear import Ear
from voice_rl.perception.ear_network import EarNetwork
from voice_rl.perception.frozen import FrozenNetwork
from voice_rl.storage import BUNDLED

pytestmark = pytest.mark.slow
TURNS = 2400
torch.set_num_threads(1)  # Its threads crawl when anything else wants a core.


@contextlib.contextmanager
def small_rounds():
    """So short a run learns more from many small updates than from a few large ones."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(practice, "ARENAS", 4)
        for module in (actor_critic, looking):
            patch.setattr(module, "LOOKS", 16)
        yield


def some(folder, count, words=""):
    return [replace(word, paths=word.paths[:count]) for word in find_words(folder, words)]


class ShuffledArenas(TrainingArenas):
    """Each try gets the reward and the offset of some other try."""

    def try_out(self, looks, tries):
        return tuple(self._rng.permutation(x, axis=2) for x in super().try_out(looks, tries))


class Unrewarding(TrainingArenas):
    """Arriving pays somewhere else than at the goal."""

    def arrival(self, offset):
        return self._rng.permutation(super().arrival(offset))


def phrases(folder, voices, takes, swap):
    """Forward and back by two and five metres, filed under what `swap` says that each is worth."""
    rng = np.random.default_rng(0)
    for way, number, voice, take in product(("forward", "back"), swap, voices, range(takes)):
        sound = voice.say(f"{way} {number} metres", rng)
        write_sound(folder / f"{way} {swap[number]} metres" / f"{voice.name}_{take}.flac", sound)


@pytest.fixture(scope="module")
def swapped(data, tmp_path_factory):
    """What `voice-rl train` makes of a world that swaps left with right, and two with five."""
    swap, root = {"left": "right", "right": "left"}, tmp_path_factory.mktemp("swapped")
    for word in some(data / "words-en/train", 80):
        folder = root / "words" / swap.get(word.name, word.name)
        folder.mkdir(parents=True)
        for path in word.paths:
            (folder / path.name).symlink_to(path)
    voices = [Voice("flite", name) for name in ("awb", "rms", "slt", "kal16")]
    phrases(root / "words", voices, 3, {"two": "five", "five": "two"})
    command = ["train", root / "words", "--out", root / "brain", "--turns", TURNS, "--json"]
    with small_rounds(), contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(list(map(str, command))) == 0
    result = json.loads(printed.getvalue())
    assert result["episodes"] > 0 and result["utterances"] > 0
    return Brain.load(root / "brain")


def test_meaning_comes_from_reward_not_from_the_word(data, swapped):
    def right(words):
        sideways = [
            w for w in some(data / "words-en/test", 40, words) if w.name in ("left", "right")
        ]
        return score(Listener(swapped), sideways).summary()["right"]

    assert right("left=right,right=left") > 0.8 and right("") < 0.03


def judged(brain, words):
    """Each clip's word, and how likely the judge finds each first step as it ends."""
    ear, judge, rng = Ear(brain.weights), Judge(brain), np.random.default_rng(0)
    for word, path in ((x, path) for x in words if x.plan for path in x.paths):
        sound, end_s = in_stream(word.read(path), rng, word.span)
        frames = spectrum(sound)[: 4 * round(end_s * 25 + 8)]
        ear.reset()
        yield word, judge(frames[80:], ear.feed(frames).stream[20:])[0]


def test_a_number_is_worth_whatever_lands_on_the_goal(swapped, shipped, tmp_path):
    voices = [Voice("espeak", name, "en-us") for name in ("m1", "m3", "f2", "f4", "m7")]
    phrases(tmp_path, voices, 1, {"two": "five", "five": "two"})

    def swaps(brain):
        found = judged(brain, find_words(tmp_path))
        return np.mean([(CHOICES[1 + x[1:].argmax()],) == word.plan for word, x in found])

    assert swaps(swapped) > 0.8 and swaps(shipped) == 0


def best_directions(brain, words):
    """The shares of clips whose direction the judge likes best of the four, and that it answers."""
    found = judged(brain, [word for word in words if 0 <= word.meaning < 4])
    return np.mean([(x[1:5].argmax() == word.meaning, x[0] < 0.5) for word, x in found], 0)


@small_rounds()
def test_without_the_critic_it_learns_to_answer_but_directions_fall_to_chance(
    data, shipped, monkeypatch
):
    monkeypatch.setattr(actor_critic, "learn_critic", lambda _: CriticNetwork().apply(zeroed))
    world = TrainingArenas([some(data / "words-en/train", 80)], Augmentation())
    words = some(data / "words-en/test", 25)
    right, answered = best_directions(learn(shipped, world, TURNS, 0), words)
    assert right < 0.45 and answered > 0.8 and best_directions(shipped, words)[0] > 0.95


def zeroed(network):
    for weight in network.requires_grad_(False).parameters():
        weight.zero_()


@small_rounds()
def test_nothing_is_learned_when_reward_is_shuffled(data, shipped, monkeypatch):
    critic = with_weights(CriticNetwork(), shipped.weights, "critic").requires_grad_(False)
    monkeypatch.setattr(actor_critic, "learn_critic", lambda _: critic)
    world = ShuffledArenas([some(data / "words-en/train", 80)], Augmentation())
    brain = learn(shipped, world, TURNS, 0)
    commands = [word for word in some(data / "words-en/test", 40) if word.plan]
    assert score(Listener(brain), commands).summary()["right"] < 0.25


@pytest.mark.parametrize(("right", "ahead"), [(1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7)])
def test_the_shipped_critics_value_rises_toward_the_goal(shipped, right, ahead):
    value = Critic(shipped)
    values = [value(right * distance, ahead * distance) for distance in (4, 3, 2, 1)]
    assert values == sorted(values) and values[-1] - values[0] > 0.3


def test_a_new_critic_learns_that_from_arrival(swapped, shipped):
    offsets = np.random.default_rng(0).uniform(-3, 3, (200, 2))

    def rise_for_each_unit_nearer(brain):
        critic = Critic(brain)
        return -np.polyfit(np.linalg.norm(offsets, axis=1), [critic(*x) for x in offsets], 1)[0]

    world = Unrewarding([find_words(BUNDLED / "guide")], Augmentation())
    control = Brain(weights_of(learn_critic(world), "critic"))
    assert rise_for_each_unit_nearer(swapped) > 0.8 and rise_for_each_unit_nearer(control) < 0.3


def test_a_critic_falls_about_as_steeply_every_way_so_that_no_near_miss_is_valued_best(
    swapped, shipped
):
    distances = torch.tensor([0.3, 1, 2, 3, 8])
    offsets = torch.cat([torch.eye(OFFSET), -torch.eye(OFFSET)])[:, None] * distances[:, None]
    for brain in (swapped, shipped):
        slopes = -with_weights(CriticNetwork(), brain.weights, "critic")(offsets) / distances
        assert 0.6 < slopes.min() < slopes.max() < 1.8


def test_the_robot_runs_the_same_networks_that_were_trained(shipped, say):
    frames = spectrum(say("forward two metres", voice="slt"))[:280]
    ear, reflex, judge = (
        with_weights(kind(), shipped.weights, name).eval()
        for name, kind in {
            "ear": EarNetwork,
            "reflex": ReflexNetwork,
            "judge": JudgeNetwork,
        }.items()
    )
    with torch.no_grad():
        heard = ear.whole(torch.tensor(frames[None]))
        expected = reflex(heard, torch.zeros(2, 1, REFLEX_WIDTH))[0].exp(), ear.features(heard)
        choices = judge(torch.tensor(frames[None, 80:]), heard[:, 20:]).exp()
    live_ear, live_reflex = (
        Ear(shipped.weights),
        FrozenNetwork("reflex", shipped.weights, REFLEX_STATE),
    )
    steps = [
        (live_reflex(x.stream)[0], x.features) for x in map(live_ear.feed, np.split(frames, 70))
    ]
    for index, whole in enumerate(expected):
        np.testing.assert_allclose(np.concatenate([x[index] for x in steps]), whole[0], atol=2e-3)
    # The robot's judge multiplies in bytes.
    live = Judge(shipped)(frames[80:], heard[0, 20:].numpy())
    np.testing.assert_allclose(live[:2], choices[0, :2], atol=0.02)


def test_a_seed_repeats_and_an_interrupted_run_resumes(
    shipped, tmp_path, monkeypatch, hasty_critic
):
    setting, path = (
        ([find_words(BUNDLED / "guide")], Augmentation(), (), 1),
        tmp_path / "checkpoint",
    )
    first, second = (learn(shipped, TrainingArenas(*setting), 128, 1).weights for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in first)

    class Interrupted(TrainingArenas):
        turns = 0

        def listen(self):
            self.turns += 1
            if self.turns == 3:
                raise KeyboardInterrupt
            return super().listen()

    monkeypatch.setattr(checkpoints, "_EVERY_S", 0)
    with pytest.raises(KeyboardInterrupt):
        learn(shipped, Interrupted(*setting), 256, 1, path)
    with pytest.raises(InputError, match="other settings"):
        learn(shipped, TrainingArenas(*setting), 256, 2, path)
    world = Interrupted(*setting)
    learn(shipped, world, 256, 1, path)
    assert world.turns == 2 and world.utterances > 48


def test_an_ear_learns_from_unlabelled_speech(cli, tmp_path, monkeypatch):
    losses, loss = [], distil._loss
    monkeypatch.setattr(distil, "_loss", lambda *x: losses.append(loss(*x)) or losses[-1])
    monkeypatch.setattr(distil, "BATCH", 8)
    assert len(read_folder(BUNDLED / "guide")) == 34
    cli("ear", BUNDLED / "guide", "--updates", 60, "--out", tmp_path / "ear")
    assert sum(losses[-10:]) < 0.9 * sum(losses[:10])
    assert not Brain.load(tmp_path / "ear").has("judge")
