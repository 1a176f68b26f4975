"""One self-contained page that shows each picture cluster and plays the word found for it."""

from __future__ import annotations

import io
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from voice_rl.audio.files import encode_sound

if TYPE_CHECKING:
    from voice_rl.dialogue.agent import Agent
    from voice_rl.dialogue.world.training_world import TrainingWorld
    from voice_rl.perception.senses import Sights

START = "<!doctype html>\n<!-- written by voice-rl dialogue train -->\n"
_SHOWN = 12
_STYLE = (
    "body{font:16px sans-serif;margin:2em;color-scheme:light dark}"
    "td,th{padding:.4em;text-align:left}img{margin:1px}"
)


def is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(START)) == START.encode()


def page(agent: Agent, world: TrainingWorld, sights: Sights) -> str:
    """`sights` are of the world's pictures."""
    clusters = agent.recognize(sights)[0].numpy()
    rows = []
    for cluster in range(len(agent.centres)):
        members = np.flatnonzero(clusters == cluster)
        shown = members[:: max(len(members) // _SHOWN, 1)][:_SHOWN]
        sound = agent.names.say(cluster, int(agent.names.best(np.array(cluster))))
        found = agent.names.beliefs[cluster].max() > 0
        heard = f"“{escape(world.judge.recognizer(sound))}”" if found else "No word was rewarded."
        wav = _data("audio/wav", encode_sound(sound, ".wav"))
        rows.append(
            f"<tr><td>{''.join(_image(world.partner.picture(number)) for number in shown)}"
            f'<td>{len(members)}<td><audio controls src="{wav}"></audio>'
            f"<td>{heard}"
        )
    facts = (
        f"<li>{escape(x.name)}: {escape(', '.join(x.attributes)) or 'nothing'}"
        for x in world.things
    )
    return (
        f'{START}<meta charset="utf-8"><title>Words found</title><style>{_STYLE}</style>'
        "<h1>Words found</h1><p>The agent grouped these pictures, and cut each word out of "
        "what it heard, without labels.<table><tr><th>Picture cluster<th>Photos<th>Its word"
        f"<th>The partner hears{''.join(rows)}</table>"
        f"<h2>What the partner holds true</h2><ul>{''.join(facts)}</ul>\n"
    )


def _image(picture: np.ndarray) -> str:
    jpeg = io.BytesIO()
    Image.fromarray(picture).resize((64, 64)).save(jpeg, "JPEG")
    return f'<img alt="" src="{_data("image/jpeg", jpeg.getvalue())}">'


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
