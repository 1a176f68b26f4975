"""Numbered copies beside a brain, each of how it was before one run of learning."""

from __future__ import annotations

import re
from pathlib import Path

from voice_rl.brains.file import same_brain
from voice_rl.storage import write_atomically, writing


def back_up(brain: Path) -> tuple[Path, bool]:
    """The copy, and whether it is new: the latest serves if it holds the same brain.

    No copy is ever replaced, so a second bad run cannot destroy the last good one.
    """
    stem, suffix = f"{brain.stem}.before-", brain.suffix
    pattern = re.compile(f"{re.escape(stem)}([1-9][0-9]*){re.escape(suffix)}")
    with writing(brain.with_name(f"{stem}N{suffix}")):
        found = (pattern.fullmatch(path.name) for path in brain.parent.iterdir())
        last = max((int(match[1]) for match in found if match), default=0)
        latest, new = (brain.with_name(f"{stem}{x}{suffix}") for x in (last, last + 1))
        if same_brain(latest, brain):
            return latest, False
        write_atomically(new, brain.read_bytes(), like=brain)
    return new, True
