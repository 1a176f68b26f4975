"""Turns a graph into a launch description, with a process for each node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ament_index_python.packages import get_packages_with_prefixes
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription
from voice_rl.nodes.graphs import PRIVATE_ENVIRONMENT, argument_fields, describe
from voice_rl.settings import constraint, unknown

_UNSET = "(preset or default)"


def launch_description(graph: str) -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value=_UNSET,
            description=f"{field.metadata['description']} ({constraint(field)})",
        )
        for name, field in argument_fields(graph).items()
    ]
    start = OpaqueFunction(function=lambda context: list(_actions(graph, context)))
    return LaunchDescription([*arguments, start])


def _actions(name: str, context: LaunchContext) -> Iterator[Any]:
    known, values = argument_fields(name), context.launch_configurations
    # These may belong to a launch file that includes this one, so they are no error.
    for stranger in {item.partition(":=")[0] for item in context.argv} - known.keys():
        yield LogInfo(msg=f"Not used by voice_rl: {unknown('argument', stranger, known)}")
    graph = describe(name, {key: values[key] for key in known if values[key] != _UNSET})
    yield LogInfo(msg=f"The voice is {graph.voice}.")
    namespace = graph.namespace.strip("/") or None  # relative, so that an includer's applies
    for node in graph.nodes:
        parameters = {
            key: ParameterValue(x, value_type=type(x)) for key, x in node.parameters.items()
        }
        yield Node(
            package="voice_rl",
            executable=node.name,
            namespace=namespace,
            parameters=[parameters] if parameters else None,
            remappings=graph.remappings,
            additional_env=PRIVATE_ENVIRONMENT if node.private else None,
            output="screen",
            on_exit=Shutdown(),  # A graph with a part missing must not drive on.
        )
    if name == "turtlesim" and "turtlesim" in get_packages_with_prefixes():
        yield Node(package="turtlesim", executable="turtlesim_node", namespace=namespace)
    elif name == "turtlesim":
        yield LogInfo(msg="turtlesim is not installed here, so it was not started.")
