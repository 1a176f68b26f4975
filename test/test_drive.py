import math
from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_rl.audio.spectrum import STEP_S
from voice_rl.motion.actions import BASIC, DEGREES, ENDLESS, FASTER, SLOWER, Move, Pace
from voice_rl.motion.drive import Drive
from voice_rl.motion.limits import Limits
from voice_rl.motion.pose import Pose
from voice_rl.motion.velocity import STILL
from voice_rl.navigation.sizes import CHOICES
from voice_rl.navigation.world.english import meaning

UP, DOWN, LEFT, RIGHT, STOP = BASIC
ANGLES = np.radians(np.arange(360))


def velocities(limits, action, seconds, guess=False):
    drive = Drive(limits)
    drive.start([action], 0, guess)
    return [drive.velocity(step * STEP_S) for step in range(round(seconds / STEP_S))]


@pytest.mark.parametrize(
    ("base", "action", "signs"),
    [
        ("differential", UP, (1, 0, 0)),
        ("differential", DOWN, (-1, 0, 0)),
        ("differential", LEFT, (0, 0, 1)),
        ("differential", RIGHT, (0, 0, -1)),
        ("holonomic", LEFT, (0, 1, 0)),
        ("holonomic", RIGHT, (0, -1, 0)),
    ],
)
def test_directions_follow_rep_103(base, action, signs):
    assert tuple(np.sign(velocities(Limits(base=base), action, 0.5)[-1])) == signs


@pytest.mark.parametrize(
    ("limits", "action", "guess", "seconds"),
    [
        (Limits(), UP, False, 1),
        (Limits(continuous=True), UP, False, 10),
        (Limits(continuous=True), UP, True, 1),
        (Limits(continuous=True, hold_s=2), replace(UP, holds=0.5), False, 1),
        (Limits(longest_s=3), replace(UP, holds=ENDLESS), False, 3),
        (Limits(hold_s=2), Move("spin", 1, 0, 10), False, 10),
    ],
)
def test_every_command_ends_with_zeros_and_then_silence(limits, action, guess, seconds):
    after = velocities(limits, action, seconds + 1, guess)[round(seconds / STEP_S) - 1 :]
    assert after[0] != STILL and after[1:4] == [STILL] * 3 and set(after[4:]) == {None}


@given(
    st.sampled_from(["differential", "holonomic"]),
    st.lists(
        st.sampled_from([*BASIC, *CHOICES[6::5], FASTER, Move("slant", 1, 1), *[None] * 30]),
        max_size=200,
    ),
)
def test_limits_hold_for_any_commands_and_stop_is_never_ramped(base, script):
    limits = Limits(base=base)
    drive, before = Drive(limits), STILL
    for step, action in enumerate(script):
        if action == STOP:
            drive.stop()
        elif isinstance(action, Pace):
            drive.change_pace(action)
        elif action:
            drive.start([action], step * STEP_S)
        now = drive.velocity(step * STEP_S) or STILL
        speed = math.hypot(*now[:2])
        assert (
            speed
            <= min(limits.speed, math.hypot(*before[:2]) + limits.acceleration * STEP_S) + 1e-9
        )
        assert (
            abs(now.turn)
            <= min(limits.turn_speed, abs(before.turn) + limits.turn_acceleration * STEP_S) + 1e-9
        )
        assert action != STOP or now == STILL
        before = now


@pytest.mark.parametrize(
    "change", [{"continuous": True}, {"hold_s": 9}, {"speed": 2}, {"acceleration": 50}]
)
def test_new_limits_never_add_to_a_move_already_given(change):
    drive, sent = Drive(Limits()), []
    drive.start([UP], 0)
    for step in range(100):
        drive.limits = Limits(**change) if step > 5 else drive.limits
        sent.append(drive.velocity(step * STEP_S))
    assert sent == velocities(Limits(), UP, 100 * STEP_S)


def test_new_limits_can_take_from_a_move_and_a_clock_set_back_ends_it():
    drive = Drive(Limits(continuous=True, acceleration=50))
    drive.start([UP], 10)
    drive.limits = Limits(continuous=True, acceleration=50, speed=0.05)
    assert drive.velocity(12).forward == 0.05
    drive.limits = Limits()
    assert drive.velocity(12.1) == STILL
    drive.start([UP], 13)
    assert drive.velocity(13.1) != STILL and drive.velocity(0) == STILL


