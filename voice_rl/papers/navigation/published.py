"""The learner of Egoshi and Shibata, as published. Numbers in brackets are their equations."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import soxr
from numba import njit
from scipy.signal import spectrogram

from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.papers.navigation.arenas import ArenaBatch

SAMPLING_HZ = 44_100
WINDOW = 2048  # samples
HOP = 512  # samples
INPUTS, HIDDEN, OUTPUTS = 1024, 100, 3  # The outputs are A_x, A_y and V.

GAMMA = 0.9
ALPHA = 0.5
NOISE = 0.5  # R is uniform in ±NOISE.
LIMIT = 0.4  # of every target
SELF_FEEDBACK = 4.0
ETA = {"w1": 1.0, "w2": 1.0, "w_fb": 0.1, "w3": 1.0, "w4": 1.0}
HALF_LIFE = 10_000  # episodes


def features(sound: Floats) -> Floats:
    """S, shaped (frames, INPUTS): the magnitude spectrum, scaled by its maximum."""
    sound = soxr.resample(sound, RATE_HZ, SAMPLING_HZ)
    sound = np.pad(sound, (0, max(WINDOW - len(sound), 0)))
    *_, bins = spectrogram(
        sound, 1, "hamming", WINDOW, WINDOW - HOP, detrend=False, mode="magnitude"
    )
    magnitude = bins[:INPUTS].T
    return np.ascontiguousarray(magnitude / magnitude.max(), np.float32)


def f(u: Floats) -> Floats:
    """(2): sigmoid − 0.5, in a form that cannot overflow."""
    return np.asarray(np.tanh(u / 2) / 2)


def slope(o: Floats) -> Floats:
    """f′(u), from o = f(u)."""
    return 0.25 - o * o


@njit(cache=True)  # type: ignore[untyped-decorator]
def _feed_back(u: Floats, w_fb: Floats) -> Floats:
    """(1) and (2) for the recurrent layer, which is at rest before each word."""
    o = np.empty_like(u)
    for t in range(len(u)):
        o[t] = 1 / (1 + np.exp(-(u[t] + w_fb @ o[t - 1] if t else u[t]))) - 0.5
    return o


@njit(cache=True)  # type: ignore[untyped-decorator]
def _back_through_time(last: Floats, slopes: Floats, w_fb: Floats) -> Floats:
    """−∂E/∂u of the recurrent layer at every frame, from −∂E/∂o at the last."""
    d = np.empty_like(slopes)
    d[-1] = last * slopes[-1]
    for t in range(len(d) - 2, -1, -1):
        d[t] = (d[t + 1] @ w_fb) * slopes[t]
    return d


class Published:
    """A 1024-100-100-100-3 network without biases, whose middle layer feeds back on itself."""

    arenas = 1

    def __init__(self, sounds: Sequence[Floats], rng: np.random.Generator) -> None:
        self.spectra, self._rng = [features(sound) for sound in sounds], rng
        # Table 1
        self.weights = {
            name: rng.uniform(-1, 1, (HIDDEN, inputs)).astype(np.float32)
            for name, inputs in [("w1", INPUTS), ("w2", HIDDEN), ("w3", HIDDEN)]
        }
        # The paper gives only the diagonal. With U[−1, 1] beside it, learning is far slower.
        self.weights["w_fb"] = SELF_FEEDBACK * np.eye(HIDDEN, dtype=np.float32)
        self.weights["w4"] = np.zeros((OUTPUTS, HIDDEN), np.float32)

    def forward(self, clip: int) -> tuple[Floats, ...]:
        """(1): the input, and each layer's output, at every frame."""
        w, s = self.weights, self.spectra[clip]
        o1 = f(s @ w["w1"].T)
        o2 = _feed_back(o1 @ w["w2"].T, w["w_fb"])
        o3 = f(o2 @ w["w3"].T)
        return s, o1, o2, o3, f(o3 @ w["w4"].T)

    def descend(self, layers: tuple[Floats, ...], target: np.ndarray, episodes: int) -> None:
        """(6): one step down E = ½ Σ (T − o)² at the last frame, back to the word's start."""
        w, (s, o1, o2, o3, o4) = self.weights, layers
        d4 = (target.astype(np.float32) - o4[-1]) * slope(o4[-1])
        d3 = (d4 @ w["w4"]) * slope(o3[-1])
        d2 = _back_through_time(d3 @ w["w3"], slope(o2), w["w_fb"])
        d1 = (d2 @ w["w2"]) * slope(o1)
        for name, d, o in [
            ("w4", d4[None], o3[-1:]),
            ("w3", d3[None], o2[-1:]),
            ("w_fb", d2[1:], o2[:-1]),
            ("w2", d2, o1),
            ("w1", d1, s),
        ]:
            eta = ETA[name] / 2 ** (episodes // HALF_LIFE)
            w[name] += (eta * d.T) @ o

    def step(self, world: ArenaBatch) -> None:
        """Hears a word, moves, and learns."""
        episodes, clip = len(world.lengths), world.heard[0]
        layers = self.forward(clip)
        a, v = layers[-1][-1, :2], layers[-1][-1, 2]
        noise = self._rng.uniform(-NOISE, NOISE, 2)
        (reward,), (ended,), _ = world.step(a + noise)
        v_next = 0 if ended else self.forward(world.heard[0])[-1][-1, 2]
        td_error = reward + GAMMA * v_next - v  # (3)
        t_a = self.action_target(clip, a + ALPHA * td_error * noise)  # (4)
        t_v = v + td_error  # (5)
        self.descend(layers, np.clip([*t_a, t_v], -LIMIT, LIMIT), episodes)

    def action_target(self, clip: int, reinforced: np.ndarray) -> np.ndarray:
        return reinforced

    def listen(self, clip: int) -> tuple[Floats, Floats]:
        """The last hidden layer and the outputs, at every frame."""
        *_, hidden, outputs = self.forward(clip)
        return hidden, outputs

    def actions(self) -> np.ndarray:
        """For every clip, without noise."""
        return np.array([self.listen(clip)[1][-1, :2] for clip in range(len(self.spectra))])


class Supervised(Published):
    """The paper's comparison: the same network, told the ideal action for each clip."""

    def __init__(self, sounds: Sequence[Floats], rng: np.random.Generator, ideal: np.ndarray):
        super().__init__(sounds, rng)
        self._ideal = ideal

    def action_target(self, clip: int, reinforced: np.ndarray) -> np.ndarray:
        return self._ideal[clip]
