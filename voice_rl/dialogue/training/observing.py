"""What the default agent learns before any reward, from pictures and the speech about them.

It is given no text, no names of folders and no word boundaries.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.cluster.hierarchy import fcluster, linkage
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.audio.spectrum import Floats, spectrum
from voice_rl.dialogue.sizes import EMBEDDING, MOST_CLUSTERS
from voice_rl.dialogue.training import dictionary
from voice_rl.dialogue.training.dictionary import Segment
from voice_rl.dialogue.training.grounding import ground
from voice_rl.dialogue.training.segmentation import es_kmeans
from voice_rl.perception.senses import SEEN, hear, principal_view, through

_FEATURES = 64
_SEGMENTED = 24  # of those features
_SAME_THING = 0.4  # cosine distance
_LONGEST_NAME = 80  # frames
_MEANS_PER_CLUSTER = 3
_ALIKE = 0.15  # in cosine, below the stream that sounds the most like it
_STRETCH = (20, 80)  # frames of a description that are grounded at once
_CLEAN_CUT, _VARIETY = 0.3, 0.05  # beside cosines
_UPDATES = 1000
_BATCH = 128


@dataclass(frozen=True)
class Observation:
    embedding: Tensor  # the affine map from the eye's features to the grounded space
    centres: Tensor  # of the picture clusters in that space
    cuts: list[np.ndarray]  # of each stream, in frames
    segments: list[Segment]
    nearness: np.ndarray  # (clusters, segments)


def observe(seen: Tensor, streams: Sequence[Floats], rng: np.random.Generator) -> Observation:
    """`seen[i]` is what the eye made of a picture, and `streams[i]` what was said about it."""
    spectra = [spectrum(np.pad(stream, (0, 4 * dictionary.FRAME))) for stream in streams]
    view = principal_view(hear(spectra[:: -(-len(spectra) // 48)]), _FEATURES)
    loudness = list(map(dictionary.loudness, streams))
    heard = [x[: len(y)].float() for x, y in zip(hear(spectra, view), loudness, strict=True)]

    embedding, sound = _grounded(seen, heard)
    centres = _cluster(F.normalize(through(embedding, seen)))
    words = _MEANS_PER_CLUSTER * len(centres)
    cuts = es_kmeans([x[:, -_SEGMENTED:] for x in heard], loudness, words, rng)
    # A name may have been cut in two or three, as "sweet potato" should be.
    segments = dictionary.segments(cuts, 3, _LONGEST_NAME)
    with torch.no_grad():
        spoken = sound(torch.stack([heard[stream][a:b].mean(0) for stream, a, b in segments]))
    nearness = (centres @ F.normalize(spoken).T).numpy()
    # What was cut in a pause is a whole word, and sounds like one.
    edges = [max(loudness[s][a], loudness[s][b - 1]) for s, a, b in segments]
    nearness += _CLEAN_CUT * np.clip(-np.array(edges) / 3, 0, 1)
    nearness += rng.normal(0, _VARIETY, len(segments))  # or copies of one sound would lead
    return Observation(embedding, centres, cuts, segments, nearness)


def _grounded(seen: Tensor, heard: Sequence[Tensor]) -> tuple[Tensor, nn.Module]:
    """The map from the eye's features, and the network that takes a stretch of sound's mean there.

    A picture is paired with any stream that sounds like its own, and both get noise. Otherwise a
    few pictures would be told apart by which stream each came with, and one thing would split.
    """
    mean, scale = seen.mean(0), seen.std(0).mean() + 1e-6
    picture = nn.Linear(SEEN, EMBEDDING)
    sound = nn.Sequential(nn.Linear(_FEATURES, 128), nn.SiLU(), nn.Linear(128, EMBEDDING))
    sums = F.pad(torch.cat(list(heard)).cumsum(0), (0, 0, 1, 0))
    lengths = torch.tensor(list(map(len, heard)))
    starts = lengths.cumsum(0) - lengths
    means = F.normalize(torch.stack([x.mean(0) for x in heard]))
    likeness = means @ means.T
    alike = (likeness >= likeness.topk(2).values[:, 1:] - _ALIKE).float()

    def embedded_batch() -> tuple[Tensor, Tensor]:
        rows = torch.randperm(len(seen))[:_BATCH]
        streams = torch.multinomial(alike[rows], 1)[:, 0]
        length = torch.randint(*_STRETCH, rows.shape).minimum(lengths[streams])
        first = starts[streams] + (torch.rand(len(rows)) * (lengths[streams] - length)).long()
        said = (sums[first + length] - sums[first]) / length[:, None]
        said += 0.5 * said.std() * torch.randn_like(said)
        return sound(said), picture(F.dropout((seen[rows] - mean) / scale, 0.5))

    ground(nn.ModuleList([picture, sound]), embedded_batch, _UPDATES, 3e-3)
    weight = picture.weight.detach().T / scale
    return torch.cat([weight, picture.bias.detach() - mean[None] @ weight]), sound


def _cluster(pictures: Tensor) -> Tensor:
    """The centres of as many clusters as there seem to be things, the largest first."""
    tree = linkage(pictures.numpy(), "average", "cosine")
    members = F.one_hot(torch.from_numpy(fcluster(tree, _SAME_THING, "distance") - 1).long()).T
    sizes = members.sum(1)
    kept = sizes.argsort(descending=True, stable=True)[:MOST_CLUSTERS]
    kept = kept[sizes[kept] >= min(2, int(sizes.median()))]  # A lone odd picture is no new thing.
    return F.normalize(members[kept].float() @ pictures)
