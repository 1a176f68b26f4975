"""A live screen and single key presses."""

from __future__ import annotations

import contextlib
import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Callable, Iterator

import numpy as np
from rich.color import Color
from rich.console import Console, RenderableType
from rich.live import Live
from rich.style import Style
from rich.text import Text

from voice_rl.navigation.world.picture import COLOURS

_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_RGB = [f"rgb({r},{g},{b})" for r, g, b in COLOURS]


@contextlib.contextmanager
def screen() -> Iterator[Callable[[RenderableType], None]]:
    """Gives a function that redraws the terminal, on standard error."""
    console = Console(stderr=True)
    saved = termios.tcgetattr(sys.stdin) if sys.stdin.isatty() else None

    def take(taken: bool) -> None:
        with contextlib.suppress(termios.error):  # The terminal may be gone.
            if saved and taken:
                tty.setcbreak(sys.stdin)
            elif saved:
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, saved)

    def suspend(*_: object) -> None:
        take(False)
        console.set_alt_screen(False)
        console.show_cursor()
        os.kill(os.getpid(), signal.SIGSTOP)
        console.set_alt_screen(True)
        console.show_cursor(False)

    with contextlib.ExitStack() as stack:
        take(True)
        stack.callback(take, False)
        # A shell hands the terminal back reading whole lines, and space would stop nothing.
        for number, handler in {
            signal.SIGTSTP: suspend,
            signal.SIGCONT: lambda *_: take(True),
        }.items():
            stack.callback(signal.signal, number, signal.signal(number, handler))
        live = stack.enter_context(Live(console=console, screen=True, auto_refresh=False))
        yield lambda content: live.update(content, refresh=True)


def keys() -> list[str]:
    """What was pressed since the last call. Arrows are named up, down, left and right."""
    if not sys.stdin.isatty() or not select.select([sys.stdin], [], [], 0)[0]:
        return []
    typed = os.read(sys.stdin.fileno(), 256).decode(errors="ignore")
    presses = re.findall(r"\x1b[\[O][0-9;]*([A-Z~])|(.)", typed)
    return [_ARROWS.get(arrow, "") if arrow else key.lower() for arrow, key in presses]


def bar(share: float, width: int = 20) -> str:
    filled = round(min(max(share, 0), 1) * width)
    return "█" * filled + "░" * (width - filled)


def level_bar(peak_db: float) -> str:
    return f"{bar(1 + peak_db / 60)} {peak_db:4.0f} dB"


def pixels(grid: np.ndarray) -> Text:
    """Two rows of `picture.cells` in each line. The signs still read where there is no colour."""
    text = Text(no_wrap=True)
    for upper, lower in zip(grid[::2], grid[1::2], strict=True):
        for kind in np.maximum(upper, lower):
            text.append(" o·@+"[kind], Style(color="black", bgcolor=_RGB[kind]))
        text.append("\n")
    return text


def photo(rgb: np.ndarray) -> Text:
    """Two rows of pixels in each line."""
    text = Text(no_wrap=True)
    for upper, lower in zip(rgb[::2], rgb[1::2], strict=True):
        for above, below in zip(upper.tolist(), lower.tolist(), strict=True):
            text.append("▀", Style(color=Color.from_rgb(*above), bgcolor=Color.from_rgb(*below)))
        text.append("\n")
    return text
