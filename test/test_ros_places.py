"""A name, places and errands, through real nodes."""

import contextlib
import math
import queue
import signal
import time
from dataclasses import replace

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from std_msgs.msg import Float32, Int16MultiArray, String
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from benchmarks.rig.processes import Navigator, Robot, run, separately, wait_for
from voice_rl.audio.spectrum import RATE_HZ, STEP, STEP_S
from voice_rl.audio.synthesis import Voice
from voice_rl.errors import InputError
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.scoring import hiss
from voice_rl.navigation.world.scripted_teacher import Phrase, ScriptedTeacher
from voice_rl.nodes.message_types import filled, type_named
from voice_rl.nodes.messages import from_samples, to_pose

RNG = np.random.default_rng(0)
ACTIONS = """
near: {pose: {x: 10.4, y: 20}}
far: {pose: {x: 60, y: 20}}
nowhere: {pose: {x: 1, y: 1, frame: attic}}
ring: {publish: bell, type: std_msgs/Float32, data: 2}
dock: {call: dock, type: std_srvs/Trigger}
round: [near, ring, dock, ring]
"""
WORDS = {"far": "garden", "nowhere": "attic", "round": "delivery", "ring": "telephone"}


def said(text):
    return Voice("flite", "rms").say(text, RNG)


def sees(observer, text, seconds=15):
    wait_for(lambda: text in observer.status("speech")["message"], seconds)


@pytest.fixture(scope="module")
def errands(shipped, tmp_path_factory):
    """The arguments for a robot that knows WORDS, and hears the topic."""
    folder, brain = tmp_path_factory.mktemp("errands"), replace(shipped, tries=[])
    (folder / "actions.yaml").write_text(ACTIONS)
    brain.add_actions(folder / "actions.yaml")
    phrases = {x: Phrase(name, [said(x) for _ in range(3)]) for name, x in WORDS.items()}
    teacher = ScriptedTeacher(phrases, Listener(brain, learning=True), 0)
    for _ in range(3 * len(WORDS)):
        teacher.speak()
    brain.save(folder / "brain")
    paths = {"brain": folder / "brain", "actions": folder / "actions.yaml"}
    return {"voice": "topic", **{key: str(x) for key, x in paths.items()}}


