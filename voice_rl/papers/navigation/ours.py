"""Our learner for the paper's task: from random weights, with reward at the goal only.

It hears the same clips as the published one, explores with the same noise, and has the same
discount and the same 0.4 for a full move. Three things differ, and each can be switched off.

The informed critic. V sees the offset s to the goal, which the actor never does. It is linear in
Gaussian bumps φ(s), so least-squares TD fits it to all steps so far, and one reward shows at once:

    Σ φ(s) (r + γ V(s′) − V(s)) = λ θ,    V(s) = θ · φ(s)

Replay. The actor g predicts, from the sound alone, what a move m gains in the critic's eyes:

    g(sound) · m  ≈  tanh((r + V(s′) − V(s)) / scale)

So g points up the slope of V, and the robot moves along it. This is a regression and needs no
importance weights: steps from before the first reward are judged again by today's critic.

The features. A log-mel spectrum, in which quiet consonants count as much as loud vowels.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.audio.spectrum import WINDOW, Floats, spectrum
from voice_rl.navigation.world import arena
from voice_rl.papers.navigation.arenas import ArenaBatch
from voice_rl.papers.navigation.published import GAMMA, LIMIT, NOISE

ARENAS = 32
RANGE_DB = 60  # below the clip's peak
WIDTH = 48
SURE = 0.2  # A shorter g makes less than a full move.
BUMPS = 9  # along each axis
BUMP_WIDTH = 2.5
RIDGE = 1.0  # λ
UPDATES = 2  # for each step of all arenas
BATCH = 1024  # steps
LEARNING_RATE = 3e-3
SETTLING = 50  # updates, after which the rate has halved

_CENTRES = np.linspace(-arena.SIZE, arena.SIZE, BUMPS)
_STEP = np.dtype([("clip", int), ("s", float, 2), ("m", float, 2), ("r", float), ("s′", float, 2)])


def log_mel(sound: Floats) -> Floats:
    frames = spectrum(np.pad(sound, WINDOW))
    frames = np.maximum(frames, frames.max() - RANGE_DB / 10)
    return (frames - frames.mean()) / frames.std()


class Critic:
    """The value of standing at an offset from the goal. Uninformed, it sees every offset as 0."""

    def __init__(self, informed: bool) -> None:
        self._informed = informed
        self._a, self._b = RIDGE * np.eye(BUMPS**2), np.zeros(BUMPS**2)
        self.theta: np.ndarray = np.zeros(BUMPS**2)

    def _phi(self, s: np.ndarray) -> np.ndarray:
        x, y = np.exp(-(((self._informed * s.T[..., None] - _CENTRES) / BUMP_WIDTH) ** 2) / 2)
        return np.einsum("ni,nj->nij", x, y).reshape(len(s), -1)

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return self._phi(s) @ self.theta

    def learn(self, steps: np.ndarray) -> None:
        phi, going_on = self._phi(steps["s"]), steps["r"] == 0
        self._a += phi.T @ (phi - GAMMA * going_on[:, None] * self._phi(steps["s′"]))
        self._b += phi.T @ steps["r"]
        self.theta = np.linalg.solve(self._a, self._b)

    def gains(self, steps: np.ndarray) -> np.ndarray:
        """Squashed, or the few steps beside the goal would outweigh all the others."""
        gain = np.where(steps["r"] == 0, self(steps["s′"]), steps["r"]) - self(steps["s"])
        return np.tanh(gain / (np.abs(gain).mean() + 1e-12))


class Actor(nn.Module):
    """Two convolutions over time, and the most that each channel has heard in the word."""

    FRAMES_PER_STEP = 8

    def __init__(self, spectra: Sequence[Floats]) -> None:
        super().__init__()
        padded = nn.utils.rnn.pad_sequence([torch.from_numpy(x) for x in spectra], True)
        self._spectra = F.avg_pool1d(padded.mT, 2, ceil_mode=True).contiguous()
        starts = torch.arange(0, padded.shape[1], self.FRAMES_PER_STEP)
        self.sounding = starts < torch.tensor([len(x) for x in spectra])[:, None]
        self.ear = nn.Sequential(
            nn.Conv1d(padded.shape[2], WIDTH, 5, stride=2, padding=2),
            nn.ReLU(),
            nn.Conv1d(WIDTH, WIDTH, 5, stride=2, padding=2),
            nn.ReLU(),
        )
        self.g = nn.Linear(WIDTH, 2)
        for parameter in self.g.parameters():
            nn.init.zeros_(parameter)

    def hidden(self, clips: np.ndarray) -> Tensor:
        """Shaped (clips, steps, WIDTH)."""
        heard = self.ear(self._spectra[clips]) * self.sounding[clips][:, None]
        return F.layer_norm(heard.cummax(2).values.mT, [WIDTH])

    def forward(self, clips: np.ndarray) -> Tensor:
        distinct, places = np.unique(clips, return_inverse=True)
        return self.g.forward(self.hidden(distinct)[:, -1])[places]


def _move_along(g: Tensor) -> np.ndarray:
    return (LIMIT * F.normalize(g, dim=-1, eps=SURE)).numpy()


class Ours:
    arenas = ARENAS

    def __init__(
        self,
        sounds: Sequence[Floats],
        rng: np.random.Generator,
        informed: bool = True,
        replay: bool = True,
        features: Callable[[Floats], Floats] = log_mel,
    ) -> None:
        torch.manual_seed(rng.integers(2**63))
        self.actor, self.critic = Actor([features(sound) for sound in sounds]), Critic(informed)
        self._rng, self._replay = rng, replay
        self._steps = np.empty(0, _STEP)
        self._optimizer = torch.optim.Adam(
            self.actor.parameters(), LEARNING_RATE, (0.9, 0.99), fused=True
        )
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer, lambda update: 1 / (1 + update / SETTLING)
        )

    def step(self, world: ArenaBatch) -> None:
        """In every arena, hears a word and moves. Then learns."""
        new = np.empty(ARENAS, _STEP)
        new["clip"], new["s"] = world.heard, world.offset
        new["m"] = self._act(world.heard) + self._rng.uniform(-NOISE, NOISE, (ARENAS, 2))
        new["r"], _, new["s′"] = world.step(new["m"])
        self._steps = np.concatenate([self._steps, new]) if self._replay else new
        self.critic.learn(new)
        if self.critic.theta.any():  # Until the first reward there is nothing to learn.
            for _ in range(UPDATES):
                size = min(BATCH, len(self._steps))
                self._improve(self._rng.choice(self._steps, size, replace=False))

    def _improve(self, steps: np.ndarray) -> None:
        m, gain = (torch.tensor(x).float() for x in (steps["m"], self.critic.gains(steps)))
        self._optimizer.zero_grad()
        F.mse_loss((self.actor(steps["clip"]) * m).sum(1), gain).backward()
        self._optimizer.step()
        self._schedule.step()

    @torch.no_grad()
    def _act(self, clips: np.ndarray) -> np.ndarray:
        return _move_along(self.actor(clips))

    def actions(self) -> np.ndarray:
        """For every clip, without noise."""
        return self._act(np.arange(len(self.actor.sounding)))

    @torch.no_grad()
    def listen(self, clip: int) -> tuple[Floats, Floats]:
        """The last hidden layer and the outputs, at every step of the word."""
        hidden = self.actor.hidden(np.array([clip]))[0, self.actor.sounding[clip]]
        return hidden.numpy(), _move_along(self.actor.g(hidden))
