"""Pictures of the paper's seven foods for a machine without photos, made from Noto Emoji."""

from __future__ import annotations

import io
from pathlib import Path

import numpy as np
from PIL import Image

from voice_rl.perception.photos import SIDE
from voice_rl.storage import BUNDLED, cache_folder, write_atomically

_EACH = 60


def drawn_foods() -> Path:
    """A folder of photos, as a user's would be."""
    folder = cache_folder() / "drawn"
    for number, source in enumerate(sorted((BUNDLED / "drawings").glob("*.png"))):
        for index in range(_EACH):
            path = folder / source.stem / f"{index}.jpg"
            if not path.exists():
                jpeg = io.BytesIO()
                _draw(source, np.random.default_rng([number, index])).save(jpeg, "JPEG")
                write_atomically(path, jpeg.getvalue())
    return folder


def _draw(source: Path, rng: np.random.Generator) -> Image.Image:
    """At any size, angle and place, on a pale ground."""
    size = int(SIDE * rng.uniform(0.6, 1.0))
    with Image.open(source) as drawing:
        food = drawing.convert("RGBA").resize((size, size))
    food = food.rotate(rng.uniform(-50, 50), Image.Resampling.BICUBIC)
    ground = rng.integers(190, 240) + rng.integers(-15, 16, 3)
    picture = Image.new("RGB", (SIDE, SIDE), tuple(ground.tolist()))
    picture.paste(food, tuple(rng.integers(SIDE - size + 1, size=2).tolist()), food)
    return picture
