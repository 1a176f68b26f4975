"""Ten seconds in one room: one event after another, and when each request is to be answered."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from voice_rl.audio.augmentation import Augmentation, add_at
from voice_rl.audio.spectrum import FRAMES_PER_STEP, RATE_HZ, STEP, STEP_S, Floats
from voice_rl.motion.actions import STOP, Plan
from voice_rl.navigation.world.events import Event, Events, Request

STEPS = 256
_DUE_S = 0.2  # for so long a request is waiting for its answer
_LEEWAY_S = (0.14, 0.24)  # before and after that, in which it may be answered or not
_AGAIN = 0.25  # of the events, at most, are ones that the robot got wrong before


class Cause(NamedTuple):
    """Enough to make an event again, in another room and at another pace."""

    kind: str
    seed: int


@dataclass(frozen=True)
class Scene:
    """Each array has a value for each step. An answer at a step has heard all of that step."""

    frames: Floats
    plans: list[Plan]  # what may be answered
    due: np.ndarray  # whether it must be
    began: np.ndarray  # the step at which that request began
    causes: list[Cause | None]  # of the latest event


class Scenes:
    def __init__(self, events: Events, augmentation: Augmentation) -> None:
        self._events, self._augmentation = events, augmentation

    def draw(self, rng: np.random.Generator, mistakes: list[Cause]) -> Scene:
        """Takes some of its events from the end of `mistakes`."""
        pace = np.exp(rng.uniform(-0.15, 0.15))  # applied to the spectrum, so that pitch stays
        step, chance = STEP * pace, rng.random()
        talk_db = (
            rng.uniform(7, 16) if chance < 0.1 else rng.uniform(16, 30) if chance < 0.17 else None
        )
        sound = np.zeros(int(STEPS * step), np.float32)
        scene = Scene(
            sound, [()] * STEPS, np.zeros(STEPS, bool), np.zeros(STEPS, int), [None] * STEPS
        )

        at, is_quick = int(rng.uniform(0.15, 0.8) * RATE_HZ), False
        for _ in range(12):
            cause = self._cause(rng, mistakes, is_quick, over_talk=chance < 0.1)
            event = self._events.make(cause.kind, np.random.default_rng(cause.seed), rng)
            end = at + event.end - event.start
            if end > len(sound) - RATE_HZ // 2:
                if at > len(sound) - RATE_HZ:
                    break
                continue
            add_at(
                sound, event.samples * np.float32(10 ** rng.uniform(-0.2, 0.2)), at - event.start
            )
            scene.causes[int(at / step) :] = [cause] * (STEPS - int(at / step))
            for request in event.requests:
                shift = at - event.start
                _mark(
                    scene,
                    replace(request, start=request.start + shift, end=request.end + shift),
                    step,
                )
            gap_s, is_quick = _gap_after(event, rng)
            at = end + int(gap_s * RATE_HZ * pace)
        frames = self._augmentation.hear(sound, rng, talk_db)
        rows = np.linspace(0, len(frames) - 1, STEPS * FRAMES_PER_STEP).round().astype(int)
        return replace(scene, frames=frames[rows])

    def _cause(
        self, rng: np.random.Generator, mistakes: list[Cause], is_quick: bool, over_talk: bool
    ) -> Cause:
        if is_quick:
            kind = rng.choice(["direction", "direction", "direction", "stop", "other", "clatter"])
        elif mistakes and rng.random() < _AGAIN:
            return mistakes.pop()
        else:
            kind = "stop" if over_talk and rng.random() < 0.45 else self._events.kind(rng)
        return Cause(kind if self._events.has(kind) else "direction", int(rng.integers(2**63)))


def _gap_after(event: Event, rng: np.random.Generator) -> tuple[float, bool]:
    """Seconds until the next event, and whether that is too soon for a whole new sentence."""
    last = event.requests[-1] if event.requests else None
    if (
        last
        and last.end == event.end
        and last.end - last.start < 0.7 * RATE_HZ
        and rng.random() < 0.25
    ):
        return rng.uniform(max(last.wait_s, 0.2) + 0.08, 0.7), True
    return rng.uniform(0.62, 1.25), False


def _mark(scene: Scene, request: Request, step: float) -> None:
    start, end = request.start / step, request.end / step
    due = end + request.wait_s / STEP_S - 1
    early = due - _LEEWAY_S[0] / STEP_S
    if request.plan == (STOP,):  # Nobody minds if it stops before they have finished.
        early = min(early, start + 0.25 / STEP_S)
    late = due + _DUE_S / STEP_S
    for index in range(max(round(early), 0), min(round(late + _LEEWAY_S[1] / STEP_S), STEPS)):
        scene.plans[index] = request.plan
        scene.due[index] = round(due) <= index < round(late)
        scene.began[index] = start
