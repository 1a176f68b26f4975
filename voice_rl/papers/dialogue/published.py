"""The published agent, from random weights and with no pretrained part.

Observing: ES-KMeans cuts the joined descriptions into segments. Two ResNets ground sound in
pictures with a triplet loss. K-means clusters the pictures, and the segments nearest to each centre
form the dictionary.

Talking: the state joins both pictures, the question and the preferred colour, and an action is one
segment of the dictionary:

    s = x_I1 ⊕ x_I2 ⊕ x_a ⊕ s_in        (2)
    Q(s, a; θ) = σ(g_c(s))[a]           (3)

where σ is the softmax. Only the segments of the two clusters in view take part in it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from scipy.fft import dct
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.models import get_model
from torchvision.transforms import v2

from voice_rl.audio.loudness import phrase
from voice_rl.audio.spectrum import Floats, spectrum
from voice_rl.dialogue.training import dictionary
from voice_rl.dialogue.training.dictionary import Segment
from voice_rl.dialogue.training.grounding import ground
from voice_rl.dialogue.training.segmentation import es_kmeans
from voice_rl.papers.dialogue.sizes import Sizes
from voice_rl.perception.arithmetic import fast_arithmetic

FEATURES = 50
EXPLORATION = 0.1
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_FRAMES = 160  # Every sound is padded or cut to 1.6 s.
_MEANS = 48  # of ES-KMeans
_BATCH = 48


def cut(streams: Sequence[Floats], rng: np.random.Generator) -> list[np.ndarray]:
    """ES-KMeans on 13 MFCCs."""
    loudness = list(map(dictionary.loudness, streams))
    cepstra = [dct(_levels(spectrum(x)))[:, :13] for x in streams]
    whole = np.concatenate(cepstra)
    frames = [torch.from_numpy((x - whole.mean(0)) / whole.std(0)).T for x in cepstra]
    return es_kmeans([F.avg_pool1d(x, 2).T for x in frames], loudness, _MEANS, rng)


def _levels(frames: Floats) -> Floats:
    """From 0, at 45 dB below the peak, to 1."""
    return np.maximum(frames - frames.max() + 4.5, 0) / 4.5


class Senses(nn.Module):
    """The two ResNets."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.eye, self.ear = (get_model(sizes.network, num_classes=FEATURES) for _ in range(2))
        self.ear.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False)
        self.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def pictures(self, pictures: Iterable[np.ndarray]) -> Tensor:
        resize = v2.Resize([self.sizes.picture_side] * 2)
        return torch.stack([resize(torch.tensor(x).permute(2, 0, 1)) for x in pictures])

    def spectrograms(self, spectra: Iterable[Floats]) -> Tensor:
        levels = [torch.from_numpy(_levels(frames)).T for frames in spectra]
        padded = torch.stack([F.pad(x, (0, _FRAMES - x.shape[1])) for x in levels])
        return F.avg_pool2d(padded[:, None], self.sizes.spectrum_pooling)

    def learn(self, pictures: Tensor, descriptions: Sequence[Sequence[Floats]]) -> None:
        """`descriptions[i]` came with `pictures[i]`."""
        said = torch.stack(
            [self.spectrograms(spectrum(phrase(x)) for x in some) for some in descriptions]
        )
        crop = v2.RandomResizedCrop(self.sizes.picture_side, (0.4, 1.0))
        vary = v2.Compose([crop, v2.RandomHorizontalFlip(), v2.RandomVerticalFlip()])

        def embedded_batch() -> tuple[Tensor, Tensor]:
            rows = torch.randperm(len(pictures))[:_BATCH]
            sounds = said[rows, torch.randint(said.shape[1], (len(rows),))]
            seen = torch.stack([vary(picture) for picture in pictures[rows]]) / 255
            return _run(self.ear, sounds), _run(self.eye, seen)

        ground(self, embedded_batch, self.sizes.grounding_updates, 1e-3)

    @torch.no_grad()
    def see(self, pictures: Tensor) -> Tensor:
        return torch.cat([_run(self.eye, x / 255).cpu() for x in pictures.split(_BATCH)])

    @torch.no_grad()
    def hear(self, spectra: Iterable[Floats]) -> Tensor:
        return torch.cat(
            [_run(self.ear, x).cpu() for x in self.spectrograms(spectra).split(_BATCH)]
        )


