"""Real nodes on real rclpy. Bounds on time are loose here; `benchmarks/` measures them."""

import signal
import sys
import time
from contextlib import ExitStack, closing
from itertools import pairwise

import numpy as np
import pytest
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import DescribeParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import Image
from std_msgs.msg import Float32, Int16MultiArray, MultiArrayDimension
from std_srvs.srv import SetBool, Trigger

from benchmarks.rig.processes import Program, Robot, run, separately, wait_for
from benchmarks.rig.sound_card import SoundCard
from voice_rl.audio.files import read_sound, sound_files, write_sound
from voice_rl.audio.spectrum import RATE_HZ, spectrum
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.nodes import messages
from voice_rl.nodes.sound_topics import SoundPublisher, SoundSubscription

pytestmark = pytest.mark.slow


def moves(robot):
    """The signs of each move's forward and turning speed."""
    signs = [tuple(np.sign(record["velocity"])) for record in robot.records()]
    return [now for before, now in pairwise(signs) if any(now) and now != before]


def test_the_guide_talks_the_robot_from_goal_to_goal(observer):
    image, value = (
        observer.watch(Image, "nav_sim/sim/image"),
        observer.watch(Float32, "nav_sim/policy/value"),
    )
    with run("nav_sim", "voice:=guide", "seed:=1", "--json") as program:
        wait_for(lambda: program.said("Goal reached: 2 of 2"), 60)
        names = observer.call(ListParameters, "nav_sim/policy/list_parameters").result.names
        described = observer.call(
            DescribeParameters, "nav_sim/policy/describe_parameters", names=["speed"]
        )
        assert program.finish() == 0
    assert program.records()[0]["goals"] == 2 and not program.said("Traceback")
    assert "brain" in names and described.descriptors[0].floating_point_range[0].to_value == 2
    assert image[-1][1].encoding == "rgb8" and np.ptp([x.data for _, x in value]) > 0.1


@pytest.mark.alone
def test_strangers_at_a_microphone_move_the_robot_through_four_processes(data, card, observer):
    odom = observer.watch(Odometry, "nav_sim/odom")
    with separately("nav_sim", {"voice": "mic"}, card.environment) as nodes:
        observer.wait_until_listening()
        wait_for(lambda: odom)
        for word, way in (("up", (0, 1)), ("left", (-1, 0)), ("down", (0, -1)), ("right", (1, 0))):
            before = messages.to_pose(odom[-1][1])
            clip = read_sound(sound_files(data / "words-en/test" / word)[10])
            card.play(np.pad(clip, (0, RATE_HZ)))
            moved = np.subtract(messages.to_pose(odom[-1][1]), before)[:2]
            assert tuple(np.sign(moved.round(2))) == way
        assert [program.finish() for program in nodes.values()] == [0] * 4
    assert not any(program.said("Traceback") for program in nodes.values())


@pytest.mark.parametrize(
    ("graph", "kind", "namespace"),
    [
        ("turtlesim", "turtlesim", "/"),
        ("robot", "turtlebot3", "/lab/one"),
        ("robot", "turtlebot3_humble", "/"),
    ],
)
def test_speech_drives_the_stand_ins_the_right_way(card, observer, say, graph, kind, namespace):
    with (
        Robot(kind, namespace) as robot,
        run(graph, f"namespace:={namespace}", environment=card.environment),
    ):
        observer.wait_until_listening()
        assert len(robot.records()) == 1  # Nothing is published while idle.
        card.play(say("up", "left", "down", "right", gap_s=0.9))
        time.sleep(1)
        heard = len(robot.records())
        time.sleep(0.5)
        assert moves(robot) == [(1, 0), (0, 1), (-1, 0), (0, -1)]
        assert len(robot.records()) == heard and robot.velocity == [0, 0]


