"""A loudspeaker that plays sounds in turn, from a thread of its own."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import soxr

from voice_rl.audio.devices import find_device, look_again, portaudio
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError

_MOST_WAITING = 4


class Speaker:
    """It is opened for each sound, so it may be unplugged and plugged in between them."""

    def __init__(self, name: str = "") -> None:
        self._name, self._player = name, ThreadPoolExecutor(1)
        self._waiting: list[Future[None]] = []
        self.fault = ""  # why the last sound was not played
        try:
            find_device(name, "output")
        except InputError as error:
            if name:
                raise
            self.fault = str(error)

    def play(self, samples: Floats) -> None:
        self._waiting = [sound for sound in self._waiting if not sound.done()]
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(self._player.submit(self._play, samples))

    def look(self) -> None:
        """Looks for a speaker that was missing."""
        if self.fault and all(sound.done() for sound in self._waiting):
            self._waiting = [self._player.submit(self._play, np.zeros(1, np.float32))]

    def close(self) -> None:
        self._player.shutdown(cancel_futures=True)

    def _play(self, samples: Floats) -> None:
        try:
            try:
                self._write(samples)
            except InputError:
                look_again()  # It may have been plugged in since, or in another socket.
                self._write(samples)
            self.fault = ""
        except InputError as error:
            self.fault = str(error)

    def _write(self, samples: Floats) -> None:
        sounddevice, device = portaudio(), find_device(self._name, "output")
        rate, channels = device["default_samplerate"], min(device["max_output_channels"], 2)
        sound = np.repeat(soxr.resample(samples, RATE_HZ, rate)[:, None], channels, 1)
        try:
            with sounddevice.OutputStream(rate, 0, device["index"], channels, "float32") as stream:
                stream.write(sound)
        except sounddevice.PortAudioError as error:
            raise InputError(
                f'The speaker "{device["name"]}" will not play ({error.args[0]}).'
            ) from error
