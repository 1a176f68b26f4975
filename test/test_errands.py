"""Places and errands, without ROS."""

import math
from dataclasses import replace

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from voice_rl.audio.spectrum import STEP, spectrum
from voice_rl.errors import InputError
from voice_rl.motion.action_tables import Message, parse_file
from voice_rl.motion.actions import Errand, Move, Place, Stop
from voice_rl.motion.agenda import Agenda, Nobody
from voice_rl.motion.drive import Drive
from voice_rl.motion.interlock import Interlock
from voice_rl.motion.limits import Limits
from voice_rl.motion.locator import Locator
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import STILL
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.outcomes import Outcome
from voice_rl.navigation.pilot import Pilot
from voice_rl.storage import CONFIG

ORIGIN = Pose(0, 0, 0)
poses = st.builds(Pose, st.floats(-5, 5), st.floats(-5, 5), st.floats(-3.1, 3.1))


class Patient(Nobody):
    """Takes every goal and call, and finishes none."""

    cancels = 0

    def objection(self, item):
        return ""

    def result(self, item):
        return None

    def cancel_goal(self):
        self.cancels += 1


def parsed(text):
    return parse_file(yaml.safe_load(text), "the file")


def carry_out(items, start=ORIGIN, gain=1.0, **limits):
    """On a simulated base without odometry. The result, and where it ends."""
    drive, locator = Drive(Limits(speed=2, turn_speed=3, **limits)), Locator("arena")
    agenda, pose = Agenda(drive, locator, Nobody()), start
    result = agenda.start("it", items) or None
    for step in range(3000):
        locator.saw("", pose, step / 25)
        if result is not None or (result := agenda.advance(step / 25)) is not None:
            return result, pose
        pose = pose.after((drive.velocity(step / 25) or STILL).times(gain), 1 / 25)
    raise TimeoutError


@given(poses, poses, st.sampled_from(["differential", "holonomic"]), st.floats(0.8, 1.2))
def test_a_simulated_robot_drives_to_a_place_from_anywhere(start, goal, base, gain):
    result, pose = carry_out([Place("there", "arena", goal)], start, gain, base=base)
    assert result == "" and math.dist(pose[:2], goal[:2]) < 0.1 and abs(pose.turn_to(goal)) < 0.1


def test_a_robot_that_gets_nowhere_gives_up():
    assert "cannot get to" in carry_out([Place("there", "arena", Pose(0.2, 0, 0))], gain=0)[0]


def test_an_errand_with_a_step_that_cannot_be_taken_takes_none():
    message = Message("ring", "publish", "bell", "std_msgs/Empty", {})
    assert carry_out([Move("up", 0, 1), message]) == ("ring needs ROS", ORIGIN)
    result, pose = carry_out([Move("up", 0, 1), Place("sofa", "turtlesim", ORIGIN)])
    assert "frame turtlesim" in result and pose == ORIGIN


def test_continuous_does_not_prolong_an_errands_move():
    assert carry_out([Move("up", 0, 1)], continuous=True) == carry_out([Move("up", 0, 1)])


@pytest.mark.parametrize(("pose", "now_s"), [(Pose(3, 0, 0), 0.1), (ORIGIN, 5), (ORIGIN, -1)])
def test_a_place_in_odom_is_trusted_only_until_the_robot_or_its_base_restarts(pose, now_s):
    locator = Locator()
    locator.saw("odom", ORIGIN, 0)
    place = locator.here("sofa", 0)
    locator.saw("odom", Pose(0.1, 0, 0), 0.05)
    assert not locator.distrust(place) and "restart" in Locator().distrust(place)
    locator.saw("odom", pose, now_s)
    assert "restart" in locator.distrust(place)


