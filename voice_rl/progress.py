"""Progress of long work, on standard error."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Shows a bar once the work has taken two seconds."""
    return tqdm(items, description, total, leave=False, delay=2, mininterval=1)
