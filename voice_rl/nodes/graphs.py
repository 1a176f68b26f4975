"""Each graph, described once. The launch files and `voice-rl run` both start what this returns."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Mapping
from dataclasses import Field, asdict, dataclass, fields
from pathlib import Path
from typing import Any

from voice_rl.audio.devices import why_no_microphone
from voice_rl.errors import InputError
from voice_rl.navigation.world import body
from voice_rl.nodes.parameter_files import ParameterFile
from voice_rl.nodes.parameters import PARAMETERS
from voice_rl.settings import checked, setting, unknown
from voice_rl.storage import CONFIG, user_path

GRAPHS: dict[str, dict[str, Any]] = {
    "nav_sim": {"voice": "auto", "pose": "simulated", **asdict(body.LIMITS)},
    "turtlesim": {"preset": "turtlesim", "cmd_vel": "turtle1/cmd_vel", "pose": "turtlesim"},
    "robot": {"preset": "turtlebot3", "pose": "odom"},
    "dialogue": {"voice": "guide"},
}
PRESETS = ("holonomic", "turtlebot3", "turtlesim")
SOUND_NODES = ("audio_capture", "featurizer")
_TOPIC = "whoever publishes audio"
_SET_BY_VOICE = ("file", "guide")
_ROS_NAME = re.compile(r"/?([A-Za-z_]\w*/)*([A-Za-z_]\w*)?", re.ASCII)
_LONGEST_ROS_NAME = 200


@dataclass(frozen=True)
class GraphArguments:
    voice: str = setting("mic", "auto, mic, topic, guide, a folder for the guide, or a sound file")
    preset: str = setting("", "turtlebot3, turtlesim, holonomic, or a YAML file of parameters")
    params_file: str = setting("", "A YAML file of parameters, which win over the preset")
    namespace: str = setting("", "The namespace of every node")
    use_sim_time: bool = setting(False, "Time moves, stamps and pictures by /clock")


@dataclass(frozen=True)
class SteeringArguments:
    cmd_vel: str = setting("cmd_vel", "The topic that the base takes velocities from")
    referee: bool = setting(False, "Set goals and give reward even when the guide does not speak")


_OF_THE_GRAPH = {f.name for kind in (GraphArguments, SteeringArguments) for f in fields(kind)}


@dataclass(frozen=True)
class NodeSpec:
    name: str
    parameters: dict[str, Any]

    @property
    def private(self) -> bool:
        return bool(self.parameters.get("private"))


@dataclass(frozen=True)
class Graph:
    nodes: list[NodeSpec]
    namespace: str
    robot_namespace: str  # where a base outside the graph is
    remappings: list[tuple[str, str]]
    voice: str  # who speaks, in words
    remarks: list[str]

    def ros_arguments(self, *nodes: NodeSpec) -> list[str]:
        """The graph's names, and these nodes' parameters, as a ROS command line."""
        rules = [("-r", *rule) for rule in [("__ns", self.namespace), *self.remappings]]
        parameters = {key: x for node in nodes for key, x in node.parameters.items()}
        rules += [("-p", key, json.dumps(x, ensure_ascii=False)) for key, x in parameters.items()]
        return ["--ros-args", *(x for flag, key, to in rules for x in (flag, f"{key}:={to}"))]


def argument_fields(graph: str) -> dict[str, Field[Any]]:
    """A graph takes its own arguments, and any parameter of its nodes."""
    kinds = [GraphArguments, *[SteeringArguments] * (graph != "dialogue")]
    kinds += [PARAMETERS[node] for node in _possible_nodes(graph)]
    return {f.name: f for kind in kinds for f in fields(kind) if f.name not in _SET_BY_VOICE}


def describe(name: str, given: Mapping[str, str], within: str = "/") -> Graph:
    """Arguments win over `params_file`, that over the preset, and that over the graph's defaults.

    `within` is the namespace of a launch file that includes this graph.
    """
    if name not in GRAPHS:
        raise InputError(unknown("graph", name, GRAPHS))
    known, passed = argument_fields(name), {}
    for key, value in given.items():
        if key not in known:
            raise InputError(unknown("argument", key, known))
        passed[key] = checked(known[key], value)
    preset = passed.get("preset") or GRAPHS[name].get("preset")
    files = [ParameterFile.read(_preset_path(preset), shared=False)] if preset else []
    if passed.get("params_file"):
        files.append(ParameterFile.read(user_path(passed["params_file"]), shared=True))

    # The namespace picks a file's sections, and those may name another namespace or voice.
    namespace = _namespace(name, {**GRAPHS[name], **passed}, within)
    namespace = _namespace(name, _settle(name, files, namespace, passed, [])[""], within)
    remarks: list[str] = []
    by_node = _settle(name, files, namespace, passed, remarks)
    values = by_node.pop("")

    voice, chosen = _choose_voice(name, values)
    chosen.setdefault("private", any(by_node[node].get("private", True) for node in SOUND_NODES))
    names = ["audio_capture"] * ("guide" not in chosen and voice != _TOPIC) + ["featurizer"]
    if name == "dialogue":
        names += ["dialogue", "speaker", *["partner"] * _is_simulated(name, values)]
        _require_one_camera(values, names)
    else:
        chosen["watchdog"] = values.get("watchdog", name != "nav_sim")
        chosen["phrases"] = values.get("phrases", name == "nav_sim" and not values.get("learn"))
        names += ["policy", *["sim"] * _is_simulated(name, values)]
        names += ["watchdog"] * chosen["watchdog"]
    nodes = [_node(node, by_node[node] | chosen) for node in names]

    outside = name == "turtlesim" and not values.get("namespace")
    robot_namespace = within if outside else namespace
    topics = {"cmd_vel": values.get("cmd_vel", "").rstrip("/") or "cmd_vel"}
    topics |= {"turtle1/pose": "turtle1/pose"} if outside else {}
    remappings = [(key, posixpath.join(robot_namespace, x)) for key, x in topics.items()]
    return Graph(nodes, namespace, robot_namespace, remappings, voice, list(dict.fromkeys(remarks)))


def _possible_nodes(graph: str) -> tuple[str, ...]:
    talks = graph == "dialogue"
    own = ("dialogue", "speaker", "partner") if talks else ("policy", "watchdog", "sim")
    return SOUND_NODES + own


def _settle(
    graph: str,
    files: list[ParameterFile],
    namespace: str,
    passed: Mapping[str, Any],
    remarks: list[str],
) -> dict[str, dict[str, Any]]:
    """The values that each node is given, and under "" those of them all. Adds to `remarks`."""
    known, nodes = argument_fields(graph), _possible_nodes(graph)
    takes = {node: _OF_THE_GRAPH | {f.name for f in fields(PARAMETERS[node])} for node in nodes}
    by_node = {node: dict(GRAPHS[graph]) for node in ("", *nodes)}
    for file in files:
        for node, values in file.values_for(namespace, takes, known, remarks):
            by_node[node] |= values
            by_node[""] |= values
    for values in by_node.values():
        values |= passed
    everyone, unfiled = by_node[""], GRAPHS[graph] | dict(passed)
    if _is_kept_apart(graph, everyone):
        # A real robot's file must not aim a simulation at its base.
        for key in ("namespace", "cmd_vel"):
            if everyone.get(key) != unfiled.get(key):
                remarks.append(f"A simulation takes {key} only as an argument, not from a file.")
                everyone[key] = unfiled.get(key, "")
    for key in everyone.keys() & {"namespace", "cmd_vel", "camera", "second_camera"}:
        _require_ros_name(key, everyone[key])
    return by_node


def _node(name: str, values: Mapping[str, Any]) -> NodeSpec:
    """Every parameter is spelt out, so that none is left for a parent launch file's to fill."""
    parameters = {f.name: values.get(f.name, f.default) for f in fields(PARAMETERS[name])}
    if "use_sim_time" in values and name not in SOUND_NODES:
        parameters["use_sim_time"] = values["use_sim_time"]
    return NodeSpec(name, parameters)


