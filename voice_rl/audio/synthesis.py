"""Synthetic voices: espeak-ng, Flite, Festival, Piper and Kokoro offline, and gTTS online."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import io
import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from voice_rl.audio import kokoro
from voice_rl.audio.files import read_sound
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.pretrained import PIPER
from voice_rl.settings import unknown
from voice_rl.storage import cache_folder, write_atomically, writing

GTTS_TIMEOUT_S = 10
_PROGRAMS = {"espeak": "espeak-ng", "flite": "flite", "festival": "festival"}


@dataclass(frozen=True)
class Voice:
    """One speaker of one engine. Each take varies in pace and pitch, as a person's does."""

    engine: str  # espeak, flite, festival, piper, kokoro or gtts
    name: str = ""
    language: str = "en"

    def prepare(self) -> None:
        """Raises now if its program or model cannot be had."""
        if self.engine in _PROGRAMS:
            _require(_PROGRAMS[self.engine])
        elif self.engine == "piper":
            importlib.import_module("piper")
            _piper_files(self.name)
        elif self.engine == "kokoro":
            kokoro.prepare()

    def say(self, text: str, rng: np.random.Generator) -> Floats:
        if self.engine == "kokoro":
            return kokoro.say(text, self.name, self.language, rng)
        engines = {
            "espeak": _espeak,
            "flite": _flite,
            "festival": _festival,
            "piper": _piper,
            "gtts": _gtts,
        }
        return engines[self.engine](self, text, rng)


def espeak_variants() -> list[str]:
    """The names of espeak-ng's speakers, each of which can speak any of its languages."""
    rows = _run(["espeak-ng", "--voices=variant"]).splitlines()[1:]
    names = {row.split("!v/")[1].split("  ")[0].strip() for row in rows}
    unlike_people = ("robo", "whisper", "demonic", "fast", "anxious", "croak", "announcer", " ")
    return sorted(name for name in names if not any(x in name.lower() for x in unlike_people))


def _require(program: str) -> None:
    if not shutil.which(program):
        raise InputError(f"{program} is missing. Run: sudo apt install {program}")


def _run(command: list[str], text: str = "") -> str:
    _require(command[0])
    # Even to write a file, espeak-ng looks for PulseAudio, which leaves folders in ~ and /tmp.
    silent = {**os.environ, "PULSE_SERVER": ""}
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", env=silent)
    if done.returncode:
        raise InputError(f"{' '.join(command[:3])} failed: {' '.join(done.stderr.split())}")
    return done.stdout


@contextlib.contextmanager
def _file_in_memory() -> Iterator[Path]:
    """It is in no folder, so not even a kill leaves it behind."""
    with os.fdopen(os.memfd_create("speech")) as file:
        yield Path(f"/proc/{os.getpid()}/fd/{file.fileno()}")


def _record(command: list[str], text: str) -> Floats:
    """Runs a program that reads text on its input and writes to the file named last."""
    with _file_in_memory() as path:
        _run([*command, str(path)], text)
        return read_sound(path)


def _espeak(voice: Voice, text: str, rng: np.random.Generator) -> Floats:
    style = ["-s", str(rng.integers(120, 195)), "-p", str(rng.integers(30, 70)), "-a", "70"]
    return _record(["espeak-ng", "-v", f"{voice.language}+{voice.name}", *style, "-w"], text)


def _flite(voice: Voice, text: str, rng: np.random.Generator) -> Floats:
    stretch = f"duration_stretch={rng.uniform(0.8, 1.3):.2f}"
    pitch = f"f0_shift={rng.uniform(0.8, 1.3):.2f}"
    style = ["--setf", stretch, "--setf", pitch]
    return _record(["flite", "-voice", voice.name, *style, "-f", "-", "-o"], text)


def _festival(voice: Voice, text: str, rng: np.random.Generator) -> Floats:
    stretch = f"(Parameter.set 'Duration_Stretch {rng.uniform(0.85, 1.25):.2f})"
    return _record(["text2wave", "-eval", f"(voice_{voice.name})", "-eval", stretch, "-o"], text)


def _piper_files(name: str) -> Path:
    """The voice's model. Its settings lie beside it."""
    if name not in PIPER:
        raise InputError(unknown("Piper voice", name, PIPER))
    return PIPER[name].fetch() / f"{name}.onnx"


@cache
def _piper_model(name: str) -> Any:
    import json

    import onnxruntime
    from piper import PiperConfig, PiperVoice

    model = _piper_files(name)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Callers spread voices over the cores.
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options),
        config=PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_text("utf-8"))),
    )


def _piper(voice: Voice, text: str, rng: np.random.Generator) -> Floats:
    from piper import SynthesisConfig

    style = SynthesisConfig(length_scale=rng.uniform(0.85, 1.35), volume=0.7)
    parts = list(_piper_model(voice.name).synthesize(text, style))
    sound = np.concatenate([part.audio_float_array for part in parts])
    return np.asarray(soxr.resample(sound, parts[0].sample_rate, RATE_HZ), np.float32)


def _gtts(voice: Voice, text: str, rng: np.random.Generator) -> Floats:
    """gTTS has one voice for a language, so other speakers are made by resampling it."""
    name = hashlib.sha256(f"{voice.language}\n{text}".encode()).hexdigest()
    path = cache_folder() / "gtts" / f"{name}.mp3"
    try:
        sound = read_sound(path)
    except InputError:
        with writing(path):
            path.unlink(missing_ok=True)
        mp3, sound = _ask_google(text, voice.language)
        write_atomically(path, mp3)
    return np.asarray(soxr.resample(sound, RATE_HZ * rng.uniform(0.85, 1.15), RATE_HZ), np.float32)


def _ask_google(text: str, language: str) -> tuple[bytes, Floats]:
    """The reply, and the sound in it."""
    from gtts import gTTS, gTTSError

    mp3 = io.BytesIO()
    try:
        gTTS(text, lang=language, timeout=GTTS_TIMEOUT_S).write_to_fp(mp3)
    except (gTTSError, ValueError, AssertionError) as error:
        raise InputError(
            f'gTTS could not speak "{text}": {error}. It needs the internet; espeak does not.'
        ) from error
    with _file_in_memory() as path:
        path.write_bytes(mp3.getvalue())
        try:
            return mp3.getvalue(), read_sound(path)
        except InputError as error:
            raise InputError(
                f'gTTS gave no sound for "{text}". Try again, or use espeak.'
            ) from error
