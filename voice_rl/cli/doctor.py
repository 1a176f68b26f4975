"""`voice-rl doctor`"""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import time
from argparse import Namespace

from voice_rl.audio.devices import portaudio
from voice_rl.audio.health import Health
from voice_rl.audio.microphone import Microphone
from voice_rl.cli import Results
from voice_rl.errors import InputError
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener

_PATIENCE_S = 5.0


def main(arguments: Namespace) -> Results:
    checks = {"microphone": _microphone, "speaker": _speaker, "ros": _ros, "brain": _brain}
    findings = {}
    for name, check in checks.items():
        try:
            findings[name] = True, check(arguments)
        except InputError as error:
            findings[name] = False, str(error)
    result = {name: {"ok": ok, "message": text} for name, (ok, text) in findings.items()}
    lines = [f"{'ok ' if ok else 'FIX'}  {name:11}{text}" for name, (ok, text) in findings.items()]
    # Steering needs no speaker.
    steers = all(ok for name, (ok, _) in findings.items() if name != "speaker")
    yield {"ok": steers, **result}, "\n".join(lines)


def _microphone(arguments: Namespace) -> str:
    health = Health()
    with contextlib.closing(Microphone(health.feed, arguments.device)) as microphone:
        deadline_s = time.monotonic() + _PATIENCE_S
        while not health.full and time.monotonic() < deadline_s:
            time.sleep(0.1)
    if trouble := microphone.fault or health.complaint:
        raise InputError(trouble)
    return f'"{microphone.name}" works; its level is {health.peak_db:.0f} dB.'


def _speaker(_: Namespace) -> str:
    sounddevice = portaudio()
    try:
        return f'"{sounddevice.query_devices(kind="output")["name"]}" is the default.'
    except sounddevice.PortAudioError as error:
        raise InputError("No speaker was found. Steering works without one.") from error


def _ros(_: Namespace) -> str:
    """In a process of its own, since a broken ROS install can crash the one that tries it."""
    probe = [sys.executable, "-m", "voice_rl.nodes.probe"]
    done = subprocess.run(probe, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().splitlines()[-1:] or ["it crashed"]
        raise InputError(
            f"ROS does not work ({cause[0]}). Source your ROS install, or without one run "
            "pip install '.[ros]' in the clone."
        )
    return (
        f"{done.stdout.strip()} delivers messages on domain {os.environ.get('ROS_DOMAIN_ID', 0)}."
    )


def _brain(arguments: Namespace) -> str:
    brain = Listener(Brain.load(arguments.brain)).brain
    trained = "a trained actor" if brain.has("judge") or brain.has("actor") else "no actor"
    return f"{arguments.brain} has {trained} and {len(brain.tries)} taught tries."
