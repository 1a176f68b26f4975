"""A private PulseAudio server whose default microphone hears whatever is played to it.

A faint hiss never stops, as in a room: exact zeros mean that a microphone is muted.
"""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.rig.processes import wait_for
from voice_rl.audio.spectrum import to_int16


class SoundCard:
    def __init__(self, rate_hz=48_000, channels=2):
        self._folder = tempfile.TemporaryDirectory()
        self._socket = Path(self._folder.name, "socket")
        self._sink = f"module-null-sink sink_name=room rate={rate_hz} channels={channels}"
        self.environment = {"PULSE_SERVER": f"unix:{self._socket}"}
        self._private = dict.fromkeys(
            ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], self._folder.name
        )
        self.plug_in()

    def plug_in(self):
        self._socket.unlink(missing_ok=True)
        protocol = f"module-native-protocol-unix auth-anonymous=1 socket={self._socket}"
        options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        self.server = subprocess.Popen(
            # Without rewinds, the sink keeps no two-second buffer for a new listener to wait out.
            ["pulseaudio", *options, "-L", f"{self._sink} norewinds=1", "-L", protocol],
            env={**os.environ, **self._private},
            stderr=subprocess.DEVNULL,
        )
        wait_for(self._socket.exists)
        hiss = ["--raw", "--rate=16000", "--channels=1", "--latency-msec=200", "--volume=5500"]
        self._hiss = subprocess.Popen(
            ["pacat", *hiss, "/dev/urandom"], env=self._client(), stderr=subprocess.DEVNULL
        )

    def mute(self):
        subprocess.run(
            ["pactl", "set-source-mute", "room.monitor", "1"], env=self._client(), check=True
        )

    def _client(self):
        return {**os.environ, **self._private, **self.environment}

    def unplug(self):
        for process in (self.server, self._hiss):
            process.kill()
            process.wait()

    def play(self, samples):
        """Returns when the sound has been played. Columns go to the card's channels in turn."""
        layout = (
            ["--channels=1"]
            if samples.ndim == 1
            else [f"--channels={samples.shape[1]}", "--no-remap"]
        )
        subprocess.run(
            ["pacat", "--raw", "--rate=16000", *layout, "--latency-msec=60"],
            input=to_int16(samples).tobytes(),
            env=self._client(),
            check=True,
        )

    @contextlib.contextmanager
    def recording(self):
        """Gives a function for all that has sounded in the room since."""
        command = ["parec", "--raw", "--rate=16000", "--channels=1", "--latency-msec=60"]
        with (
            tempfile.NamedTemporaryFile() as file,
            subprocess.Popen(command, stdout=file, env=self._client()) as recorder,
        ):
            try:
                yield lambda: np.fromfile(file.name, np.int16) * np.float32(1 / 32768)
            finally:
                recorder.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()
        self._folder.cleanup()