def _namespace(graph: str, values: Mapping[str, Any], within: str) -> str:
    """A simulation gets its own, so that no real robot takes its velocities, sound or reward."""
    own = graph if _is_kept_apart(graph, values) else ""
    _require_ros_name("namespace", values.get("namespace", ""))
    return posixpath.normpath(posixpath.join(within, (values.get("namespace") or own).strip("/")))


def _require_ros_name(key: str, name: str) -> None:
    if len(name) > _LONGEST_ROS_NAME or not _ROS_NAME.fullmatch(name):
        raise InputError(
            f'{key} cannot be "{name}". '
            f"ROS names take up to {_LONGEST_ROS_NAME} letters, digits, _ and /."
        )


def _is_kept_apart(graph: str, values: Mapping[str, Any]) -> bool:
    return graph == "turtlesim" or (graph != "robot" and _is_simulated(graph, values))


def _is_simulated(graph: str, values: Mapping[str, Any]) -> bool:
    """Whether the graph has the arena or the simulated partner."""
    if graph == "nav_sim" or values.get("referee") or values.get("photos"):
        return True
    return "guide" in _choose_voice(graph, values)[1]


def _require_one_camera(values: Mapping[str, Any], nodes: list[str]) -> None:
    camera = values.get("camera", "camera/image_raw") != "camera/image_raw"
    if "partner" in nodes and (camera or values.get("second_camera")):
        raise InputError(
            "The simulated partner shows pictures of its own. "
            "With a camera, pass voice:=mic and no photos."
        )


def _choose_voice(graph: str, values: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Who speaks, and the parameters for that. Only a simulation falls to the guide unasked."""
    voice = values.get("voice", "mic")
    guide = {"guide": "guide", "private": False}  # No microphone is open.
    may_fall = voice == "auto" and graph in ("nav_sim", "dialogue") and not values.get("device")
    if may_fall and (reason := why_no_microphone()):
        return f"the guide, as {reason}", guide
    if voice in ("auto", "mic"):
        return "the microphone", {}
    if voice == "topic":
        return _TOPIC, {}
    if voice == "guide":
        return "the guide", guide
    path = user_path(voice)
    if voice and path.is_dir():
        return f"the guide, with recordings from {path}", guide | {"guide": voice}
    if not path.is_file():
        raise InputError(f'voice "{voice}" is not auto, mic, topic, guide, a folder or a file.')
    return f"the file {path}", {"file": str(path.absolute())}


def _preset_path(preset: str) -> Path:
    path = CONFIG / f"{preset}.yaml" if preset in PRESETS else user_path(preset)
    if not path.is_file():
        raise InputError(f"{unknown('preset', preset, PRESETS)} A YAML file works too.")
    return path
