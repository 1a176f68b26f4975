"""The dimensions of the actor. They are part of the brain's format."""

from voice_rl.motion.actions import BASIC

ACTOR_WIDTH = 192
OUTPUTS = 1 + len(BASIC)  # no command, and each basic action
ACTOR_STATE: dict[str, tuple[int, ...]] = {"memory": (2, 1, ACTOR_WIDTH)}
