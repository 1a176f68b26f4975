import ast
import os
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from functools import cache
from pathlib import Path

import pytest

from voice_rl.audio.files import write_sound
from voice_rl.cli.main import _parser
from voice_rl.errors import InputError
from voice_rl.navigation.world.arena import LEFT, NOTHING, UP
from voice_rl.navigation.world.recordings import find_words
from voice_rl.nodes.graphs import GRAPHS, argument_fields, describe
from voice_rl.nodes.parameters import PARAMETERS
from voice_rl.storage import BUNDLED

ROOT = Path(__file__).resolve().parents[1]
GUIDE = BUNDLED / "guide"
# Each imports only from the rows above it.
LAYERS = [
    "audio",
    "perception",
    "brains",
    "teaching",
    "motion",
    "navigation dialogue",
    "papers",
    "nodes",
    "cli",
]
PACKAGES = {name: rank for rank, row in enumerate(LAYERS) for name in row.split()}


@cache
def imports(path):
    found = []
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            found += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, path
            found += [[*node.module.split("."), alias.name] for alias in node.names]
    return found


def test_imports_point_one_way_and_only_nodes_know_ros():
    for path in (ROOT / "voice_rl").rglob("*.py"):
        own, *below = path.relative_to(ROOT / "voice_rl").parts
        rank = PACKAGES[own] if below else -1  # The files at the top serve every package.
        for top, *rest in imports(path) if own != "__main__.py" else ():
            if top == "voice_rl" and rest and rest[0] != own:
                assert PACKAGES.get(rest[0], -2) < rank, (path, rest)
            assert own == "nodes" or not re.fullmatch(r"rclpy|\w+_(msgs|srvs|interfaces)", top), (
                path
            )


@pytest.mark.parametrize("package", ["navigation", "dialogue"])
def test_no_learner_imports_a_world(package):
    """Only a world knows words and meanings. The Gymnasium environment is one."""
    folder = ROOT / "voice_rl" / package
    worlds = {*(folder / "world").glob("*.py"), folder / "environment.py"}
    learners = set(folder.rglob("*.py")) - worlds
    assert len(worlds) > 5 and any(path.parent.name == "training" for path in learners)
    for path in learners:
        for name in imports(path):
            assert name[0] != "voice_rl" or not {"world", "environment"} & set(name), (path, name)


