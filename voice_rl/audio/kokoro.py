"""Kokoro's 54 voices: the most natural of the synthetic ones, and the slowest to make."""

from __future__ import annotations

import importlib
import json
import tarfile
from functools import cache
from pathlib import PurePath
from typing import Any

import numpy as np
import soxr

from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.pretrained import KOKORO, KOKORO_VOICES

_RATE_HZ = 24_000
_STYLE = 256  # numbers; a voice has a style for each length of text


def prepare() -> None:
    importlib.import_module("piper")
    KOKORO.fetch()
    KOKORO_VOICES.fetch()


@cache
def styles() -> dict[str, Floats]:
    """By voice. A name begins with a letter for its accent, and one for its sex."""
    with tarfile.open(KOKORO_VOICES.fetch()) as archive:
        return {
            PurePath(member.name).stem: np.frombuffer(file.read(), np.float32).reshape(-1, _STYLE)
            for member in archive
            if member.name.endswith(".bin") and (file := archive.extractfile(member))
        }


@cache
def _model() -> tuple[Any, Any, dict[str, int]]:
    import onnxruntime
    from piper.phonemize_espeak import EspeakPhonemizer

    folder = KOKORO.fetch()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Callers spread voices over the cores.
    session = onnxruntime.InferenceSession(folder / "onnx/model.onnx", options)
    symbols = json.loads((folder / "tokenizer.json").read_text("utf-8"))["model"]["vocab"]
    return session, EspeakPhonemizer(), symbols


def say(text: str, voice: str, language: str, rng: np.random.Generator) -> Floats:
    session, phonemizer, symbols = _model()
    phonemes = " ".join(map("".join, phonemizer.phonemize(language, text)))
    tokens = [symbols[x] for x in phonemes if x in symbols]
    inputs = {
        "input_ids": np.array([[0, *tokens, 0]]),
        "style": styles()[voice][None, len(tokens)],
        "speed": np.array([rng.uniform(0.9, 1.3)], np.float32),
    }
    return np.asarray(soxr.resample(session.run(None, inputs)[0][0], _RATE_HZ, RATE_HZ), np.float32)
