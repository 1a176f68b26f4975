"""Every pretrained model, at a pinned revision. Once fetched, none needs the network again."""

from __future__ import annotations

import logging
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_rl.errors import InputError


@dataclass(frozen=True)
class Model:
    """Files of one commit of a repository on Hugging Face."""

    repository: str
    revision: str
    files: Mapping[str, int]  # the bytes of each

    def fetch(self) -> Path:
        """Downloads each file that the cache lacks or has cut off, and returns their folder."""
        paths = [self._file(name, size) for name, size in self.files.items()]
        return paths[0].parent

    def load(self, kind: Any) -> Any:
        """`kind` is a class of transformers. Given a folder, it has no reason to ask the hub."""
        from transformers.utils import logging as reporting

        reporting.set_verbosity_error()
        reporting.disable_progress_bar()
        return kind.from_pretrained(self.fetch(), local_files_only=True)

    def _file(self, name: str, size: int) -> Path:
        import huggingface_hub as hub
        from huggingface_hub.constants import HF_HUB_CACHE, HF_HUB_ETAG_TIMEOUT

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It logs every retry.
        try:
            cached = hub.try_to_load_from_cache(self.repository, name, revision=self.revision)
            if isinstance(cached, str) and Path(cached).stat().st_size == size:
                return Path(cached)
            # Without a network this fails at once, where the download would retry for 20 s.
            url = hub.hf_hub_url(self.repository, name, revision=self.revision)
            hub.get_hf_file_metadata(url, timeout=HF_HUB_ETAG_TIMEOUT)
            return Path(
                hub.hf_hub_download(
                    self.repository, name, revision=self.revision, force_download=bool(cached)
                )
            )
        except Exception as error:  # The hub passes on the errors of whichever client it uses.
            cause = textwrap.shorten(str(error), 100) or type(error).__name__
            raise InputError(
                f"The model {self.repository} cannot be fetched from huggingface.co ({cause}). "
                f'It needs the internet once, and room in "{HF_HUB_CACHE}".'
            ) from error


def _piper(stem: str, model_bytes: int, config_bytes: int) -> Model:
    files = {f"{stem}.onnx": model_bytes, f"{stem}.onnx.json": config_bytes}
    return Model("rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413", files)


WHISPER = Model(
    "openai/whisper-base",
    "e37978b90ca9030d5170a5c07aadb050351a65bb",
    {
        "config.json": 1983,
        "generation_config.json": 3807,
        "preprocessor_config.json": 184_990,
        "tokenizer.json": 2_480_466,
        "tokenizer_config.json": 282_683,
        "vocab.json": 835_550,
        "merges.txt": 493_869,
        "normalizer.json": 52_666,
        "added_tokens.json": 34_604,
        "special_tokens_map.json": 2194,
        "model.safetensors": 290_403_936,
    },
)
DINOV2 = Model(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    {"config.json": 547, "model.safetensors": 88_249_960},
)
PIPER = {
    "en_US-ljspeech-medium": _piper(
        "en/en_US/ljspeech/medium/en_US-ljspeech-medium", 63_531_379, 4972
    ),
    "en_US-john-medium": _piper("en/en_US/john/medium/en_US-john-medium", 63_531_379, 4965),
    "en_GB-cori-high": _piper("en/en_GB/cori/high/en_GB-cori-high", 114_219_352, 4963),
}


def fetch_senses() -> None:
    """What every dialogue agent needs, so that a model that cannot be had is named at once."""
    WHISPER.fetch()
    DINOV2.fetch()
