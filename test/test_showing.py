"""A name, places, a taught stop and spoken reward, without ROS."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.lessons import shown
from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.files import read_sound, write_sound
from voice_rl.audio.loudness import at_level, phrase, trimmed
from voice_rl.audio.spectrum import spectrum
from voice_rl.audio.synthesis import Voice
from voice_rl.motion.actions import NAME, STOP, Errand, Move
from voice_rl.motion.interlock import Interlock
from voice_rl.motion.limits import Limits
from voice_rl.motion.pose import Pose
from voice_rl.navigation.actor import WAITING, Proposal
from voice_rl.navigation.arbiter import Arbiter
from voice_rl.navigation.listener import ATTENTION_S, Listener
from voice_rl.navigation.pilot import Pilot
from voice_rl.navigation.world.clips import read_clips
from voice_rl.navigation.world.lessons import Lessons
from voice_rl.navigation.world.recordings import find_words, read_clip
from voice_rl.navigation.world.scoring import in_stream
from voice_rl.perception.ear import Ear
from voice_rl.teaching.memory import TaughtMemory

pytestmark = pytest.mark.slow


def said(text, take=0):
    return phrase(Voice("flite", "rms").say(text, np.random.default_rng(take)))


def stream(*parts):
    """Sounds, and seconds of silence."""
    sounds = [np.zeros(int(x * 16000), np.float32) if np.isscalar(x) else x for x in parts]
    return in_stream(np.concatenate(sounds), np.random.default_rng(0))[0]


def names(listener, *parts):
    listener.reset()
    return [command.name for command in listener.hear(stream(*parts))]


def taught(brain, words):
    return shown(brain, {x: [said(text, take) for take in (1, 2, 3)] for x, text in words.items()})


class Robot:
    """A learning pilot that stands at the arena's centre."""

    def __init__(self, brain):
        self.brain = replace(brain, tries=[])
        self.listener = Listener(self.brain, learning=True, hears_reward=True)
        self.pilot = Pilot(self.listener, Limits(), Interlock(), world="arena")

    def show(self, name, is_place=False):
        self.pilot.locator.saw("", Pose(0, 0, 0), self.listener.time_s)
        self.pilot.halt()
        self.pilot.show(name, self.listener.time_s, is_place)

    def hears(self, sound):
        frames, commands = spectrum(stream(sound)), []
        for part in np.array_split(frames, len(frames) // 12):
            commands += self.pilot.hear(part, 0, self.listener.time_s)
            self.pilot.locator.saw("", Pose(0, 0, 0), self.listener.time_s)
            self.pilot.velocity(self.listener.time_s)
        return commands

    @property
    def says(self):
        return self.pilot.outcomes.latest(self.listener.time_s)[1]


def test_strangers_must_call_it_by_its_name_but_stop_always_works(shipped, data):
    def takes(name, first, last):
        paths = sorted((data / "names" / name).iterdir())[first:last]
        return [at_level(trimmed(read_clip(path), 0.02), -26) for path in paths]

    listener, left = Listener(shown(shipped, {NAME: takes("computer", 0, 5)})), said("left")
    calls = takes("computer", 100, 110)
    obeyed = [names(listener, call, 0.1, left) == ["left"] for call in calls]
    assert sum(obeyed) >= 9
    assert not any(names(listener, call, 0.1, left) for call in takes("jarvis", 0, 3))
    assert names(listener, left, 1, said("stop")) == ["stop"]
    call = calls[obeyed.index(True)]
    assert names(listener, call, 2, left, 4, left, ATTENTION_S + 1, left) == ["left", "left"]
    assert not names(listener, said("yesterday I dropped my new"), call, 0.1, left)

    sound = stream(call, said("turn right ninety degrees"))
    listener.reset()
    whole = listener.hear(sound)
    listener.reset()
    assert [x for part in np.array_split(sound, 47) for x in listener.hear(part)] == whole
    assert [x.text for x in whole] == ["right 90°"]


def test_a_place_is_named_alone_or_after_go_to_but_in_no_other_phrase(shipped):
    listener = Listener(taught(shipped, {Errand(x): x for x in ("kitchen", "bedroom")}))
    for text in ("kitchen", "go to the kitchen", "go to kitchen"):
        assert names(listener, said(text)) == ["kitchen"]
    for text in (
        "don't go to the kitchen",
        "I'm in the bedroom",
        "kitchen table",
        "go to the shop",
    ):
        assert names(listener, said(text)) == []


def test_a_taught_stop_is_heard_inside_a_sentence(shipped):
    robot = Robot(shipped.only("ear"))
    sentence = said("we were talking about the weather"), said("basta"), said("and all that")
    assert not robot.listener.knows_stop and not names(Listener(robot.brain), *sentence)
    robot.show("stop")
    for take in (1, 2, 3):
        robot.hears(said("basta", take))
    assert robot.listener.knows_stop and names(Listener(robot.brain), *sentence) == ["stop"]


def test_no_guess_takes_the_place_of_a_taught_stop_while_it_is_under_way(shipped):
    robot = Robot(shipped)
    robot.show("stop")
    for take in (1, 2, 3):
        robot.hears(said("enough", take))
    robot.pilot.drive.limits = Limits(continuous=True)
    assert robot.hears(said("forward")) and robot.pilot.busy
    guess, stop = robot.hears(said("oh enough"))
    assert guess.guess and (stop.action, stop.guess) == (STOP, False) and not robot.pilot.busy


def test_a_guessed_stop_does_not_swallow_the_actors(shipped):
    arbiter = Arbiter(TaughtMemory([], ["stop"]), shipped, learning=True, hears_reward=False)
    heard, commands = Ear(shipped.weights).feed(spectrum(stream(said("umbrella")))[:320]), []
    for step, (features, speech) in enumerate(zip(heard.features, heard.speech, strict=True)):
        proposal = Proposal((STOP,)) if len(commands) == 1 else WAITING
        commands += arbiter.step(step, proposal, features, speech)
    assert [(x.action, x.guess) for x in commands] == [(STOP, True), (STOP, False)]


def test_nothing_that_is_said_teaches_while_the_emergency_stop_is_latched(shipped):
    for latched in (False, True):
        robot = Robot(shipped)
        robot.hears(said("left"))
        robot.pilot.switch(robot.listener.time_s, latched=latched)
        robot.hears(said("no"))
        assert bool(robot.brain.tries) != latched


def test_real_yes_and_no_are_reward_but_no_does_not_unteach_a_stop(shipped, data):
    robot, rewards = Robot(shipped), []
    for word in ("yes", "no"):
        for path in sorted((data / "words-en/test" / word).iterdir())[:5]:
            robot.listener.memory.replace([])
            robot.hears(said("left"))
            robot.hears(read_sound(path))
            rewards.append(sum(x.reward for x in robot.brain.tries))
    assert rewards[:5].count(1) >= 4 and rewards[5:].count(-1) >= 4
    robot.listener.memory.replace([])
    assert robot.hears(said("stop"))[-1].action == STOP
    assert not robot.hears(said("no")) and not robot.brain.tries


def test_nothing_moves_while_a_word_is_shown_and_one_that_it_knows_is_refused(shipped):
    robot = Robot(shipped)
    robot.show("kitchen", is_place=True)
    assert not robot.hears(said("left")) and "too like the word for left" in robot.says
    assert not robot.hears(said("kitchen")) and "1 of 3" in robot.says
    assert not robot.hears(said("umbrella")) and "did not sound like" in robot.says
    assert not robot.hears(said("right")) and "showing is over" in robot.says
    assert [x.name for x in robot.hears(said("kitchen", 1))] == ["kitchen"]
    assert robot.says == "Finished: kitchen."
    for name, is_place, cause in [("left", True, "cannot be called"), ("kichen", False, "mean")]:
        robot.show(name, is_place)
        assert cause in robot.says


def test_it_guesses_no_errand_and_runs_none_that_the_users_file_lacks(shipped):
    robot = Robot(replace(shipped, further_actions=(Errand("dock"),)))
    guesses = [x.action for _ in range(7) for x in robot.hears(said("umbrella"))]
    assert len(guesses) == 7 and all(isinstance(x, Move) or x == STOP for x in guesses)
    robot.show("dock")
    for take in range(4):
        assert not robot.hears(said("recharge", take))
    assert "dock is not in the file" in robot.says


def test_a_brain_that_knows_no_stop_goes_to_no_place(shipped):
    robot = Robot(shipped.only("ear"))
    robot.show("kitchen", is_place=True)
    for take in range(4):
        assert not robot.hears(said("kitchen", take))
    assert "no word for stop" in robot.says


def test_teach_shows_actions_from_a_file_and_names_words_that_are_too_alike(cli, tmp_path):
    (tmp_path / "a.yaml").write_text("a: [up]\nb: [down]\nc: [left]")
    for word, text in {"one": "kitchen", "two": "kitchens", "three": "balcony"}.items():
        for take in range(3):
            write_sound(tmp_path / "words" / word / f"{take}.flac", said(text, take))
    given = "--teacher", tmp_path / "words", "--actions", tmp_path / "a.yaml", "--utterances", 9
    (result,) = cli("teach", *given, "--words", "one=a,two=b,three=c", "--out", tmp_path / "brain")
    assert result["alike"] == [["a", "b"]]
    (heard,) = cli("listen", tmp_path / "words/three/0.flac", "--brain", tmp_path / "brain")
    assert (heard["action"], heard["x"], heard["y"]) == ("c", 0, 0)


def test_the_memorys_rule_is_learned_from_reward_and_not_from_shuffled_reward(data, monkeypatch):
    from voice_rl.navigation.training import calibrating
    from voice_rl.teaching import calibration

    words = [replace(x, paths=x.paths[:4]) for x in find_words(data / "words-en/train")[:16]]
    teacher, rng = Lessons(read_clips(words), Augmentation(), [], 0), np.random.default_rng(0)
    cases = [x for _ in range(15) for x in calibrating._alone(teacher.lesson(False))]
    rows, right = map(np.array, zip(*(x[1:] for x in cases if x[0] == "sameness"), strict=True))

    def separation():
        """The chance that a right answer gets better odds than a wrong one."""
        weights = calibrating.calibrate(teacher, 36, 0)
        monkeypatch.setattr(calibration, "shipped", lambda: weights)
        odds = calibration.log_odds("sameness", rows)[:, 0]
        return (odds[right, None] > odds[~right]).mean()

    assert separation() > 0.9
    lesson = teacher.lesson
    teacher.lesson = lambda x: lesson(x)._replace(is_rewarded=lambda *_: rng.random() < 0.2)
    assert separation() < 0.75