def test_listening_and_teaching_need_no_torch():
    live = "voice_rl.nodes.policy, voice_rl.nodes.sim, voice_rl.cli.teach"
    code = f"import sys, {live}; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "onnxruntime" in modules and not {"torch", "scipy", "librosa", "gymnasium", "PIL"} & set(
        modules
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eval", "{empty}"], "holds no recordings"),
        (["train", "{empty}", "--out", "{empty}/b"], "holds no recordings"),
        (["train", GUIDE, "--words", "left,right", "--out", "{empty}/b"], "up, down"),
        (["eval", "{empty}/absent"], "not a folder"),
        (["eval", GUIDE, "--words", "avanti"], "has no meaning"),
        (["eval", GUIDE, "--words", "avanti=up"], "no recordings of avanti"),
        (["eval", GUIDE, "--words", "up=up,up=down"], "two meanings"),
        (["listen", "{empty}/absent.wav"], "No such file"),
        (["listen", "a.wav", "--brain", "{empty}/absent"], "no brain"),
        (["teach", "--out", "{empty}/b"], "needs a terminal"),
        (["teach", "--say", "a=up", "--lang", "zz", "--out", "{empty}/b"], "espeak-ng"),
        (["teach", "--say", "a=up", "--utterances", "0", "--out", "{empty}/b"], "1 or more"),
        (["dialogue", "train", "{empty}", "--out", "{empty}/b"], "photos of 0 things"),
        (["dialogue", "ask", "a.jpg", "b.jpg", "q.wav", "--out", "a.wav"], '"a.jpg": No such file'),
        (["run", "dialogue", "speed:=1"], 'no argument "speed"'),
        (["run", "dialogue", "camera:=/usb_cam/image_raw"], "voice:=mic"),
        (["run", "robot", "camera:=a"], 'no argument "camera"'),
        (["run", "navsim"], 'Did you mean "nav_sim"'),
        (["run", "robot", "sped:=1"], 'Did you mean "speed"'),
        (["run", "robot", "--seconds", "1", "speed:=fast"], "0 to 2"),
        (["run", "robot", "speed:=nan"], "0 to 2"),
        (["run", "robot", "learn:=maybe"], "true or false"),
        (["run", "robot", "voice=mic"], "name:=value"),
        (["run", "robot", "voice:=absent.wav"], "absent.wav"),
        (["run", "robot", "namespace:=my robot"], "ROS names"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(refusal, tmp_path, arguments, cause):
    assert cause in refusal(*(str(x).format(empty=tmp_path) for x in arguments))


def test_folder_names_give_meanings_in_any_case(tmp_path):
    for name in ("LEFT", "Go_Forward", "go"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.wav").touch()
    assert {w.name: w.meaning for w in find_words(tmp_path)} == {
        "left": LEFT,
        "go forward": UP,
        "go": NOTHING,
    }


def test_a_preset_saved_on_windows_works_and_a_misspelt_one_is_named(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes(
        "policy:\r\n  ros__parameters:\r\n    speed: 1\r\n    hold_s: 2\r\n".encode("utf-16")
    )
    graph = describe("robot", {"preset": str(path), "hold_s": "0.5"})
    policy = next(node.parameters for node in graph.nodes if node.name == "policy")
    assert (repr(policy["speed"]), policy["hold_s"]) == ("1.0", 0.5)
    path.write_text("policy: {ros__parameters: {sped: 1}}")
    with pytest.raises(InputError, match="sped"):
        describe("robot", {"preset": str(path)})


def test_only_the_simulated_robot_falls_to_the_guide_without_a_microphone(monkeypatch):
    monkeypatch.setattr("voice_rl.nodes.graphs.why_no_microphone", lambda: "there is none")
    assert "guide" in describe("nav_sim", {}).voice
    assert "guide" not in describe("robot", {"voice": "auto"}).voice


@pytest.mark.parametrize("name", GRAPHS)
def test_each_graph_has_a_launch_file_and_keeps_speech_private(name):
    assert f'launch_description("{name}")' in (ROOT / f"launch/{name}.launch.py").read_text()
    nodes = describe(name, {"voice": "mic"}).nodes
    assert {node.name for node in nodes if node.private} == {"audio_capture", "featurizer"}


def test_the_reference_lists_every_parameter_and_argument():
    text = (ROOT / "docs/reference.md").read_text()
    for field in [
        *(field for name in GRAPHS for field in argument_fields(name).values()),
        *(f for x in PARAMETERS.values() for f in fields(x)),
    ]:
        assert re.search(rf"\| `{field.name}` \|.*{re.escape(field.metadata['description'])}", text)


def test_the_reference_lists_every_topic_and_service_that_a_node_names():
    text = (ROOT / "docs/reference.md").read_text()
    source = "".join(path.read_text() for path in (ROOT / "voice_rl/nodes").glob("*.py"))
    names = set(re.findall(r'create_(?:publisher|service)\(\s*\w+,\s*"([\w/]+)"', source))
    assert len(names) > 15 and not [name for name in names if f"`{name}`" not in text]


def test_every_command_in_the_manual_parses_and_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text = page.read_text()
        for line in re.findall(r"^voice-rl (.*)", text.replace("\\\n", ""), re.M):
            assert _parser().parse_args(shlex.split(line, comments=True)), line
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
            assert (page.parent / target).exists(), (page, target)


@pytest.mark.slow
def test_the_readmes_commands_run(say, speak, drawn, card, tmp_path):
    write_sound(tmp_path / "speech.flac", say("left"))
    write_sound(tmp_path / "question.wav", speak("Which is brown?"))
    for food in ("lemon", "potato"):
        (tmp_path / f"{food}.jpg").symlink_to(drawn / food / "0.jpg")
    lines = re.findall(r"^voice-rl (.*)", (ROOT / "README.md").read_text(), re.M)
    printed = [
        subprocess.check_output(
            [sys.executable, "-m", "voice_rl", *shlex.split(line, comments=True)],
            cwd=tmp_path,
            env={**os.environ, **card.environment},
            text=True,
        )
        for line in lines
        if "you speak" not in line  # That one needs a terminal; test_teaching gives it one.
    ]
    expected = ["microphone", "left", "mine.safetensors", "0 commands", "the right thing"]
    assert all(part in text.lower() for part, text in zip(expected, printed, strict=True)), printed


def test_the_readmes_python_example_runs(say, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_sound(tmp_path / "speech.flac", say("left"))
    exec(re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1])
    assert "left" in capsys.readouterr().out
