"""Sound files of any common kind, read as mono at 16 kHz."""

from __future__ import annotations

import io
import math
import struct
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np

from voice_rl.audio.channels import Mixer
from voice_rl.audio.spectrum import RATE_HZ, Floats, to_int16
from voice_rl.errors import InputError
from voice_rl.folders import files_in
from voice_rl.progress import track
from voice_rl.storage import user_path, write_atomically

SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".aac", ".aiff", ".webm"}
# FFmpeg also reads playlists, which would let a file name other files and hosts.
_CONTAINERS = {"format_whitelist": "wav,w64,flac,ogg,mp3,mov,aac,aiff,matroska"}
# For each suffix that can be written: the container, the codec and, if it is lossy, bits a second.
_ENCODINGS = {
    ".wav": ("wav", "pcm_s16le", 0),
    ".flac": ("flac", "flac", 0),
    ".ogg": ("ogg", "libopus", 24_000),
    ".opus": ("opus", "libopus", 24_000),
    ".mp3": ("mp3", "libmp3lame", 48_000),
    ".m4a": ("ipod", "aac", 48_000),
}
# Windows writes tags in its own code page, which PyAV before 19 fails on unless told otherwise.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__ < "19" else {}
_BLOCK = 10 * RATE_HZ
_RATES_HZ = (4000, 384_000)  # Beyond these, resampling a small file can take gigabytes.
_PADDING_S = 0.2  # A stated length may include this much that the codec added.
_UNKNOWN_SIZE = 0x7FFF0000  # A recorder that streams WAV states a size of this or more, or none.
_OGG_PAGE = 2**16  # bytes, at most


def stream_sound(path: Path) -> Iterator[Floats]:
    """Yields the file in blocks of at most ten seconds, so its length costs no memory."""
    return _blocks(path, math.inf)


def read_sound(path: Path, longest_s: float = 3600) -> Floats:
    """The whole file, without any DC offset."""
    samples = np.concatenate(list(_blocks(path, longest_s)))
    samples -= samples.mean()
    return samples


def _open(path: Path) -> av.container.InputContainer:
    # A relative name with a colon in it would be taken for a URL.
    return av.open(str(path.absolute()), "r", options=_CONTAINERS, **_ANY_TAGS)


def _blocks(path: Path, longest_s: float) -> Iterator[Floats]:
    path, mixer = user_path(path), Mixer()
    resampler = av.AudioResampler("flt", rate=RATE_HZ, frame_size=_BLOCK)
    heard_s = 0.0
    try:
        if path.is_file() and not path.stat().st_size:
            raise InputError(f'Cannot read the sound file "{path}": it is empty.')
        with _open(path) as container:
            stated_s = _check_header(path, container)
            for frame in chain(container.decode(audio=0), [None]):
                for block in resampler.resample(frame):
                    heard_s += block.samples / RATE_HZ
                    if max(heard_s, stated_s - _PADDING_S) > longest_s:
                        raise InputError(
                            f'"{path}" is longer than the limit of {longest_s:g} s. Cut it up.'
                        )
                    samples = np.asarray(block.to_ndarray()[0], np.float32)
                    if not np.isfinite(samples).all():
                        raise InputError(f'"{path}" is damaged: some samples are not numbers.')
                    yield mixer.feed(samples.reshape(block.samples, -1))
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f'Cannot read the sound file "{path}": {error.strerror}.') from error
    except (av.FFmpegError, OSError, ValueError) as error:
        raise InputError(
            f'"{path}" is cut off, damaged or not a sound file. '
            "Use WAV, FLAC, Ogg, Opus, MP3 or M4A."
        ) from error
    if not heard_s:
        raise InputError(f'"{path}" holds no sound.')


def _check_header(path: Path, container: av.container.InputContainer) -> float:
    """Refuses what needs no decoding to be refused. Returns the seconds that the file states."""
    if not container.streams.audio:
        raise InputError(f'"{path}" has no sound track.')
    codec = container.streams.audio[0].codec_context
    if codec is None:
        raise InputError(f'"{path}" has sound in an unknown codec. Convert it to WAV or FLAC.')
    if codec.sample_rate and not _RATES_HZ[0] <= codec.sample_rate <= _RATES_HZ[1]:
        raise InputError(
            f'"{path}" is sampled at {codec.sample_rate} Hz, '
            f"outside the limits of {_RATES_HZ[0]} to {_RATES_HZ[1]} Hz. Resample it."
        )
    stated_s = (container.duration or 0) / av.time_base
    stated_bytes = stated_s * (codec.bit_rate or 0) / 8
    if path.is_file() and _is_cut_off(path, container.format.name, stated_bytes):
        raise InputError(f'"{path}" is cut off before its end. Copy or record it again.')
    return stated_s


