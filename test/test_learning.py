import contextlib
import io
import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.files import read_folder
from voice_rl.audio.spectrum import spectrum
from voice_rl.cli.main import main
from voice_rl.errors import InputError
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.networks import ActorNetwork, with_weights
from voice_rl.navigation.runtime import Actor, Critic
from voice_rl.navigation.sizes import ACTOR_WIDTH
from voice_rl.navigation.training import checkpoints, distil
from voice_rl.navigation.training.actor_critic import learn, log_probability_of_tries
from voice_rl.navigation.world.practice import TrainingArenas
from voice_rl.navigation.world.recordings import find_words
from voice_rl.navigation.world.scenes import Scenes
from voice_rl.navigation.world.scoring import score
from voice_rl.perception.ear import Ear
from voice_rl.perception.ear_network import EarNetwork
from voice_rl.storage import BUNDLED

pytestmark = pytest.mark.slow
TURNS = 8000
torch.set_num_threads(1)  # Its threads crawl when anything else wants a core.


def some(folder, count, words=""):
    return [replace(word, paths=word.paths[:count]) for word in find_words(folder, words)]


class ShuffledArenas(TrainingArenas):
    """Each try gets the reward of some other try."""

    def try_out(self, step, action):
        reward, offset = super().try_out(step, action)
        return self._rng.permuted(reward), offset


@pytest.fixture(scope="module")
def swapped(data, tmp_path_factory):
    """The brain that `voice-rl train` makes where left and right are rewarded as each other."""
    swap, root = {"left": "right", "right": "left"}, tmp_path_factory.mktemp("swapped")
    for word in some(data / "words-en/train", 150):
        folder = root / "words" / swap.get(word.name, word.name)
        folder.mkdir(parents=True)
        for path in word.paths:
            (folder / path.name).symlink_to(path)
    command = ["train", root / "words", "--out", root / "brain", "--turns", TURNS, "--json"]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(list(map(str, command))) == 0
    result = json.loads(printed.getvalue())
    assert result["episodes"] > 0 and result["utterances"] > 0
    return Brain.load(root / "brain")


@pytest.fixture(scope="module")
def shuffled(data, shipped):
    world = ShuffledArenas(Scenes(some(data / "words-en/train", 150), Augmentation()), 0)
    return learn(shipped, world, TURNS, 0)


def test_meaning_comes_from_reward_not_from_the_word(data, swapped):
    def right(words):
        sideways = [
            w for w in some(data / "words-en/test", 40, words) if w.name in ("left", "right")
        ]
        return score(Listener(swapped), sideways).summary()["right"]

    assert right("left=right,right=left") > 0.8 and right("") < 0.03


def test_nothing_is_learned_when_reward_is_shuffled(data, shuffled):
    assert score(Listener(shuffled), some(data / "words-en/test", 40)).summary()["right"] < 0.25


@pytest.mark.parametrize(("right", "ahead"), [(1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7)])
def test_the_shipped_critics_value_rises_toward_the_goal(shipped, right, ahead):
    value = Critic(shipped)
    values = [value(right * distance, ahead * distance) for distance in (4, 3, 2, 1)]
    assert values == sorted(values) and values[-1] - values[0] > 0.3


def test_a_new_critic_learns_that_from_reward(swapped, shuffled):
    offsets = np.random.default_rng(0).uniform(-3, 3, (200, 2))

    def rise_for_each_unit_nearer(brain):
        critic = Critic(brain)
        return -np.polyfit(np.linalg.norm(offsets, axis=1), [critic(*x) for x in offsets], 1)[0]

    assert rise_for_each_unit_nearer(swapped) > 0.08 and rise_for_each_unit_nearer(shuffled) < 0.03


def test_the_robot_runs_the_same_networks_that_were_trained(shipped, say):
    frames = spectrum(say("up"))[:200]
    ear = with_weights(EarNetwork(), shipped.weights, "ear")
    actor = with_weights(ActorNetwork(), shipped.weights, "actor").eval()
    with torch.no_grad():
        heard = ear.whole(torch.tensor(frames[None]))
        expected = actor(heard, torch.zeros(2, 1, ACTOR_WIDTH))[0].exp(), ear.features(heard)
    live_ear, live_actor = Ear(shipped.weights), Actor(shipped)
    steps = [
        (live_actor.feed(x.stream), x.features) for x in map(live_ear.feed, np.split(frames, 50))
    ]
    for index, whole in enumerate(expected):
        np.testing.assert_allclose(np.concatenate([x[index] for x in steps]), whole[0], atol=2e-3)


def test_the_tries_of_a_turn_too_short_for_two_commands_are_all_that_can_happen():
    log_pi = torch.randn(3, 12, 6, generator=torch.Generator().manual_seed(0)).log_softmax(2)
    in_turn = (torch.arange(12) >= 4) & (torch.arange(12) < 10)
    total = log_probability_of_tries(log_pi, in_turn.expand(3, -1)).exp().sum(1)
    np.testing.assert_allclose(total, 1, atol=1e-5)


def test_a_seed_repeats_and_an_interrupted_run_resumes(shipped, tmp_path, monkeypatch):
    scenes, path = Scenes(find_words(BUNDLED / "guide"), Augmentation()), tmp_path / "checkpoint"
    first, second = (learn(shipped, TrainingArenas(scenes, 1), 96, 1).weights for _ in range(2))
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
        learn(shipped, Interrupted(scenes, 1), 128, 1, path)
    with pytest.raises(InputError, match="other settings"):
        learn(shipped, TrainingArenas(scenes, 1), 128, 2, path)
    world = Interrupted(scenes, 1)
    learn(shipped, world, 128, 1, path)
    assert world.turns == 2 and world.utterances > 48


def test_an_ear_learns_from_unlabelled_speech(cli, tmp_path, monkeypatch):
    losses, loss = [], distil._loss
    monkeypatch.setattr(distil, "_loss", lambda *x: losses.append(loss(*x)) or losses[-1])
    monkeypatch.setattr(distil, "BATCH", 8)
    assert len(read_folder(BUNDLED / "guide")) == 20
    cli("ear", BUNDLED / "guide", "--updates", 60, "--out", tmp_path / "ear")
    assert sum(losses[-10:]) < 0.9 * sum(losses[:10])
    assert not Brain.load(tmp_path / "ear").has("actor")
