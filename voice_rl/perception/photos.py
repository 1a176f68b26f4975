"""Photos of any common kind, read as small upright RGB pictures."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from voice_rl.errors import InputError
from voice_rl.storage import user_path

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".heic", ".heif"}
SIDE = 224
MOST_PIXELS = 64_000_000
_UNREADABLE = "it is empty, cut off or not JPEG, PNG, WebP or HEIC"

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def open_photo(source: Path | BinaryIO, name: str) -> Image.Image:
    """Upright and on white. A large JPEG is decoded at a smaller scale."""
    source = user_path(source) if isinstance(source, Path) else source
    too_large = f"{name} has over {MOST_PIXELS // 10**6} megapixels. Scale it down."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(source, formats=["JPEG", "PNG", "WEBP", "BMP", "HEIF"]) as stored:
                if stored.width * stored.height > MOST_PIXELS:
                    raise InputError(too_large)
                stored.draft("RGB", (2 * SIDE, 2 * SIDE))
                photo = ImageOps.exif_transpose(stored)
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or _UNREADABLE
        raise InputError(f"Cannot read {name}: {cause}.") from error
    if photo.mode == "I;16":  # Pillow would clip its 16 bits, not scale them.
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo.convert("RGBA"))
    return photo.convert("RGB")


def square(photo: Image.Image) -> np.ndarray:
    """The whole photo as (SIDE, SIDE, 3) bytes. It is squeezed, so that nothing is cut away."""
    return np.asarray(photo.resize((SIDE, SIDE), Image.Resampling.BICUBIC, reducing_gap=2))


def read_photo(path: Path) -> np.ndarray:
    return square(open_photo(path, f'the photo "{path}"'))


def mean_colour(picture: np.ndarray) -> np.ndarray:
    """RGB from 0 to 1."""
    return np.asarray(picture.reshape(-1, 3).mean(0) / 255, np.float32)
