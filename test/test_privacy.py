"""Speech stays on the robot, while the robot hears and its velocities reach another machine."""

import contextlib
import os
import sys
import time

import pytest

from benchmarks.rig.network import LAPTOP, ROBOT, two_machines
from benchmarks.rig.processes import Neighbour, Program, run, wait_for
from voice_rl.errors import InputError
from voice_rl.nodes.privacy import require_private

pytestmark = pytest.mark.slow
SETUPS = {
    "plain": {},
    "static peers": {"ROS_STATIC_PEERS": f"{ROBOT};{LAPTOP}"},
    "server on the robot": {"ROS_DISCOVERY_SERVER": f"{ROBOT}:11811"},
    "server on the laptop": {"ROS_DISCOVERY_SERVER": f"{LAPTOP}:11811"},
    "busy robot": {},
}


@pytest.fixture
def machines():
    if os.geteuid():
        pytest.skip("network namespaces need root")
    with two_machines() as both:
        yield both


def heard(eavesdropper):
    return {topic for topic, count in eavesdropper.records()[-1].items() if count}


@pytest.mark.parametrize("setup", SETUPS)
def test_speech_stays_on_the_robot_and_shows_there(machines, card, say, setup):
    (robot, laptop), environment = machines, SETUPS[setup]
    with contextlib.ExitStack() as stack:
        start = stack.enter_context
        if "server" in setup:
            host = robot if "robot" in setup else laptop
            start(Program([*host, "fast-discovery-server", "-i", "0", "-p", "11811"]))
        if setup == "busy robot":
            start(Neighbour("crowd", 40, on=robot))
        far = start(Neighbour("eavesdropper", environment=environment, on=laptop))
        # A server that is elsewhere cannot introduce rqt to the sound, so rqt does without it.
        own = {} if setup == "server on the laptop" else environment
        near = start(Neighbour("eavesdropper", environment=own, on=robot))
        # Now and then a discovery server fails to introduce the watchdog, until a restart.
        for _ in range(3 if "server" in setup else 1):
            with run("robot", environment={**card.environment, **environment}, on=robot):
                wait_for(lambda: {"audio", "spectrum"} <= heard(near), 60)
                with contextlib.suppress(TimeoutError):
                    wait_for(lambda: card.play(say("up", gap_s=0.6)) or heard(far))
                    time.sleep(0.5)
                    break
        assert heard(far) == {"cmd_vel"}


def test_speech_reaches_another_machine_only_when_that_is_asked_for(machines, card):
    (robot, laptop), node = machines, [sys.executable, "-m", "voice_rl.nodes", "audio_capture"]
    with Neighbour("eavesdropper", on=laptop) as far, Neighbour("eavesdropper", on=robot) as near:
        with Program([*robot, *node], card.environment):
            wait_for(lambda: near.records()[-1].get("audio", 0) > 40)
            assert not heard(far)
        with run("robot", "private:=false", environment=card.environment, on=robot):
            wait_for(lambda: {"audio", "spectrum"} <= heard(far))


def test_the_microphone_stays_shut_where_speech_cannot_be_kept_in(observer):
    with pytest.raises(InputError, match=r"stays shut: rmw_zenoh_cpp .* private:=false"):
        require_private("rmw_zenoh_cpp")
    with pytest.raises(InputError, match=r"stays shut: ROS opened sockets .* private:=false"):
        require_private("rmw_fastrtps_cpp")  # The observer's are not bound to loopback.
