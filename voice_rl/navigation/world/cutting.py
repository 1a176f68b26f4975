"""Cuts real people's words out of talk whose transcript is known, by PocketSphinx's alignment."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from voice_rl.audio.files import read_sound, write_sound
from voice_rl.audio.spectrum import HOP, Floats, to_int16
from voice_rl.errors import InputError
from voice_rl.storage import user_path

_FRAMES_PER_PHONE = 7  # Anything quicker is too slurred to be understood alone.
_SHORTEST_FRAMES = 12
_FADE = np.linspace(0, 1, HOP // 2, dtype=np.float32)


def read_transcripts(table: Path) -> dict[Path, str]:
    """Each line has a path from the table's folder, a tab, and what is said."""
    try:
        lines = table.read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f'Cannot read the transcripts "{table}": {error}.') from error
    rows = (line.partition("\t") for line in lines)
    return {(table.parent / path).resolve(): text.lower() for path, _, text in rows}


@cache
def _decoder() -> Any:
    from pocketsphinx import Decoder

    return Decoder(lm=None, bestpath=False, loglevel="FATAL")


def cut_words(path: Path, text: str, out: Path) -> int:
    """Writes `out/<word>/<recording>_<frame>.flac` for each clear word, and counts them.

    A file that is already there is left as it is.
    """
    decoder = _decoder()
    if not text.split() or not all(map(decoder.lookup_word, text.split())):
        return 0
    sound = read_sound(path)
    decoder.set_align_text(text)
    decoder.start_utt()
    decoder.process_raw(to_int16(sound).tobytes(), full_utt=True)
    decoder.end_utt()
    count = 0
    for found in decoder.seg() or ():
        word, frames = re.sub(r"\(\d\)", "", found.word), found.end_frame + 1 - found.start_frame
        phones = len((decoder.lookup_word(word) or "").split())
        if word[0].isalpha() and frames >= max(_FRAMES_PER_PHONE * phones, _SHORTEST_FRAMES):
            piece = _faded(sound[found.start_frame * HOP :][: (frames + 1) * HOP])
            target = user_path(out / word / f"{path.stem}_{found.start_frame}.flac")
            if not target.exists():
                write_sound(target, piece)
                count += 1
    return count


def _faded(piece: Floats) -> Floats:
    piece = piece.copy()
    piece[: len(_FADE)] *= _FADE
    piece[-len(_FADE) :] *= _FADE[::-1]
    return piece