def test_a_blank_brain_learns_to_reach_goals_on_turtlesim(tmp_path):
    arguments = ["brain:=blank", "learn:=true", "voice:=guide", "seed:=2", f"out:={tmp_path}/brain"]

    def rewards():
        time.sleep(0.5)
        return [one.reward for one in Brain.load(tmp_path / "brain").tries]

    with Robot("turtlesim"), run("turtlesim", *arguments) as program:
        wait_for(lambda: len(program.said("Goal reached")) >= 3, 240)
        wait_for(lambda: rewards()[-8:] == [1] * 8, 180)
        assert program.finish() == 0
    assert -1 in rewards()


def test_anyone_may_reward_and_without_learn_nothing_is_written(card, observer, say, private_home):
    reward = observer.node.create_publisher(Float32, "reward", 1)
    for learn, tries in (("false", []), ("true", [[("left", -1.0)]])):
        with Robot("turtlebot3"), run("robot", f"learn:={learn}", environment=card.environment):
            observer.wait_until_listening()
            wait_for(reward.get_subscription_count if tries else lambda: True)
            card.play(say("left", gap_s=2))
            reward.publish(Float32(data=-5.0))
            time.sleep(0.5)
        brains = map(Brain.load, private_home.glob("voice_rl/*.safetensors"))
        assert [[(x.action, x.reward) for x in brain.tries] for brain in brains] == tries


@pytest.mark.parametrize("frozen", ["policy", "featurizer", "audio_capture"])
def test_a_frozen_node_acts_on_nothing_that_it_heard_meanwhile(card, observer, say, frozen):
    with Robot("turtlebot3") as robot, separately("robot", {}, card.environment) as nodes:
        observer.wait_until_listening()
        nodes[frozen].send_signal(signal.SIGSTOP)
        card.play(say("up", "down", "up", "down", gap_s=0.5))
        nodes[frozen].send_signal(signal.SIGCONT)
        time.sleep(1)
        card.play(say("left"))
        assert moves(robot) == [(0, 1)]


def test_the_arena_never_unteaches_what_a_person_says(say, shipped, tmp_path, observer):
    brain, words = (
        tmp_path / "mine.safetensors",
        ["left", "left", "right", "right", "left", "right"],
    )
    shipped.save(brain)
    write_sound(tmp_path / "a.flac", say(*words, gap_s=1.1))
    rewards = observer.watch(Float32, "nav_sim/sim/reward")
    with run("nav_sim", f"voice:={tmp_path}/a.flac", f"brain:={brain}", "learn:=true") as program:
        assert program.wait(60) == 0
    assert any(reward.data < 0 for _, reward in rewards)
    assert [x.action.name for x in Listener(Brain.load(brain)).hear(say(*words))] == words


def test_services_and_speed_work_while_running(card, observer, say):
    def set_speed(value):
        parameters = [Parameter("speed", value=value).to_parameter_msg()]
        return (
            observer.call(SetParameters, "policy/set_parameters", parameters=parameters)
            .results[0]
            .successful
        )

    with Robot("turtlebot3") as robot, run("robot", environment=card.environment):
        observer.wait_until_listening()
        assert set_speed(1) and set_speed(0.05) and not set_speed(9) and not set_speed("fast")
        observer.call(Trigger, "policy/emergency_stop")
        card.play(say("down"))
        observer.call(Trigger, "policy/release")
        observer.call(SetBool, "policy/enable", data=False)
        card.play(say("down"))
        observer.call(SetBool, "policy/enable", data=True)
        card.play(say("up"))
        assert {record["velocity"][0] for record in robot.records()} <= {0, 0.02, 0.03, 0.04, 0.05}
        assert moves(robot) == [(1, 0)]


