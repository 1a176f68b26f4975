"""`voice-rl dialogue ask`"""

from __future__ import annotations

from argparse import Namespace
from functools import partial

import numpy as np

from voice_rl.audio.files import check_sound_name, read_sound, sound_comment, write_sound
from voice_rl.audio.spectrum import RATE_HZ, spectrum
from voice_rl.brains.output import Output
from voice_rl.cli import Results
from voice_rl.dialogue.sizes import LONGEST_FILE_S
from voice_rl.errors import InputError
from voice_rl.perception.photos import open_photo

_TAG = "An answer of voice-rl dialogue ask"  # Only a file with this comment may be replaced.


def main(arguments: Namespace) -> Results:
    photos = [open_photo(x, f'the photo "{x}"') for x in (arguments.left, arguments.right)]
    question, out = read_sound(arguments.question, LONGEST_FILE_S), arguments.out
    if out.exists() and out.samefile(arguments.question):
        raise InputError(f'The answer would replace the question "{out}". Choose another --out.')
    check_sound_name(out)
    with Output(out, lambda path: sound_comment(path) == _TAG) as answer:
        # torch takes seconds to import, so bad input is found first.
        from voice_rl.dialogue.brain import DialogueBrain
        from voice_rl.dialogue.conversation import Conversation, Shot, parse_colour

        liked = parse_colour(arguments.colour, np.random.default_rng())
        conversation = Conversation(DialogueBrain.load(arguments.brain).agent, liked, 2, stale_s=1)
        conversation.shots = [Shot(0, photo.copy) for photo in photos]
        replies = conversation.hear(spectrum(np.pad(question, RATE_HZ)), 0, 0)
        if not replies:
            raise InputError(
                f'"{arguments.question}" holds no speech of 0.5 to 5 s, as a question is.'
            )
        if replies[0].trouble:
            raise InputError(replies[0].trouble)
        sounds = [sound for reply in replies for sound in reply.sounds]
        samples = np.concatenate(sounds or [np.zeros(RATE_HZ // 2, np.float32)])
        answer.write(partial(write_sound, samples=samples, comment=_TAG))
    named = [side for reply in replies for side in reply.named]
    said = f"the name of the {' and the '.join(named)} thing" if named else "silence"
    yield {"named": named, "colour": conversation.colour, "file": str(out)}, f"{out} holds {said}."
