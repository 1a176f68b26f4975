"""Recordings, folders and settings as people have them."""

import os
import struct
import subprocess
import sys
import tempfile

import av
import numpy as np
import pytest
import soundfile
import soxr

from voice_rl.audio.files import encode_sound, read_folder, read_sound, sound_files, write_sound
from voice_rl.audio.spectrum import RATE_HZ, STEP, spectrum
from voice_rl.errors import InputError
from voice_rl.navigation.world.arena import MEANINGS
from voice_rl.navigation.world.clips import Clips
from voice_rl.navigation.world.recordings import find_words
from voice_rl.settings import read_yaml
from voice_rl.storage import BUNDLED, CONFIG

GUIDE = BUNDLED / "guide"
WORDS = {word: read_sound(GUIDE / word / "rms_0.opus") for word in MEANINGS}
NOISE = np.random.default_rng(0).normal(0, 0.1, 3 * RATE_HZ).astype(np.float32)

# The suffix, the encoding, the rate, and what else was done to the sound.
FORMS = {
    "8 bit": (".wav", "PCM_U8", 8000, lambda x: x),
    "24 bit": (".WAV", "PCM_24", 96_000, lambda x: x),
    "32 bit, stereo": (".wav", "PCM_32", 48_000, lambda x: np.stack([x, x], 1)),
    "float, offset": (".wav", "FLOAT", 44_100, lambda x: x / 10 + 0.1),
    "quiet": (".wav", "PCM_16", 16_000, lambda x: x / 200),
    "flac, long silence": (".flac", "PCM_16", 22_050, lambda x: np.pad(x, 4 * 22_050)),
    "ogg, silent side": (".ogg", "VORBIS", 32_000, lambda x: np.stack([0 * x, x], 1)),
    "opus": (".opus", "OPUS", 48_000, lambda x: x),
    "mp3": (".mp3", "MPEG_LAYER_III", 44_100, lambda x: x),
    "phone": (".m4a", "aac", 44_100, lambda x: np.stack([x, x], 1)),
}


def save(path, sound, encoding, rate_hz):
    if encoding != "aac":
        soundfile.write(path, sound, rate_hz, encoding, format={"OPUS": "OGG"}.get(encoding))
        return
    frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), "flt", "stereo")
    frame.rate, frame.pts = rate_hz, 0
    with av.open(str(path), "w") as container:
        stream = container.add_stream(encoding, rate_hz)
        container.mux(stream.encode(frame) + stream.encode(None))


def recordings(folder, suffix, encoding, rate_hz, change):
    for word, sound in WORDS.items():
        (folder / word).mkdir(parents=True)
        changed = change(soxr.resample(sound, RATE_HZ, rate_hz))
        save(folder / word / f"a{suffix}", changed, encoding, rate_hz)
    return folder


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return recordings(tmp_path_factory.mktemp("clean"), ".wav", "PCM_16", RATE_HZ, lambda x: x)


@pytest.fixture(scope="module", params=FORMS)
def theirs(request, tmp_path_factory):
    return recordings(tmp_path_factory.mktemp("theirs"), *FORMS[request.param])


def test_every_form_of_recording_gives_the_clean_files_commands(theirs, cli):
    heard = cli("listen", *(sound_files(theirs / word)[0] for word in MEANINGS))
    assert [(c["x"], c["y"]) for c in heard] == [(0, 1), (0, -1), (-1, 0), (1, 0), (0, 0)]
    assert cli("eval", theirs)[0]["right"] == 1


def test_every_form_of_recording_teaches_the_clean_files_words(theirs, clean, cli, tmp_path):
    brain = tmp_path / "brain"
    (result,) = cli("teach", "--teacher", theirs, "--brain", "blank", "--out", brain)
    assert not result["unlearned"]
    assert cli("eval", clean, "--brain", brain)[0]["right"] == 1


def test_every_form_of_recording_gives_the_clean_files_training_clips(theirs, clean):
    both = [Clips([find_words(folder)]) for folder in (theirs, clean)]
    for word in MEANINGS:
        clip, wanted = (x.saying(word, np.random.default_rng(0))[0] for x in both)
        assert clip.plan == wanted.plan and abs(len(clip.bare()) - len(wanted.bare())) <= 2 * STEP
        below_4_khz = [np.percentile(spectrum(x.bare())[:, :55], 98) for x in (clip, wanted)]
        assert abs(np.subtract(*below_4_khz)) < 0.3  # bels


def test_an_untidy_folder_teaches_what_a_tidy_one_does(clean, cli, tmp_path):
    untidy = tmp_path / "мои записи"
    for word, name in zip(MEANINGS, ("UP", "down", "Left", "RIGHT", "stop"), strict=True):
        (untidy / name).mkdir(parents=True)
        (untidy / name / "http: 左 take 1.WAV").write_bytes((clean / word / "a.wav").read_bytes())
        for litter in ("._a.wav", ".DS_Store", "README.md", "Thumbs.db", "../README.txt"):
            (untidy / name / litter).write_text("no sound")
    results = [
        cli("teach", "--teacher", folder, "--brain", "blank", "--out", tmp_path / name)
        for name, folder in (("a", clean), ("b", untidy))
    ]
    assert results[0] == results[1]
    assert cli("eval", untidy) == cli("eval", clean)


