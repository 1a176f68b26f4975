"""`voice-rl brain show`"""

from __future__ import annotations

import math
from argparse import Namespace
from collections import Counter
from typing import Any

from voice_rl.cli import Results
from voice_rl.motion.action_tables import stored
from voice_rl.motion.actions import BASIC, Action, Cue, Errand, Move, Place
from voice_rl.navigation.brain import Brain
from voice_rl.teaching.memory import IGNORE


def main(arguments: Namespace) -> Results:
    brain = Brain.load(arguments.brain)
    tries = Counter((one.action, one.reward > 0) for one in brain.tries)
    has_actor = brain.has("judge") or brain.has("actor")
    actions: list[dict[str, Any]] = []
    lines = ["It has a trained actor." if has_actor else "It knows only what it was taught."]
    for name, action in brain.meanings.items():
        rewarded, punished = tries[name, True], tries[name, False]
        if rewarded or punished or not isinstance(action, Cue):
            entry = {"action": name, "kind": type(action).__name__.lower()}
            actions.append(
                {**entry, **stored([action])[name], "rewarded": rewarded, "punished": punished}
            )
            taught = f"{rewarded} rewarded, {punished} punished" * bool(rewarded or punished)
            lines.append(f"{name:16} {taught or 'not taught':26} {_described(action)}".rstrip())
    if forgotten := tries[IGNORE, True]:
        lines.append(f"Words that it was told to ignore: {forgotten}.")
    yield {"actor": has_actor, "actions": actions, "forgotten": forgotten}, "\n".join(lines)


def _described(action: Action) -> str:
    if isinstance(action, Place):
        x, y, yaw = action.pose
        caveat = ", lost at a restart" * (not action.lasts)
        return f"at {x:.2f}, {y:.2f}, facing {math.degrees(yaw):.0f}°, in {action.frame}{caveat}"
    if isinstance(action, Move) and action not in BASIC:
        return f"x {action.x:g}, y {action.y:g}, for {action.holds:g} holds"
    return "does what the actions file says" * isinstance(action, Errand)
