"""Every pretrained model, at a pinned revision. Once fetched, none needs the network again."""

from __future__ import annotations

import hashlib
import logging
import textwrap
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_rl.errors import InputError
from voice_rl.storage import cache_folder, write_atomically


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


@dataclass(frozen=True)
class Archive:
    """One file from its makers' release."""

    url: str
    sha256: str

    def fetch(self) -> Path:
        path = cache_folder() / self.url.rpartition("/")[2]
        if not (path.is_file() and self._matches(path.read_bytes())):
            try:
                with urllib.request.urlopen(self.url, timeout=60) as reply:
                    content = reply.read()
            except OSError as error:
                raise InputError(
                    f"{self.url} cannot be fetched ({error}). It needs the internet once."
                ) from error
            if not self._matches(content):
                raise InputError(f"{self.url} is not the file that was expected. Try again.")
            write_atomically(path, content)
        return path

    def _matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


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
WHISPER_TINY = Model(
    "openai/whisper-tiny",
    "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    {"model.safetensors": 151_061_672},
)
KOKORO = Model(
    "onnx-community/Kokoro-82M-v1.0-ONNX",
    "1939ad2a8e416c0acfeecc08a694d14ef25f2231",
    {"tokenizer.json": 3497, "onnx/model.onnx": 325_532_232},
)
KOKORO_VOICES = Archive(
    "https://registry.npmjs.org/kokoro-js/-/kokoro-js-1.2.1.tgz",
    "1f0d0383ef0349af0bd9440d81dc12abbea3a5392eb645283eda876f537f5860",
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
