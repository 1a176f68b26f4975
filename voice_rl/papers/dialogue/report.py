"""The paper's Table 2 and Figure 2, with our agent beside them, and the results in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from matplotlib.figure import Figure

from voice_rl.dialogue.world.training_world import TrainingWorld
from voice_rl.papers.dialogue.sizes import PRESETS, Sizes
from voice_rl.papers.dialogue.task import EXPERIMENTS, Outcome
from voice_rl.papers.folder import markdown_table

Outcomes = Mapping[str, Mapping[str, Outcome]]  # by method, then by experiment

_LABELS = {"published": "Published method", "ours": "Ours"}


def table_rows(outcomes: Outcomes) -> list[dict[str, object]]:
    return [
        {
            "experiment": key,
            "paper": experiment.in_the_paper,
            **{method: round(results[key].accuracy, 4) for method, results in outcomes.items()},
        }
        for key, experiment in EXPERIMENTS.items()
    ]


def curve_rows(outcomes: Outcomes) -> list[dict[str, object]]:
    return [
        {"method": method, "experiment": key, "dialogues": int(so_far), "reward": round(reward, 4)}
        for method, results in outcomes.items()
        for key, outcome in results.items()
        for so_far, reward in outcome.curve.tolist()
    ]


def figure(outcomes: Outcomes) -> Figure:
    drawn = Figure((9, 3.6), layout="constrained")
    drawn.suptitle("Figure 2: mean reward on the validation photos")
    panels = drawn.subplots(1, 2, sharex=True, sharey=True)
    for axes, (method, results) in zip(panels, outcomes.items(), strict=True):
        for key, outcome in results.items():
            axes.plot(*outcome.curve.T, label=EXPERIMENTS[key].title, linewidth=1)
        axes.set(title=_LABELS[method], xscale="log", xlabel="Dialogues", ylim=(0, 1.02))
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Reward")
    panels[1].legend(loc="lower right")
    return drawn


def report(outcomes: Outcomes, sizes: Sizes, world: TrainingWorld, unsaid: Sequence[str]) -> str:
    rows = [
        [x.title, f"{x.in_the_paper:.1%}", *(f"{y[key].accuracy:.1%}" for y in outcomes.values())]
        for key, x in EXPERIMENTS.items()
    ]
    used = (f"{results['both'].curve[-1, 0]:,.0f}" for results in outcomes.values())
    rows.append(["Dialogues, in each", "3,969,000", *used])
    full = asdict(PRESETS["published"])
    smaller = [[key, full[key], x] for key, x in asdict(sizes).items() if x != full[key]]
    return f"""# Spoken questions with NOT

Toyoda and Shinozaki's agent, from random weights, beside ours, which has a pretrained eye (DINOv2)
and ear (Whisper's encoder). They saw {len(world.partner.photos)} photos of {len(world.things)} \
things, with seed {world.seed}. The paper had photos of its own, so its column is no like-for-like
comparison.

## Table 2: right answers on test photos, in pairs that were not trained on

{markdown_table(["Experiment", "In the paper", *_LABELS.values()], rows)}

Things with no recognizable name in the published dictionary: {", ".join(unsaid) or "none"}.

![Figure 2](figure2.png)

## Where this run is smaller than the published preset

{markdown_table(["Size", "Published preset", "This run"], smaller) if smaller else "Nowhere."}

The partner listens with Whisper base, not with the authors' recognizer. The speech source was
`{world.speech.source}`, where the paper used gTTS.
"""
