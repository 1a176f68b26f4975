"""What to call each picture cluster. A name is learned once, for every question."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from voice_rl.audio.spectrum import Floats

_CERTAIN = 8.0  # log-odds. No belief goes further, so a few rewards can always turn it.
_LUCK = 0.04  # the chance that a wrong name is rewarded
_RIGHT = 0.9  # the chance that a wholly right answer is


@dataclass
class Names:
    """A bandit for each cluster, whose arms are segments of the dictionary."""

    sound: Callable[[int], Floats]
    candidates: np.ndarray  # (clusters, n) segments
    beliefs: np.ndarray  # (clusters, n) log-odds that each is the name

    @classmethod
    def untried(cls, sound: Callable[[int], Floats], candidates: np.ndarray) -> Names:
        """Earlier candidates are tried first."""
        prior = np.linspace(-1, -2, candidates.shape[1], dtype=np.float32)
        return cls(sound, candidates, np.tile(prior, (len(candidates), 1)))

    def shortlist(self, size: int) -> Names:
        """The likeliest few for each cluster, the best first."""
        kept = np.argsort(-self.beliefs, 1, kind="stable")[:, :size]
        return Names(
            self.sound, *(np.take_along_axis(x, kept, 1) for x in (self.candidates, self.beliefs))
        )

    def best(self, clusters: np.ndarray) -> np.ndarray:
        return np.asarray(self.beliefs.argmax(1)[clusters])

    def say(self, cluster: int, candidate: int) -> Floats:
        return self.sound(int(self.candidates[cluster, candidate]))

    def chance(self, clusters: np.ndarray, said: np.ndarray) -> np.ndarray:
        """That each name is right. `said` is a candidate, or -1 where the thing went unnamed."""
        return np.where(said < 0, 1, expit(self.beliefs[clusters, said]))

    def learn(
        self, clusters: np.ndarray, said: np.ndarray, chosen_well: np.ndarray, rewards: np.ndarray
    ) -> None:
        """Bayes' rule. A name is blamed only as far as the rest of the answer was likely right."""
        rest = chosen_well[:, None] * self.chance(clusters, said)[:, ::-1]
        if_right = np.maximum(_RIGHT * rest, _LUCK)
        ratio = np.where(rewards[:, None] > 0, _RIGHT / _LUCK, (1 - if_right) / (1 - _LUCK))
        np.add.at(self.beliefs, (clusters, said), np.log(ratio) * (said >= 0))
        np.clip(self.beliefs, -_CERTAIN, _CERTAIN, out=self.beliefs)
