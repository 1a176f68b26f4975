"""Keeps what libraries cache in voice_rl's own cache folder, not in ~, /tmp or site-packages."""

import contextlib
import os

from voice_rl.errors import InputError
from voice_rl.storage import cache_folder


def keep_cache(variable: str, name: str) -> None:
    """Call it before the library is imported. A user's own value of the variable stands."""
    # A robot's home may be read-only, and torch would fail to import with a cache there.
    with contextlib.suppress(OSError, InputError):
        (folder := cache_folder() / name).mkdir(parents=True, exist_ok=True)
        os.environ.setdefault(variable, str(folder))


def keep_torch_cache() -> None:
    keep_cache("TORCHINDUCTOR_CACHE_DIR", "torch")