class Base:
    """Follows a drive `lag` steps late and at `gain` times its speed, and may have sensors."""

    def __init__(self, odom=True, gain=1.0, lag=0, obstacle=None, **limits):
        self.drive, self.pose, self.now_s = Drive(Limits(**limits)), Pose(0, 0, 0), 0.0
        self.odom, self.gain, self.obstacle = (lambda x: x) if odom else None, gain, obstacle
        self._sent = deque([STILL] * lag)
        self.run(0.1)

    def tell(self, text):
        return self.drive.start(meaning(text), self.now_s)

    def run(self, seconds=120):
        for _ in range(round(seconds / STEP_S)):
            self._sent.append(self.drive.velocity(self.now_s) or STILL)
            self.velocity = self._sent.popleft()
            self.pose = self.pose.after(self.velocity.times(self.gain), STEP_S)
            self.now_s += STEP_S
            if self.odom:
                self.drive.odometer.saw(self.odom(self.pose), self.now_s, self.drive.limits)
            if self.obstacle:
                right, ahead = self.pose.sees(*self.obstacle)
                ranges = np.full(360, np.inf)
                ranges[round(math.degrees(math.atan2(-right, ahead))) % 360] = math.hypot(
                    right, ahead
                )
                self.drive.scanner.saw(ANGLES, ranges, 0.12, self.now_s)
            if seconds == 120 and not (self.drive.moving or any(map(any, self._sent))):
                break
        return self.pose


@given(
    st.sampled_from([0.5, 1, 2, 5]),
    st.sampled_from(DEGREES),
    st.floats(0.6, 1.2),
    st.integers(0, 4),
)
def test_odometry_closes_amounts_on_a_base_that_slips_and_lags(metres, degrees, gain, lag):
    base = Base(gain=gain, lag=lag)
    base.drive.start([replace(DOWN, metres=metres), replace(RIGHT, degrees=degrees)], base.now_s)
    x, _, yaw = base.run()
    assert x == pytest.approx(-metres, abs=0.02) and math.degrees(-yaw) == pytest.approx(
        degrees, abs=2.5
    )


def test_without_odometry_amounts_are_timed_at_any_pace():
    base = Base(odom=False)
    base.tell("forward two metres, then turn left ninety degrees, then forward one metre")
    base.run(3)
    base.drive.change_pace(SLOWER)
    assert base.run() == pytest.approx((2, 1, math.pi / 2), abs=0.01)


def test_a_holonomic_base_slides_metres_and_turns_degrees():
    base = Base(base="holonomic")
    base.tell("left two metres, then turn around")
    assert base.run() == pytest.approx((0, 2, math.pi), abs=0.01)


@pytest.mark.parametrize(
    ("odom", "cause"),
    [
        (None, "stale"),
        (lambda _: Pose(math.nan, 0, 0), "stale"),
        (lambda x: x._replace(x=x.x - 0.3), "jumped"),
        (lambda x: x._replace(yaw=0.6), "jumped"),
        (lambda x: Pose(min(x.x, 0.5), 0, 0), "stuck"),
    ],
)
def test_faulty_odometry_ends_the_move_and_what_was_to_follow(odom, cause):
    base = Base()
    base.tell("forward two metres, then turn left ninety degrees")
    before = base.run(3.4)
    base.odom = odom
    assert base.run() == pytest.approx(before, abs=0.13) and cause in base.drive.fault


def test_a_long_move_ends_when_the_base_falls_silent_but_a_single_step_needs_no_odometry():
    base = Base()
    base.tell("keep going")
    before = base.run(2)
    base.odom = None
    assert base.run() == pytest.approx(before, abs=0.05) and "stale" in base.drive.fault
    before = base.pose
    base.tell("forward")
    assert base.run().x - before.x > 0.12


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("forward six metres", "farthest_m"),
        ("turn left, then forward ten metres", "farthest_m"),
        ("forward one metre, then left one metre", "sideways"),
    ],
)
def test_a_plan_that_cannot_be_met_is_refused_whole(text, cause):
    base = Base()
    assert cause in base.tell(text) and base.drive.velocity(base.now_s) is None
    assert base.drive.follow([UP], base.now_s) and base.run(1) == (0, 0, 0)


def test_stop_clears_the_queue_and_the_rest_of_the_sentence():
    base = Base()
    base.tell("forward one metre, then turn around")
    pose = base.run(1)
    base.drive.stop()
    assert base.drive.follow([LEFT], base.now_s) and base.run(20) == pose