@pytest.mark.parametrize(("pose", "cause"), [(Pose(3, 0, 0), "restart"), (None, "stale")])
def test_a_goal_is_cancelled_when_odom_leaps_or_falls_silent_on_the_way(pose, cause):
    locator, nav2 = Locator(), Patient()
    locator.saw("odom", ORIGIN, 0)
    agenda = Agenda(Drive(Limits()), locator, nav2)
    assert not agenda.start("sofa", [locator.here("sofa", 0)]) and agenda.advance(0.6) is None
    locator.saw("odom", ORIGIN, 0.7)
    assert agenda.advance(0.8) is None
    if pose:
        locator.saw("odom", pose, 0.85)
    assert cause in agenda.advance(0.9 if pose else 1.3) and nav2.cancels == 1


@pytest.mark.parametrize(("muted", "cause"), [(False, "no sound"), (True, "muted")])
def test_an_errand_that_only_calls_ends_when_nobody_could_say_stop(shipped, muted, cause):
    call = Message("dock", "call", "dock", "std_srvs/Trigger", {})
    listener = Listener(replace(shipped, further_actions=(Errand("dock"),)))
    pilot = Pilot(listener, Limits(), Interlock(), others=Patient(), errands={"dock": (call, call)})
    answers = [[Command(0, Errand("dock"))]]
    listener.feed = lambda _: answers.pop() if answers else []
    for step in range(50):
        if muted or step < 20:
            pilot.hear(spectrum(np.zeros(2 * STEP, np.float32))[:4], 0, step / 25)
        pilot.velocity(step / 25)
        assert pilot.busy or step >= 20
    assert not pilot.busy and cause in pilot.outcomes.details[Outcome.CUT_SHORT]


def test_a_place_is_in_the_map_where_there_is_one_with_odometry_since_the_last_fix():
    locator = Locator()
    assert locator.here("sofa", 0) is None
    locator.saw("odom", Pose(1, 1, 0), 0)
    locator.localized("map", Pose(5, 5, math.pi / 2))
    locator.saw("odom", Pose(1.2, 1, 0.1), 0.5)
    place = locator.here("sofa", 0.5)
    assert (place.frame, place.lasts) == ("map", True)
    assert place.pose == pytest.approx((5, 5.2, math.pi / 2 + 0.1))
    locator.saw("odom", ORIGIN, 9)
    assert locator.here("sofa", 9).frame == "odom"


def test_a_brain_keeps_only_the_names_of_what_publishes_or_calls(shipped, tmp_path):
    brain = replace(shipped)
    errands = brain.add_actions(CONFIG / "errands.yaml")
    brain.save(tmp_path / "brain")
    assert Brain.load(tmp_path / "brain").further_actions == tuple(map(Errand, errands))
    topics = [x.to for steps in errands.values() for x in steps if isinstance(x, Message)]
    assert topics and not any(x.encode() in (tmp_path / "brain").read_bytes() for x in topics)


def test_another_name_for_stop_is_a_stop():
    assert parsed("a: stop\nb: [a]\nc: {x: 0, y: 0}") == (tuple(map(Stop, "abc")), {})


def test_a_file_cannot_replace_a_remembered_place(shipped):
    brain = replace(shipped, further_actions=(Place("door", "map", ORIGIN),))
    with pytest.raises(InputError, match="remembered place"):
        brain.add_actions(CONFIG / "errands.yaml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: [b]\nb: [up, a]", "never end"),
        ("a: [stop, down]", "stop as a step"),
        ("a: []", "1 to 100"),
        ("\n".join(f"a{n}: [a{n + 1}, a{n + 1}]" for n in range(60)), "1 to 100"),
        ("a: {publish: x}", "publish, type"),
        ("a: {publish: x, call: y, type: z}", "type and"),
        ("a: {pose: {x: 1}}", "x, y"),
        ("a: {pose: {x: 1, y: .nan}}", "metres"),
        ("a: {pose: {x: 1, y: 2, yaw: 90}}", "radians"),
        ("a: {x: 2, y: 0}", "-1 to 1"),
        ("a: 3", "must be a list"),
        ("stop: [up]", "built in"),
        ("no: [up]", "quotes"),
    ],
)
def test_a_wrong_action_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parsed(text)
