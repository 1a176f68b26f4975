"""Camera frames as drivers send them."""

from __future__ import annotations

from typing import Any, cast

import av
import numpy as np
from PIL import Image

from voice_rl.errors import InputError
from voice_rl.perception.photos import MOST_PIXELS

# For each encoding, FFmpeg's name for it and the bytes of a pixel in the first plane.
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
    "nv12": ("nv12", 1),
    "nv21": ("nv21", 1),
}


def raw_frame(encoding: str, width: int, height: int, step: int, data: Any) -> Image.Image:
    """`step` is the bytes of a row, which may be padded."""
    if encoding not in _ENCODINGS:
        raise InputError(f'The camera sends "{encoding}". Set it to {", ".join(_ENCODINGS)}.')
    kind, size = _ENCODINGS[encoding]
    malformed = InputError(f"The camera's {width} by {height} {encoding} frame is malformed.")
    if min(width, height) < 2 or width * height > MOST_PIXELS or (size == 2 and width % 2):
        raise malformed
    frame = av.VideoFrame(width, height, kind)
    planes = [np.frombuffer(cast(bytes, x), np.uint8).reshape(x.height, -1) for x in frame.planes]
    # A second plane holds a pair of colours for every two pixels, in half as many rows.
    heights, used = [len(plane) for plane in planes], width * size
    used += used % len(planes)
    if len(planes) > 1 and 2 * step >= 3 * used and len(data) == step * height:
        step = len(data) // sum(heights)  # Some drivers state the size of all, over the height.
    if step < used or len(data) != step * sum(heights):
        raise malformed
    rows = np.frombuffer(data, np.uint8).reshape(-1, step)
    for plane, part in zip(planes, np.split(rows, np.cumsum(heights)[:-1]), strict=True):
        plane[:, :used] = part[:, :used]
    return Image.fromarray(frame.to_ndarray(format="rgb24"))


def halves(frame: Image.Image) -> list[Image.Image]:
    middle = frame.width // 2
    return [frame.crop((0, 0, middle, frame.height)), frame.crop((middle, 0, *frame.size))]
