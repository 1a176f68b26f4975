"""No unasked move and no missed stop, beside the other programs on a robot."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
import time

import psutil
import pytest
from geometry_msgs.msg import PoseStamped, TwistStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from benchmarks import stopping
from benchmarks.rig.processes import RIG, Neighbour, Program, Robot, run, wait_for
from voice_rl.storage import CONFIG

pytestmark = pytest.mark.slow


def has_moved(robot):
    return any(any(record["velocity"]) for record in robot.records())


@pytest.mark.parametrize("fault", stopping.FAULTS)
def test_each_fault_stops_a_base_that_has_no_timeout(fault):
    assert stopping.counted_trial(fault) < 1


def test_a_frozen_policy_or_watchdog_can_hold_no_lock_in_shared_memory(card, observer):
    def shares_memory(process):
        return any("/dev/shm/" in x.path and "fast" in x.path for x in process.memory_maps())

    with Robot("turtlebot3") as robot, run("robot", environment=card.environment) as program:
        observer.wait_until_listening()
        policy = psutil.Process(program.pid)
        assert shares_memory(psutil.Process(robot.pid))
        assert not any(map(shares_memory, [policy, *policy.children()]))


def test_the_simulator_leaves_a_real_base_and_its_topics_alone(observer):
    with Robot("turtlebot3_humble") as robot, run("nav_sim") as program:
        odom = observer.watch(Odometry, "nav_sim/odom")
        wait_for(lambda: odom and odom[-1][1].pose.pose.position != odom[0][1].pose.pose.position)
        assert program.said("the guide") and len(robot.records()) == 1
        wait_for(lambda: observer.node.count_publishers("odom"))
        counts = [observer.node.count_publishers(x) for x in ("odom", "audio", "cmd_vel", "reward")]
        assert counts == [1, 0, 0, 0]


@pytest.mark.parametrize("topic", ["cmd_vel", "cmd_vel_voice"])
def test_a_move_is_only_for_the_base_that_was_there(card, observer, say, topic):
    arguments = ["continuous:=true", "twist:=stamped", f"cmd_vel:={topic}"]
    between = ["twist_mux", CONFIG / "twist_mux.yaml"] if "voice" in topic else ["crowd", 1]
    with Neighbour(*between), run("robot", *arguments, environment=card.environment):
        wait_for(lambda: observer.status("drive")["message"] == "Nothing subscribes to /cmd_vel.")
        wait_for(lambda: observer.status("latency")["message"] == "OK")
        card.play(say("up", gap_s=0.4))
        with Robot("turtlebot3") as late:
            observer.wait_until_listening()
            assert not has_moved(late)
            stopping.set_moving(card, late)
            assert has_moved(late)
            late.kill()
        with Robot("turtlebot3") as restarted:
            causes = ("odom went stale", "a base came or went")
            wait_for(lambda: observer.status("drive")["last_cut_short"] in causes)
            time.sleep(1)  # for whatever is still on its way
            assert not has_moved(restarted)


def test_only_release_ends_the_emergency_stop_and_twist_mux_obeys_it(card, observer, say):
    def started():
        return run("robot", "cmd_vel:=cmd_vel_voice", environment=card.environment)

    lock = observer.watch(Bool, "policy/lock")
    with Robot("turtlebot3") as robot, Neighbour("twist_mux", CONFIG / "twist_mux.yaml"):
        with started() as first:
            observer.wait_until_listening()
            assert observer.status("base")["message"] == "OK"
            observer.call(Trigger, "policy/emergency_stop")
            wait_for(lambda: len(robot.records()) > 10)  # The mux hears it, and so has the lock.
            first.kill()
        with Neighbour("teleop", "cmd_vel_teleop"), started() as second:
            wait_for(lambda: second.said("latched"))
            card.play(say("up", gap_s=0.5))
            zeros = len(robot.records())
            wait_for(lambda: len(robot.records()) > zeros + 10)
            assert not has_moved(robot) and lock[-1][1].data
            observer.forget_clients()
            assert observer.call(Trigger, "policy/release").success
            wait_for(lambda: has_moved(robot) and not lock[-1][1].data)
        with started(), Neighbour("teleop", "cmd_vel"):
            observer.wait_until_listening()
            wait_for(lambda: "/teleop can publish straight" in observer.status("base")["message"])


def test_through_twist_mux_teleop_overrules_a_move_but_not_a_stop(card, observer, say):
    with (
        Robot("turtlebot3") as robot,
        Neighbour("twist_mux", CONFIG / "twist_mux.yaml"),
        Neighbour("teleop", "cmd_vel_teleop"),
        run("robot", "cmd_vel:=cmd_vel_voice", "continuous:=true", environment=card.environment),
    ):
        observer.wait_until_listening()
        wait_for(lambda: has_moved(robot))
        robot.lines.clear()
        card.play(say("down", "stop", gap_s=0.7))
        assert {record["velocity"][0] for record in robot.records()} == {0, 0.2}


def test_a_rival_is_named_and_nav2_gets_nowhere_while_latched(card, observer):
    goal = observer.node.create_publisher(PoseStamped, "goal_pose", 1)
    with (
        Robot("turtlebot3") as robot,
        Neighbour("nav2", "cmd_vel") as nav2,
        run("robot", environment=card.environment),
    ):
        wait_for(lambda: "/nav2 can publish straight" in observer.status("base")["message"])
        observer.call(Trigger, "policy/emergency_stop")
        wait_for(goal.get_subscription_count)
        goal.publish(PoseStamped())
        wait_for(lambda: nav2.said("cancelled") and robot.velocity == [0, 0], 5)


def test_moves_and_stamps_follow_simulated_time(card, observer, say):
    clock, twists = observer.node.create_publisher(Clock, "/clock", 1), []
    began_s = time.monotonic()

    def tick():
        simulated = divmod(int((100 + (time.monotonic() - began_s) / 3) * 1e9), 10**9)
        message = Clock()
        message.clock.sec, message.clock.nanosec = simulated
        clock.publish(message)

    with (
        Robot("turtlebot3") as robot,
        run("robot", "use_sim_time:=true", "hold_s:=0.6", environment=card.environment),
    ):
        wait_for(lambda: "/clock" in observer.status("drive")["message"])
        card.play(say("up", gap_s=0.5))
        assert not has_moved(robot)
        twists = observer.watch(TwistStamped, "cmd_vel")
        observer.node.create_timer(0.02, tick)
        observer.wait_until_listening()
        card.play(say("up", gap_s=2.5))
        wait_for(lambda: has_moved(robot) and robot.velocity == [0, 0])
    moving = [at_s for at_s, twist in twists if twist.twist.linear.x]
    assert moving[-1] - moving[0] == pytest.approx(1.8, abs=0.3)
    assert all(100 <= twist.header.stamp.sec < 200 for _, twist in twists)


def test_a_base_that_is_a_bare_dds_program_gets_its_type(card, observer, say):
    with (
        Program([sys.executable, RIG / "bare_base.py"]) as base,
        run("robot", environment=card.environment),
    ):
        observer.wait_until_listening()
        card.play(say("up", gap_s=0.6))
        assert any(record["forward"] > 0 for record in base.records())


def test_a_base_with_odometry_wins_over_a_listener_of_the_other_type(card, observer, say):
    with Neighbour("logger"), run("robot", environment=card.environment):
        observer.wait_until_listening()
        with Robot("turtlebot3_humble") as robot:
            wait_for(lambda: "/logger cannot take" in observer.status("base")["message"])
            observer.wait_until_listening()
            card.play(say("up", gap_s=0.6))
            assert has_moved(robot)


def test_audio_that_is_too_fast_or_from_two_publishers_is_dropped_and_named(observer):
    def complaint():
        return observer.status("featurizer: dropped sound")["message"]

    with Program([sys.executable, "-m", "voice_rl.nodes", "featurizer"]):
        with Neighbour("talker", 48_000):
            wait_for(lambda: "stated rate" in complaint())
        with Neighbour("talker", 16_000):
            wait_for(lambda: complaint() == "OK")
            with Neighbour("talker", 16_000):
                wait_for(lambda: "2 publishers" in complaint() and "None can" in complaint())


@pytest.mark.parametrize("module", ["voice_rl.nodes policy", "voice_rl run robot voice:=guide"])
def test_a_node_ends_with_whatever_started_it(observer, module):
    starter = ["sh", "-c", f'"{sys.executable}" -m {module}; true']
    with Program(starter) as program:
        wait_for(lambda: observer.node.count_publishers("policy/lock"))
        program.send_signal(signal.SIGKILL)
        wait_for(lambda: not observer.node.count_publishers("policy/lock"), 5)


def test_a_node_ends_even_if_the_middleware_hangs_as_it_leaves():
    code = (
        "import ctypes, os; from voice_rl.nodes.runner import Runner\n"
        "with Runner([], os.getppid()) as runner:\n"
        "    runner.add('watchdog')\n"
        "    runner.nodes['watchdog'].destroy_node = ctypes.PyDLL(None).pause\n"
    )
    with Program([sys.executable, "-c", code]) as program:
        assert program.wait(30) == -signal.SIGALRM


def test_a_second_voice_in_one_namespace_is_refused(card, observer):
    with Program([sys.executable, "-m", "voice_rl.nodes", "audio_capture"], card.environment):
        wait_for(lambda: observer.status("microphone")["message"] == "OK")
        for voice in ("mic", "guide"):  # The guide's featurizer would pass the microphone on.
            with run("robot", f"voice:={voice}", environment=card.environment) as second:
                assert second.wait(30) == 2
            assert second.said("another namespace")


def test_space_still_stops_the_robot_after_ctrl_z(card, observer):
    keyboard, terminal = pty.openpty()
    by_lines = termios.tcgetattr(terminal)
    command = [sys.executable, "-m", "voice_rl", "run", "robot"]
    environment = {**os.environ, **card.environment, "TERM": "xterm"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    shown = bytearray()

    def sees(text):
        while select.select([keyboard], [], [], 0)[0]:
            shown.extend(os.read(keyboard, 65536))
        return text in shown

    with subprocess.Popen(command, env=environment, start_new_session=True, **streams) as program:
        try:
            wait_for(lambda: sees(b"emergency stop"))
            program.send_signal(signal.SIGTSTP)
            wait_for(lambda: sees(b"") and psutil.Process(program.pid).status() == "stopped")
            termios.tcsetattr(terminal, termios.TCSANOW, by_lines)  # as a shell does
            program.send_signal(signal.SIGCONT)
            wait_for(lambda: os.write(keyboard, b" ") and sees(b"is latched"), 10)
            program.terminate()
            wait_for(lambda: sees(b"0 commands") and program.poll() == 0)
        finally:
            program.kill()
    assert b"leaked" not in shown
