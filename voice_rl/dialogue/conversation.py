"""Sound and pictures in, answers out. The dialogue node and `ask` both run this object."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image, ImageColor

from voice_rl.audio.spectrum import BANDS, HOP, RATE_HZ, Floats
from voice_rl.dialogue.agent import Agent, Answers
from voice_rl.dialogue.chooser import NAMED, Situation
from voice_rl.errors import InputError
from voice_rl.perception.camera import halves
from voice_rl.perception.photos import SIDE, square
from voice_rl.perception.senses import see
from voice_rl.perception.turns import Turns
from voice_rl.teaching.credit import Credit

SIDES = ("left", "right")
_LATE_S = 1.0  # Sound that is older, or follows a longer gap, may be half a question.
_LOOK_AFTER_STEPS = 2  # of a pause. Looking while the pause runs its course saves that time.
_EXPLORING = 0.75  # when asked again about the same two things, after a bad answer
_ECHO_S = 0.1
_GAP = RATE_HZ // 8  # samples after each name


class Shot(NamedTuple):
    """A camera frame. Most are never looked at, so decoding waits."""

    taken_s: float
    decode: Callable[[], Image.Image]


class Reply(NamedTuple):
    named: list[str]  # of SIDES
    sounds: list[Floats]
    trouble: str = ""  # why it could not answer


class _Seen(NamedTuple):
    """The two things in view, as one scene of a `Situation`."""

    clusters: torch.Tensor
    colours: torch.Tensor


def parse_colour(text: str, rng: np.random.Generator) -> np.ndarray:
    """RGB from 0 to 1."""
    try:
        rgb = rng.integers(256, size=3) if text == "random" else ImageColor.getrgb(text)[:3]
    except ValueError as error:
        raise InputError(
            f'"{text}" is no colour. Write it like gold, #ffd700 or random.'
        ) from error
    return np.clip(np.asarray(rgb, np.float32) / 255, 0, 1)


class Conversation:
    """One camera shows two things side by side; two show one each. Times share any one clock."""

    def __init__(
        self, agent: Agent, liked: np.ndarray, cameras: int, stale_s: float, learning: bool = False
    ) -> None:
        self.agent, self.liked, self.stale_s, self._learning = agent, liked, stale_s, learning
        self.shots: list[Shot | None] = [None] * cameras
        self._turns, self._rng = Turns(), np.random.default_rng(0)
        self._seen: _Seen | str | None = None
        self._heard_s = self._speaking_until_s = -math.inf
        self._behind_s = 0.0  # how long its own looking has kept sound and pictures waiting
        self._credit: Credit[Answers] = Credit()
        self._punished: torch.Tensor | None = None  # the two things of the last answer, if bad

    @property
    def colour(self) -> str:
        """The preferred colour, like #ffd700."""
        return "#" + bytes(np.rint(self.liked * 255).astype(np.uint8)).hex()

    def warm_up(self) -> None:
        """Loads the eye and the ear now, so that the first answer is as quick as the rest."""
        see([np.zeros((SIDE, SIDE, 3), np.uint8)] * 2)
        self.agent.hear([np.zeros((200, BANDS), np.float32)])

    def blindness(self, now_s: float) -> str:
        """Why there is no picture to answer from, if there is none."""
        for shot in self.shots:
            if shot is None:
                return "No picture has come from the camera."
            if not -self.stale_s <= now_s - shot.taken_s <= self.stale_s + self._behind_s:
                return "The camera's picture is stale. Has it stopped, or is its clock wrong?"
        return ""

    def hear(self, frames: Floats, heard_s: float, now_s: float) -> list[Reply]:
        """Takes spectrum frames that ended at `heard_s`. Gives a reply to each utterance ended."""
        self._behind_s = max(min(self._behind_s, now_s - heard_s), 0.0)
        unsound = not np.isfinite(frames).all() or now_s - heard_s > _LATE_S + self._behind_s
        if unsound or heard_s - self._heard_s > _LATE_S + len(frames) * HOP / RATE_HZ:
            self._turns.reset()
        self._heard_s = heard_s
        replies = []
        for utterance in [] if unsound else self._turns.feed(frames):
            # Whatever began while it spoke is its own voice, or has that mixed in.
            if heard_s - len(utterance) * HOP / RATE_HZ > self._speaking_until_s:
                replies.append(self._reply(utterance, self._seen or self._look(now_s), now_s))
        if self._turns.pause_steps < _LOOK_AFTER_STEPS:
            self._seen = None
        elif self._seen is None:
            began_s = time.perf_counter()
            self._seen = self._look(now_s)
            self._behind_s += time.perf_counter() - began_s
        return replies

    def reward(self, value: float, now_s: float) -> bool:
        """Above zero is good, and the rest bad. Says whether there was an answer to learn from."""
        if not math.isfinite(value):
            raise InputError(f"A reward of {value} was dropped.")
        if not self._learning or (answers := self._credit.take(now_s)) is None:
            return False
        self._punished = None if value > 0 else answers.situation.clusters
        self.agent.learn(answers, float(value > 0), self._rng)
        return True

    def _look(self, now_s: float) -> _Seen | str:
        if blindness := self.blindness(now_s):
            return blindness
        try:
            frames = [shot.decode() for shot in self.shots if shot]
        except InputError as error:
            return str(error)
        sights = see(map(square, frames if len(frames) == 2 else halves(frames[0])))
        clusters, familiar = self.agent.recognize(sights)
        for side, known in zip(SIDES, familiar, strict=True):
            if not known:
                return f"The {side} picture is like nothing that this brain was trained on."
        return _Seen(clusters[None], sights.colours[None])

    def _reply(self, utterance: Floats, seen: _Seen | str, now_s: float) -> Reply:
        if isinstance(seen, str):
            self._credit.clear()
            return Reply([], [], seen)
        agent, liked = self.agent, torch.from_numpy(self.liked)
        clusters = seen.clusters
        situation = Situation(agent.hear([utterance])[0], clusters, seen.colours, liked[None])
        again = self._punished is not None and clusters.equal(self._punished)
        answers = agent.answer([situation], _EXPLORING * again)[0]
        if not self._learning and agent.names.chance(clusters.numpy(), answers.said).min() < 0.5:
            return Reply([], [], "It has not found the name of that thing.")
        sounds = [np.pad(sound, (0, _GAP)) for sound in agent.say(answers)]
        if sounds:
            self._speaking_until_s = now_s + sum(map(len, sounds)) / RATE_HZ + _ECHO_S
        # A remark between an answer and its reward must not take the reward.
        waiting = self._credit.waiting(now_s)
        if sounds or not (waiting and waiting.choices[0]):
            self._credit.issued(answers, now_s)
        return Reply([SIDES[side] for side in NAMED[answers.choices[0]]], sounds)