def _run(network: nn.Module, x: Tensor) -> Tensor:
    with fast_arithmetic():
        return network(x.to(DEVICE, memory_format=torch.channels_last)).float()


def focus(
    senses: Senses, x_i: Tensor, streams: Sequence[Floats], rng: np.random.Generator
) -> tuple[Tensor, list[Segment]]:
    """The centres of the picture clusters, and the dictionary: each cluster's segments in turn."""
    sizes = senses.sizes
    segments = dictionary.segments(cut(streams, rng), 2, _FRAMES // 2)  # Some names are two words.
    spoken = F.normalize(senses.hear(spectrum(x.sound(streams)) for x in segments))
    points = F.normalize(x_i).numpy()
    means = kmeans2(points, min(sizes.clusters, len(points)), 30, minit="++", seed=rng)[0]
    centres = F.normalize(torch.from_numpy(means).float())
    nearest = dictionary.focus((centres @ spoken.T).numpy(), sizes.segments_per_cluster)
    return centres, [segments[number] for number in nearest.flatten()]


class Talker:
    """Q, learned from dialogues of one step each."""

    def __init__(self, centres: Tensor, actions: int, x_i: Tensor, x_a: Tensor) -> None:
        """`x_i` and `x_a` are features of some pictures and questions, to scale the state by."""
        self._centres = centres
        self._owner = torch.arange(actions) // (actions // len(centres))
        parts = [(x.mean(0), x.std(0).mean() + 1e-3) for x in (x_i, x_i, x_a)]
        self._mean = torch.cat([*(mean for mean, _ in parts), torch.full([3], 0.5)])
        self._scale = torch.cat([*(x.expand(FEATURES) for _, x in parts), torch.full([3], 0.1)])
        self.g_c = nn.Sequential(
            nn.Linear(3 * FEATURES + 3, 256),
            nn.ReLU(),
            nn.Linear(256, 128),
            nn.ReLU(),
            nn.Linear(128, actions),
        ).to(DEVICE)
        self._optimizer = torch.optim.AdamW(self.g_c.parameters(), 1e-3, fused=True)

    def q(self, x_i: Tensor, x_a: Tensor, s_in: Tensor) -> tuple[Tensor, Tensor]:
        """Q for every action, and which of them are in view. `x_i` is (dialogues, 2, FEATURES)."""
        s = torch.cat([x_i.flatten(1), x_a, s_in], 1)
        left, right = (x_i @ self._centres.T).argmax(2, keepdim=True).unbind(1)
        in_view = (self._owner == left) | (self._owner == right)
        g = self.g_c(((s - self._mean) / self._scale).to(DEVICE)).cpu()
        return g.masked_fill(~in_view, -torch.inf).softmax(1), in_view

    @staticmethod
    def explore(q: Tensor, in_view: Tensor) -> Tensor:
        odds = (1 - EXPLORATION) * q.detach() + EXPLORATION * in_view / in_view.sum(1, True)
        return torch.searchsorted(total := odds.cumsum(1), torch.rand(len(q), 1) * total[:, -1:])[
            :, 0
        ]

    def learn(self, q: Tensor, a: Tensor, r: Tensor) -> None:
        """A dialogue ends with its answer, so the target of Q(s, a) is the reward itself."""
        self._optimizer.zero_grad()
        F.binary_cross_entropy(q[range(len(a)), a].clamp(1e-9, 1 - 1e-6), r).backward()
        self._optimizer.step()
