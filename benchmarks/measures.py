"""The rows of the listening and phrase tables: the streams that each needs, and its figure."""

from itertools import chain

import numpy as np

from benchmarks.conditions import WITH_STOP
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.motion.actions import STOP, Move
from voice_rl.navigation.world.scoring import Score


def scored(heard):
    """`heard` pairs each stream with its commands."""
    score = Score()
    for stream, commands in heard:
        score.add(stream.plan, commands, stream.end_s)
    return score


def _share(key, only=lambda stream: True):
    def figure(heard):
        result = scored(x for x in heard if only(x[0])).summary()
        return f"{result[key]:.2%} of {result['clips']:,}" if result["clips"] else ""

    return figure


def an_hour(heard, kind):
    count = sum(isinstance(x.action, kind) for _, commands in heard for x in commands)
    return count / (sum(len(stream.sound) for stream, _ in heard) / RATE_HZ / 3600), count


def _false_moves(heard):
    return "{:.2f} ({})".format(*an_hour(heard, Move))


def _needless_stops(heard):
    return "{:.1f} ({})".format(
        *an_hour([x for x in heard if x[0].source != WITH_STOP], type(STOP))
    )


def _stopped(folder=""):
    """A stop is heard if one is issued and no move is."""

    def figure(heard):
        issued = [{x.action for x in commands} for s, commands in heard if folder in s.source]
        return f"{np.mean([x == {STOP} for x in issued]):.2%} of {len(issued):,}"

    return figure


def _latency(stop):
    def figure(heard):
        heard = [x for x in heard if (x[0].plan == (STOP,)) == stop]
        if not any(x.time_s for _, commands in heard for x in commands):
            return ""
        return "{:.0f}; {:.0f}".format(*np.percentile(scored(heard).latencies_s, [50, 99]) * 1000)

    return figure


_RIGHT, _WRONG, _MOVED = map(_share, ("right", "wrong", "other_moved"))
_COMMANDS = ["five words", "forward and backward"]
_PHRASES = ["synthetic phrases", "synthetic unseen", "joined words"]


def _in(how, names):
    return [f"{name}, {how}" for name in names]


LISTENING = {
    "False moves an hour, read English": (["talk"], _false_moves),
    "False moves an hour, everyday talk": (["talk-more"], _false_moves),
    "False moves an hour, noise and music": (["noise"], _false_moves),
    "Needless stops an hour in talk": (["talk", "talk-more"], _needless_stops),
    "Words of five other languages that move it": (
        ["other languages"],
        _share("other_moved", lambda stream: "words-many" in stream.source),
    ),
    "Arabic words that move it": (
        ["other languages"],
        _share("other_moved", lambda stream: "words-ar" in stream.source),
    ),
    "Other English words that move it": (["other words"], _MOVED),
    "Beeps and melodies that move it": (["beeps"], _MOVED),
    "Synthetic near misses that move it": (["synthetic near misses"], _MOVED),
    "Right, the five words": (["five words"], _RIGHT),
    "Right, forward and backward": (["forward and backward"], _RIGHT),
    "Right, noisy": (_in("noisy", _COMMANDS), _RIGHT),
    "Right, over motors": (_in("motors", _COMMANDS), _RIGHT),
    "Wrong direction, clean": (_COMMANDS, _WRONG),
    "Wrong direction, noisy": (_in("noisy", _COMMANDS), _WRONG),
    "Stop heard, `words-en`": (["stop"], _stopped("words-en/")),
    "Stop heard, `words-en-more`": (["stop"], _stopped("words-en-more/")),
    "Stop heard, over talk": (["stop, over talk"], _stopped()),
    "Latency of a move in ms: median; 99th percentile": (_COMMANDS, _latency(stop=False)),
    "Latency of a stop": (["stop"], _latency(stop=True)),
}
PHRASES = {
    "Whole phrase right, synthetic": (["synthetic phrases"], _RIGHT),
    "The same, noisy": (["synthetic phrases, noisy"], _RIGHT),
    "Whole phrase right, joined real words": (["joined words"], _RIGHT),
    "The same, noisy ": (["joined words, noisy"], _RIGHT),
    "Pairs and sequences never trained on, synthetic": (["synthetic unseen"], _RIGHT),
    "A wrong direction or too far, clean": (_PHRASES, _WRONG),
    "Negated or reported commands that move it": (["synthetic negated"], _MOVED),
    "Requests beyond it that move it": (["synthetic beyond"], _MOVED),
    "The other words for stop, synthetic": (["synthetic stops"], _stopped()),
    "Latency of a phrase in ms: median; 99th percentile": (_PHRASES, _latency(stop=False)),
}


def conditions_of(rows):
    return list(dict.fromkeys(chain(*(names for names, _ in rows.values()))))
