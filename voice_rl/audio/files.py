"""Sound files of any common kind, read as mono at 16 kHz."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError

SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".aac", ".aiff", ".webm"}
# FFmpeg also reads playlists, which would let a file name other files and hosts.
_CONTAINERS = {"format_whitelist": "wav,w64,flac,ogg,mp3,mov,aac,aiff,matroska"}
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


def write_sound(path: Path, samples: Floats) -> None:
    """Writes FLAC or Opus, as the suffix says."""
    path.parent.mkdir(parents=True, exist_ok=True)
    frame = av.AudioFrame.from_ndarray(to_int16(samples)[None], "s16", "mono")
    frame.rate = RATE_HZ
    with av.open(str(path.absolute()), "w") as container:
        codec = {".flac": "flac", ".opus": "libopus"}[path.suffix]
        stream = container.add_stream(codec, RATE_HZ, layout="mono", bit_rate=24_000)
        assert isinstance(stream, av.AudioStream)
        container.mux(stream.encode(frame) + stream.encode(None))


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
