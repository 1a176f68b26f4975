"""Speech is heard on whichever channels it comes."""

import numpy as np
import pytest
import soundfile
import soxr

from voice_rl.audio.channels import Mixer
from voice_rl.audio.files import read_sound
from voice_rl.audio.spectrum import RATE_HZ, STEP


def live(channels, size=STEP):
    mixer, channels = Mixer(), channels.astype(np.float32)
    blocks = np.split(channels, range(size, len(channels), size))
    return np.concatenate([mixer.feed(block) for block in blocks])


def alone(speech, index, count, hiss=0.0):
    channels = np.random.default_rng(0).normal(0, hiss, (len(speech), count))
    channels[:, index] = speech
    return channels


@pytest.mark.parametrize("count", [1, 2, 3, 6, 64])
@pytest.mark.parametrize("size", [STEP, 10 * RATE_HZ])
def test_identical_channels_give_the_same_signal_as_mono(say, count, size):
    speech = say("left")
    mono = live(np.tile(speech[:, None], count), size)
    assert mono.dtype == np.float32 and np.array_equal(mono, speech)


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".ogg"])
@pytest.mark.parametrize("count", range(2, 9))
def test_speech_on_any_one_channel_of_a_file_is_heard(say, hear, tmp_path, count, suffix):
    path = tmp_path / f"a{suffix}"
    for index in range(count):
        soundfile.write(path, alone(say("left"), index, count), RATE_HZ)
        assert hear(read_sound(path)) == ["left"], index


@pytest.mark.parametrize("gains", [(1, -1), (-1, 0.9), (1, -1, 1, -1), (1, -0.5, -0.5)])
def test_channels_in_opposite_phase_do_not_cancel(say, hear, tmp_path, gains):
    channels = np.outer(say("right", "stop"), gains)
    soundfile.write(tmp_path / "a.wav", soxr.resample(channels, RATE_HZ, 44_100), 44_100)
    assert hear(read_sound(tmp_path / "a.wav")) == hear(live(channels)) == ["right", "stop"]


@pytest.mark.parametrize("rate_hz", [8000, 16_000, 48_000, 96_000])
@pytest.mark.parametrize("hiss", [0.003, 0.03, 0.2])
def test_hiss_on_the_other_channels_does_not_drown_speech(say, hear, rate_hz, hiss):
    speech = soxr.resample(say("up", "stop"), RATE_HZ, rate_hz)
    mono = live(alone(speech, 3, 6, hiss), rate_hz // 25)
    assert hear(soxr.resample(mono, rate_hz, RATE_HZ)) == ["up", "stop"]


def test_a_quiet_stop_is_heard_on_another_channel_than_the_word_before(say, hear):
    channels = np.vstack([alone(say("up", gap_s=0), 0, 2), alone(say("stop") / 20, 1, 2)])
    assert hear(live(channels)) == ["up", "stop"]


def test_microphones_that_stand_apart_are_heard_as_one(say, hear):
    speech = say("down", "left", "stop")
    channels = np.stack([np.roll(speech, lag) for lag in (0, 3, 7, 12)], 1)
    assert hear(live(channels)) == ["down", "left", "stop"]


def test_a_change_of_channel_makes_no_click():
    time_s = np.arange(2 * RATE_HZ) / RATE_HZ
    swell = np.clip(20 * (time_s - 1), 0, 1)
    channels = np.stack([0.3 * np.cos(600 * time_s), 0.3 * swell * np.sin(900 * time_s)], 1)
    mono = live(channels)
    assert np.abs(mono - channels[:, 1])[-STEP:].max() < 0.01
    assert np.abs(np.diff(mono)).max() < 1.2 * np.abs(np.diff(channels, axis=0)).max()


def test_a_block_that_is_not_numbers_does_not_deafen_the_mixer(say, hear):
    mixer = Mixer()
    mixer.feed(np.full((STEP, 2), np.nan, np.float32))
    assert hear(mixer.feed(np.outer(say("stop"), np.float32([1, -1])))) == ["stop"]
