"""The dialogue agent learns, and its controls do not."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from voice_rl.audio.files import write_sound
from voice_rl.dialogue.partner import Scene
from voice_rl.dialogue.questions import Question
from voice_rl.dialogue.school import School
from voice_rl.dialogue.segmentation import es_kmeans
from voice_rl.dialogue.syllabus import plan
from voice_rl.dialogue.things import Thing, find_things
from voice_rl.papers.dialogue import runs, task
from voice_rl.papers.dialogue.task import EXPERIMENTS, Task

FOODS = ("green pepper", "lemon", "sweet potato", "tomato")


@pytest.fixture(scope="module")
def paper(data):
    """The paper's task on four real foods, with few photos and takes."""
    foods = [replace(x, photos=x.photos[::2][:28]) for x in find_things(data / "foods")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(task, "_TAKES", {"training": 30, "validation": 2, "test": 20})
        yield Task(School([x for x in foods if x.name in FOODS]))


def test_observing_groups_photos_by_thing_without_labels(paper):
    school = paper.school
    agent = school.pupil(task.spectra(paper.items("test")))
    clusters = agent.recognize(school.sights)[0].tolist()
    found = {(x.name, cluster) for x, cluster in zip(school.partner.shown, clusters, strict=True)}
    assert len(found) == len(set(clusters)) == len(FOODS)


def test_it_learns_want_and_not_want_for_new_photos_and_pairs(paper):
    assert runs.ours(paper, EXPERIMENTS["both"], 12_000).accuracy > 0.9


def test_it_cannot_when_it_is_deaf_to_the_question(paper):
    deaf = EXPERIMENTS["both"]._replace(aloud=False)
    assert 0.35 < runs.ours(paper, deaf, 12_000).accuracy < 0.62


def test_the_partner_judges_by_the_sound_alone(paper, speak):
    judge, scene = paper.school.judge, Scene((0, 0), np.zeros(3), ["lemon", "sweet potato"])
    lemon, sweet, plain = speak("A lemon."), speak("Sweet potato.", "awb"), speak("Potato.")
    assert judge.reward(scene, [sweet, lemon]) == 1
    for wrong in ([lemon], [lemon, plain], [lemon[::-1], sweet], [lemon, sweet, lemon], []):
        assert judge.reward(scene, wrong) == 0


@given(st.integers(0, 1000))
def test_es_kmeans_cuts_made_up_words_better_than_its_landmarks_alone(seed):
    """Words are three sounds long, and every change of sound looks alike."""
    rng = np.random.default_rng(seed)
    words = rng.standard_normal((4, 3, 12)).repeat(8, 1).astype(np.float32)
    streams = [torch.tensor(np.concatenate(words[rng.integers(4, size=5)])) for _ in range(30)]
    cuts = es_kmeans(
        [x + 0.1 * torch.randn_like(x) for x in streams], [np.zeros(120)] * 30, 12, rng
    )
    assert all(x[0] == 0 and x[-1] == 120 and (np.diff(x) > 0).all() for x in cuts)
    inner = np.concatenate([x[1:-1] for x in cuts])
    assert np.mean(abs((inner + 12) % 24 - 12) <= 1) > 4 / 14


def test_the_syllabus_keeps_back_a_quarter_of_the_photos_and_seven_pairs(drawn):
    things = find_things(drawn)
    syllabus, training, validation = plan(things, 3)
    test = syllabus.new_photos(things)
    assert [len(x[0].photos) for x in (training, validation, test)] == [41, 4, 15]
    assert len({p for x in (*training, *validation, *test) for p in x.photos}) == 7 * 60
    new = syllabus.new_pairs(things)
    assert len(new) == 7 and set(Counter(chain(*new)).values()) == {2} and len(syllabus.pairs) == 14


@pytest.mark.parametrize(
    ("kind", "fitting"),
    [("and", "a"), ("or", "abc"), ("and not", "b"), ("or not", "abd"), ("neither", "d")],
)
def test_questions_mean_what_they_say(kind, fitting):
    facts = {"a": ("red", "round"), "b": ("red",), "c": ("round",), "d": ()}
    question = Question(kind, ("red", "round"))
    assert "".join(x for x in facts if question.fits(Thing(x, facts[x], ()))) == fitting


def test_it_learns_any_things_from_a_users_recordings(
    cli, refusal, drawn, speak, tmp_path, monkeypatch
):
    """The drawings go by other names, and the usual questions have swapped meanings."""
    monkeypatch.setattr("voice_rl.dialogue.exam._FEWEST", 8)
    for name, food in {"Bicycle": "lemon", "table": "cherry"}.items():
        (tmp_path / "photos" / name).mkdir(parents=True)
        for photo in sorted((drawn / food).iterdir())[:16]:
            (tmp_path / "photos" / name / photo.name).symlink_to(photo)
    (tmp_path / "photos/things.yaml").write_text("table: [<b>]")
    lines = {"things/bicycle": "bicycle", "things/table": "table"}
    lines |= {
        "questions/want": "Which do not you want?",
        "questions/Not_Want": "Which do you want?",
    }
    for folder, text in lines.items():
        for voice in ("rms", "awb"):
            write_sound(tmp_path / "speech" / folder / f"{voice}.mp3", speak(text, voice))
    photos, brain, speech = (tmp_path / x for x in ("photos", "b.safetensors", "speech"))
    trained = cli(
        "dialogue", "train", photos, "--out", brain, "--speech", speech, "--dialogues", 12_000
    )
    assert trained[0]["named"] == trained[0]["clusters"] and trained[0]["dialogues"] <= 12_000
    page = (tmp_path / "b.html").read_text()
    assert page.count("<audio") == trained[0]["named"] and re.search(
        "bicycle”|bicycle.”", page, re.I
    )
    assert "&lt;b&gt;" in page and "<b>" not in page
    scored = cli("dialogue", "eval", photos, "--brain", brain, "--speech", speech)[0]
    assert scored["accuracy"] > 0.9 and scored["photos"] == 8
    assert scored["by_question"].keys() == {"want", "not want", "talk"}

    assert "would be lost" in refusal("dialogue", "train", photos, "--out", brain)
    assert "not for steering" in refusal(
        "listen", speech / "things/table/rms.mp3", "--brain", brain
    )
