"""Training the ear, without labels: from speech in a noisy home, to predict the features that
Whisper's encoder gives for the same speech when it is clean.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from scipy import linalg
from torch import Tensor
from torch.nn import functional as F
from torch.utils.data import DataLoader, Dataset

from voice_rl.audio.augmentation import SPEECH_DB, Augmentation, add_at, any_of, faster
from voice_rl.audio.files import on_disk
from voice_rl.audio.loudness import audible, decibels, word_span
from voice_rl.audio.spectrum import FRAMES_PER_STEP, HOP, RATE_HZ, STEP, Floats, spectrum
from voice_rl.navigation.training.checkpoints import Checkpoint
from voice_rl.navigation.training.optimizers import optimizers_for, schedule
from voice_rl.perception.arithmetic import fast_arithmetic
from voice_rl.perception.ear_network import EarNetwork
from voice_rl.perception.sizes import FEATURE_DELAY, FEATURES, SPEECH_DELAY
from voice_rl.perception.whisper import FRAMES_PER_FEATURE, WhisperFeatures
from voice_rl.progress import track

STEPS = 80  # of one training sound
BATCH = 48
LEARNING_RATE = 3e-3
_WHISPER_HOP = FRAMES_PER_FEATURE * HOP
_PIECE = 4 * RATE_HZ


@dataclass
class _Speech:
    samples: Floats
    voiced: np.ndarray  # for each of Whisper's frames
    features: np.ndarray


class _Examples(Dataset[tuple[Floats, Floats, Floats, Floats]]):
    """Each example is a spectrum, and for each step the target, voicing and weight."""

    def __init__(self, groups: list[list[_Speech]], augmentation: Augmentation, seed: int) -> None:
        self._groups, self._augmentation, self._seed = groups, augmentation, seed

    def __getitem__(self, index: int) -> tuple[Floats, Floats, Floats, Floats]:
        rng = np.random.default_rng([self._seed, index])
        sound = np.zeros(STEPS * STEP, np.float32)
        target = np.zeros((STEPS, self._groups[0][0].features.shape[1]), np.float32)
        voiced, weight = np.zeros(STEPS, np.float32), np.full(STEPS, 0.1, np.float32)
        at = int(rng.uniform(-0.2, 0.6 if rng.random() < 0.9 else 5) * RATE_HZ)
        while at < len(sound):
            group = any_of(self._groups, rng)
            speech, rate = any_of(group, rng), np.exp(rng.uniform(-0.17, 0.17))
            kept = rng.uniform(0.2, 0.6) * _PIECE if len(speech.samples) > _PIECE / 2 else _PIECE
            skip = rng.integers(max(len(speech.samples) - int(kept), 0) + 1)
            samples = faster(speech.samples[skip : skip + int(kept)], rate)
            add_at(sound, samples * np.float32(10 ** rng.uniform(-0.15, 0.15)), at)
            offsets = (np.arange(STEPS) + 0.5) * STEP - at
            steps = np.flatnonzero((offsets >= 0) & (offsets < len(samples)))
            frames = ((offsets[steps] * rate + skip) / _WHISPER_HOP).astype(int)
            frames = np.minimum(frames, len(speech.voiced) - 1)
            near = np.convolve(speech.voiced, np.ones(9))[4:][frames] > 0
            voiced[steps] = speech.voiced[frames]
            target[steps[near]], weight[steps[near]] = speech.features[frames[near]], 1
            at += len(samples) + int(rng.exponential(0.12) * RATE_HZ)
        talk_db = rng.uniform(7, 22) if rng.random() < 0.15 else None
        if talk_db is not None:
            weight = np.floor(weight)  # Between the words, the talk is speech too.
        return self._augmentation.hear(sound, rng, talk_db), target, voiced, weight


def _pieces(sounds: Sequence[Floats]) -> Iterator[Floats]:
    """At the level that augmentation expects, and in a few lengths, so that they batch."""
    for sound in sounds:
        for piece in np.array_split(sound, -(-len(sound) // _PIECE)):
            start, end = word_span(piece)
            piece = piece * np.float32(10 ** ((SPEECH_DB - decibels(piece[start:end])) / 20))
            yield np.pad(piece, (0, -len(piece) % (5 * STEP)))


def _encoded(sounds: Sequence[Floats], whisper: WhisperFeatures, view: Tensor) -> list[_Speech]:
    batches = []
    for _, alike in groupby(sorted(on_disk(_pieces(sounds)), key=len), len):
        pieces = list(alike)
        batches += [pieces[start : start + 16] for start in range(0, len(pieces), 16)]
    speech = []
    for batch in track(batches, "Listening with Whisper's encoder"):
        features = whisper(torch.tensor(np.stack([spectrum(piece) for piece in batch])))
        features = (features @ view[:-1] + view[-1]).transpose(1, 2)
        features = F.avg_pool1d(features, 3, 1, 1, count_include_pad=False).transpose(1, 2)
        for piece, rows in zip(batch, features.half().numpy(), strict=True):
            voiced = audible(np.trim_zeros(piece, "b") if piece.any() else piece)
            voiced = np.pad(voiced, (0, len(piece) // HOP - len(voiced)))
            speech.append(_Speech(piece, voiced.reshape(-1, FRAMES_PER_FEATURE).max(1), rows))
    return speech


def _steadiest_view(
    sources: Sequence[Sequence[Floats]], augmentation: Augmentation, whisper: WhisperFeatures
) -> Tensor:
    """The affine map to the directions that vary most with speech and least with voice and room.

    This is linear discriminant analysis, with each frame and its distorted copy as one class.
    """
    rng = np.random.default_rng(0)
    whole = torch.eye(1025)[:, :-1]
    chosen = [sounds[i][:_PIECE] for sounds in sources for i in rng.permutation(len(sounds))[:500]]
    examples = _Examples([_encoded(chosen, whisper, whole)], augmentation, 0)
    clean, changes = [], []
    for index in track(range(min(len(chosen), 1000)), "Finding steady features"):
        frames, target, voiced, _ = examples[index]
        heard = F.avg_pool1d(whisper(torch.tensor(frames[None])).transpose(1, 2), 2)[0].T.numpy()
        clean.append(target[voiced > 0])
        changes.append((heard - target)[voiced > 0])
    x, change = np.concatenate(clean), np.concatenate(changes)
    within = change.T @ change / len(change)
    within += 0.1 * within.diagonal().mean() * np.eye(len(within))
    spread, directions = linalg.eigh(np.cov(x.T), within)
    view = (directions[:, -FEATURES:] / np.sqrt(spread[-FEATURES:]))[:, ::-1]
    return torch.tensor(np.vstack([view, -x.mean(0) @ view]), dtype=torch.float32)


def distil(
    sources: Sequence[Sequence[Floats]],
    augmentation: Augmentation,
    updates: int,
    checkpoint_path: Path | None,
) -> EarNetwork:
    """Returns a new ear. Each source of speech is heard equally often, whatever its size."""
    torch.manual_seed(0)
    ear = EarNetwork()
    optimizers = optimizers_for(ear)
    job = f"ear {[len(sounds) for sounds in sources]} {updates}"
    checkpoint = Checkpoint(checkpoint_path, job, ear, optimizers)
    first = checkpoint.resume().get("updates", 0)

    whisper = WhisperFeatures()
    view = _steadiest_view(sources, augmentation, whisper)
    examples = _Examples([_encoded(sounds, whisper, view) for sounds in sources], augmentation, 1)
    batches = DataLoader(
        examples, BATCH, sampler=range(first * BATCH, updates * BATCH), num_workers=1
    )
    for update, batch in enumerate(track(batches, "Training the ear"), first):
        schedule(optimizers, LEARNING_RATE, update / updates)
        ear.zero_grad()
        _loss(ear, *batch).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(ear.parameters(), 1.0)
        for optimizer in optimizers:
            optimizer.step()
        checkpoint.save_if_due(updates=update + 1)
    return ear


def _loss(
    ear: EarNetwork, frames: Tensor, target: Tensor, voiced: Tensor, weight: Tensor
) -> Tensor:
    # Hiding a few bands keeps the ear from leaning on any one of them.
    bands = torch.arange(frames.shape[2]) - torch.randint(frames.shape[2], (len(frames), 1, 1))
    hidden = (bands >= 0) & (bands < torch.randint(-8, 9, (len(frames), 1, 1)))
    frames = torch.where(hidden, frames.mean(2, keepdim=True), frames)
    with fast_arithmetic():
        heard = ear.whole(frames[:, : STEPS * FRAMES_PER_STEP])
        features, speech = ear.features(heard).float(), ear.speech(heard).float()[..., 0]
    error = (features[:, FEATURE_DELAY:] - target[:, :-FEATURE_DELAY]).square().mean(2)
    voicing = F.binary_cross_entropy_with_logits(
        speech[:, SPEECH_DELAY:], voiced[:, :-SPEECH_DELAY], (weight > 0)[:, :-SPEECH_DELAY].float()
    )
    return (error * weight[:, :-FEATURE_DELAY]).sum() / weight.sum().clamp(min=1) + 0.15 * voicing
