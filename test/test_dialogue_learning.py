"""The dialogue agent learns, and its controls do not."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import chain, combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional as F

from voice_rl.audio.augmentation import any_of
from voice_rl.audio.files import write_sound
from voice_rl.dialogue.agent import Agent
from voice_rl.dialogue.chooser import FEATURES, Chooser
from voice_rl.dialogue.names import Names
from voice_rl.dialogue.training.interface import Trial
from voice_rl.dialogue.training.reinforcing import reinforce, situation
from voice_rl.dialogue.training.segmentation import es_kmeans
from voice_rl.dialogue.world.partner import Partner, Scene
from voice_rl.dialogue.world.questions import Question, questions_about
from voice_rl.dialogue.world.split import Split, is_trained_on, new_pairs, new_photos
from voice_rl.dialogue.world.things import Thing, find_things
from voice_rl.dialogue.world.training_world import TrainingWorld
from voice_rl.papers.dialogue import runs, task
from voice_rl.papers.dialogue.task import EXPERIMENTS, Task
from voice_rl.perception.senses import Sights

FOODS = ("green pepper", "lemon", "sweet potato", "tomato")
LOGIC = {"and", "or", "and not", "or not", "neither"}


@pytest.fixture(scope="module")
def paper(data):
    """The paper's task on four real foods, with few photos and takes."""
    foods = [replace(x, photos=x.photos[::2][:28]) for x in find_things(data / "foods")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(task, "_TAKES", {"training": 30, "validation": 2, "test": 20})
        yield Task(TrainingWorld([x for x in foods if x.name in FOODS]))


@pytest.mark.slow
def test_observing_groups_photos_by_thing_without_labels(paper):
    agent = paper.trainer.new_agent(task.spectra(paper.items("test")))
    clusters = agent.recognize(paper.trainer.sights)[0].tolist()
    found = {
        (x.name, cluster) for x, cluster in zip(paper.world.partner.shown, clusters, strict=True)
    }
    assert len(found) == len(set(clusters)) == len(FOODS)


@pytest.mark.slow
def test_it_learns_want_and_not_want_for_new_photos_and_pairs(paper):
    assert runs.ours(paper, EXPERIMENTS["both"], 12_000).accuracy > 0.9


@pytest.mark.slow
def test_it_cannot_when_it_is_deaf_to_the_question(paper):
    deaf = EXPERIMENTS["both"]._replace(aloud=False)
    assert 0.35 < runs.ours(paper, deaf, 12_000).accuracy < 0.62


def learn_logic(things, seed=0, shuffled=False):
    """For each kind of question, the share right on pairs of attributes that were never asked.

    The senses are made up: the eye tells the things apart, each word is a random vector that lasts
    160 ms, and sound number i is the name of thing i. All else is learned from reward.
    """
    rng, count = np.random.default_rng(seed), len(things)
    torch.manual_seed(seed)
    record = Split.draw(things, seed).record
    partner = Partner(things, combinations([x.name for x in things], 2))
    questions = [x for x in questions_about(things) if x.is_telling(things)]
    asked = [x for x in questions if is_trained_on(record, x)]
    eye, words = torch.eye(count), defaultdict(lambda: torch.randn(FEATURES))
    clusters = torch.tensor([things.index(x) for x in partner.shown])
    sights = Sights(eye[clusters], torch.zeros(len(clusters), 3))
    names = Names.untried(int, np.tile(np.arange(count), (count, 1)))
    agent = Agent(eye, F.pad(eye, (0, 0, 0, 1)), eye, eye, 0.5, Chooser(count), names)

    def hear(question):
        said = f"which is {question.name}".split()
        return torch.stack([words[x] for x in said]).repeat_interleave(4, 0)

    def draw(question, rng):
        scene = partner.scene(question, rng)
        return Trial(
            scene.photos,
            scene.liked,
            lambda said: float(sorted(things[x].name for x in said) == sorted(scene.answer)),
        )

    def share_right(question):
        trials = [draw(question, rng) for _ in range(16)]
        (answers,) = agent.answer([situation(hear(question), trials, clusters, sights.colours)])
        return np.mean([x.reward(agent.say(answers, i)) for i, x in enumerate(trials)])

    def draw_for_any_question(rng):
        return draw(any_of(asked, rng), rng)

    draws = [draw_for_any_question if shuffled else partial(draw, x) for x in asked]
    list(reinforce(agent, list(map(hear, asked)), draws, sights, 20_000, rng))
    shares = defaultdict(list)
    for question in (x for x in questions if not is_trained_on(record, x)):
        shares[question.kind].append(share_right(question))
    return {kind: np.mean(x) for kind, x in shares.items()}


@pytest.fixture(scope="module")
def logic(drawn):
    return learn_logic(find_things(drawn))


MISSED = pytest.mark.xfail(reason="On about half of all runs, it gets one or two new pairs wrong.")


@pytest.mark.slow
@pytest.mark.parametrize("kind", [pytest.param("and", marks=MISSED), *sorted(LOGIC - {"and"})])
def test_logic_is_learned_for_attributes_never_asked_in_one_question(logic, kind):
    assert logic[kind] > 0.95


@pytest.mark.slow
def test_every_kind_fares_far_worse_when_the_reward_is_for_another_question(drawn, logic):
    control = learn_logic(find_things(drawn), shuffled=True)
    assert control.keys() == logic.keys() == LOGIC
    assert max(control.values()) < 0.5 and min(logic.values()) > 0.8


@pytest.mark.slow
def test_the_partner_judges_by_the_sound_alone(paper, speak):
    judge, scene = paper.world.judge, Scene((0, 0), np.zeros(3), ["lemon", "sweet potato"])
    lemon, sweet, plain = speak("A lemon."), speak("Sweet potato.", "awb"), speak("Potato.")
    assert judge.reward(scene, [sweet, lemon]) == 1
    for wrong in ([lemon], [lemon, plain], [lemon[::-1], sweet], [lemon, sweet, lemon], []):
        assert judge.reward(scene, wrong) == 0


@pytest.mark.slow
@given(st.integers(0, 1000))
def test_es_kmeans_cuts_made_up_words_better_than_its_landmarks_alone(seed):
    """Words are three sounds long, and every change of sound looks alike."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    words = rng.standard_normal((4, 3, 12)).repeat(8, 1).astype(np.float32)
    streams = [torch.tensor(np.concatenate(words[rng.integers(4, size=5)])) for _ in range(30)]
    cuts = es_kmeans(
        [x + 0.1 * torch.randn_like(x) for x in streams], [np.zeros(120)] * 30, 12, rng
    )
    assert all(x[0] == 0 and x[-1] == 120 and (np.diff(x) > 0).all() for x in cuts)
    inner = np.concatenate([x[1:-1] for x in cuts])
    assert np.mean(abs((inner + 12) % 24 - 12) <= 1) > 4 / 14


def test_the_split_keeps_back_a_quarter_of_the_photos_and_seven_pairs(drawn):
    things = find_things(drawn)
    split = Split.draw(things, 3)
    record, training, validation = split.record, split.training, split.validation
    test = new_photos(record, things)
    assert [len(x[0].photos) for x in (training, validation, test)] == [41, 4, 15]
    assert len({p for x in (*training, *validation, *test) for p in x.photos}) == 7 * 60
    new = new_pairs(record, things)
    assert len(new) == 7 and set(Counter(chain(*new)).values()) == {2} and len(record.pairs) == 14


@pytest.mark.parametrize(
    ("kind", "fitting"),
    [("and", "a"), ("or", "abc"), ("and not", "b"), ("or not", "abd"), ("neither", "d")],
)
def test_questions_mean_what_they_say(kind, fitting):
    facts = {"a": ("red", "round"), "b": ("red",), "c": ("round",), "d": ()}
    question = Question(kind, ("red", "round"))
    assert "".join(x for x in facts if question.fits(Thing(x, facts[x], ()))) == fitting


@pytest.mark.slow
def test_it_learns_any_things_from_a_users_recordings(
    cli, refusal, drawn, speak, tmp_path, monkeypatch
):
    """The drawings go by other names, and the usual questions have swapped meanings."""
    monkeypatch.setattr("voice_rl.dialogue.world.evaluation._FEWEST", 8)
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
