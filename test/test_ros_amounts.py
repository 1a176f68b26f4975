"""Distances and angles, through a virtual microphone and real nodes."""

import math
import time

import numpy as np
import pytest
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String

from benchmarks.rig.processes import Robot, run, wait_for
from benchmarks.trip import trip
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.audio.synthesis import Voice

pytestmark = [pytest.mark.slow, pytest.mark.alone]


def test_a_trip_of_five_metres_takes_five_utterances():
    voice = Voice("flite", "slt")  # A training voice: this tests the driving, not the listening.
    metres, degrees, _ = trip(voice, "speed:=0.6", "turn_speed:=1.5", "acceleration:=2")
    assert metres < 0.1 and degrees < 5


def test_a_scan_stops_a_move_short_and_diagnostics_say_what_became_of_each_phrase(
    card, observer, speak
):
    def outcome_of(text, expected):
        card.play(np.pad(speak(text), RATE_HZ // 2))
        wait_for(lambda: expected in observer.status("speech")["message"], 10)

    commands = observer.watch(String, "command")
    with Robot("turtlebot3") as robot, run("robot", "speed:=0.3", environment=card.environment):
        scans = observer.node.create_publisher(LaserScan, "scan", 1)

        def scan_a_wall():
            ranges = [1 - robot.pose[0], math.inf, math.inf, math.inf]
            scans.publish(LaserScan(angle_increment=math.pi / 2, range_min=0.1, ranges=ranges))

        scanning = observer.node.create_timer(0.1, scan_a_wall)
        observer.wait_until_listening()
        assert "not hear" in observer.status("speech")["message"]
        outcome_of("it is raining again", "did not understand")
        outcome_of("forward nine metres", "Refused, because 9 m")
        assert len(robot.records()) == 1
        outcome_of("forward two metres", "in the way")
        assert robot.pose == pytest.approx([0.47, 0, 0], abs=0.1) and robot.velocity == [0, 0]
        outcome_of("back three metres", "Obeyed: down 3 m")
        scanning.cancel()
        stale_s = time.monotonic()
        wait_for(lambda: "scan went stale" in observer.status("speech")["message"], 5)
        assert robot.stopped_at(stale_s) - stale_s < 1
    assert [x.data for _, x in commands] == ["up", "down"]
