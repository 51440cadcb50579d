"""Still and animated pictures, through Pillow."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError
from pillow_heif import register_heif_opener

from engine.errors import InputError

MAX_PIXELS = 120_000_000
FORMATS = ["JPEG", "PNG", "HEIF", "WEBP", "AVIF", "GIF", "TIFF", "BMP"]
# The extra frames of a phone's JPEG, HEIC or TIFF are depth maps and previews, not motion.
ANIMATED_FORMATS = {"GIF", "WEBP", "PNG"}
DEFAULT_FRAME_MILLISECONDS = 100

register_heif_opener()


def upright_rgb(image: Image.Image) -> Image.Image:
    """The picture as a viewer shows it: turned by its EXIF tag, and on white where it is clear."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{name} is {width} x {height}, over the limit of {MAX_PIXELS // 10**6} megapixels.")


class Picture:
    def __init__(self, image: Image.Image) -> None:
        self._image = image
        self._ends: list[float] = []
        if image.format in ANIMATED_FORMATS and getattr(image, "is_animated", False):
            self._ends = list(accumulate(map(_seconds_shown, ImageSequence.Iterator(image))))
        self.duration = self._ends[-1] if self._ends else None

    def frames_at(self, times: list[float]) -> Iterator[Image.Image]:
        for time in times:
            if self._ends:
                self._image.seek(min(bisect_right(self._ends, time), len(self._ends) - 1))
            yield upright_rgb(self._image)


def _seconds_shown(frame: Image.Image) -> float:
    frame.load()  # WebP gives a frame's duration only once it is decoded.
    return float(frame.info.get("duration") or DEFAULT_FRAME_MILLISECONDS) / 1000


@contextmanager
def open_picture(file: Path, enough: int | None = None) -> Iterator[Picture | None]:
    """The picture in ``file``, or None if it holds something else."""
    try:
        try:
            image = Image.open(file, formats=FORMATS)
        except UnidentifiedImageError:
            yield None
            return
        with image:
            check_size(*image.size, file.name)
            if enough:
                image.draft(None, (enough, enough))
            yield Picture(image)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"{file.name} is over the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except PermissionError as error:
        raise InputError(f"{file.name} cannot be read: permission denied.") from error
    except (OSError, EOFError, SyntaxError, ValueError, IndexError) as error:
        raise InputError(f"{file.name} is cut off or damaged ({error}). Copy or export it again.") from error
