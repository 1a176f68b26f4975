"""How well the descriptions are cut into words, against PocketSphinx's forced alignment."""

import numpy as np
from pocketsphinx import Decoder

from voice_rl.audio.spectrum import RATE_HZ, to_int16
from voice_rl.dialogue.training.segmentation import FRAME_S
from voice_rl.dialogue.world.speech import description
from voice_rl.papers.dialogue import published

TOLERANCE_S = 0.04
_MARGIN_S = 0.2


def aligned(decoder, sound, texts):
    """The (start, end) of each word, for whichever of the texts was said."""
    decoder.add_jsgf_string("texts", f"#JSGF V1.0; grammar g; public <g> = {' | '.join(texts)};")
    decoder.activate_search("texts")
    decoder.start_utt()
    padded = np.pad(sound, round(_MARGIN_S * RATE_HZ))
    decoder.process_raw(to_int16(padded).tobytes(), full_utt=True)
    decoder.end_utt()
    words = [x for x in decoder.seg() or () if x.word[0].isalpha()]
    return np.reshape([(x.start_frame, x.end_frame + 1) for x in words], (-1, 2)) / 100 - _MARGIN_S


def f_score(cuts, gaps):
    """A cut is right if it lies in or by a gap between words that no other cut has taken."""
    hits = 0
    for frames, between in zip(cuts, gaps, strict=True):
        times = frames[1:-1, None] * FRAME_S
        near = (times >= between[:, 0] - TOLERANCE_S) & (times <= between[:, 1] + TOLERANCE_S)
        hits += len(set(near.argmax(1)[near.any(1)]))
    return 2 * hits / (sum(len(x) - 2 for x in cuts) + sum(map(len, gaps)))


def boundary_f_score(world, cuts):
    """The two ends of a stream do not count."""
    decoder, known, gaps = Decoder(lm=None, dither=True, seed=0, loglevel="FATAL"), {}, []
    for thing, takes in zip(world.partner.shown, world.descriptions, strict=True):
        words, start_s = [], 0
        for take in takes:
            if id(take) not in known:
                texts = [description(thing, form) for form in range(4)]
                known[id(take)] = aligned(decoder, take, texts)
            words.append(known[id(take)] + start_s)
            start_s += len(take) / RATE_HZ
        gaps.append(np.concatenate(words).flatten()[1:-1].reshape(-1, 2))
    rng = world.rng("boundaries")
    even = [np.linspace(0, x[-1], len(x)) for x in cuts]
    return {
        "boundary F": f_score(cuts, gaps),
        "boundary F, published": f_score(published.cut(world.streams, rng), gaps),
        "boundary F, even cuts": f_score(even, gaps),
    }