@contextlib.contextmanager
def speaking(observer):
    """Another audio node. Gives a function that says a text."""
    waiting, began_s, sent = queue.SimpleQueue(), time.monotonic(), []
    audio = observer.node.create_publisher(Int16MultiArray, "audio", 10)

    def publish():
        while len(sent) < (time.monotonic() - began_s) / STEP_S:
            sent.append(None)
            audio.publish(from_samples(hiss(STEP, RNG) + (0 if waiting.empty() else waiting.get())))

    def say(text):
        sound = np.pad(said(text), RATE_HZ // 2)
        for step in sound[: len(sound) // STEP * STEP].reshape(-1, STEP):
            waiting.put(step)

    timer = observer.node.create_timer(STEP_S, publish)
    yield say
    timer.cancel()


@pytest.mark.slow
@pytest.mark.alone
def test_a_name_and_two_places_are_taught_by_voice_and_outlast_a_restart(card, observer, tmp_path):
    def say(text):
        card.play(np.pad(said(text), (RATE_HZ // 4, RATE_HZ // 2)))

    def teach(topic, name, text, takes):
        wait_for(topics[topic].get_subscription_count)
        topics[topic].publish(String(data=name))
        wait_for(lambda: graph.said(f"Say the word for {name}"))
        for take in range(1, takes + 1):
            say(text)
            wait_for(lambda take=take: graph.said(f"Heard {name}, {take} of {takes}"), 5)

    def pose():
        return to_pose(odom[-1][1])

    node, places = observer.node, {}
    odom = observer.watch(Odometry, "/nav_sim/odom")
    commands = observer.watch(String, "/nav_sim/command")
    topics = {
        x: node.create_publisher(String, f"/nav_sim/teach/{x}", 1) for x in ("action", "place")
    }
    brain, options = tmp_path / "brain", {"environment": card.environment}
    with run("nav_sim", "voice:=mic", "learn:=true", f"out:={brain}", **options) as graph:
        observer.wait_until_listening()
        teach("action", "name", "computer", 5)
        for place, way in {"kitchen": "forward one metre", "bedroom": "left one metre"}.items():
            before = pose()
            say(f"computer, {way}")
            wait_for(lambda before=before: math.dist(pose()[:2], before[:2]) > 0.95, 10)
            time.sleep(0.5)
            places[place] = pose()
            teach("place", place, place, 3)
    assert [x.data for _, x in commands] == ["up", "left"]

    markers = observer.watch(MarkerArray, "/nav_sim/markers")
    with run("nav_sim", "voice:=mic", f"brain:={brain}", **options) as graph:
        observer.wait_until_listening()
        say("bedroom")
        sees(observer, "not its name")
        for place, text in {"bedroom": "computer, bedroom", "kitchen": "go to the kitchen"}.items():
            say(text)  # The second comes while it is still attending.
            wait_for(lambda place=place: graph.said(f"Finished: {place}"), 15)
            assert math.dist(pose()[:2], places[place][:2]) < 0.1
    assert [x.data for _, x in commands[2:]] == ["bedroom", "kitchen"]
    drawn = {(x.ns, x.text) for _, array in markers for x in array.markers}
    assert {("arena", ""), ("places", "kitchen"), ("command", "bedroom")} <= drawn


@pytest.mark.slow
@pytest.mark.alone
def test_errands_go_to_nav2_a_topic_and_a_service_and_a_failure_ends_them(errands, observer):
    def refuse(request, response):
        response.success, response.message = False, "No charger."
        return response

    arguments = [f"{key}:={x}" for key, x in errands.items()]
    with Robot("turtlebot3") as robot, speaking(observer) as say, run("robot", *arguments):
        observer.wait_until_listening()
        say("garden")
        sees(observer, "Refused, because Nav2 is not running")
        bell = observer.watch(Float32, "bell")
        observer.node.create_service(Trigger, "dock", refuse)
        with Navigator():
            wait_for(lambda: "bt_navigator" in observer.status("base")["message"])
            time.sleep(3)  # for Nav2 to discover the policy in turn
            say("attic")
            sees(observer, "Nav2 gave up")
            assert not any(robot.pose)
            say("delivery")
            sees(observer, "Stopped, because dock failed: No charger")
    assert robot.pose[0] == pytest.approx(0.4, abs=0.06) and [x.data for _, x in bell] == [2]


@pytest.mark.slow
@pytest.mark.alone
def test_stop_cancels_a_goal_that_nav2_has_yet_to_accept_and_the_watchdog_one_under_way(
    errands, observer
):
    cancelled = GoalStatus.STATUS_CANCELED
    with (
        Robot("turtlebot3") as robot,
        Navigator(accepts_s=2.5) as nav2,
        speaking(observer) as say,
        separately("robot", errands) as programs,
    ):
        observer.wait_until_listening()
        wait_for(lambda: "bt_navigator" in observer.status("base")["message"])
        say("garden")
        say("stop")
        wait_for(lambda: nav2.statuses[-1:] == [cancelled], 15)
        assert robot.pose[0] < 0.1
        say("garden")
        wait_for(lambda: robot.velocity[0] > 0.4, 15)
        programs["policy"].send_signal(signal.SIGKILL)
        wait_for(lambda: nav2.statuses.count(cancelled) == 2 and not any(robot.velocity), 2)


@pytest.mark.slow
@pytest.mark.alone
def test_no_goal_that_nav2_is_slow_to_take_is_left_unguarded(errands, observer):
    cancelled, goals = GoalStatus.STATUS_CANCELED, observer.watch(PoseStamped, "goal_pose")
    with (
        Robot("turtlebot3") as robot,
        Navigator(accepts_s=3.5) as nav2,
        speaking(observer) as say,
        separately("robot", errands) as programs,
    ):
        observer.wait_until_listening()
        wait_for(lambda: "bt_navigator" in observer.status("base")["message"])
        say("garden")
        say("garden")
        wait_for(lambda: nav2.statuses[-1:] == [cancelled], 15)
        assert len(goals) == 1 and programs["policy"].said("yet to take the last goal")
        say("garden")
        wait_for(lambda: len(goals) == 2)
        time.sleep(0.2)
        programs["policy"].send_signal(signal.SIGKILL)
        wait_for(lambda: nav2.statuses.count(cancelled) == 2, 6)
        assert robot.pose[0] < 0.15


@pytest.mark.slow
@pytest.mark.alone
def test_a_place_is_remembered_in_the_map_and_one_in_odom_is_refused_after_a_restart(
    observer, tmp_path
):
    def remember(name, lasts):
        """AMCL's first pose comes only once it and the policy have been discovered."""

        def is_asked_for():
            place.publish(String(data=name))
            time.sleep(0.5)
            asked = graph.said(f"Say the word for {name}")
            return asked and ("will not outlast a restart" not in asked[-1]) == lasts

        wait_for(is_asked_for)
        say(name)
        wait_for(lambda: graph.said(f"Heard {name}"))

    brain, place = tmp_path / "brain", observer.node.create_publisher(String, "teach/place", 1)
    with Robot("turtlebot3"), speaking(observer) as say:
        with run("robot", "voice:=topic", "learn:=true", f"out:={brain}") as graph:
            observer.wait_until_listening()
            remember("television", lasts=False)
            with Navigator():
                remember("balcony", lasts=True)
        with run("robot", "voice:=topic", f"brain:={brain}"):
            observer.wait_until_listening()
            say("television")
            sees(observer, "which a restart resets")
    balcony = Brain.load(brain).meanings["balcony"]
    assert (balcony.frame, balcony.pose) == ("map", (10, 20, 0))


def test_a_message_is_built_from_nested_fields():
    data = {"header": {"frame_id": "arm"}, "name": ["wrist"], "position": [1, 0.5]}
    message = filled(type_named("sensor_msgs/msg/JointState", "msg"), data)
    assert isinstance(message, JointState) and list(message.position) == [1, 0.5]
    assert (message.header.frame_id, message.name) == ("arm", ["wrist"])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("std_msgs/Flaot32", {}, "not installed"),
        ("os/System", {}, "not installed"),
        ("String", {}, "no type"),
        ("std_msgs/String", {"date": "a"}, 'mean "data"'),
        ("std_msgs/String", {"data": 3}, "cannot be 3"),
        ("std_msgs/UInt8", {"data": 256}, "cannot be 256"),
        ("std_msgs/Float32", {"data": "open"}, "cannot be"),
        ("sensor_msgs/JointState", {"header": 1}, "takes fields"),
        ("sensor_msgs/JointState", {"name": [1]}, "cannot be"),
        ("sensor_msgs/JointState", {"name": "wrist"}, "cannot be"),
    ],
)
def test_a_wrong_message_is_named(name, data, cause):
    with pytest.raises(InputError, match=cause):
        filled(type_named(name, "msg"), data)
