"""One thing that happens in a home: a request, or something that only sounds like one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from voice_rl.audio.augmentation import SPEECH_DB, Augmentation, any_of, excerpt, faster
from voice_rl.audio.loudness import at_level, phrase_span, word_span
from voice_rl.audio.machines import beeps, motors
from voice_rl.audio.spectrum import RATE_HZ, Floats
from voice_rl.motion.actions import DIRECTIONS, STOP, Plan
from voice_rl.navigation.world import english
from voice_rl.navigation.world.clips import Clips, levelled
from voice_rl.navigation.world.script import Draw, Script, is_unseen

# How long after its end a request is to be answered. A pause shows that no more is coming.
_AT_ONCE_S, _SOON_S, _PATIENTLY_S = 0.02, 0.18, 0.32
_OFTEN_GO_ON = ("forward", "forwards", "back", "backward", "backwards", "reverse", "straight")
_LONGEST = int(6.8 * RATE_HZ)

Rng = np.random.Generator


@dataclass(frozen=True)
class Request:
    """`start` and `end` are samples."""

    plan: Plan
    start: int
    end: int
    wait_s: float


@dataclass(frozen=True)
class Event:
    """Its speech or noise lies between `start` and `end`."""

    samples: Floats
    start: int
    end: int
    requests: list[Request] = field(default_factory=list)


class Events:
    """`rng` decides what happens, and `vary` how fast and high it sounds this time.

    With `meaning`, English phrases are also joined from single words, so that real voices say them.
    """

    def __init__(
        self,
        clips: Clips,
        augmentation: Augmentation,
        talk: Sequence[Sequence[Floats]],
        meaning: Callable[[str], Plan] | None,
    ) -> None:
        self._clips, self._augmentation, self._talk = clips, augmentation, talk
        self._meaning, script = meaning, Script()
        recorded = {"direction": 19, "amount": 8, "sequence": 4.5, "pace": 1.5, "stop": 8}
        joins = meaning is not None and clips.knows("metres")
        joined: dict[Draw, float] = {
            script.phrase: 6.5,
            script.sequence: 3.5,
            partial(script.any, "short"): 1,
            partial(script.any, "stops"): 1.5,
            script.negated: 1.5,
            script.reported: 1,
            script.beyond: 1.5,
        }
        others = clips.has("other")
        kinds: dict[str, tuple[Callable[[Rng, Rng], Event], float]] = {
            **{
                kind: (partial(self._recorded, kind), share * clips.has(kind))
                for kind, share in {**recorded, "other": 30}.items()
            },
            **{
                f"joined {index}": (partial(self._joined, draw), share * joins)
                for index, (draw, share) in enumerate(joined.items())
            },
            "stop amid talk": (self._stop_amid_talk, 1.2 * clips.has("stop")),
            "repeated stop": (self._repeated_stop, 0.8 * clips.has("stop")),
            "direction amid talk": (self._direction_amid_talk, 4.5),
            "halting talk": (self._halting, 2.5 * others),
            "talk": (self._sentence, 7 * bool(talk)),
            "scrap": (self._scrap, 3),
            "clatter": (lambda rng, _: _noise(augmentation.clatter(rng)), 4),
            "beeps": (lambda rng, _: _noise(beeps(rng)), 2.5),
            "motors": (lambda rng, _: _noise(motors(rng.uniform(0.3, 2), rng)), 0.6),
        }
        self._makers = {kind: make for kind, (make, share) in kinds.items() if share}
        self._odds = np.cumsum([share for _, share in kinds.values() if share])

    def kind(self, rng: Rng) -> str:
        return list(self._makers)[int(np.searchsorted(self._odds, rng.random() * self._odds[-1]))]

    def has(self, kind: str) -> bool:
        return kind in self._makers

    def make(self, kind: str, rng: Rng, vary: Rng) -> Event:
        while (event := self._makers[kind](rng, vary)).end - event.start > _LONGEST:
            if not kind.startswith("joined"):  # It is too long to be looked at whole.
                return Event(event.samples[: event.start + _LONGEST], event.start, _LONGEST)
        return event

    def _recorded(self, kind: str, rng: Rng, vary: Rng) -> Event:
        clip = self._clips.draw(kind, rng).at_rate(_rate(vary))
        requests = _asking(clip.plan, clip.name, clip.start, clip.end)
        return Event(clip.samples, clip.start, clip.end, requests)

    def _joined(self, draw: Draw, rng: Rng, vary: Rng) -> Event:
        assert self._meaning
        while not (clips := self._clips.saying(english.words_of(draw(rng)), rng)):
            pass
        rate, gap_s = _rate(vary) * 1.05, rng.choice([0.03, 0.12, 0.12, 0.28])
        hesitation = rng.integers(len(clips)) if rng.random() < 0.15 else 0
        parts: list[Floats] = []
        requests: list[Request] = []
        text, at = "", 0
        for index, clip in enumerate(clips):
            so_far = _asking(self._meaning(text), text, 0, at)
            if index and index == hesitation:  # What was said so far is answered in the pause.
                requests, gap = so_far, _samples(0.45, 0.6, rng)
            else:
                is_brief = so_far and so_far[0].wait_s == _SOON_S
                gap = _samples(0, min(gap_s, 0.14) if is_brief else gap_s, rng) * bool(index)
            parts += [np.zeros(gap, np.float32), _about_as_loud(clip.at_rate(rate).bare(), rng, 2)]
            text, at = f"{text} {clip.name}".strip(), at + gap + len(parts[-1])
        plan = self._meaning(text)
        if any(is_unseen(x.plan) for x in requests):
            return self._joined(draw, rng, vary)
        if not (requests and requests[0].plan == plan) or plan == (STOP,):
            requests += _asking(plan, text, 0, at)
        return Event(np.concatenate(parts), 0, at, requests)

    def _stop_amid_talk(self, rng: Rng, vary: Rng) -> Event:
        """Only the word "stop" counts inside a sentence. "Wait" is too common there."""
        clip = self._clips.draw("stop", rng).at_rate(_rate(vary))
        if _wait_s(clip.plan, clip.name) != _AT_ONCE_S:
            return self._recorded("stop", rng, vary)
        sound, start, end = self._amid_talk(clip.bare(), rng)
        return Event(sound, 0, len(sound), [Request(clip.plan, start, end, _AT_ONCE_S)])

    def _repeated_stop(self, rng: Rng, vary: Rng) -> Event:
        clip = self._clips.draw("stop", rng).at_rate(_rate(vary))
        once = np.pad(clip.bare(), (0, _samples(0, 0.25, rng)))
        starts = range(0, len(once) * int(rng.integers(2, 4)), len(once))
        requests = [
            x for at in starts for x in _asking(clip.plan, clip.name, at, at + len(clip.bare()))
        ]
        return Event(np.tile(once, len(starts)), 0, requests[-1].end, requests)

    def _direction_amid_talk(self, rng: Rng, vary: Rng) -> Event:
        kind = "amount" if self._clips.has("amount") and rng.random() < 0.2 else "direction"
        sound = self._amid_talk(self._clips.draw(kind, rng).at_rate(_rate(vary)).bare(), rng)[0]
        return Event(sound, 0, len(sound))

    def _amid_talk(self, word: Floats, rng: Rng) -> tuple[Floats, int, int]:
        sides, nothing = rng.integers(3), np.zeros(0, np.float32)
        pause = _samples(0, rng.choice([0.1, 0.4]), rng)
        before = np.pad(self._chatter(rng), (0, pause)) if sides != 0 else nothing
        after = np.pad(self._chatter(rng), (_samples(0, 0.08, rng), 0)) if sides != 1 else nothing
        return np.concatenate([before, word, after]), len(before), len(before) + len(word)

    def _halting(self, rng: Rng, vary: Rng) -> Event:
        """Word by word, as someone speaks who is looking for them."""
        clips = [self._clips.draw("other", rng) for _ in range(rng.integers(2, 4))]
        if english.meaning(" ".join(clip.name for clip in clips)):
            clips = clips[:1]
        rate = _rate(vary)
        sound = np.concatenate(
            [np.pad(x.at_rate(rate).bare(), (0, _samples(0, 0.5, rng))) for x in clips]
        )
        return Event(sound, 0, len(np.trim_zeros(sound, "b")))

    def _sentence(self, rng: Rng, vary: Rng) -> Event:
        speech = any_of(any_of(self._talk, rng), rng)
        if len(speech) > 4 * RATE_HZ:  # Beginnings and ends matter most: they border on silence.
            start = rng.integers(-2 * RATE_HZ, len(speech) - 2 * RATE_HZ)
            speech = speech[max(start, 0) : start + 4 * RATE_HZ]
        speech = faster(speech, _rate(vary))
        span = phrase_span(speech)
        return Event(levelled(speech, *span), *span)

    def _scrap(self, rng: Rng, vary: Rng) -> Event:
        """For all the words that nobody recorded."""
        scrap = faster(self._chatter(rng)[: _samples(0.2, 0.9, rng)], _rate(vary))
        return Event(scrap, 0, len(scrap))

    def _chatter(self, rng: Rng) -> Floats:
        """Speech that asks for nothing, and is audible from its first sample to its last."""
        if self._talk and (rng.random() < 0.6 or not self._clips.has("other")):
            speech = excerpt(any_of(any_of(self._talk, rng), rng), _samples(0.4, 1.6, rng), rng)
            start, end = word_span(speech)
            return _about_as_loud(levelled(speech, start, end)[start:end], rng, 4)
        if self._clips.has("other"):
            clip = self._clips.draw("other", rng)
            sentences = (f"{clip.name} go left", f"{clip.name} left", f"left {clip.name}")
            if not any(map(english.meaning, sentences)):
                return _about_as_loud(clip.bare(), rng, 4)
        return self._clips.draw("direction", rng).bare()[::-1]


def _wait_s(plan: Plan, text: str) -> float:
    if plan == (STOP,):
        is_other_word = "stop" not in text and english.meaning(text) == plan
        return _SOON_S if is_other_word else _AT_ONCE_S
    is_bare = plan[0] in DIRECTIONS and " " not in text and text not in _OFTEN_GO_ON
    return _SOON_S if is_bare else _PATIENTLY_S


def _asking(plan: Plan, text: str, start: int, end: int) -> list[Request]:
    return [Request(plan, start, end, _wait_s(plan, text))] if plan else []


def _noise(samples: Floats) -> Event:
    return Event(at_level(samples, SPEECH_DB), 0, len(samples))


def _rate(vary: Rng) -> float:
    return float(np.exp(vary.triangular(-0.26, 0, 0.22)))


def _samples(shortest_s: float, longest_s: float, rng: Rng) -> int:
    return int(rng.uniform(shortest_s, longest_s) * RATE_HZ)


def _about_as_loud(speech: Floats, rng: Rng, within_db: float) -> Floats:
    return speech * np.float32(10 ** (rng.uniform(-within_db, within_db) / 20))
