"""The launch files inside a robot's own. These need `ros2` and the package in a workspace."""

import shutil
import signal

import psutil
import pytest
from rcl_interfaces.srv import GetParameters

from benchmarks.rig.processes import Program, wait_for

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 launch"),
]
BRINGUP = """
<launch>
  <arg name="speed" default="1.9"/>
  <arg name="device" default="/dev/lidar"/>
  <arg name="namespace" default="cart"/>
  <arg name="params_file" default="/nav2/params.yaml"/>
  <executable cmd="sleep 120" name="wheels"/>
  <{1}>
    <push-ros-namespace namespace="cart"/>
    <set_parameter name="continuous" value="true"/>
    <include file="$(find-pkg-share voice_rl)/launch/robot.launch.py">{0}</include>
  </{2}>
  <arg name="brain" default="unleaked"/>
  <log message="brain is $(var brain)"/>
</launch>
"""


@pytest.fixture
def bringup(tmp_path, card):
    def start(group='group scoped="false"', **passed):
        arguments = "".join(f'<arg name="{key}" value="{x}"/>' for key, x in passed.items())
        (tmp_path / "a.launch.xml").write_text(BRINGUP.format(arguments, group, group.split()[0]))
        return Program(["ros2", "launch", tmp_path / "a.launch.xml"], card.environment)

    return start


def running(program):
    everything = psutil.process_iter(["ppid", "name"])  # It passes over those that are ending.
    return sorted(x.info["name"] for x in everything if x.info["ppid"] == program.pid)


def test_it_takes_only_what_is_passed_leaks_nothing_and_fails_alone(bringup, observer):
    with bringup(hold_s=2) as program:
        wait_for(lambda: observer.status("cart/policy: latency")["message"] == "OK")
        names = ["speed", "hold_s", "continuous"]
        speed, hold, on = observer.call(
            GetParameters, "cart/policy/get_parameters", names=names
        ).values
        assert (speed.double_value, hold.double_value, on.bool_value) == (0.15, 2, False)
        assert program.said("brain is unleaked")
        children = psutil.Process(program.pid).children()
        next(x for x in children if "featurizer" in x.cmdline()[1]).kill()
        wait_for(lambda: running(program) == ["sleep"])


@pytest.mark.parametrize("passed", [{"speed": 9}, {"sped": 0.1}])
@pytest.mark.parametrize("group", ['group scoped="false"', 'timer period="0.2"'])
def test_a_bad_argument_starts_no_voice_node_and_spares_the_parent(bringup, passed, group):
    with bringup(group, **passed) as program:
        wait_for(lambda: program.said("voice_rl was not started") and program.said("wheels"))
        assert running(program) == ["sleep"]


@pytest.mark.parametrize("group", [True, False])
def test_no_node_outlives_ros2_launch(card, observer, group):
    with Program(["ros2", "launch", "voice_rl", "robot.launch.py"], card.environment) as program:
        wait_for(lambda: observer.status("latency")["message"] == "OK")
        children = psutil.Process(program.pid).children()
        program.finish() if group else program.send_signal(signal.SIGTERM)
        wait_for(lambda: all(not x.is_running() or x.status() == "zombie" for x in children), 3)
        assert not program.said("escalating") and not program.said("Traceback")
