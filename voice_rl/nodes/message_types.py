"""Builds the ROS messages that a user's file describes. A wrong field is named before any use."""

from __future__ import annotations

import importlib
import re
from typing import Any

from rosidl_parser.definition import AbstractNestedType, AbstractString, BasicType, NamespacedType

from voice_rl.errors import InputError
from voice_rl.settings import unknown

_TYPE = re.compile(r"([a-z]\w*)/(?:(?:msg|srv)/)?([A-Z]\w*)", re.ASCII)


def type_named(name: str, kind: str) -> Any:
    """`kind` is msg or srv."""
    if not (match := _TYPE.fullmatch(name)):
        raise InputError(f'"{name}" is no type. Write it like std_msgs/String.')
    try:
        found = getattr(importlib.import_module(f"{match[1]}.{kind}"), match[2])
        found.__import_type_support__()
    except (ImportError, AttributeError) as error:
        raise InputError(f"{match[1]}/{kind}/{match[2]} is not installed.") from error
    return found


def filled(kind: Any, data: Any) -> Any:
    if not isinstance(data, dict):
        raise InputError(f"{kind.__name__} takes fields, not {data!r}.")
    message = kind()
    types = dict(zip(kind.get_fields_and_field_types(), kind.SLOT_TYPES, strict=True))
    if hasattr(message, "_check_fields"):
        message._check_fields = True  # Unchecked, a wrong value aborts the process as it is sent.
    for key, value in data.items():
        if key not in types:
            raise InputError(unknown("field", str(key), types or ["none"]))
        try:
            setattr(message, key, _value(types[key], value))
        except (AssertionError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{key} cannot be {value!r}: {error}") from error
    return message


def _value(kind: Any, value: Any) -> Any:
    if isinstance(kind, AbstractNestedType) and isinstance(value, list):
        return [_value(kind.value_type, item) for item in value]
    if isinstance(kind, NamespacedType):
        return filled(getattr(importlib.import_module(".".join(kind.namespaces)), kind.name), value)
    if isinstance(kind, AbstractString) and isinstance(value, str):
        value.encode()
    if isinstance(kind, BasicType) and type(value) is int:
        if kind.typename == "octet":
            return bytes([value])
        return float(value) if kind.typename in ("float", "double") else value
    return value
