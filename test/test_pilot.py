import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_rl.audio.spectrum import STEP_S, spectrum
from voice_rl.errors import InputError
from voice_rl.motion.actions import BASIC, Move
from voice_rl.motion.drive import STILL, Drive, Limits
from voice_rl.motion.interlock import Interlock
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.pilot import Pilot

UP, DOWN, LEFT, RIGHT, STOP = BASIC


def velocities(limits, action, seconds, guess=False):
    drive = Drive(limits)
    drive.start(action, 0, guess)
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
        (Limits(hold_s=2), Move("spin", 1, 0, 10), False, 10),
    ],
)
def test_every_command_ends_with_zeros_and_then_silence(limits, action, guess, seconds):
    after = velocities(limits, action, seconds + 1, guess)[round(seconds / STEP_S) - 1 :]
    assert after[0] != STILL and after[1:4] == [STILL] * 3 and set(after[4:]) == {None}


@given(
    st.sampled_from(["differential", "holonomic"]),
    st.lists(st.sampled_from([*BASIC, Move("slant", 1, 1), *[None] * 12]), max_size=200),
)
def test_limits_hold_for_any_commands_and_stop_is_never_ramped(base, script):
    limits = Limits(base=base)
    drive, before = Drive(limits), STILL
    for step, action in enumerate(script):
        if action:
            drive.start(action, step * STEP_S)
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


class Bench:
    def __init__(self, brain, **options):
        self.pilot, self.now_s = (
            Pilot(Listener(brain), Limits(continuous=True), Interlock(**options)),
            0.0,
        )

    def play(self, sound):
        """Whether the robot is moving at the end."""
        frames = spectrum(sound)
        for start in range(0, len(frames), 4):
            self.now_s += STEP_S
            self.pilot.hear(frames[start : start + 4], 0.01, self.now_s)
        return self.pilot.velocity(self.now_s) not in (None, STILL)


def test_the_robot_stops_when_sound_stops_arriving(shipped, say):
    bench = Bench(shipped)
    assert bench.play(say("up"))
    assert bench.pilot.velocity(bench.now_s + 0.2) == STILL


@pytest.mark.parametrize("age_s", [0.3, -5, math.nan])
def test_stale_sound_is_refused(shipped, say, age_s):
    with pytest.raises(InputError, match="Stale"):
        Bench(shipped).pilot.hear(spectrum(say("up"))[:4], age_s, 0)


def test_a_command_early_in_one_long_message_is_not_acted_on_late(shipped, say):
    assert Bench(shipped).pilot.hear(spectrum(say("up")), 0.01, 0) == []


def test_a_word_straight_after_a_gap_could_be_a_sentences_end_and_moves_nothing(shipped, say):
    bench = Bench(shipped)
    bench.play(say())
    bench.now_s += 1
    assert not bench.play(say("up")[16_800:])
    assert bench.play(say("up"))


def test_the_emergency_stop_latches_whatever_the_enable_switch_does(shipped, say):
    bench = Bench(shipped)
    assert bench.play(say("up"))
    bench.pilot.switch(bench.now_s, latched=True)
    assert bench.pilot.velocity(bench.now_s) == STILL
    bench.pilot.switch(bench.now_s, enabled=True)
    assert not bench.play(say("up"))
    bench.pilot.switch(bench.now_s, latched=False)
    assert not bench.play(say()) and bench.play(say("up"))
    bench.pilot.switch(bench.now_s, enabled=False)
    assert not bench.play(say("up"))


def test_nothing_moves_without_the_watchdog(shipped, say):
    assert not Bench(shipped, may_move=lambda: False).play(say("up"))


@pytest.mark.parametrize(
    "change", [{"continuous": True}, {"hold_s": 9}, {"speed": 2}, {"acceleration": 50}]
)
def test_new_limits_never_add_to_a_move_already_given(change):
    drive, sent = Drive(Limits()), []
    drive.start(UP, 0)
    for step in range(100):
        drive.limits = Limits(**change) if step > 5 else drive.limits
        sent.append(drive.velocity(step * STEP_S))
    assert sent == velocities(Limits(), UP, 100 * STEP_S)


def test_new_limits_can_take_from_a_move_and_a_clock_set_back_ends_it():
    drive = Drive(Limits(continuous=True, acceleration=50))
    drive.start(UP, 10)
    drive.limits = Limits(continuous=True, acceleration=50, speed=0.05)
    assert drive.velocity(12).forward == 0.05
    drive.limits = Limits()
    assert drive.velocity(12.1) == STILL
    drive.start(UP, 13)
    assert drive.velocity(13.1) != STILL and drive.velocity(0) == STILL


@pytest.mark.parametrize("last_bit", [0, 1])
def test_a_muted_microphone_ends_a_long_move_but_a_gated_one_still_steers(shipped, say, last_bit):
    muted = np.random.default_rng(0).integers(-1, 2, 2560).astype(np.float32) * last_bit / 32768
    for limits, goes_on in ((Limits(continuous=True), 0), (Limits(hold_s=5), 0), (Limits(), 1)):
        bench = Bench(shipped)
        bench.pilot.drive.limits = limits
        assert bench.play(say("up", gap_s=0.4))
        assert bench.play(muted) == goes_on


def test_the_emergency_stop_keeps_sending_zeros(shipped):
    pilot = Bench(shipped).pilot
    pilot.switch(0, latched=True)
    assert {pilot.velocity(step * STEP_S) for step in range(100)} == {STILL}
