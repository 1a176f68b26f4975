"""Camera frames as drivers send them."""

from __future__ import annotations

from typing import Any, cast

import av
import numpy as np
from PIL import Image

from voice_rl.dialogue.photos import MOST_PIXELS
from voice_rl.errors import InputError

# For each encoding, FFmpeg's name for it and the bytes of a pixel.
_ENCODINGS = {
    "rgb8": ("rgb24", 3),
    "bgr8": ("bgr24", 3),
    "8UC3": ("bgr24", 3),
    "rgba8": ("rgba", 4),
    "bgra8": ("bgra", 4),
    "mono8": ("gray", 1),
    "8UC1": ("gray", 1),
    "yuv422_yuy2": ("yuyv422", 2),
    "yuyv": ("yuyv422", 2),
    "yuv422": ("uyvy422", 2),
    "uyvy": ("uyvy422", 2),
}


def raw_frame(encoding: str, width: int, height: int, step: int, data: Any) -> Image.Image:
    """`step` is the bytes of a row, which may be padded."""
    if encoding not in _ENCODINGS:
        raise InputError(f'The camera sends "{encoding}". Set it to {", ".join(_ENCODINGS)}.')
    kind, size = _ENCODINGS[encoding]
    whole = step >= width * size and len(data) == step * height and not (size == 2 and width % 2)
    if not whole or min(width, height) < 2 or width * height > MOST_PIXELS:
        raise InputError(f"The camera's {width} by {height} {encoding} frame is malformed.")
    frame = av.VideoFrame(width, height, kind)
    plane = np.frombuffer(cast(bytes, frame.planes[0]), np.uint8).reshape(height, -1)
    plane[:, : width * size] = np.frombuffer(data, np.uint8).reshape(height, -1)[:, : width * size]
    return Image.fromarray(frame.to_ndarray(format="rgb24"))


def halves(frame: Image.Image) -> list[Image.Image]:
    middle = frame.width // 2
    return [frame.crop((0, 0, middle, frame.height)), frame.crop((middle, 0, *frame.size))]