@pytest.mark.parametrize("pause_s", [0.5, 1.5])
def test_an_amount_after_a_pause_counts_from_where_the_move_began(pause_s):
    base = Base()
    base.tell("forward")
    base.run(pause_s)
    assert not base.drive.follow(meaning("forward two metres"), base.now_s, amends=True)
    assert not base.drive.follow(meaning("turn left ninety degrees"), base.now_s)
    assert base.run() == pytest.approx((2, 0, math.pi / 2), abs=0.02)


def test_left_bends_a_cruise_without_halting_or_prolonging_it():
    base = Base()
    base.tell("keep going")
    base.run(2)
    base.tell("left")
    base.run(0.6)
    assert base.velocity == pytest.approx((0.15, 0, 0.6))
    base.run(1)
    assert base.velocity == pytest.approx((0.15, 0, 0))
    assert base.run().y > 0.4 and base.now_s == pytest.approx(10.1, abs=0.1)


def test_keep_going_never_turns_a_reversing_robot_round():
    base = Base()
    base.tell("back")
    pose = base.run(1.5)
    assert "reversed" in base.tell("keep going") and base.run(6) == pose
    assert "reversed" in base.tell("go back, then keep going") and not base.tell("keep going")


@pytest.mark.parametrize("rest", ["turn left ninety degrees", "forward one metre"])
def test_a_sentence_that_began_as_a_bend_turns_only_once(rest):
    base, amends = Base(), "left" in rest
    base.tell("keep going")
    base.run(1)
    base.tell("left")
    base.run(0.8)
    assert not base.drive.follow(meaning(rest), base.now_s, amends)
    assert math.degrees(base.run().yaw) == pytest.approx(90 if amends else 30, abs=2)


def test_an_amount_never_revives_another_move():
    base = Base()
    base.tell("back two metres")
    pose = base.run()
    assert base.drive.follow(meaning("forward one metre"), base.now_s, True) and base.run(1) == pose


def test_a_base_that_coasts_the_other_way_is_not_stuck():
    base = Base(lag=8)
    base.tell("go forward, then back one metre")
    assert base.run().x < -0.8 and not base.drive.fault


def test_pace_stays_within_the_limits():
    base, speeds = Base(longest_s=60.0), []
    base.tell("keep going")
    for pace in [FASTER, *[SLOWER] * 4, *[FASTER] * 4]:
        refused = base.drive.change_pace(pace)
        base.run(1)
        speeds.append(None if refused else round(base.velocity.forward / 0.15, 2))
    assert speeds == [None, 0.7, 0.5, 0.35, None, 0.5, 0.7, 1, None]


@pytest.mark.parametrize(
    ("text", "obstacle", "limits", "ends_at"),
    [
        ("forward three metres", (1.5, 0.1), {}, 1.1),
        ("keep going", (1.0, 0), {}, 0.6),
        ("back two metres", (-1.0, 0), {}, -0.6),
        ("forward two metres", (1.0, 0.3), {}, 2),
        ("forward two metres", (-0.15, 0), {}, 2),
        ("forward one metre", (1.33, 0), {}, 1),
        ("forward two metres", (-0.15, 0), {"scan_yaw": math.pi}, 0),
        ("forward one metre, then go forward", (1.33, 0), {}, 1),
        ("keep going", (1.0, 0), {"hold_s": 10.0}, 0.6),
        ("forward", (0.3, 0), {}, 0.13),
    ],
)
def test_a_long_move_stops_short_of_what_is_in_its_way(text, obstacle, limits, ends_at):
    base = Base(obstacle=obstacle, **limits)
    base.tell(text)
    assert base.run().x == pytest.approx(ends_at, abs=0.02)


@pytest.mark.parametrize("ranges", [None, np.zeros(360), np.full(360, np.nan), np.zeros(0)])
def test_a_stale_or_blind_scan_ends_a_long_move(ranges):
    base = Base(obstacle=(9, 9))
    base.tell("forward two metres")
    before, base.obstacle = base.run(2), None
    for _ in range(14):
        if ranges is not None:
            base.drive.scanner.saw(ANGLES[: len(ranges)], ranges, 0.12, base.now_s)
        base.run(STEP_S)
    assert not base.drive.moving and base.pose.x - before.x < 0.09 and "stale" in base.drive.fault
