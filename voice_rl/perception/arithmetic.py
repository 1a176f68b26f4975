"""How torch does its sums on a CPU."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import torch


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it; elsewhere it would be far slower than float32."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


@contextlib.contextmanager
def without_denormals() -> Iterator[None]:
    """Probabilities too tiny to matter would slow the arithmetic severalfold."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
