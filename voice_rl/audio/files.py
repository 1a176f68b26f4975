"""Sound files of any common kind, read as mono at 16 kHz."""

from __future__ import annotations

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.storage import write_atomically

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
_BLOCK = 10 * RATE_HZ


def stream_sound(path: Path) -> Iterator[Floats]:
    """Yields the file in blocks of at most ten seconds, so its length costs no memory."""
    mono = av.AudioResampler("flt", "mono", RATE_HZ, frame_size=_BLOCK)
    empty = True
    try:
        with path.open("rb") as file, av.open(file, "r", options=_CONTAINERS) as container:
            if not container.streams.audio:
                raise InputError(f'"{path}" has no sound track.')
            for frame in chain(container.decode(audio=0), [None]):
                for block in mono.resample(frame):
                    samples = np.asarray(block.to_ndarray()[0], np.float32)
                    if not np.isfinite(samples).all():
                        raise InputError(f'"{path}" is damaged: some samples are not numbers.')
                    empty = False
                    yield samples
    except av.FFmpegError as error:
        raise InputError(
            f'"{path}" is damaged or not a sound file. Use WAV, FLAC, Ogg, Opus, MP3 or M4A.'
        ) from error
    except OSError as error:
        cause = "it is empty" if path.is_file() and not path.stat().st_size else error.strerror
        raise InputError(f'Cannot read the sound file "{path}": {cause}.') from error
    if empty:
        raise InputError(f'"{path}" holds no sound.')


def read_sound(path: Path, longest_s: float = 3600) -> Floats:
    """The whole file, without any DC offset."""
    blocks, length = [], 0
    for block in stream_sound(path):
        blocks.append(block)
        length += len(block)
        if length > longest_s * RATE_HZ:
            raise InputError(f'"{path}" is longer than the limit of {longest_s:g} s. Cut it up.')
    samples = np.concatenate(blocks)
    return samples - samples.mean()


def encode_sound(samples: Floats, suffix: str) -> bytes:
    """The content of a file that ends in `suffix`, such as ".wav"."""
    if suffix.lower() not in _ENCODINGS:
        raise InputError(f'A sound file ends in {", ".join(_ENCODINGS)}, not in "{suffix}".')
    kind, codec, bit_rate = _ENCODINGS[suffix.lower()]
    pcm = to_int16(samples) if len(samples) else np.zeros(1, np.int16)  # FFmpeg needs a sample.
    frame = av.AudioFrame.from_ndarray(pcm[None], "s16", "mono")
    frame.rate, frame.pts = RATE_HZ, 0
    content = io.BytesIO()
    with av.open(content, "w", kind) as container:
        stream = container.add_stream(codec, RATE_HZ, layout="mono", bit_rate=bit_rate)
        assert isinstance(stream, av.AudioStream)
        container.mux(stream.encode(frame) + stream.encode(None))
    return content.getvalue()


def write_sound(path: Path, samples: Floats) -> None:
    """Writes the kind of file that the suffix names, whole or not at all."""
    try:
        content = encode_sound(samples, path.suffix)
    except InputError as error:
        raise InputError(f'Cannot write "{path}". {error}') from error
    write_atomically(path, content)


def to_int16(samples: Floats) -> np.ndarray:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)


def sound_files(folder: Path) -> list[Path]:
    """The sound files in a folder and below it, in a fixed order. Hidden files are passed over."""
    if not folder.is_dir():
        raise InputError(f'"{folder}" is not a folder.')
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def read_folder(folder: Path) -> list[Floats]:
    """Every sound in a folder, which must have some."""
    paths = sound_files(folder)
    if not paths:
        raise InputError(f'"{folder}" holds no sound files.')
    return [read_sound(path) for path in paths]