def _is_cut_off(path: Path, kind: str, stated_bytes: float) -> bool:
    """FFmpeg fails on a FLAC or M4A file that ends early, but plays what is left of these kinds."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if kind == "wav":
            # The size should leave out these 8 bytes, but some count them, and one of padding.
            tag, stated = struct.unpack("<4sI", file.read(8))
            return tag == b"RIFF" and size + 1 < int(stated) < _UNKNOWN_SIZE
        if kind == "ogg":
            file.seek(max(size - _OGG_PAGE, 0))
            page = file.read().rpartition(b"OggS")[2]
            # 22 bytes, the number of segments, the size of each, and then the segments
            return len(page) < 23 or len(page) < 23 + page[22] + sum(page[23 : 23 + page[22]])
    return kind in ("mp3", "aiff") and stated_bytes > 1.02 * size


def sound_comment(path: Path) -> str:
    """The comment among a file's tags. Nothing if it has none, or is no sound file."""
    try:
        with _open(path) as container:
            tagged = [container.metadata, *(stream.metadata for stream in container.streams)]
    except (av.FFmpegError, OSError, ValueError):
        return ""
    return "".join(tags.get("comment", "") for tags in tagged)


def check_sound_name(path: Path) -> None:
    if path.suffix.lower() not in _ENCODINGS:
        raise InputError(
            f'Cannot write "{path}". A sound file ends in {", ".join(_ENCODINGS)}, '
            f'not in "{path.suffix}".'
        )


def encode_sound(samples: Floats, suffix: str, comment: str = "") -> bytes:
    """The content of a file that ends in `suffix`, such as ".wav"."""
    kind, codec, bit_rate = _ENCODINGS[suffix.lower()]
    pcm = to_int16(samples) if len(samples) else np.zeros(1, np.int16)  # FFmpeg needs a sample.
    frame = av.AudioFrame.from_ndarray(pcm[None], "s16", "mono")
    frame.rate, frame.pts = RATE_HZ, 0
    content = io.BytesIO()
    with av.open(content, "w", kind) as container:
        if comment:
            container.metadata["comment"] = comment
        stream = container.add_stream(codec, RATE_HZ, layout="mono", bit_rate=bit_rate)
        assert isinstance(stream, av.AudioStream)
        container.mux(stream.encode(frame) + stream.encode(None))
    return content.getvalue()


def write_sound(path: Path, samples: Floats, comment: str = "") -> None:
    """Writes the kind of file that the suffix names, whole or not at all."""
    check_sound_name(path)
    write_atomically(path, encode_sound(samples, path.suffix, comment))


def sound_files(folder: Path) -> list[Path]:
    """The sound files in a folder and below it, in a fixed order. Hidden files are passed over."""
    return files_in(folder, SUFFIXES)


def read_folder(folder: Path, wanted: Callable[[Path], bool] = bool) -> list[Floats]:
    """Every sound in a folder, which must have some."""
    paths = list(filter(wanted, sound_files(folder)))
    if not paths:
        raise InputError(f'"{folder}" holds no sound files.')
    return on_disk(read_sound(path) for path in track(paths, f"Reading {folder}"))


def on_disk(sounds: Iterable[Floats]) -> list[Floats]:
    """The same sounds, mapped from a nameless file, so that hours of them need not fit memory."""
    try:
        with tempfile.TemporaryFile() as file:
            ends = [0, *accumulate(file.write(x.tobytes()) // x.itemsize for x in sounds)]
            file.flush()
            samples = np.asarray(np.memmap(file, np.float32))
    except OSError as error:
        raise InputError(
            f'Cannot keep the decoded sound in "{tempfile.gettempdir()}": {error.strerror}. '
            "Set TMPDIR to a folder with 230 MB free for each hour of it."
        ) from error
    return [samples[start:end] for start, end in pairwise(ends)]
