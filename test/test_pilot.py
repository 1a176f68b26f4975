import math

import numpy as np
import pytest

from voice_rl.audio.spectrum import STEP_S, spectrum
from voice_rl.errors import InputError
from voice_rl.motion.interlock import Interlock
from voice_rl.motion.limits import Limits
from voice_rl.motion.velocity import STILL
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.pilot import Pilot
from voice_rl.navigation.world.scoring import in_stream


class Bench:
    def __init__(self, brain, **options):
        self.pilot, self.now_s = (
            Pilot(Listener(brain), Limits(continuous=True), Interlock(**options)),
            0.0,
        )

    def play(self, sound, age_s=0.01):
        """Whether the robot is moving at the end."""
        frames = spectrum(sound)
        for start in range(0, len(frames), 4):
            self.now_s += STEP_S
            self.pilot.hear(frames[start : start + 4], age_s, self.now_s)
        return self.pilot.velocity(self.now_s) not in (None, STILL)


def test_the_robot_stops_when_sound_stops_arriving(shipped, say):
    bench = Bench(shipped)
    assert bench.play(say("up"))
    assert bench.pilot.velocity(bench.now_s + 0.2) == STILL


@pytest.mark.parametrize("age_s", [2.1, -5, math.nan])
def test_stale_sound_is_refused(shipped, say, age_s):
    with pytest.raises(InputError, match="Stale"):
        Bench(shipped).pilot.hear(spectrum(say("up"))[:4], age_s, 0)


def test_late_sound_ends_a_move_and_starts_none_but_its_stop_counts(shipped, say):
    bench = Bench(shipped)
    assert bench.play(say("up"))
    bench.now_s += 0.3
    assert not bench.play(say("left"), age_s=0.3) and bench.pilot.commands == 1
    bench.play(say("stop"), age_s=0.3)
    assert bench.pilot.commands == 2 and bench.pilot.lesson.latest.name == "stop"


@pytest.mark.parametrize("stalls_at_s", [1.1, 1.2, 1.3])
def test_a_stop_is_heard_whole_though_the_policy_stalls_in_the_middle_of_it(
    shipped, say, stalls_at_s
):
    pilot = Bench(shipped).pilot
    frames = spectrum(say("stop"))
    for start in range(0, len(frames), 4):
        captured_s = start / 4 * STEP_S
        now_s = max(captured_s, stalls_at_s + 0.5) if captured_s > stalls_at_s else captured_s
        pilot.hear(frames[start : start + 4], now_s - captured_s, now_s)
    assert pilot.commands == 1 and pilot.lesson.latest.name == "stop"


def test_time_spent_judging_is_neither_silence_nor_a_gap_but_only_so_much_of_it(say):
    interlock = Interlock()
    interlock.heard(spectrum(say("up"))[:4], 0, 10)
    interlock.was_busy(0.2)
    assert not interlock.is_deaf(10.21) and interlock.is_deaf(10.4)
    assert not interlock.follows_a_gap(0.16, 10.2) and interlock.follows_a_gap(0, 10.3)
    interlock.was_busy(60)
    assert interlock.is_deaf(10.7)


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


def test_the_user_can_tell_unheard_from_not_understood_from_refused(shipped, say, speak):
    bench = Bench(shipped)

    def after(text):
        bench.play(in_stream(speak(text), np.random.default_rng(0))[0] if text else say(gap_s=0))
        return bench.pilot.outcomes.latest(bench.now_s)[1]

    assert after("") == "Did not hear any speech."
    assert after("the weather is nice") == "Heard, but did not understand."
    assert after("forward seven metres") == "Refused, because 7 m is over farthest_m, which is 5."
    assert bench.pilot.velocity(bench.now_s) is None
    assert after("turn left, then go forward two metres") == "Obeyed: left, then up 2 m."
    assert [after("") for _ in range(6)][-1] == "Did not hear any speech."
