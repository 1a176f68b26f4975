"""The published dialogue agent, and the folder that its reproduction writes."""

import csv
import json

import pytest
import torch

from voice_rl.dialogue.training.grounding import MARGIN, triplet_loss
from voice_rl.papers.dialogue import task
from voice_rl.papers.dialogue.published import FEATURES, Talker


def test_the_triplet_loss_is_the_mean_over_all_impostors():
    torch.manual_seed(0)
    sounds, pictures = torch.nn.functional.normalize(torch.randn(2, 5, 3), dim=2)
    terms = [
        max(MARGIN + impostor - sounds[i] @ pictures[i], 0)
        for i in range(5)
        for j in range(5)
        for impostor in (sounds[i] @ pictures[j], sounds[j] @ pictures[i])
        if i != j
    ]
    assert triplet_loss(sounds, pictures) == pytest.approx(sum(terms) / 25)


@pytest.mark.slow
@pytest.mark.parametrize(("hears", "least", "most"), [(1, 0.95, 1), (0, 0.3, 0.6)])
def test_the_published_talker_learns_not_only_if_it_hears_the_question(hears, least, most):
    """The question asks for the left or right thing, whose name is the fourth of its five."""
    torch.manual_seed(0)
    things, questions = torch.randn(3, FEATURES), torch.randn(2, FEATURES) * hears
    talker = Talker(things, 15, things, questions)
    for _ in range(250):
        shown, asked = torch.rand(81, 3).argsort(1)[:, :2], torch.randint(2, (81,))
        right = 5 * shown[range(81), asked] + 3
        q, in_view = talker.q(things[shown], questions[asked], torch.rand(81, 3))
        a = talker.explore(q, in_view)
        assert in_view[range(81), a].all() and (in_view.sum(1) == 10).all()
        talker.learn(q, a, (a == right).float())
    assert least <= (q.argmax(1) == right).float().mean() <= most


@pytest.mark.slow
def test_a_run_fills_its_folder_and_resumes(cli, refusal, drawn, tmp_path, monkeypatch):
    monkeypatch.setattr(task, "_TAKES", {"training": 4, "validation": 1, "test": 2})
    for food in ("lemon", "potato"):
        (tmp_path / "photos" / food).mkdir(parents=True)
        for photo in sorted((drawn / food).iterdir())[:6]:
            (tmp_path / "photos" / food / photo.name).symlink_to(photo)
    out = tmp_path / "out"
    command = ["reproduce", "dialogue", tmp_path / "photos", "--out", out, "--preset", "quick"]
    (first,) = cli(*command)
    assert first["published"]["dialogues"] == 4 * 567 and len(first["ours"]["by_experiment"]) == 5
    table = list(csv.DictReader((out / "table2.csv").read_text().splitlines()))
    assert float(table[0]["ours"]) == first["ours"]["accuracy"] and table[0]["paper"] == "0.906"
    assert "| network | resnet50 | resnet18 |" in (out / "report.md").read_text()
    assert json.loads((out / "settings.json").read_text())["seed"] == 0

    curves = (out / "curves.csv").read_text()
    for lost in ("work/published_want.safetensors", "work/ours_both.safetensors", "figure2.png"):
        (out / lost).unlink()
    kept = {path: path.stat().st_mtime_ns for path in (out / "work").iterdir()}
    assert cli(*command) == [first] and (out / "curves.csv").read_text() == curves
    assert kept and kept == {path: path.stat().st_mtime_ns for path in kept}
    assert (out / "figure2.png").read_bytes().startswith(b"\x89PNG")
    assert "other settings" in refusal(*command, "--seed", 1)
