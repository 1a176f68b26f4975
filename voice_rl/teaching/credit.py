"""Which of the things that the robot did a reward is for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeVar

PATIENCE_S = 10.0

Deed = TypeVar("Deed")


@dataclass
class _Issued(Generic[Deed]):
    deed: Deed
    time_s: float
    open: bool


class Credit(Generic[Deed]):
    """Each deed takes one reward. Times are seconds on any steady clock.

    A reward is for the latest deed. Nobody judges one in under `reaction_s`, so a reward that soon
    is for the deed before, if that is still waiting.
    """

    def __init__(self, reaction_s: float = 0.0) -> None:
        self._reaction_s = reaction_s
        self._issued: list[_Issued[Deed]] = []

    @property
    def latest(self) -> Deed | None:
        return self._issued[-1].deed if self._issued else None

    def issued(self, deed: Deed, now_s: float, rewardable: bool = True) -> None:
        self._issued = [*self._issued[-1:], _Issued(deed, now_s, rewardable)]

    def waiting(self, now_s: float) -> Deed | None:
        """What a reward would be for now."""
        candidates = self._issued
        if candidates and now_s - candidates[-1].time_s >= self._reaction_s:
            candidates = candidates[-1:]
        return next((x.deed for x in candidates if x.open and now_s - x.time_s <= PATIENCE_S), None)

    def take(self, now_s: float) -> Deed | None:
        """What this reward is for, which then takes no other."""
        if (deed := self.waiting(now_s)) is not None:
            self.settle(deed)
        return deed

    def settle(self, deed: Deed) -> None:
        for one in self._issued:
            one.open &= one.deed is not deed

    def clear(self) -> None:
        self._issued = []
