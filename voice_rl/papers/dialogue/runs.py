"""One experiment, for the published agent or for ours."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from voice_rl.dialogue.training.dictionary import Segment
from voice_rl.dialogue.world.partner import Scene
from voice_rl.papers.dialogue import published
from voice_rl.papers.dialogue.sizes import Sizes
from voice_rl.papers.dialogue.task import Experiment, Outcome, Task, spectra
from voice_rl.papers.folder import Folder
from voice_rl.perception.arithmetic import without_denormals
from voice_rl.progress import track

_BATCH = 81
_POINTS = 100  # on a curve


def ours(task: Task, experiment: Experiment, dialogues: int, focusing: bool = True) -> Outcome:
    world, items = task.world, task.items("training", experiment)
    agent = task.trainer.new_agent(spectra(items), focusing)
    validation, test = (
        evaluation.scorer(agent, task.items(split, experiment), world.judge)
        for split, evaluation in task.evaluations.items()
    )
    prompts = [world.prompt(item.question, item.utterances[0]) for item in items]
    rounds = task.trainer.rounds(agent, prompts, dialogues)
    curve = [(so_far, validation().mean()) for so_far in rounds]
    return Outcome(float(test().mean()), np.array(curve))


class PublishedRuns:
    """Observing is done once for all five experiments, and kept in the folder."""

    def __init__(self, task: Task, sizes: Sizes, folder: Folder) -> None:
        self._task, self._sizes, self._folder = task, sizes, folder

    @cached_property
    def _observed(self) -> dict[str, Tensor]:
        if not (arrays := self._folder.read_arrays("work/observed.safetensors")):
            arrays = self._observe()
            self._folder.write_arrays("work/observed.safetensors", arrays)
        return {name: torch.tensor(x) for name, x in arrays.items()}

    def _observe(self) -> dict[str, np.ndarray]:
        task, world = self._task, self._task.world
        torch.manual_seed(world.seed)
        senses = published.Senses(self._sizes)
        partners = {
            "training": world.partner,
            **{k: x.partner for k, x in task.evaluations.items()},
        }
        pictures = {split: senses.pictures(x.pictures()) for split, x in partners.items()}
        if weights := self._folder.read_arrays("work/senses.safetensors"):
            senses.eval().load_state_dict({key: torch.tensor(x) for key, x in weights.items()})
        else:
            senses.learn(pictures["training"], world.descriptions)
            weights = {key: x.cpu().numpy() for key, x in senses.state_dict().items()}
            self._folder.write_arrays("work/senses.safetensors", weights)
        found = {f"x_i {split}": senses.see(x) for split, x in pictures.items()}
        found |= {f"x_a {split}": senses.hear(spectra(task.items(split))) for split in partners}
        rng = world.rng("published")
        found["centres"], segments = published.focus(
            senses, found["x_i training"], world.streams, rng
        )
        found["dictionary"] = torch.tensor(segments)
        return {name: x.numpy() for name, x in found.items()}

    @cached_property
    def names(self) -> list[str]:
        """What the partner hears in each segment of the dictionary."""
        world, segments = self._task.world, self._observed["dictionary"].tolist()
        names = ["", *(thing.name for thing in world.things)]
        heard = list(self._folder.read_arrays("work/heard.safetensors").get("heard", []))
        for segment in track(segments[len(heard) :], "Recognizing the dictionary"):
            heard.append(names.index(world.judge.name_in(Segment(*segment).sound(world.streams))))
            if len(heard) % 100 == 0 or len(heard) == len(segments):
                self._folder.write_arrays("work/heard.safetensors", {"heard": np.array(heard)})
        return [names[number] for number in heard]

    @without_denormals()
    def run(self, experiment: Experiment) -> Outcome:
        world, sizes, observed = self._task.world, self._sizes, self._observed
        rng, actions = world.rng("published talking"), len(self.names)
        torch.manual_seed(world.seed)
        talker = published.Talker(
            observed["centres"], actions, observed["x_i training"], observed["x_a training"]
        )

        def q(split: str, asked: Sequence[int], scenes: Sequence[Scene]) -> tuple[Tensor, Tensor]:
            x_i = observed[f"x_i {split}"][torch.tensor([scene.photos for scene in scenes])]
            x_a = observed[f"x_a {split}"][list(asked)]
            x_a = x_a if experiment.aloud else observed["x_a training"].mean(0).expand_as(x_a)
            return talker.q(x_i, x_a, torch.from_numpy(np.stack([x.liked for x in scenes])))

        def rewards(scenes: Sequence[Scene], a: Tensor) -> Tensor:
            said = zip(scenes, a.tolist(), strict=True)
            return torch.tensor([[self.names[i]] == x.answer for x, i in said]).float()

        @torch.no_grad()
        def score(split: str) -> float:
            items = enumerate(self._task.items(split))
            rows = [
                (i, x)
                for i, item in items
                if item.question in experiment.questions
                for x in item.scenes
            ]
            asked, scenes = zip(*rows, strict=True)
            return float(rewards(scenes, q(split, asked, scenes)[0].argmax(1)).mean())

        questions = [item.question for item in self._task.items("training")]
        allowed = [i for i, question in enumerate(questions) if question in experiment.questions]
        curve = []
        for epoch in track(range(1, sizes.epochs + 1), f"Published: {experiment.title}"):
            for asked in rng.choice(
                allowed, (sizes.dialogues_per_epoch // _BATCH, _BATCH)
            ).tolist():
                scenes = [world.partner.scene(questions[index], rng) for index in asked]
                values, in_view = q("training", asked, scenes)
                a = talker.explore(values, in_view)
                talker.learn(values, a, rewards(scenes, a))
            if (sizes.epochs - epoch) % max(sizes.epochs // _POINTS, 1) == 0:
                curve.append((epoch * sizes.dialogues_per_epoch, score("validation")))
        return Outcome(score("test"), np.array(curve))
