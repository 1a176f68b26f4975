import math
import re
from itertools import count
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from voice_rl.audio.augmentation import Augmentation
from voice_rl.motion.actions import BASIC
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import Velocity
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.environment import ArenaEnv
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.sizes import CHOICES
from voice_rl.navigation.world import arena
from voice_rl.navigation.world.arena import LEFT, NOTHING, STOP, UP, Arena, Rewards
from voice_rl.navigation.world.guide import Guide
from voice_rl.navigation.world.practice import TrainingArenas
from voice_rl.navigation.world.recordings import find_words
from voice_rl.navigation.world.referee import Referee
from voice_rl.storage import BUNDLED
from voice_rl.teaching.lesson import Lesson


def play(env, listener, episodes, lesson=None, change=float):
    """Whether each episode reached its goal."""
    reached, (observation, _) = [], env.reset(seed=0)
    while len(reached) < episodes:
        action = 0
        for command in listener.feed(observation):
            action = 1 + BASIC.index(command.action) if command.action in BASIC else 0
            if lesson:
                lesson.issued(command, listener.time_s)
        observation, reward, terminated, truncated, _ = env.step(action)
        if lesson:
            lesson.reward(change(reward), listener.time_s)
        if terminated or truncated:
            reached.append(terminated)
            observation, _ = env.reset()
    return reached


def test_the_environment_passes_gymnasiums_checks():
    check_env(gymnasium.make("voice_rl/Arena-v0").unwrapped)


@pytest.mark.slow
def test_the_manuals_ppo_example_learns_and_obeying_its_words_reaches_the_goal():
    manual = (Path(__file__).resolve().parents[1] / "docs/learning.md").read_text("utf-8")
    (example,) = (x for x in re.findall(r"```python\n(.*?)```", manual, re.S) if "PPO" in x)
    names = {}
    torch.set_num_threads(1)
    exec(example.replace("env, 50", "env, 1"), names)
    episodes = names["env"].get_episode_rewards()
    assert np.mean(episodes[:5]) < -10 and np.mean(episodes[-50:]) > 0

    env, rewards, terminated = names["env"], [], False
    _, info = env.reset(seed=0)
    while not terminated:
        _, reward, terminated, _, info = env.step(1 + arena.meaning_of(info["offset"]))
        rewards.append(reward)
    assert min(rewards) > 0 and rewards[-1] > 1


@pytest.mark.slow
def test_strangers_talk_the_robot_to_98_of_100_goals(data, shipped):
    assert sum(play(ArenaEnv(data / "words-en/test"), Listener(shipped), 100)) >= 98


@pytest.mark.slow
def test_a_blank_brain_reaches_goals_only_if_it_is_rewarded():
    learner, control = (Listener(Brain.load("blank"), learning=True) for _ in range(2))
    unrewarded, rng = Listener(Brain.load("blank"), learning=True), np.random.default_rng(0)
    assert all(play(ArenaEnv(), learner, 14, Lesson(learner.memory))[-10:])
    assert sum(play(ArenaEnv(), unrewarded, 6, Lesson(unrewarded.memory), lambda _: 0.0)) <= 3
    assert not unrewarded.brain.tries
    coin = Lesson(control.memory), lambda reward: reward * rng.choice([-1, 1])
    assert sum(play(ArenaEnv(), control, 6, *coin)) <= 3 and len(control.brain.tries) > 50


def test_without_a_teacher_every_direction_is_paid_alike():
    def paid(teacher, action):
        env = ArenaEnv(teacher=teacher)
        env.reset(seed=0)
        rewards = (env.step(action * (step == 20))[1] for step in count())
        return round(next(filter(None, rewards)), 2)

    assert [paid(False, action) for action in range(5)] == [-1, *[0.05] * 4]
    assert sorted(paid(True, action) for action in range(1, 5)) == [-2, -2, -2, 0.05]


def test_in_training_only_the_offset_tells_one_direction_from_another():
    world = TrainingArenas([find_words(BUNDLED / "guide")], Augmentation())
    conduct = world.listen()[1]
    arenas, lasts = np.nonzero(conduct[..., 0] < 0)
    tries = np.broadcast_to([CHOICES.index(x) for x in BASIC[:4]], (len(lasts), 3, 4))
    reward, offset = world.try_out(np.stack([arenas, lasts * 0, lasts], 1), tries)
    assert (np.ptp(reward, axis=2) == 0).all() and {*reward[:, 0, 0]} == {0.05, -2}
    assert len({*np.linalg.norm(offset[:, 0], axis=2).argmin(1)}) == 4


def test_the_guide_says_how_far_until_the_robot_ignores_that():
    rng, lengths = np.random.default_rng(3), []
    guide = Guide("guide", rng)
    referee = Referee(Pose(0, 0, 0), guide, rng, phrases=True)
    while len(lengths) < 3:
        referee.step(Pose(0, 0, 0))
        if guide.speaking:
            lengths.append(
                next(step for step in count() if not (guide.sound().size and guide.speaking))
            )
    assert lengths[0] > 20 > max(lengths[1:])


def test_a_goal_is_given_up_after_thirty_turns_that_ask_for_or_make_a_move():
    rng = np.random.default_rng(0)
    state = Arena.around(np.zeros(2), rng)
    for asked, done in [(UP, NOTHING), (NOTHING, UP), (STOP, STOP), (NOTHING, NOTHING)] * 15:
        assert not state.out_of_turns or asked == STOP or done == NOTHING
        state = state.play(asked, done, state.position, rng).after
    assert state.turns == 30 and state.out_of_turns


@given(st.floats(-3, 3), st.floats(-3, 3), st.integers(0, 1000))
def test_obeying_always_leads_to_the_goal(x, y, seed):
    position = np.array([x, y])
    goal = arena.random_goal(position, np.random.default_rng(seed))
    assert not arena.reached(goal - position)
    for _ in range(20):
        action = BASIC[arena.meaning_of(goal - position)]
        position = arena.inside(position + arena.STRIDE * np.array([action.x, action.y]))
        if arena.reached(goal - position):
            return
    pytest.fail("never arrived")


def test_a_move_that_nobody_asked_for_costs_more_than_a_miss_or_a_needless_stop():
    reward = Rewards()
    ranking = [(UP, UP), (NOTHING, NOTHING), (NOTHING, STOP), (UP, NOTHING), (NOTHING, UP)]
    rewards = [float(reward.conduct(asked, done)) for asked, done in ranking]
    assert rewards == sorted(set(rewards), reverse=True)
    assert reward.verdict(LEFT, UP) + reward.goal < 0  # A blunder into the goal teaches no word.


@given(st.floats(-math.pi, math.pi))
def test_poses_follow_rep_103(yaw):
    pose = Pose(1, 2, yaw)
    assert pose.sees(*pose.after(Velocity(forward=1), 1)[:2]) == pytest.approx((0, 1))
    assert pose.sees(*pose.after(Velocity(left=1), 1)[:2]) == pytest.approx((-1, 0))
