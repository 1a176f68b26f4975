"""What English words ask for. Only the world reads text; a learner gets the sound alone."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from voice_rl.motion.actions import (
    DIRECTIONS,
    ENDLESS,
    FASTER,
    MOST_STEPS,
    SLOWER,
    STOP,
    Move,
    Plan,
)

UP, DOWN, LEFT, RIGHT = DIRECTIONS
NUMBERS = "one two three four five six seven eight nine ten".split()

_WAYS = {
    **dict.fromkeys(["straight ahead", "straight forward", "straight on", "straight"], UP),
    **dict.fromkeys(["back up", "backwards", "backward", "back", "reverse", "down"], DOWN),
    **dict.fromkeys(["forwards", "forward", "ahead", "up"], UP),
    **{"left": LEFT, "right": RIGHT, "write": RIGHT},
}
_AMOUNTS: dict[str, dict[str, float]] = {
    **{x: {"holds": 0.5} for x in ("a little bit", "a little", "a bit", "slightly")},
    **{
        f"{angle}{unit}": {"degrees": degrees}
        for degrees, angles in {
            30.0: ["thirty"],
            45.0: ["forty five"],
            90.0: ["ninety"],
            180.0: ["one eighty"]
            + [f"{x} hundred {y}eighty" for x in ("a", "one") for y in ("and ", "")],
        }.items()
        for angle in angles
        for unit in (" degrees", "")
    },
    **{x: {"metres": 0.5} for x in ("half a metre", "a half metre", "half metre")},
    **{x: {"metres": 1.0} for x in ("a metre", "one metre")},
    **{
        f"{number}{unit}": {"metres": float(metres)}
        for metres, number in enumerate(NUMBERS, 1)
        for unit in (" metres", " metre", "")
    },
}
_IDIOMS = {
    **{
        f"{verb} {x}": replace(LEFT, degrees=180.0)
        for verb in ("turn", "spin")
        for x in ("around", "round", "one eighty", "a hundred and eighty degrees")
    },
    **{f"keep {x}": replace(UP, holds=ENDLESS) for x in ("going", "on going", "moving", "driving")},
    "keep reversing": replace(DOWN, holds=ENDLESS),
}
_PACES = {"faster": FASTER, "speed up": FASTER, "slower": SLOWER, "slow down": SLOWER}
_NOT_ORDERS = {"ahead", "go ahead", "turn up", "turn down", "turn back"}


def _any(options: object) -> str:
    return "|".join(sorted(options, key=len, reverse=True))  # type: ignore[call-overload]


_STEP = re.compile(
    rf"(?:(?P<idiom>{_any(_IDIOMS)})(?! (?:{_any(_WAYS)})\b)"
    r"|(?:(?P<verb>keep (?:going|moving|driving|turning)|go|move|drive|turn|rotate) )?"
    rf"(?:(?P<before>{_any(_AMOUNTS)}) )?(?:to (?:the|your) )?(?P<way>{_any(_WAYS)})"
    rf"(?(before)|(?: (?:by |for )?(?P<after>{_any(_AMOUNTS)}))?))(?: |$)"
)
_THEN = re.compile("(?:and then|and after that|after that|then|and) ")
_POLITE = re.compile(
    r"(?:(?:hey |okay )?robot )?(?P<casual>(?:okay |now |first |can you |could you )*)(?:please )?"
    r"(?P<core>.*?)(?P<now> now)?(?: please)?(?: robot)?"
)
_STOPS = re.compile(
    r"(?:.* )?stop(?: .*)?"
    r"|(?:(?:hey|oh|no|okay|robot|please) )*(?:no no|(?:halt|wait|whoa|hold on|hold it|freeze) ?)+"
    r"(?: ?(?:no|there|please|robot|now|a second|a moment|a minute))*"
)
_PACE = re.compile(rf"(?:go |move |drive )?(?:a bit |a little )?({_any(_PACES)})(?: a bit)?")


def words_of(text: str) -> str:
    """Without case or punctuation, as a folder is named."""
    return " ".join(re.findall(r"[\w']+", text.lower().replace("meter", "metre")))


@lru_cache(4096)
def meaning(text: str) -> Plan:
    """Nothing, unless all of the text is a request that the robot can meet."""
    text = words_of(text)
    if _STOPS.fullmatch(text):
        return (STOP,)
    polite = _POLITE.fullmatch(text)
    assert polite
    core = re.sub(r"^(\w+)( \1)+$", r"\1", polite["core"])  # left left left
    if pace := _PACE.fullmatch(core):
        return (_PACES[pace[1]],)
    is_chat = " " not in core and (polite["casual"] or polite["now"])  # okay, right
    return () if is_chat or core in _NOT_ORDERS else _steps(core)


def _steps(text: str) -> Plan:
    steps: list[Move] = []
    at = 0
    while at < len(text):
        then = _THEN.match(text, at) if steps else None
        found = _STEP.match(text, then.end() if then else at)
        step = _step(found) if found else None
        if not (found and step) or len(steps) == MOST_STEPS:
            return ()
        if steps:
            # "Up and down" and "left, right" are talk.
            bare = not (found["verb"] or found["idiom"] or step != step.bare)
            if steps[-1].holds == ENDLESS or (bare and (not then or then[0] == "and ")):
                return ()
        steps.append(step)
        at = found.end()
    return tuple(steps)


def _step(found: re.Match[str]) -> Move | None:
    if found["idiom"]:
        return _IDIOMS[found["idiom"]]
    verb, amount = found["verb"] or "", _AMOUNTS.get(found["before"] or found["after"], {})
    step = replace(_WAYS[found["way"]], **amount)  # type: ignore[arg-type]
    if verb in ("turn", "rotate", "keep turning") and (step.y or step.metres):
        return None
    if verb.startswith("keep"):
        return None if amount else replace(step, holds=ENDLESS)
    if found["before"] in NUMBERS:  # Two left, of something.
        return None
    return None if step.y and step.degrees else step
