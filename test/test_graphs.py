"""What a graph starts, where, and with which parameters."""

import time

import pytest
import rclpy
from hypothesis import given, settings
from hypothesis import strategies as st

import benchmarks.rig.processes  # noqa: F401  (It keeps ROS on loopback.)
from voice_rl.errors import InputError
from voice_rl.nodes.graphs import describe
from voice_rl.settings import read_yaml


def parameters(graph, node="policy"):
    return next(spec.parameters for spec in graph.nodes if spec.name == node)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.yaml"):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize(
    ("graph", "given", "namespace", "cmd_vel"),
    [
        ("nav_sim", {"voice": "mic"}, "/nav_sim", "/nav_sim/cmd_vel"),
        ("nav_sim", {"voice": "guide", "namespace": "/"}, "/", "/cmd_vel"),
        ("turtlesim", {}, "/turtlesim", "/turtle1/cmd_vel"),
        ("turtlesim", {"voice": "guide"}, "/turtlesim", "/turtle1/cmd_vel"),
        ("turtlesim", {"voice": "guide", "namespace": "a"}, "/a", "/a/turtle1/cmd_vel"),
        ("robot", {"voice": "guide"}, "/", "/cmd_vel"),
        ("dialogue", {}, "/dialogue", "/dialogue/cmd_vel"),
        ("dialogue", {"voice": "mic"}, "/", "/cmd_vel"),
    ],
)
def test_a_simulation_has_a_namespace_of_its_own(graph, given, namespace, cmd_vel):
    described = describe(graph, given)
    assert (described.namespace, dict(described.remappings)["cmd_vel"]) == (namespace, cmd_vel)


@pytest.mark.parametrize("argument", ["preset", "params_file"])
def test_each_robot_of_a_fleet_takes_only_its_own_section(saved, argument):
    path = saved(
        "/**: {ros__parameters: {hold_s: 2, robot_radius: 0.2}}\n"
        "slow: {policy: {ros__parameters: {speed: 0.05}}}\n"
        "/fast/*: {ros__parameters: {speed: 1.8, continuous: true}}\n"
        "/**/controller_server: {ros__parameters: {speed: 9, goal_checker: {xy: 1}}}\n"
    )
    graphs = [describe("robot", {argument: path, "namespace": x}) for x in ("slow", "fast", "x")]
    found = [tuple(map(parameters(x).get, ("speed", "continuous", "hold_s"))) for x in graphs]
    assert found == [(0.05, False, 2), (1.8, True, 2), (0.15, False, 2)]
    assert parameters(describe("robot", {argument: path}, within="/slow"))["speed"] == 0.05


def test_arguments_win_over_the_params_file_and_that_over_the_preset(saved):
    path = saved("/**: {ros__parameters: {speed: 0.3, hold_s: 3, use_sim_time: true}}")
    graph = describe("robot", {"preset": "holonomic", "params_file": path, "hold_s": "4"})
    found = map(parameters(graph).get, ("base", "speed", "hold_s", "use_sim_time"))
    assert list(found) == ["holonomic", 0.3, 4, True]
    assert parameters(graph, "watchdog")["use_sim_time"]


def test_a_nodes_own_dump_is_read_and_cannot_half_open_the_microphone(saved):
    path = saved(
        "/audio_capture: {ros__parameters: {file: '', channel: 2, private: true, qos_overrides: {},"
        " start_type_description_service: true}}\n/featurizer: {ros__parameters: {private: false}}"
    )
    graph = describe("robot", {"params_file": path})
    assert parameters(graph, "audio_capture")["channel"] == 2
    assert parameters(graph, "featurizer")["private"]


def test_a_file_that_sets_nothing_or_is_misspelt_is_named(saved):
    path = saved("policy: {ros__parameters: {speed: 0.05}}")
    skipped, empty = describe("robot", {"preset": path, "namespace": "a"}).remarks
    assert "/policy is skipped" in skipped and "sets nothing" in empty
    shared = saved("/**: {ros__parameters: {max_acceleration: 2}}", "shared.yaml")
    assert "max_acceleration" in describe("robot", {"params_file": shared}).remarks[0]
    assert not describe("robot", {"preset": path}).remarks
    for text, cause in [
        ("/**: {ros__parameters: {sped: 0.05}}", 'Did you mean "speed"'),
        ("policy: {ros__parameters: {device: usb}}", "no parameter of policy"),
        ("speed: 0.05", "ros__parameters"),
        ("", "ros__parameters"),
    ]:
        with pytest.raises(InputError, match=cause):
            describe("robot", {"preset": saved(text)})


@pytest.mark.parametrize("graph", ["nav_sim", "turtlesim"])
def test_a_real_robots_file_cannot_aim_a_simulation_at_its_base(saved, graph):
    given = {"params_file": saved("/**: {ros__parameters: {namespace: a, cmd_vel: /cmd_vel}}")}
    simulated, usual = (describe(graph, {**x, "voice": "mic"}) for x in (given, {}))
    assert (simulated.namespace, simulated.remappings) == (usual.namespace, usual.remappings)
    assert describe("robot", given).namespace == "/a"


NAMES = "/** /* policy /policy /a/policy a/policy /*/policy /**/policy /a/** /a/* /a/b/policy /b/**"


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from(NAMES.split()), min_size=1, max_size=5),
    st.sampled_from(["/", "/a", "/a/b"]),
    st.booleans(),
)
def test_a_parameter_file_means_what_it_means_to_ros(tmp_path_factory, names, namespace, nested):
    path, lines = tmp_path_factory.mktemp("parameters") / "fleet.yaml", []
    for index, name in enumerate(names):
        first, _, rest = name[1:].partition("/")
        keys = [name[0] + first, rest] if nested and rest else [name]
        rows = [*(f"'{key}':" for key in keys), "ros__parameters:", f"hold_s: {index + 2}.0"]
        lines += ["  " * depth + row for depth, row in enumerate(rows)]
    path.write_text("\n".join(lines))
    rclpy.init(args=["--ros-args", "--params-file", str(path)], context=(ros := rclpy.Context()))
    node = rclpy.create_node("policy", namespace=namespace, context=ros)
    expected = node.declare_parameter("hold_s", 1.0).value
    node.destroy_node()
    ros.shutdown()
    graph = describe("robot", {"preset": str(path), "namespace": namespace})
    assert parameters(graph)["hold_s"] == expected


@pytest.mark.parametrize(
    "layer",
    ["l{0}: &l{0} [*l{1}, *l{1}, *l{1}]", "l{0}: &l{0} {{<<: [*l{1}, *l{1}, *l{1}]}}"],
)
def test_aliases_work_but_cannot_multiply_without_end(saved, layer):
    def layers(count):
        return "\n".join(["l0: &l0 {a: 1}", *(layer.format(n + 1, n) for n in range(count))])

    assert len(read_yaml(saved(layers(3)))) == 4
    began_s = time.process_time()
    for text in (layers(40), "a: &a [*a]"):
        with pytest.raises(InputError, match="aliases"):
            describe("robot", {"preset": saved(text)})
    with pytest.raises(InputError, match="limit"):
        read_yaml("/dev/zero")
    assert time.process_time() - began_s < 5


@pytest.mark.parametrize("argument", ["voice", "preset", "params_file", "namespace"])
@pytest.mark.parametrize("path", ["~no_such_user/x", "x" * 300, "{loop}"])
def test_a_path_that_cannot_be_used_is_one_line(refusal, tmp_path, argument, path):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    path = path.format(loop=tmp_path / "loop") + "." * (argument == "namespace")
    assert path[:20] in refusal("run", "robot", f"{argument}:={path}")
