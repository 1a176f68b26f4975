"""Trains an agent: first it observes described pictures, then it answers for reward."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import torch

from voice_rl.audio.augmentation import Augmentation
from voice_rl.audio.spectrum import Floats
from voice_rl.dialogue.agent import Agent
from voice_rl.dialogue.chooser import FEATURES, Chooser
from voice_rl.dialogue.names import Names
from voice_rl.dialogue.training.dictionary import focus
from voice_rl.dialogue.training.interface import Prompt, World
from voice_rl.dialogue.training.observing import Observation, observe
from voice_rl.dialogue.training.reinforcing import reinforce
from voice_rl.dialogue.training.seeds import stage_rng
from voice_rl.perception.senses import Sights, hear, principal_view, see

DIALOGUES = 80_000  # in a full training
CANDIDATES = 500  # for each cluster's name
_LOOKS = 128


class Trainer:
    """Observes once, however many agents it trains."""

    def __init__(self, world: World, seed: int) -> None:
        self._world, self._seed = world, seed

    @cached_property
    def sights(self) -> Sights:
        return see(self._world.pictures())

    @cached_property
    def observation(self) -> Observation:
        seen, streams = self.sights.features, self._world.streams
        torch.manual_seed(self._seed)
        return observe(seen, streams, stage_rng(self._seed, "observing"))

    def train(self, augmentation: Augmentation, dialogues: int = DIALOGUES) -> tuple[Agent, int]:
        """A trained agent, and the dialogues that it had. Fewer need fewer recordings."""
        self.observation  # noqa: B018 (A bad photo is found before minutes go into recording.)
        prompts = self._world.prompts(augmentation, min(dialogues / DIALOGUES, 1))
        agent = self.new_agent([prompt.spectrum for prompt in prompts])
        return agent, max(self.rounds(agent, prompts, dialogues))

    def new_agent(self, spectra: Sequence[Floats], focusing: bool = True) -> Agent:
        """An agent that has observed and has overheard these utterances, but knows no meaning."""
        observation, seen = self.observation, self.sights.features
        rng = stage_rng(self._seed, "pupil")  # Seeded results depend on this spelling.
        torch.manual_seed(self._seed)
        nearness = observation.nearness
        if focusing:
            candidates = focus(nearness, CANDIDATES)
        else:
            candidates = focus(rng.random(nearness.shape), nearness.shape[1])
        sound = cache(lambda number: observation.segments[number].sound(self._world.streams))
        overheard = hear([spectra[index] for index in rng.permutation(len(spectra))[:400]])
        looks = seen[rng.permutation(len(seen))[:_LOOKS]]
        likeness = (seen @ looks.T).topk(2).values[:, 1]  # The first may be the picture itself.
        return Agent(
            principal_view(overheard, FEATURES),
            observation.embedding,
            observation.centres,
            looks,
            min(0.85 * float(likeness.min()), 0.6),
            Chooser(len(observation.centres)),
            Names.untried(sound, candidates),
        )

    def rounds(self, agent: Agent, prompts: Sequence[Prompt], dialogues: int) -> Iterator[int]:
        """Trains by reward, and after each round gives the number of dialogues so far."""
        heard = agent.hear([prompt.spectrum for prompt in prompts])
        draws, rng = [prompt.draw_trial for prompt in prompts], stage_rng(self._seed, "talking")
        torch.manual_seed(self._seed)
        yield from reinforce(agent, heard, draws, self.sights, dialogues, rng)
