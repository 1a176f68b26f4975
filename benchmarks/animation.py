"""Draws docs/arena.gif: the guide talks the shipped brain from goal to goal, at the real pace.

python -m benchmarks.animation
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from voice_rl.audio.spectrum import BANDS, STEP_S, SpectrumStream
from voice_rl.motion.actions import Move
from voice_rl.motion.drive import Drive
from voice_rl.motion.velocity import STILL
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.listener import Listener
from voice_rl.navigation.world import body
from voice_rl.navigation.world.guide import Guide
from voice_rl.navigation.world.picture import COLOURS, FLOOR, ROBOT, picture
from voice_rl.navigation.world.referee import Referee

GOALS = 4
SEED = 0
SIZE = (780, 240)  # pixels, as are the rest
LEFT, TOP, SWEEP, COLUMN = 260, 34, 500, 2  # of the spectrum; a step is one column
PAPER, INK = (tuple(COLOURS[kind].tolist()) for kind in (FLOOR, ROBOT))
SHADES = np.linspace(PAPER, INK, 16).astype(np.uint8)
FONT = ImageFont.load_default(16)


def steps():
    """For each step: the arena's picture, the spectrum, any command, and the goals reached."""
    rng, listener = np.random.default_rng(SEED), Listener(Brain.load())
    guide, drive, spectrum = Guide("guide", rng), Drive(body.LIMITS), SpectrumStream()
    referee, time_s = Referee(body.START, guide, rng, phrases=True), 0.0
    while referee.goals < GOALS:
        frames = spectrum.feed(guide.sound())
        commands = listener.feed(frames)
        yield picture(referee), frames, commands[0].text if commands else "", referee.goals
        if moves := [x.action for x in commands if isinstance(x.action, Move)]:
            drive.start(moves, time_s)
        referee.step(body.moved(referee.pose, drive.velocity(time_s) or STILL, STEP_S))
        time_s += STEP_S


def pictures():
    """The spectrum is swept, not scrolled, so that little changes from one picture to the next."""
    canvas = Image.new("RGB", SIZE, PAPER)
    draw = ImageDraw.Draw(canvas)
    for step, (arena, frames, action, goals) in enumerate(steps()):
        x = LEFT + step * COLUMN % SWEEP
        if x == LEFT:
            draw.rectangle((LEFT - 20, TOP, *SIZE), PAPER)
        shades = np.interp(frames[::2].T[::-1], (-6, 0), (0, len(SHADES) - 1)).astype(int)
        canvas.paste(Image.fromarray(SHADES[shades.repeat(2, 0)]), (x, TOP))
        if action:
            draw.text(
                (np.clip(x - 16, LEFT + 20, SIZE[0] - 40), TOP + 2 * BANDS + 26),
                action,
                INK,
                FONT,
                "ms",
            )
        canvas.paste(Image.fromarray(arena))
        draw.rectangle((0, 0, SIZE[1] - 1, SIZE[1] - 1), outline=INK)
        draw.rectangle((LEFT, 0, SIZE[0], TOP - 1), PAPER)
        draw.text((LEFT, 8), "What it hears, and the commands that it chooses", INK, FONT)
        draw.text((LEFT + SWEEP, 8), f"Goals: {goals}", INK, FONT, "ra")
        if step % 2 == 0:
            yield canvas.copy()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("docs/arena.gif"))
    out = parser.parse_args().out
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([COLOURS, SHADES[1:-1]]).tobytes())
    first, *rest = (x.quantize(palette=palette, dither=Image.Dither.NONE) for x in pictures())
    first.save(out, save_all=True, append_images=rest, duration=round(2000 * STEP_S), loop=0)
    print(f"{out}: {len(rest) * 2 * STEP_S:.0f} s, {out.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
