"""`voice-rl dialogue ask`"""

from __future__ import annotations

from argparse import Namespace

import numpy as np

from voice_rl.audio.files import read_sound, write_sound
from voice_rl.audio.spectrum import RATE_HZ, spectrum
from voice_rl.cli import Results
from voice_rl.dialogue.photos import open_photo
from voice_rl.errors import InputError

_LONGEST_FILE_S = 60


def main(arguments: Namespace) -> Results:
    photos = [open_photo(x, f'the photo "{x}"') for x in (arguments.left, arguments.right)]
    question, out = read_sound(arguments.question, _LONGEST_FILE_S), arguments.out
    if out.exists() and out.samefile(arguments.question):
        raise InputError(f'The answer would replace the question "{out}". Choose another --out.')
    # torch takes seconds to import, so bad input is found first.
    from voice_rl.dialogue.brain import DialogueBrain
    from voice_rl.dialogue.conversation import Conversation, Shot, parse_colour

    liked = parse_colour(arguments.colour, np.random.default_rng())
    conversation = Conversation(DialogueBrain.load(arguments.brain).agent, liked, 2, stale_s=1)
    conversation.shots = [Shot(0, photo.copy) for photo in photos]
    replies = conversation.hear(spectrum(np.pad(question, RATE_HZ)), 0, 0)
    if not replies:
        raise InputError(f'"{arguments.question}" holds no speech of 0.5 to 5 s, as a question is.')
    if replies[0].trouble:
        raise InputError(replies[0].trouble)
    named = [side for reply in replies for side in reply.named]
    sounds = [sound for reply in replies for sound in reply.sounds]
    write_sound(out, np.concatenate(sounds or [np.zeros(RATE_HZ // 2, np.float32)]))
    said = f"the name of the {' and the '.join(named)} thing" if named else "silence"
    yield {"named": named, "colour": conversation.colour, "file": str(out)}, f"{out} holds {said}."
