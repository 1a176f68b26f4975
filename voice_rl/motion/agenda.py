"""Carries out a place or an errand, one step after another. Any fault drops what is left."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Protocol

from voice_rl.motion.action_tables import Message
from voice_rl.motion.actions import Move, Place
from voice_rl.motion.drive import Drive
from voice_rl.motion.locator import Locator
from voice_rl.motion.route import next_move

_SETTLE_S, _LOST_S = 0.2, 1.0  # after a move, until its pose counts, and until that is overdue
_MOST_MOVES = 40  # on the way to one place

Item = Move | Place | Message


class Others(Protocol):
    """The rest of the robot: Nav2, and whoever takes the user's messages."""

    def objection(self, item: Place | Message) -> str: ...

    def begin(self, item: Place | Message) -> None: ...

    def result(self, item: Place | Message) -> str | None:
        """None while it lasts, and then why it failed, if it did."""

    def cancel_goal(self) -> None: ...


class Nobody:
    """The others, where there is no ROS."""

    def objection(self, item: Place | Message) -> str:
        return f"{item.name} needs ROS"

    def begin(self, item: Place | Message) -> None:
        pass

    def result(self, item: Place | Message) -> str | None:
        return self.objection(item)

    def cancel_goal(self) -> None:
        pass


class Agenda:
    """Times are seconds on the robot's clock. What can be refused returns why it was."""

    def __init__(self, drive: Drive, locator: Locator, others: Others) -> None:
        self._drive, self._locator, self._others = drive, locator, others
        self._items: deque[Item] = deque()
        self._has_begun = False  # the first of them
        self._moves = 0
        self._moved_s = 0.0
        self.name = ""

    @property
    def busy(self) -> bool:
        return bool(self._items)

    @property
    def will_drive(self) -> bool:
        return drives(self._items)

    @property
    def is_navigating(self) -> bool:
        """Whether Nav2 has a goal of ours."""
        return self.busy and self._has_begun and self._is_goal(self._items[0])

    def start(self, name: str, items: Sequence[Item]) -> str:
        """Takes the place of what is under way. Unless every step can be taken, none is."""
        if reason := next(filter(None, map(self._objection, items)), ""):
            return reason
        if self._is_goal(items[0]) and self.is_navigating:
            # The new goal preempts, where a late cancel could end it too.
            self._others.begin(items[0])  # type: ignore[arg-type]
        else:
            self.drop()
        self._drive.give_way()
        self.name, self._items = name, deque(items)
        return ""

    def drop(self) -> None:
        was_navigating = self.is_navigating
        self._items.clear()
        self._has_begun = False
        if was_navigating:
            self._others.cancel_goal()

    def advance(self, now_s: float) -> str | None:
        """None while it lasts, and then why it failed, if it did."""
        while self._items:
            result = self._take(self._items[0], now_s)
            if result is None:
                return None
            if result:
                self.drop()
                return result
            self._items.popleft()
            self._has_begun = False
        return ""

    def _is_goal(self, item: Item) -> bool:
        return isinstance(item, Place) and not self._locator.world

    def _objection(self, item: Item) -> str:
        if isinstance(item, Place) and (reason := self._locator.distrust(item)):
            return reason
        if isinstance(item, Message) or (isinstance(item, Place) and self._is_goal(item)):
            return self._others.objection(item)
        return ""

    def _take(self, item: Item, now_s: float) -> str | None:
        is_new, self._has_begun = not self._has_begun, True
        if is_new and (reason := self._objection(item)):
            self._has_begun = False
            return reason
        if isinstance(item, Message) or (isinstance(item, Place) and self._is_goal(item)):
            if is_new:
                self._others.begin(item)
                self._moved_s = now_s
            fault = self._pose_fault(item, now_s) if isinstance(item, Place) else ""
            return fault or self._others.result(item)
        if isinstance(item, Move):
            refusal = self._drive.take_step(item, now_s) if is_new else ""
            return refusal or (None if self._drive.moving else "")
        if is_new or self._drive.moving:
            self._moved_s, self._moves = now_s, 0 if is_new else self._moves
            return None
        return self._approach(item, now_s)

    def _pose_fault(self, goal: Place, now_s: float) -> str:
        """Odometry is not read while idle, so it counts only once it was seen on the way."""
        is_stale = self._locator.seen_s > self._moved_s and self._locator.is_lost(now_s)
        return self._locator.distrust(goal) or "odom went stale" * is_stale

    def _approach(self, place: Place, now_s: float) -> str | None:
        if self._locator.seen_s < self._moved_s + _SETTLE_S:
            return None if 0 <= now_s - self._moved_s < _LOST_S else "its pose is not known"
        if not (move := next_move(self._locator.pose, place.pose, self._drive.limits)):
            return ""
        self._moves += 1
        if self._moves > _MOST_MOVES:
            return f"it cannot get to {place.name}"
        self._moved_s = now_s
        return self._drive.take_step(move, now_s) or None


def drives(items: Sequence[Item]) -> bool:
    return any(isinstance(item, Move | Place) for item in items)
