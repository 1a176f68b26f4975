"""Turns a graph into a launch description, with a process for each node."""

from __future__ import annotations

import inspect
import signal
from collections.abc import Iterator
from typing import Any

from ament_index_python.packages import get_packages_with_prefixes
from launch.actions import (
    DeclareLaunchArgument,
    EmitEvent,
    GroupAction,
    IncludeLaunchDescription,
    LogInfo,
    OpaqueFunction,
)
from launch.events import matches_action
from launch.events.process import ShutdownProcess, SignalProcess
from launch.logging import get_logger
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription
from voice_rl.errors import InputError
from voice_rl.nodes.graphs import Graph, argument_fields, describe
from voice_rl.nodes.privacy import private_environment
from voice_rl.settings import constraint, is_misspelling, unknown

_UNSET = "(preset or default)"
_INHERITED = {"use_sim_time"}  # It means the same to every launch file.


def launch_description(graph: str) -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value=_UNSET,
            description=f"{field.metadata['description']} ({constraint(field)})",
        )
        for name, field in argument_fields(graph).items()
    ]
    start = OpaqueFunction(function=lambda context: _start(graph, context))
    return LaunchDescription([GroupAction([*arguments, start])])  # The group keeps them to itself.


def _start(name: str, context: LaunchContext) -> list[Any]:
    includes = _includes()
    try:
        given, remarks = _arguments(name, includes[0] if includes else None, context)
        graph = describe(name, given, context.launch_configurations.get("ros_namespace") or "/")
    except InputError as error:
        # ros2 launch itself includes the file that it is given, in a description of its own.
        root = getattr(context.locals.event, "launch_description", None)
        if root and includes[:1] == root.entities:
            raise
        get_logger("voice_rl").error(f"voice_rl was not started. {error}")
        return []
    remarks += [*graph.remarks, f"The voice is {graph.voice}. Topics are in {graph.namespace}."]
    return [*(LogInfo(msg=remark) for remark in remarks), *_processes(name, graph)]


def _includes() -> list[IncludeLaunchDescription]:
    """The actions that led here, innermost first.

    The context shows a passed argument and a parent's own alike. Only the include knows which
    are which, and launch hands that to nobody, so it is taken from the calls under way.
    """
    found: list[IncludeLaunchDescription] = []
    frame = inspect.currentframe()
    while frame := frame.f_back if frame else None:
        entity = frame.f_locals.get("entity")
        if isinstance(entity, IncludeLaunchDescription) and entity not in found:
            found.append(entity)
    return found


def _arguments(
    graph: str, include: IncludeLaunchDescription | None, context: LaunchContext
) -> tuple[dict[str, str], list[str]]:
    """Those that were passed to this file, and remarks on the others."""
    known = argument_fields(graph)
    values = {k: x for k, x in context.launch_configurations.items() if k in known and x != _UNSET}
    passed = {
        perform_substitutions(context, normalize_to_list_of_substitutions(key))
        for key, _ in (include.launch_arguments if include else ())
    }
    remarks = []
    for stranger in sorted(passed - known.keys()):
        if is_misspelling(stranger, known):
            raise InputError(unknown("argument", stranger, known))
        remarks.append(f'voice_rl has no argument "{stranger}".')
    if others := sorted(values.keys() - passed - _INHERITED):
        if not include:
            raise InputError(
                f"Cannot tell if {', '.join(others)} is for voice_rl. Include its file."
            )
        remarks.append(f"Not passed to voice_rl, and so not used by it: {', '.join(others)}.")
    return {key: x for key, x in values.items() if key not in others}, remarks


def _processes(name: str, graph: Graph) -> list[Any]:
    nodes: dict[str, Node] = {}

    def end_the_rest(*_: object) -> list[EmitEvent]:
        """A graph with a part missing must not drive on. A parent's processes are left alone."""
        return [EmitEvent(event=event) for event in _endings(nodes)]

    for node in graph.nodes:
        nodes[node.name] = Node(
            package="voice_rl",
            executable=node.name,
            namespace=graph.namespace,
            arguments=["--until-input-closes"],  # SIGTERM ends launch, but not what it started.
            parameters=[
                {key: ParameterValue(x, value_type=type(x)) for key, x in node.parameters.items()}
            ],
            remappings=graph.remappings,
            additional_env=private_environment() if node.private else None,
            output="screen",
            on_exit=end_the_rest,
        )
    if name == "turtlesim":
        if "turtlesim" not in get_packages_with_prefixes():
            missing = LogInfo(msg="turtlesim is not installed here, so it was not started.")
            return [*nodes.values(), missing]
        nodes[name] = Node(
            package="turtlesim", executable="turtlesim_node", namespace=graph.robot_namespace
        )
    return list(nodes.values())


def _endings(nodes: dict[str, Node]) -> Iterator[Any]:
    while nodes:
        name, node = nodes.popitem()
        if node.return_code is None:
            yield ShutdownProcess(process_matcher=matches_action(node))
            # After Ctrl-C launch leaves that to the terminal, which cannot reach the watchdog.
            if name == "watchdog" and "pid" in (node.process_details or {}):
                yield SignalProcess(
                    signal_number=signal.SIGINT, process_matcher=matches_action(node)
                )
