"""Tells a checkpoint from any other file, without waiting for torch to import."""

from __future__ import annotations

from pathlib import Path

from safetensors import SafetensorError, safe_open


def is_checkpoint(path: Path) -> bool:
    try:
        with safe_open(path, "np") as file:
            return {"job", "counters"} <= (file.metadata() or {}).keys()
    except (SafetensorError, OSError):
        return False
