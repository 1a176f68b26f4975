"""The arena as a Gymnasium environment."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP, STEP_S, Floats, SpectrumStream
from voice_rl.motion.actions import BASIC, DIRECTIONS
from voice_rl.motion.drive import Drive
from voice_rl.motion.velocity import STILL
from voice_rl.navigation.world import body
from voice_rl.navigation.world.guide import Guide
from voice_rl.navigation.world.picture import picture
from voice_rl.navigation.world.referee import Referee


class ArenaEnv(gymnasium.Env[Floats, np.int64]):
    """A blind robot is talked to a goal, in a stream of sound that nobody cuts.

    Observation: the next 40 ms of sound, as 4 frames of 80 log-mel bands.
    Action: 0 issues no command; 1 to 5 are up, down, left, right and stop. A move takes 12 steps.
    Reward: when the robot is at rest after a word, 1 at the goal, and for conduct +0.05 for
        answering with any move, -1 for doing nothing and -2 for an unasked move. With `teacher`,
        the default, a move another way than was asked counts as unasked.
    End: terminated at the goal, truncated after 30 words.
    Info: `offset` of the goal, to the right and ahead. It is for a critic, never for an actor.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / STEP_S)}  # noqa: RUF012

    def __init__(
        self,
        voice: str | Path = "guide",
        words: str = "",
        render_mode: str | None = None,
        teacher: bool = True,
    ) -> None:
        self._teacher = teacher
        self.observation_space = gymnasium.spaces.Box(-10.1, 5.0, (FRAMES_PER_STEP, BANDS))
        self.action_space = gymnasium.spaces.Discrete(1 + len(BASIC))
        self.render_mode = render_mode
        self._guide = Guide(voice, self.np_random, words)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._guide.restart(self.np_random)
        self._referee = Referee(body.START, self._guide, self.np_random)
        self._drive, self._spectrum, self._time_s = Drive(body.LIMITS), SpectrumStream(), 0.0
        return self._observe()

    def step(self, action: np.int64) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        referee = self._referee
        if action > len(DIRECTIONS):
            self._drive.stop()
        elif action:
            self._drive.start([DIRECTIONS[action - 1]], self._time_s)
        velocity = self._drive.velocity(self._time_s) or STILL
        self._time_s += STEP_S
        turn = referee.step(body.moved(referee.pose, velocity, STEP_S))
        reward = float(turn.feedback if self._teacher else turn.reward) if turn else 0.0
        observation, info = self._observe()
        return observation, reward, referee.goals > 0, referee.episodes > referee.goals, info

    def render(self) -> Any:
        return picture(self._referee) if self.render_mode else None

    def _observe(self) -> tuple[Floats, dict[str, Any]]:
        offset = np.array(self._referee.pose.sees(*self._referee.goal))
        return self._spectrum.feed(self._guide.sound()), {"offset": offset}


gymnasium.register("voice_rl/Arena-v0", f"{__name__}:ArenaEnv")
