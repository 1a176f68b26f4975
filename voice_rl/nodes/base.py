"""What every node has: checked parameters, and a last word before it ends."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.utilities import get_rmw_implementation_identifier

from voice_rl.errors import InputError
from voice_rl.nodes.parameters import PARAMETERS
from voice_rl.nodes.privacy import require_private
from voice_rl.settings import checked, constraint, unknown


class VoiceNode(Node):
    """`settings` holds the node's dataclass from `parameters.py`, always up to date."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self._fields = {field.name: field for field in fields(PARAMETERS[name])}
        given = self._parameter_overrides
        # One parameter file may serve all the nodes.
        known = {field.name for kind in PARAMETERS.values() for field in fields(kind)}
        for stranger in given.keys() - known - {"use_sim_time"}:
            self.get_logger().warning(unknown("parameter", stranger, known))
        values = {}
        for key, field in self._fields.items():
            values[key] = checked(field, given[key].value if key in given else field.default)
            self.declare_parameter(key, values[key], _descriptor(field), ignore_override=True)
        self.settings: Any = PARAMETERS[name](**values)
        if values.get("private"):
            try:
                require_private(get_rmw_implementation_identifier())
            except InputError:
                self.destroy_node()  # Or the middleware leaves its shared memory behind.
                raise
        self.add_on_set_parameters_callback(self._on_parameters)

    def settings_changed(self) -> None:
        pass

    def close(self) -> None:
        """Runs on every way out but SIGKILL, while topics still work."""

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        ours = [parameter for parameter in parameters if parameter.name in self._fields]
        try:
            changes = {x.name: checked(self._fields[x.name], x.value) for x in ours}
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.settings = replace(self.settings, **changes)
        self.settings_changed()
        return SetParametersResult(successful=True)


def _descriptor(field: Any) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=field.metadata["description"],
        additional_constraints=constraint(field),
        read_only=not field.metadata["live"],
        dynamic_typing=field.metadata["live"],  # so that 1 does for 1.0
    )
    if within := field.metadata["within"]:
        if isinstance(field.default, float):
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=within[0], to_value=within[1])
            ]
        else:
            descriptor.integer_range = [IntegerRange(from_value=within[0], to_value=within[1])]
    return descriptor
