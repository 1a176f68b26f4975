"""A microphone as people have it: any rate and channel count, unplugged and plugged in again."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import soxr

from voice_rl.audio.spectrum import RATE_HZ, STEP, STEP_S, Floats
from voice_rl.errors import InputError

LOST_AFTER_S = 1.0  # An unplugged device may simply stop calling back.
STALE_S = 0.25
_MOST_CHANNELS = 8  # A device that offers more is a sound server, which mixes for us.
_KINDS = {
    "input": ("microphone", "device", ", or pass a sound file as voice:=FILE"),
    "output": ("speaker", "speaker", " to hear the answers"),
}


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise InputError("PortAudio is missing. Run: sudo apt install libportaudio2") from error
    except Exception as error:  # Its own error class cannot be named before the import works.
        raise InputError(f"The sound system cannot start: {error}") from error
    module: ModuleType = sounddevice
    return module


def find_device(name: str, kind: str = "input") -> dict[str, Any]:
    """The input or output with this name, or part of a name. An empty name is the default."""
    sounddevice = portaudio()
    devices = [dict(one) for one in sounddevice.query_devices() if one[f"max_{kind}_channels"]]
    if name:
        found = [one for one in devices if one["name"] == name]
        found = found or [one for one in devices if name.casefold() in one["name"].casefold()]
    else:
        found = [one for one in devices if one["index"] == sounddevice.default.device[kind]]
    if len(found) == 1:
        return found[0]
    thing, argument, way_out = _KINDS[kind]
    if not devices:
        raise InputError(f"No {thing} was found. Plug one in{way_out}.")
    names = ", ".join(f'"{one["name"]}"' for one in devices)
    cause = f'{"More than one" if found else "No"} {thing} matches "{name}"'
    raise InputError(f"{cause}. {kind.title()}s here: {names}. Pass one as {argument}:=NAME.")


def has_microphone(name: str = "") -> bool:
    try:
        find_device(name)
    except InputError:
        return False
    return True


class Microphone:
    """Hands `deliver` one step of mono 16 kHz sound at a time, from a thread of its own.

    `channel` counts from 1; 0 mixes them all. Sound that could not be handed over in time is lost.
    """

    def __init__(self, deliver: Callable[[Floats], None], name: str = "", channel: int = 0) -> None:
        self._deliver, self._name, self._channel = deliver, name, channel
        self._blocks: queue.SimpleQueue[tuple[float, Floats]] = queue.SimpleQueue()
        self._closing = threading.Event()
        self.fault = ""  # why there is no sound at present
        self.dropped = 0
        self._open()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2 * LOST_AFTER_S)

    def _open(self) -> None:
        sounddevice, device = portaudio(), find_device(self._name)
        self.name, rate, offered = (
            device["name"],
            device["default_samplerate"],
            device["max_input_channels"],
        )
        if self._channel > offered:
            raise InputError(f'"{self.name}" has no channel {self._channel}, only {offered}.')
        try:
            self._stream = sounddevice.InputStream(
                rate,
                round(rate * STEP_S),
                device["index"],
                offered if offered <= _MOST_CHANNELS else max(self._channel, 1),
                "float32",
                STEP_S,
                callback=self._on_block,
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise InputError(
                f'The microphone "{self.name}" will not open ({error.args[0]}). Close what uses it.'
            ) from error
        self._resampler = soxr.ResampleStream(rate, RATE_HZ, 1, quality="MQ")
        self._pending = np.zeros(0, np.float32)

    def _on_block(self, block: Floats, _count: int, _time: object, overflow: object) -> None:
        self.dropped += bool(overflow)
        self._blocks.put((time.monotonic(), block.copy()))

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                captured_s, block = self._blocks.get(timeout=LOST_AFTER_S)
            except queue.Empty:
                self._reopen()
                continue
            self.fault = ""
            if time.monotonic() - captured_s > STALE_S or not np.isfinite(block).all():
                self.dropped += 1
                continue
            mono = block[:, self._channel - 1].copy() if self._channel else block.mean(1)
            self._pending = np.concatenate([self._pending, self._resampler.resample_chunk(mono)])
            while len(self._pending) >= STEP and not self._closing.is_set():
                self._deliver(self._pending[:STEP])
                self._pending = self._pending[STEP:]
        self._stream.close()

    def _reopen(self) -> None:
        self.fault = f'The microphone "{self.name}" gives no sound. Plug it in again.'
        sounddevice = portaudio()
        self._stream.close()
        try:
            sounddevice._terminate()  # PortAudio lists devices only when it starts.
            sounddevice._initialize()
            self._open()
        except (InputError, sounddevice.PortAudioError):
            pass  # The fault stands, and another try follows in a moment.