def test_folders_that_differ_only_in_case_or_composition_are_one_word(tmp_path):
    for name in ("Left", "LEFT", "gi\u00f9", "GIU\u0300"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.wav").touch()
    words = find_words(tmp_path, "left,Gi\u00f9=down")
    assert [(word.meaning, len(word.paths)) for word in words] == [(1, 2), (2, 2)]


def test_links_to_folders_are_followed_but_not_round_in_a_circle(clean, tmp_path):
    (tmp_path / "left").symlink_to(clean / "left")
    (tmp_path / "again").symlink_to(tmp_path)
    assert sound_files(tmp_path) == [tmp_path / "left/a.wav"]


@pytest.mark.parametrize("form", FORMS)
def test_a_cut_off_recording_is_named(tmp_path, form):
    suffix, encoding, rate_hz, change = FORMS[form]
    path = tmp_path / f"cut{suffix}"
    save(path, change(NOISE), encoding, rate_hz)
    whole = path.read_bytes()
    for share in (0.3, 0.6, 0.9):
        path.write_bytes(whole[: int(share * len(whole))])
        with pytest.raises(InputError, match=f'cut{suffix}" is cut off'):
            read_sound(path)


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0x80000000, 0xFFFFFFFF])
def test_a_wav_whose_recorder_never_filled_in_the_size_is_read_whole(tmp_path, size):
    path, stated = tmp_path / "a.wav", struct.pack("<I", size)
    soundfile.write(path, NOISE, RATE_HZ)
    wav = path.read_bytes()
    path.write_bytes(wav[:4] + stated + wav[8:40] + stated + wav[44:])
    assert len(read_sound(path)) == len(NOISE)


def test_a_title_in_a_windows_code_page_does_no_harm(tmp_path):
    path = tmp_path / "a.wav"
    with soundfile.SoundFile(path, "w", RATE_HZ, 1) as file:
        file.title = "my cafe"
        file.write(NOISE)
    path.write_bytes(path.read_bytes().replace(b"my cafe", "my café".encode("cp1252")))
    assert len(read_sound(path)) == len(NOISE)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"RIFF\x00",
        b"#EXTM3U\n#EXTINF:1,\nother.wav\n",
        b"\x89PNG\r\n\x1a\n" + bytes(99),
        encode_sound(NOISE, ".wav")[:20_000],
    ],
    ids=["empty", "header", "playlist", "picture", "cut off"],
)
def test_every_command_names_an_unreadable_recording_in_one_line(tmp_path, refusal, content):
    folder, out = tmp_path / "words", tmp_path / "brain"
    for word in MEANINGS:
        (folder / word).mkdir(parents=True)
        (folder / word / "odd.wav").write_bytes(content)
    assert "odd.wav" in refusal("listen", folder / "up/odd.wav")
    assert "odd.wav" in refusal("eval", folder)
    assert "odd.wav" in refusal("teach", "--teacher", folder, "--out", out)
    assert "odd.wav" in refusal("train", GUIDE, "--talk", folder, "--out", out)
    assert not out.exists()


@pytest.mark.parametrize(
    ("sound", "rate_hz", "cause"),
    [
        (NOISE * np.nan, RATE_HZ, "not numbers"),
        (NOISE[:0], RATE_HZ, "no sound"),
        (NOISE, 1, "sampled at 1 Hz"),
        # It is refused by its stated length, so the bad ending is never decoded.
        (np.append(np.tile(NOISE, 9), np.nan), RATE_HZ, "longer than the limit of 25 s"),
    ],
)
def test_sound_beyond_the_limits_is_refused(tmp_path, sound, rate_hz, cause):
    soundfile.write(tmp_path / "a.wav", sound, rate_hz, "FLOAT")
    with pytest.raises(InputError, match=cause):
        read_sound(tmp_path / "a.wav", longest_s=25)


@pytest.mark.parametrize("suffix", [".wav", ".FLAC", ".ogg", ".opus", ".mp3", ".m4a"])
def test_written_sound_is_heard_again(tmp_path, cli, suffix):
    path = tmp_path / "new" / f"a{suffix}"
    write_sound(path, WORDS["left"])
    assert [command["x"] for command in cli("listen", path)] == [-1]


@pytest.mark.parametrize("name", ["notes.txt", "notes.txt/a.wav"])
def test_sound_that_cannot_be_written_is_named_and_harms_nothing(tmp_path, name):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=name):
        write_sound(tmp_path / name, NOISE)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_training_sound_is_kept_whole_but_out_of_memory(tmp_path):
    write_sound(tmp_path / "0.wav", np.tile(NOISE, 20))
    for number in range(1, 30):
        os.link(tmp_path / "0.wav", tmp_path / f"{number}.wav")
    code = (
        "import sys, pathlib, voice_rl.audio.files as files\n"
        "def kb(): return int(open('/proc/self/status').read().split('RssAnon:')[1].split()[0])\n"
        "before, sounds = kb(), files.read_folder(pathlib.Path(sys.argv[1]))\n"
        "print((kb() - before) * 1024 / sum(sound.nbytes for sound in sounds))"
    )
    assert float(subprocess.check_output([sys.executable, "-c", code, tmp_path])) < 0.3
    for sound, path in zip(read_folder(GUIDE), sound_files(GUIDE), strict=True):
        assert np.array_equal(sound, read_sound(path))


def test_having_nowhere_to_keep_training_sound_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(InputError, match="TMPDIR"):
        read_folder(GUIDE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_saved_on_windows_are_the_same_settings(tmp_path, encoding):
    for path in CONFIG.glob("*.yaml"):
        (tmp_path / "a.yaml").write_text(path.read_text("utf-8"), encoding, newline="\r\n")
        assert read_yaml(tmp_path / "a.yaml") == read_yaml(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("giù: 1".encode("cp1252"), "UTF-8"), (b"a:\n\tb: 1", "line 2"), (b"a: 2026-13-01", "month")],
)
def test_settings_that_cannot_be_read_are_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "odd.yaml").write_bytes(content)
    with pytest.raises(InputError, match=f"odd.yaml.*{cause}"):
        read_yaml(tmp_path / "odd.yaml")
