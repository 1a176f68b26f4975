"""Each graph, described once. The launch files and `voice-rl run` both start what this returns."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import Field, asdict, dataclass, fields
from pathlib import Path
from typing import Any

from voice_rl.audio.microphone import has_microphone
from voice_rl.errors import InputError
from voice_rl.navigation import body
from voice_rl.nodes.parameters import PARAMETERS
from voice_rl.settings import checked, read_yaml, setting, unknown
from voice_rl.storage import CONFIG

# Nodes that publish sound are started with this, whatever the rest of the graph uses.
PRIVATE_ENVIRONMENT = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}

GRAPHS: dict[str, dict[str, Any]] = {
    "nav_sim": {"voice": "auto", **asdict(body.LIMITS)},
    "turtlesim": {"preset": "turtlesim", "cmd_vel": "turtle1/cmd_vel", "pose": "turtlesim"},
    "robot": {"preset": "turtlebot3", "pose": "odom"},
    "dialogue": {"voice": "guide"},
}
_SET_BY_VOICE = ("file", "guide")
_ROS_NAME = re.compile(r"/?([A-Za-z_]\w*/)*([A-Za-z_]\w*)?", re.ASCII)


@dataclass(frozen=True)
class GraphArguments:
    voice: str = setting("mic", "auto, mic, guide, a folder for the guide, or a sound file to play")
    preset: str = setting("", "turtlebot3, turtlesim, holonomic, or a YAML file of parameters")
    namespace: str = setting("", "The namespace of every node")
    private: bool = setting(True, "Keep the microphone's audio and spectrum on this machine")


@dataclass(frozen=True)
class SteeringArguments:
    cmd_vel: str = setting("cmd_vel", "The topic that the base takes velocities from")
    referee: bool = setting(False, "Set goals and give reward even when the guide does not speak")


@dataclass(frozen=True)
class NodeSpec:
    name: str
    parameters: dict[str, Any]
    private: bool


@dataclass(frozen=True)
class Graph:
    nodes: list[NodeSpec]
    namespace: str
    remappings: list[tuple[str, str]]
    voice: str  # who speaks, in words

    def ros_arguments(self, node: NodeSpec | None = None) -> list[str]:
        """The graph's names, and one node's parameters, as a ROS command line."""
        rules = [("-r", *rule) for rule in [("__ns", self.namespace), *self.remappings]]
        rules += [("-p", key, json.dumps(x)) for key, x in node.parameters.items()] if node else []
        return ["--ros-args", *(x for flag, key, to in rules for x in (flag, f"{key}:={to}"))]


def argument_fields(graph: str) -> dict[str, Field[Any]]:
    """A graph takes its own arguments, and any parameter of its nodes."""
    talks = graph == "dialogue"
    nodes = ("dialogue", "speaker", "partner") if talks else ("policy", "watchdog", "sim")
    kinds = [GraphArguments, *[SteeringArguments] * (not talks)]
    kinds += [PARAMETERS[node] for node in ("audio_capture", *nodes)]
    return {f.name: f for kind in kinds for f in fields(kind) if f.name not in _SET_BY_VOICE}


def describe(name: str, given: Mapping[str, str]) -> Graph:
    """Arguments win over the preset, and that over the graph's defaults."""
    if name not in GRAPHS:
        raise InputError(unknown("graph", name, GRAPHS))
    known, values = argument_fields(name), dict(GRAPHS[name])
    if preset := given.get("preset") or values.get("preset"):
        values.update(_read_preset(preset, known))
    for key, value in {**values, **given}.items():
        if key not in known:
            raise InputError(unknown("argument", key, known))
        values[key] = checked(known[key], value)
    arguments = GraphArguments(**_pick(GraphArguments, values))
    for key in values.keys() & {"namespace", "cmd_vel", "camera", "second_camera"}:
        if not _ROS_NAME.fullmatch(values[key]):
            raise InputError(
                f'{key} cannot be "{values[key]}". ROS names take letters, digits, _ and /.'
            )

    simulated = name in ("nav_sim", "dialogue")
    voice = _choose_voice(arguments.voice, simulated, values)
    names = ["audio_capture"] * ("guide" not in values) + ["featurizer"]
    names += _talking(values) if name == "dialogue" else _steering(values, simulated)
    sound = ("audio_capture", "featurizer") if arguments.private else ()
    nodes = [NodeSpec(node, _pick(PARAMETERS[node], values), node in sound) for node in names]
    remappings = [("cmd_vel", values.get("cmd_vel", "").rstrip("/") or "cmd_vel")]
    return Graph(nodes, "/" + arguments.namespace.strip("/"), remappings, voice)


def _steering(values: dict[str, Any], simulated: bool) -> list[str]:
    refereed = simulated or "guide" in values or values.get("referee", False)
    return [
        "policy",
        *["sim"] * refereed,
        *["watchdog"] * values.setdefault("watchdog", not simulated),
    ]


def _talking(values: dict[str, Any]) -> list[str]:
    partnered = "guide" in values or bool(values.get("photos"))
    if partnered and (
        values.get("camera", "camera/image_raw") != "camera/image_raw"
        or values.get("second_camera")
    ):
        raise InputError(
            "The simulated partner shows pictures of its own. "
            "With a camera, pass voice:=mic and no photos."
        )
    return ["dialogue", "speaker", *["partner"] * partnered]


def _pick(kind: type, values: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: values[field.name] for field in fields(kind) if field.name in values}


def _choose_voice(voice: str, simulated: bool, values: dict[str, Any]) -> str:
    """Sets `guide` or `file`. Only a simulated robot is handed to the guide without being asked."""
    if voice == "auto" and simulated and not values.get("device") and not has_microphone():
        values["guide"] = "guide"
        return "the guide, as there is no microphone"
    if voice in ("auto", "mic"):
        return "the microphone"
    path = Path(voice).expanduser()
    if voice == "guide" or (voice and path.is_dir()):
        values["guide"] = voice
        return "the guide" if voice == "guide" else f"the guide, with recordings from {path}"
    if not path.is_file():
        raise InputError(f'voice "{voice}" is not auto, mic, guide, a folder or a sound file.')
    values["file"] = str(path)
    return f"the file {path}"


def _read_preset(preset: str, known: Collection[str]) -> dict[str, Any]:
    """A preset is an ordinary ROS parameter file."""
    shipped = {path.stem: path for path in CONFIG.glob("*.yaml") if path.stem != "actions"}
    path = shipped.get(preset, Path(preset).expanduser())
    if not path.is_file():
        raise InputError(f"{unknown('preset', preset, shipped)} A YAML file works too.")
    try:
        sections = read_yaml(path).values()
        values = {k: x for section in sections for k, x in section["ros__parameters"].items()}
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f'"{path}" must list parameters under NODE: and ros__parameters:.'
        ) from error
    for key in values.keys() - set(known):
        raise InputError(f'"{path}": {unknown("parameter", str(key), known)}')
    return values
