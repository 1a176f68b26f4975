"""The one error that users see."""

import contextlib
from collections.abc import Iterator

_EXTRAS = {"rclpy": "ros", "std_msgs": "ros", "gtts": "gtts"}
_FOR_LEARNING = (
    "torch torchvision scipy transformers huggingface_hub piper PIL pi_heif numba matplotlib"
)


class InputError(Exception):
    """Bad input. The message is one line naming the thing, the cause and the way out."""


@contextlib.contextmanager
def naming_extras(extra: str) -> Iterator[None]:
    """Says what to install when a library is missing. `extra` is what the job at hand needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        needed = {**dict.fromkeys(_FOR_LEARNING.split(), extra), **_EXTRAS}.get(error.name or "")
        if needed is None:
            raise
        how = "Source your ROS install, or without one run" if needed == "ros" else "Run"
        raise InputError(
            f"{error.name} is missing. {how}, in the clone: pip install '.[{needed}]'"
        ) from error
