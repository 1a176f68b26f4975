"""The default agent's pretrained eye and ear. Both are frozen, and neither gives it any text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torchvision.transforms.v2.functional import normalize
from transformers import Dinov2Model

from voice_rl.audio.spectrum import Floats
from voice_rl.perception.arithmetic import fast_arithmetic
from voice_rl.perception.photos import mean_colour
from voice_rl.perception.whisper import WhisperFeatures
from voice_rl.pretrained import DINOV2
from voice_rl.progress import track

SEEN = 768  # features of a picture
HEARD = 1024  # features of 20 ms of sound
_BATCH = 8


class Sights(NamedTuple):
    features: Tensor  # (pictures, SEEN), of length one
    colours: Tensor  # (pictures, 3)


@cache
def _eye() -> Dinov2Model:
    return DINOV2.load(Dinov2Model).eval()


_ear = cache(WhisperFeatures)


@torch.no_grad()
def see(pictures: Iterable[np.ndarray]) -> Sights:
    """DINOv2's summary of each picture beside the mean of its patches, and its mean colour."""
    colours: list[np.ndarray] = []
    features, pictures = [], iter(pictures)
    while batch := list(islice(pictures, _BATCH)):
        x = torch.from_numpy(np.stack(batch)).permute(0, 3, 1, 2) / 255
        with fast_arithmetic():
            tokens = _eye()(normalize(x, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]))[0].float()
        features.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1))
        colours += map(mean_colour, batch)
    return Sights(F.normalize(torch.cat(features)), torch.from_numpy(np.stack(colours)))


def hear(spectra: Sequence[Floats], view: Tensor | None = None) -> list[Tensor]:
    """Whisper's encoder on each spectrum, less its last few frames, so that similar ones batch.

    `view` is an affine map from `principal_view`.
    """
    lengths = [len(frames) // 8 * 8 for frames in spectra]
    batches = []
    for length, group in groupby(np.argsort(lengths).tolist(), lengths.__getitem__):
        alike = list(group)
        batches += [(length, alike[at : at + _BATCH]) for at in range(0, len(alike), _BATCH)]
    heard: dict[int, Tensor] = {}
    for length, batch in track(batches, "Listening"):
        frames = torch.from_numpy(np.stack([spectra[index][:length] for index in batch]))
        x = _ear()(frames - frames.amax((1, 2), keepdim=True) + 1)  # the same at any gain
        heard.update(zip(batch, (x if view is None else through(view, x)).half(), strict=True))
    return [heard[index] for index in range(len(spectra))]


def principal_view(heard: Sequence[Tensor], size: int) -> Tensor:
    """The affine map to the `size` directions that vary most, each scaled to vary alike."""
    x = torch.cat(list(heard)).float()
    spread, directions = torch.linalg.eigh(x.T.cov())
    view = directions[:, -size:] / (spread[-size:] + 1e-3).sqrt()
    return torch.cat([view, -x.mean(0, keepdim=True) @ view])


def through(view: Tensor, x: Tensor) -> Tensor:
    return x.float() @ view[:-1] + view[-1]