def test_stale_and_malformed_messages_move_nothing_and_are_reported(observer, say):
    twists, frames = observer.watch(Twist, "cmd_vel"), spectrum(say("up"))
    publisher = observer.node.create_publisher(Image, "spectrum", 10)

    def send(change):
        for step in np.split(frames[:220], 55):
            publisher.publish(change(messages.from_array(step, "32FC1", messages.wall_stamp())))
            time.sleep(0.04)

    def stale(image):
        image.header.stamp.sec -= 1
        return image

    def mislabelled(image):
        image.encoding = "mono8"
        return image

    node = [sys.executable, "-m", "voice_rl.nodes"]
    with Program([*node, "policy"]), ExitStack() as later:
        wait_for(lambda: "Waiting for the watchdog" in observer.status("drive")["message"])
        later.enter_context(Program([*node, "watchdog"]))
        wait_for(lambda: observer.status("drive")["message"] == "OK")
        wait_for(publisher.get_subscription_count)
        for change in (stale, mislabelled):
            send(change)
        publisher.publish(messages.from_array(frames[:4] * np.nan, "32FC1", messages.wall_stamp()))
        wait_for(lambda: "not finite" in observer.status("policy: dropped sound")["message"])
        assert twists == []
        send(lambda image: image)
        wait_for(lambda: twists, 2)


def test_a_backlog_of_sound_arrives_whole_and_lets_the_nodes_timers_run(observer):
    node, turns = observer.node, []

    def judge_slowly(message):
        turns.append(message.data[0])
        time.sleep(0.05)

    with (
        closing(SoundPublisher(node, Int16MultiArray, "audio")) as publisher,
        closing(SoundSubscription(node, Int16MultiArray, "audio", judge_slowly, messages.PATIENT)),
    ):
        wait_for(publisher.connected)
        publisher.topic.publish = lambda _: None  # Only the socket delivers.
        node.create_timer(0.02, lambda: turns.append("timer"))
        for number in range(10):
            publisher.publish(Int16MultiArray(data=[number]))
        wait_for(lambda: 9 in turns)
    places = [turns.index(number) for number in range(10)]
    assert min(np.diff(places)) > 1


def test_audio_at_another_rate_is_refused():
    message = Int16MultiArray(data=[0] * 8)
    assert len(messages.to_samples(message)) == 8
    message.layout.dim = [MultiArrayDimension(label="mono_48000_hz", size=8)]
    with pytest.raises(Exception, match="48000"):
        messages.to_samples(message)


def test_a_microphone_is_found_by_name_reported_and_heard_again_after_replugging(observer, say):
    with (
        SoundCard(44_100, 6) as card,
        Robot("turtlebot3") as robot,
        run("robot", "device:=PULSE", environment=card.environment),
    ):
        observer.wait_until_listening()
        card.mute()
        wait_for(lambda: "silent" in observer.status("microphone")["message"])
        card.unplug()
        wait_for(lambda: "no sound" in observer.status("microphone")["message"])
        card.plug_in()
        observer.wait_until_listening()
        card.play(say("right"))
        assert moves(robot) == [(0, -1)]


def test_a_file_is_played_at_its_real_pace(observer, say, tmp_path):
    write_sound(tmp_path / "a.flac", say("up", "down", gap_s=1.5))
    audio = observer.watch(Int16MultiArray, "nav_sim/audio")
    with run("nav_sim", f"voice:={tmp_path}/a.flac", "--json") as program:
        assert program.wait(30) == 0
    assert program.records()[0]["commands"] == 2
    seconds = sum(len(message.data) for _, message in audio[1:]) / RATE_HZ
    assert seconds == pytest.approx(audio[-1][0] - audio[0][0], rel=0.1)


def test_a_missing_microphone_is_one_clear_line(card):
    with run("robot", "device:=respeaker", environment=card.environment) as program:
        assert program.wait(30) == 2
    (line,) = program.lines
    assert 'No microphone matches "respeaker"' in line and '"pulse"' in line


def test_the_doctor_names_what_is_wrong(card):
    card.mute()
    with Program(
        [sys.executable, "-m", "voice_rl", "doctor", "--json"], card.environment
    ) as program:
        assert program.wait(30) == 1
    (report,) = program.records()
    assert "Unmute" in report["microphone"]["message"]
    assert report["ros"]["ok"] and report["brain"]["ok"] and report["speaker"]["ok"]
