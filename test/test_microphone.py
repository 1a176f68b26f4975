"""Microphones and speakers on a virtual sound card. PortAudio starts once for each process."""

import sys

import numpy as np
import pytest

from benchmarks.rig.processes import Program, wait_for
from benchmarks.rig.sound_card import SoundCard
from voice_rl.audio import devices
from voice_rl.errors import InputError

LISTEN = """
import sys
from voice_rl.audio.microphone import Microphone
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
listener = Listener(Brain.load())
def hear(samples):
    print(*(x.action.name for x in listener.hear(samples)), flush=True)
Microphone(hear, channel=int(sys.argv[1]))._thread.join()
"""
PLAY = """
import time
import numpy as np
from voice_rl.audio.speaker import Speaker
speaker = Speaker()
print(speaker.fault, flush=True)
while speaker.fault:
    speaker.look()
    time.sleep(0.1)
print("found", flush=True)
while True:
    speaker.play(np.sin(np.arange(8000, dtype=np.float32)) / 2)
    time.sleep(0.5)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gains", "channel", "expected"),
    [
        ({"left": [1, -1]}, 0, ["left"]),
        ({"left": [0, 0, 0, 0, 0, 1]}, 0, ["left"]),
        ({"left": [1, 0], "right": [0, 1]}, 1, ["left"]),
        ({"left": [1, 0, 0, 0, 0, 0], "right": [0, 0, 0, 1, 0, 0]}, 4, ["right"]),
    ],
)
def test_each_channel_is_heard_as_it_is_through_a_sound_server(say, gains, channel, expected):
    with (
        SoundCard(channels=len(gains["left"])) as card,
        Program([sys.executable, "-c", LISTEN, channel], card.environment) as program,
    ):
        wait_for(lambda: program.lines)
        for word, gain in gains.items():
            card.play(np.outer(say(word, gap_s=0.7)[8000:], gain))
        assert [line for line in program.lines if line] == expected


@pytest.mark.slow
def test_a_channel_that_the_servers_microphone_lacks_is_named(card):
    with Program([sys.executable, "-c", LISTEN, 3], card.environment) as program:
        wait_for(lambda: program.said("no channel 3, only 2"))


@pytest.mark.slow
def test_a_speaker_that_is_plugged_in_late_is_found(card):
    card.unplug()
    with Program([sys.executable, "-c", PLAY], card.environment) as program:
        wait_for(lambda: program.said("No speaker"))
        card.plug_in()
        with card.recording() as room:
            wait_for(lambda: np.abs(room()).max(initial=0) > 0.2)


def test_a_busy_microphone_is_not_taken_for_an_absent_one(tmp_path, monkeypatch):
    status = tmp_path / "card1/pcm0c/sub0/status"
    status.parent.mkdir(parents=True)
    (tmp_path / "cards").write_text(
        " 0 [PCH            ]: HDA-Intel - HDA Intel PCH\n"
        "                      HDA Intel PCH at 0xf7f10000 irq 31\n"
        " 1 [ArrayUAC10     ]: USB-Audio - Conference Array (UAC1.0)\n"
    )
    monkeypatch.setattr(devices, "_ALSA", tmp_path)
    monkeypatch.setattr(devices.portaudio(), "query_devices", lambda: [])
    for text, cause in (("closed\n", "No microphone"), ("state: RUNNING\n", 'UAC1.0\\)" is busy')):
        status.write_text(text)
        with pytest.raises(InputError, match=cause):
            devices.find_device("conference")
    assert devices.why_no_microphone() == "the microphone is busy"
    listed = [{"name": "Studio: USB Audio (hw:2,0)", "max_input_channels": 0}]
    monkeypatch.setattr(devices.portaudio(), "query_devices", lambda: listed)
    with pytest.raises(InputError, match="busy"):
        devices.find_device("studio")
