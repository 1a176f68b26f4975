"""Pretrained models from Hugging Face. Once fetched, they load without the network."""

from __future__ import annotations

from typing import Any

from transformers.utils import logging

from voice_rl.errors import InputError


def pretrained(kind: Any, name: str) -> Any:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    for offline in (True, False):
        try:
            return kind.from_pretrained(name, local_files_only=offline)
        except OSError:
            continue
    raise InputError(
        f"{name} could not be fetched from huggingface.co. It needs the internet once."
    )
