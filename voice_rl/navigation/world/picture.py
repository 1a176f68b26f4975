"""The arena seen from above."""

from __future__ import annotations

import math

import numpy as np

from voice_rl.navigation.world import arena
from voice_rl.navigation.world.referee import Referee

FLOOR, GOAL, TRAIL, ROBOT, NOSE = range(5)
COLOURS = np.array(
    [(245, 245, 240), (120, 200, 130), (170, 190, 230), (30, 70, 170), (240, 150, 40)], np.uint8
)


def cells(referee: Referee, size: int) -> np.ndarray:
    """A square grid of FLOOR, GOAL, TRAIL, ROBOT and NOSE, with up at the top."""
    grid = np.full((size, size), FLOOR, np.uint8)
    pitch = arena.SIZE / size
    centres = (np.arange(size) + 0.5) * pitch - arena.SIZE / 2

    def disc(point: np.ndarray, radius: float, kind: int) -> None:
        x, y = arena.inside(point)
        reach = max(radius, 0.71 * pitch)
        columns, rows = (
            np.flatnonzero(abs(centres - x) <= reach),
            np.flatnonzero(abs(centres + y) <= reach),
        )
        distance = np.hypot(centres[columns] - x, centres[rows, None] + y)
        row, column = np.nonzero(distance <= max(radius, distance.min()))
        grid[rows[row], columns[column]] = kind

    pose = referee.pose
    robot = referee.in_arena(pose.x, pose.y)
    disc(referee.arena.goal, arena.GOAL_RADIUS, GOAL)
    for point in list(referee.trail):
        disc(referee.in_arena(*point), 0.04, TRAIL)
    disc(robot + 0.17 * np.array([math.cos(pose.yaw), math.sin(pose.yaw)]), 0.06, NOSE)
    disc(robot, 0.14, ROBOT)
    return grid


def picture(referee: Referee) -> np.ndarray:
    """RGB, 240 by 240."""
    return np.asarray(COLOURS[cells(referee, 240)])
