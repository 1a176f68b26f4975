import base64
import contextlib
import http.server
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_rl.audio import synthesis
from voice_rl.audio.files import encode_sound
from voice_rl.audio.health import Health
from voice_rl.audio.loudness import word_span
from voice_rl.audio.pace import Pace
from voice_rl.audio.spectrum import MEL_FILTERS, RATE_HZ, STEP, SpectrumStream, spectrum
from voice_rl.errors import InputError

NOISE = np.random.default_rng(0).normal(0, 0.1, RATE_HZ).astype(np.float32)


@given(st.lists(st.integers(0, RATE_HZ), max_size=20))
def test_chunk_size_does_not_change_the_spectrum(cuts):
    stream = SpectrumStream()
    frames = np.concatenate([stream.feed(chunk) for chunk in np.split(NOISE, sorted(cuts))])
    np.testing.assert_allclose(frames, spectrum(NOISE), atol=1e-4)


@pytest.mark.slow
def test_the_mel_filters_are_the_ones_that_whisper_reads():
    from transformers import WhisperFeatureExtractor

    np.testing.assert_allclose(MEL_FILTERS, WhisperFeatureExtractor().mel_filters, atol=1e-6)


def test_the_mel_filters_are_librosas():
    from librosa.filters import mel

    np.testing.assert_allclose(MEL_FILTERS.T, mel(sr=RATE_HZ, n_fft=400, n_mels=80), atol=1e-6)


def test_a_word_is_found_beside_a_louder_click():
    sound = NOISE / 100
    sound[8000:12800] += NOISE[:4800]
    sound[1000:1010] = 0.9
    assert word_span(sound) == (8000, 12800)


def passes(pace, now_s, duration_s=0.04):
    try:
        pace.check(now_s, duration_s)
    except InputError:
        return False
    return True


def test_a_backlog_is_dropped_however_long_it_is():
    pace = Pace()
    assert all(passes(pace, step * 0.04) for step in range(25))
    assert not any(passes(pace, 6 + step * 0.004) for step in range(125))
    assert [passes(pace, 6.5 + step * 0.04) for step in range(25)][-15:] == [True] * 15


@pytest.mark.parametrize("rate_hz", [8000, 22_050, 32_000, 44_100, 48_000])
def test_sound_at_another_rate_than_it_states_is_dropped_until_that_is_mended(rate_hz):
    pace, times = Pace(), np.arange(0, 6, STEP / rate_hz)
    assert not any([passes(pace, now_s) for now_s in times][len(times) // 2 :])
    assert all([passes(pace, 6 + step * 0.04) for step in range(100)][80:])


@given(st.sampled_from([0.01, 0.04, 0.2]), st.integers(0, 100))
def test_jitter_is_not_taken_for_another_rate(duration_s, seed):
    pace, late_s = Pace(), np.random.default_rng(seed).uniform(0, 0.2, 300)
    times = np.maximum.accumulate(np.arange(300) * duration_s + late_s)
    assert all(passes(pace, now_s, duration_s) for now_s in times)


@pytest.mark.parametrize(("gain", "word"), [(0, "silent"), (20, "clipping"), (1, "")])
def test_a_muted_or_clipping_microphone_is_noticed(gain, word):
    health = Health()
    for _ in range(50):
        health.feed(np.clip(NOISE[:STEP] * gain, -1, 1))
    assert word in health.complaint and bool(word) == bool(health.complaint)


def test_text_is_spoken_never_run(tmp_path):
    text = f"-w {tmp_path}/a; touch {tmp_path}/b"
    assert len(synthesis.Voice("espeak", "m1").say(text, np.random.default_rng(0))) > RATE_HZ
    assert not list(tmp_path.iterdir())


@contextlib.contextmanager
def gtts_replying(reply, monkeypatch):
    """Stands in for Google, for one request."""
    import gtts.tts

    class Service(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'["jQ1olc","[\\"' + base64.b64encode(reply) + b'\\"]"]')

    with http.server.HTTPServer(("127.0.0.1", 0), Service) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(gtts.tts, "_translate_url", lambda **_: url)
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield


def test_a_gtts_reply_that_is_no_sound_does_not_stay_cached(private_home, monkeypatch):
    voice, rng = synthesis.Voice("gtts"), np.random.default_rng(0)
    with gtts_replying(b"<html>Sorry", monkeypatch), pytest.raises(InputError, match="no sound"):
        voice.say("up", rng)
    assert not list(private_home.rglob("*.mp3"))
    for _ in range(2):
        with gtts_replying(encode_sound(NOISE, ".mp3"), monkeypatch):
            assert len(voice.say("up", rng)) > RATE_HZ / 2
        (cached,) = private_home.rglob("*.mp3")
        cached.write_text("<html>Sorry")


def test_gtts_is_cached_and_fails_clearly_offline(monkeypatch):
    voice, rng = synthesis.Voice("gtts", language="it"), np.random.default_rng(0)
    with gtts_replying(encode_sound(NOISE, ".mp3"), monkeypatch):
        assert len(voice.say("avanti", rng)) > RATE_HZ / 2
    assert len(voice.say("avanti", rng)) > RATE_HZ / 2
    with pytest.raises(InputError, match="needs the internet"):
        voice.say("indietro", rng)
