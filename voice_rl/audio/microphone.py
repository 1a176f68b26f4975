"""A microphone as people have it: any rate and channel count, unplugged and plugged in again."""

from __future__ import annotations

import contextlib
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import soxr

from voice_rl.audio import pulse
from voice_rl.audio.channels import Mixer
from voice_rl.audio.devices import find_device, look_again, portaudio
from voice_rl.audio.spectrum import RATE_HZ, STEP, STEP_S, Floats
from voice_rl.errors import InputError

LOST_AFTER_S = 1.0  # An unplugged device may simply stop calling back.
STALE_S = 0.25
_MOST_CHANNELS = 16  # A device that offers more is a converter, which mixes for us.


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
        device = find_device(self._name)
        self.name, offered = device["name"], device["max_input_channels"]
        served = pulse.is_served(device)
        real = pulse.source_channels() if served else None
        if served and self._channel and not real:
            raise InputError(
                "To pick a channel of the sound server's microphone, run: "
                "sudo apt install pulseaudio-utils"
            )
        if self._channel > (real or offered):
            raise InputError(
                f'"{self.name}" has no channel {self._channel}, only {real or offered}.'
            )
        self._stream: Any
        if real and (self._channel or real > 2):
            rate, self._stream = RATE_HZ, pulse.PulseStream(real, self._on_block)
        else:
            rate = device["default_samplerate"]
            channels = real or (offered if offered <= _MOST_CHANNELS else max(self._channel, 1))
            self._stream = self._portaudio_stream(device["index"], rate, channels)
        self._mixer, self._resampler = Mixer(), soxr.ResampleStream(rate, RATE_HZ, 1, quality="MQ")
        self._pending = np.zeros(0, np.float32)

    def _portaudio_stream(self, index: int, rate: float, channels: int) -> Any:
        def on_block(block: Floats, _count: int, _time: object, overflow: object) -> None:
            self.dropped += bool(overflow)
            self._on_block(block.copy())

        sounddevice = portaudio()
        try:
            stream = sounddevice.InputStream(
                rate, round(rate * STEP_S), index, channels, "float32", STEP_S, callback=on_block
            )
            stream.start()
        except sounddevice.PortAudioError as error:
            raise InputError(
                f'The microphone "{self.name}" will not open ({error.args[0]}). Close what uses it.'
            ) from error
        return stream

    def _on_block(self, block: Floats) -> None:
        self._blocks.put((time.monotonic(), block))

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
            mono = block[:, self._channel - 1].copy() if self._channel else self._mixer.feed(block)
            self._pending = np.concatenate([self._pending, self._resampler.resample_chunk(mono)])
            while len(self._pending) >= STEP and not self._closing.is_set():
                self._deliver(self._pending[:STEP])
                self._pending = self._pending[STEP:]
        self._stream.close()

    def _reopen(self) -> None:
        self.fault = f'The microphone "{self.name}" gives no sound. Plug it in again.'
        self._stream.close()
        with contextlib.suppress(InputError):  # The fault stands, and another try soon follows.
            look_again()
            self._open()
