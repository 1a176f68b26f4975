"""The partner's speech recognizer. The agent never sees what it writes."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
from transformers.models.whisper.tokenization_whisper import LANGUAGES

from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.errors import InputError
from voice_rl.perception.arithmetic import fast_arithmetic
from voice_rl.pretrained import WHISPER
from voice_rl.settings import unknown

_WINDOW_S = 15  # Half of Whisper's own, at a third of the cost. With less it repeats itself.
_MOST_TOKENS = 12


@cache
def _whisper() -> tuple[Any, Any]:
    model = WHISPER.load(WhisperForConditionalGeneration).eval()
    encoder, positions = model.model.encoder, _WINDOW_S * 50
    encoder.embed_positions = torch.nn.Embedding.from_pretrained(
        encoder.embed_positions.weight[:positions]
    )
    model.config.max_source_positions = positions
    return model, WHISPER.load(WhisperProcessor)


class Recognizer:
    """Whisper, with no list of the words to expect. It hears each sound only once."""

    def __init__(self, language: str = "en") -> None:
        if language not in LANGUAGES:
            raise InputError(unknown("language", language, LANGUAGES))
        self.language = language
        self.heard: dict[bytes, str] = {}

    def __call__(self, sound: Floats) -> str:
        key = sound.tobytes()
        if key not in self.heard:
            self.heard[key] = self._transcribe(sound)
        return self.heard[key]

    @torch.no_grad()
    def _transcribe(self, sound: Floats) -> str:
        model, processor = _whisper()
        features = processor.feature_extractor(
            np.pad(sound, (RATE_HZ // 5, 0)),
            sampling_rate=RATE_HZ,
            max_length=_WINDOW_S * RATE_HZ,
            return_tensors="pt",
        ).input_features
        with fast_arithmetic():
            tokens = model.generate(features, language=self.language, max_new_tokens=_MOST_TOKENS)
        return str(processor.decode(tokens[0], skip_special_tokens=True).strip())
