"""A sound server's microphone, channel by channel.

Through PortAudio, PulseAudio and PipeWire offer any number of channels, and mix the real ones into
those. Their own programs can hand them over as they are.
"""

from __future__ import annotations

import os
import re
import subprocess
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from voice_rl.audio.devices import portaudio
from voice_rl.audio.spectrum import RATE_HZ, STEP, STEP_S, Floats

_SERVERS = ("pulse", "pipewire")


def is_served(device: dict[str, Any]) -> bool:
    """Whether this PortAudio input is a sound server. The default is one if it looks the same."""
    servers = [one for one in portaudio().query_devices() if one["name"] in _SERVERS]
    alike = any(one["max_input_channels"] == device["max_input_channels"] for one in servers)
    return alike and device["name"] in (*_SERVERS, "default")


def source_channels() -> int | None:
    """How many the server's microphone really has. None if `pactl` cannot tell."""
    try:
        source = os.environ.get("PULSE_SOURCE") or _pactl("get-default-source").strip()
        row = re.search(rf"\t{re.escape(source)}\t.* (\d+)ch ", _pactl("list", "short", "sources"))
    except (OSError, subprocess.SubprocessError):
        return None
    return int(row[1]) if row else None


class PulseStream:
    """Hands `on_block` a step of 16 kHz sound at a time, from a thread of its own."""

    def __init__(self, channels: int, on_block: Callable[[Floats], None]) -> None:
        options = [f"--rate={RATE_HZ}", f"--channels={channels}", "--format=float32ne"]
        self._recorder = subprocess.Popen(
            ["parec", "--raw", "--no-remap", f"--latency-msec={round(1000 * STEP_S)}", *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._reader = threading.Thread(target=self._read, args=[channels, on_block], daemon=True)
        self._reader.start()

    def close(self) -> None:
        self._recorder.kill()
        self._reader.join()

    def _read(self, channels: int, on_block: Callable[[Floats], None]) -> None:
        size = STEP * channels * np.float32().itemsize
        with self._recorder as recorder:
            while recorder.stdout and len(block := recorder.stdout.read(size)) == size:
                on_block(np.frombuffer(block, np.float32).reshape(STEP, channels))


def _pactl(*arguments: str) -> str:
    return subprocess.check_output(
        ["pactl", *arguments], stderr=subprocess.DEVNULL, errors="replace", timeout=2
    )
