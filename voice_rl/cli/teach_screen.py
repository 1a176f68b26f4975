"""Teaching by hand: a microphone, a screen and a few keys."""

from __future__ import annotations

import contextlib
import queue
import time
from argparse import Namespace

from rich.text import Text

from voice_rl.audio.health import Health
from voice_rl.audio.microphone import Microphone
from voice_rl.audio.spectrum import Floats
from voice_rl.brains.autosave import Autosave
from voice_rl.cli import terminal
from voice_rl.motion.actions import BAD, DIRECTIONS, GOOD, NAME, STOP
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world.recordings import parse_words
from voice_rl.teaching.lesson import Lesson

_MOVE_S = 0.8
_KEYS = (
    "g: good   b: bad   u: undo   q: finish\n"
    "arrows, space (stop) or a number: show the right action   f: forget this word\n"
    "n: that was its name   tab: choose any action   s: show the one chosen"
)


class _Screen:
    def __init__(self, autosave: Autosave[Brain], listener: Listener, wanted: list[str]) -> None:
        self._autosave, self._listener, self._wanted = autosave, listener, wanted
        self._lesson: Lesson[Command] = Lesson(listener.memory)
        self._health = Health()
        meanings = autosave.brain.meanings
        listed = [*(action.name for action in autosave.brain.actions), *wanted]
        self._actions = actions = [meanings[name] for name in dict.fromkeys(listed)]
        self._chosen = 0
        self._shown_by: dict[str, str | None] = {
            **{move.name: move.name for move in DIRECTIONS},
            **{str(number): action.name for number, action in enumerate(actions[:9], 1)},
            " ": STOP.name,
            "n": NAME.name,
            "s": actions[0].name,
            "f": None,
        }
        self._message, self._tried_s = "Say a word.", 0.0
        self.utterances, self.judged = 0, True

    @property
    def unlearned(self) -> list[str]:
        return [name for name in self._wanted if name not in self._lesson.known]

    def hear(self, samples: Floats) -> None:
        self._health.feed(samples)
        for command in self._listener.hear(samples):
            if command.action in (GOOD, BAD) and not self.judged:
                self.press("g" if command.action == GOOD else "b")
                continue
            self._tried_s = time.monotonic()
            self._lesson.issued(command, self._tried_s)
            self.utterances += command.recall is not None
            self.judged = command.recall is None
            verb = "guess" if command.guess else "think"
            self._message = f"I {verb} that means {command.action.name}. Good or bad?"

    def press(self, key: str) -> None:
        lesson, now_s = self._lesson, time.monotonic()
        if key == "\t":
            self._chosen = (self._chosen + 1) % len(self._actions)
            self._shown_by["s"] = self._actions[self._chosen].name
            return
        if key in ("g", "b"):
            done = lesson.reward(1.0 if key == "g" else -1.0, now_s)
            message = f"Noted. {lesson.warning or 'Say a word.'}"
        elif key == "u":
            done, message = lesson.undo(now_s), "Undone. Judge that word again, or say another."
        elif key in self._shown_by:
            action = self._shown_by[key]
            done = lesson.show(action)
            message = f"That word means {action}." if action else "That word is forgotten."
            message += f" It no longer means {lesson.too_like}." * bool(lesson.too_like)
        else:
            return
        self._message = message if done else "There is nothing to judge. Say a word."
        if done:
            self.judged = True
            self._autosave.save()

    def view(self, fault: str) -> Text:
        latest = self._lesson.latest
        lines = [f"Level  {terminal.level_bar(self._health.peak_db)}", "", *self._move(), ""]
        for number, action in enumerate(self._actions, 1):
            sureness = latest.recall.sureness(action.name) if latest and latest.recall else 0.0
            if latest and latest.action == action and not latest.guess:
                sureness = max(sureness, 0.5)
            known = "  known" * (action.name in self._lesson.known)
            mark = ">" if number == self._chosen + 1 else " "
            lines.append(f"{mark}{number:2} {action.name:12} {terminal.bar(sureness)}{known}")
        text = Text("\n".join([*lines, "", self._message, ""]))
        if not self.unlearned:
            text.append("I know them all. More rounds make me surer; q finishes.", "bold green")
        text.append(f"\n{fault or self._autosave.fault or self._health.complaint}", "yellow")
        return text.append(f"\n{_KEYS}")

    def _move(self) -> list[str]:
        """The robot, slowly making the move that it tried."""
        rows = [["·"] * 7 for _ in range(7)]
        latest = self._lesson.latest
        reach = 3 * min((time.monotonic() - self._tried_s) / _MOVE_S, 1)
        x, y = (latest.x, latest.y) if latest else (0, 0)
        rows[3 - round(y * reach)][3 + round(x * reach)] = "@"
        return ["       " + " ".join(row) for row in rows]


def by_hand(
    arguments: Namespace, autosave: Autosave[Brain], listener: Listener
) -> tuple[int, list[str]]:
    """Returns the utterances heard, and the actions that are not known yet."""
    wanted = [action.name for action in autosave.brain.actions]
    if arguments.words:
        wanted = list(
            dict.fromkeys(parse_words(arguments.words, list(autosave.brain.meanings)).values())
        )
    screen = _Screen(autosave, listener, wanted)
    sound: queue.SimpleQueue[Floats] = queue.SimpleQueue()
    with (
        contextlib.closing(Microphone(sound.put, arguments.device)) as microphone,
        terminal.screen() as draw,
        contextlib.suppress(KeyboardInterrupt),
    ):
        while not (screen.judged and screen.utterances >= (arguments.utterances or float("inf"))):
            time.sleep(0.05)
            keys = terminal.keys()
            for key in keys:
                screen.press(key)
            if "q" in keys:
                break
            while not sound.empty():
                screen.hear(sound.get())
            draw(screen.view(microphone.fault))
    return screen.utterances, screen.unlearned
