"""Finding a microphone or a speaker, and saying why one cannot be had."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from types import ModuleType
from typing import Any

from voice_rl.errors import InputError

_ALSA = Path("/proc/asound")
_KINDS = {
    "input": ("microphone", "device", ", or pass a sound file as voice:=FILE"),
    "output": ("speaker", "speaker", " to hear the answers"),
}


class BusyError(InputError):
    """The device is there, but another program has it."""


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise InputError("PortAudio is missing. Run: sudo apt install libportaudio2") from error
    except Exception as error:  # Its own error class cannot be named before the import works.
        raise InputError(f"The sound system cannot start: {error}") from error
    module: ModuleType = sounddevice
    return module


def look_again() -> None:
    """PortAudio lists devices only as it starts.

    Restarting it under an open stream corrupts memory, so a process may have a microphone or a
    speaker, but not both.
    """
    sounddevice = portaudio()
    with contextlib.suppress(sounddevice.PortAudioError):  # The last start may have failed.
        sounddevice._terminate()
    try:
        sounddevice._initialize()
    except sounddevice.PortAudioError as error:
        raise InputError(f"The sound system cannot start: {error}") from error


def find_device(name: str, kind: str = "input") -> dict[str, Any]:
    """The input or output with this name, or part of a name. An empty name is the default."""
    sounddevice = portaudio()
    try:
        listed = [dict(one) for one in sounddevice.query_devices()]
    except sounddevice.PortAudioError as error:
        raise InputError(f"The sound system has failed: {error}") from error
    devices = [one for one in listed if one[f"max_{kind}_channels"]]
    if name:
        found = [one for one in devices if one["name"] == name]
        found = found or [one for one in devices if name.casefold() in one["name"].casefold()]
    else:
        found = [one for one in devices if one["index"] == sounddevice.default.device[kind]]
    if len(found) == 1:
        return found[0]
    if kind == "input" and not found:
        _refuse_busy(name, [one["name"] for one in listed])
    thing, argument, way_out = _KINDS[kind]
    if not devices:
        raise InputError(f"No {thing} was found. Plug one in{way_out}.")
    names = ", ".join(f'"{one["name"]}"' for one in devices)
    cause = f'{"More than one" if found else "No"} {thing} matches "{name}"'
    raise InputError(f"{cause}. {kind.title()}s here: {names}. Pass one as {argument}:=NAME.")


def why_no_microphone() -> str:
    """Empty if there is a default one to be had."""
    try:
        find_device("")
    except InputError as error:
        return (
            "the microphone is busy" if isinstance(error, BusyError) else "there is no microphone"
        )
    return ""


def _refuse_busy(name: str, listed: list[str]) -> None:
    """PortAudio lists a busy card with no inputs, or not at all."""
    way_out = "Close what uses it, or if that is the sound server, pass device:=pulse."
    for card in _recording_cards():
        if name.casefold() in card.casefold():
            raise BusyError(f'The microphone "{card}" is busy. {way_out}')
    for card in listed if name else ():
        if name.casefold() in card.casefold():
            raise BusyError(f'"{card}" offers no input, so it is busy or no microphone. {way_out}')


def _recording_cards() -> list[str]:
    """The names of the sound cards that some program is recording from."""
    with contextlib.suppress(OSError):
        names = dict(
            re.findall(r"^ *(\d+) \[.*?\]: .*? - (.*)", (_ALSA / "cards").read_text(), re.M)
        )
        return [
            name
            for number, name in names.items()
            for status in _ALSA.glob(f"card{number}/pcm*c/sub*/status")
            if status.read_text().strip() != "closed"
        ]
    return []
