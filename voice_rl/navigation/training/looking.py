"""Where the judge looks while it learns: wherever the reflex might send it on a robot."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from voice_rl.audio.spectrum import BANDS, FLOOR, FRAMES_PER_STEP
from voice_rl.navigation.looks import steps_to_see

LOOKS = 64  # in one round
_LIKELY = 0.01  # Any step at which the reflex is this likely to look is as good as another.
_BATCH_STEPS = 640
_WITHOUT_EAR = 0.2  # of the looks, so that the judge does not lean on the ear alone


class Batch(NamedTuple):
    looks: np.ndarray
    frames: Tensor
    heard: Tensor


def draw_looks(reflex: Tensor, conduct: Tensor, speech: Tensor) -> np.ndarray:
    """Rows of an arena, a first step and a last.

    Half are spread evenly over the steps where a look pays, and half over those where it is wasted
    but the reflex is tempted.
    """
    paid, wasted = conduct.amax(2) > conduct[..., 0], conduct[..., 1:].amax(2) < conduct[..., 0]
    tempting = wasted * ((1 - reflex[..., 0]) / _LIKELY).clamp(1e-3, 1)
    odds = (paid / paid.sum().clamp(min=1) + tempting / tempting.sum()).flatten().double().cumsum(0)
    marks = (torch.arange(LOOKS) + torch.rand(1).double()) / LOOKS * odds[-1]
    arenas, lasts = np.divmod(torch.searchsorted(odds, marks).numpy(), reflex.shape[1])
    seen = [
        steps_to_see(reflex[at, last].numpy(), speech[at, : last + 1].numpy())
        for at, last in zip(arenas, lasts, strict=True)
    ]
    return np.stack([arenas, lasts + 1 - seen, lasts], 1)


def batches(looks: np.ndarray, frames: Tensor, heard: Tensor) -> list[Batch]:
    """Looks of about one length go together, the shorter ones with silence before them."""
    looks = looks[np.argsort(looks[:, 1] - looks[:, 2], kind="stable")]
    steps = frames.unflatten(1, (-1, FRAMES_PER_STEP))
    parts = []
    while len(looks):
        lengths = looks[:, 2] + 1 - looks[:, 1]
        count = min(_BATCH_STEPS // lengths[0], (lengths > 0.6 * lengths[0]).sum())
        group, looks = looks[:count], looks[count:]
        arena, first, last = torch.from_numpy(group).T[..., None]
        index = last + 1 + torch.arange(-lengths[0], 0)
        seen = index >= first
        sound = torch.where(seen[..., None, None], steps[arena, index], np.log10(FLOOR))
        with_ear = seen & (torch.rand(len(group), 1) > _WITHOUT_EAR)
        stream = heard[arena, index] * with_ear[..., None]
        parts.append(Batch(group, sound.reshape(len(group), -1, BANDS), stream))
    return parts
