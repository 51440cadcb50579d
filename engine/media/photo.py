"""Still and animated pictures, through Pillow."""

import math
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError
from pillow_heif import register_heif_opener

from engine.errors import InputError
from engine.media.colour import from_coded, from_profile

MAX_PIXELS = 120_000_000
# A larger picture is shrunk as it is read, because each copy takes 4 bytes a pixel. A phone's usual 24 million fit.
MAX_KEPT_PIXELS = 25_000_000
BAND_PIXELS = 1_000_000
FORMATS = ["JPEG", "PNG", "HEIF", "WEBP", "AVIF", "GIF", "TIFF", "BMP"]
# The extra frames of a phone's JPEG, HEIC or TIFF are depth maps and previews, not motion.
ANIMATED_FORMATS = {"GIF", "WEBP", "PNG"}
DEFAULT_FRAME_MILLISECONDS = 100

register_heif_opener()


def upright_rgb(image: Image.Image, enough: int | None = None) -> Image.Image:
    """A copy as a viewer shows it: in sRGB, turned by its EXIF tag, and on white where it is transparent.

    It is shrunk by a whole factor if it is huge, or as far as leaves a shorter side of ``enough``.
    """
    image.load()
    shown = _flattened(image, _shrink_factor(image, enough))
    shown = from_profile(shown, image.info.get("icc_profile"))
    if not image.info.get("icc_profile") and (codes := image.info.get("nclx_profile")):
        shown = from_coded(shown, codes["color_primaries"], codes["transfer_characteristics"])
    shown.info = {}
    # Damaged EXIF raises errors of many kinds, and the picture is still good. Only this one tag is read.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        shown.getexif()[ExifTags.Base.Orientation] = image.getexif()[ExifTags.Base.Orientation]
        ImageOps.exif_transpose(shown, in_place=True)
        shown.getexif().clear()
    return shown


def _shrink_factor(image: Image.Image, enough: int | None) -> int:
    needed = math.ceil(math.sqrt(image.width * image.height / MAX_KEPT_PIXELS))
    return max(1, needed, min(image.size) // enough if enough else 1)


def _flattened(image: Image.Image, factor: int) -> Image.Image:
    """Opaque, 8 bits deep and ``factor`` times smaller. It goes band by band, so no full-size copy is made."""
    mode = "CMYK" if image.mode == "CMYK" else "RGB"  # CMYK needs its profile to become RGB.
    flat = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    rows = factor * math.ceil(BAND_PIXELS / image.width / factor)
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        if band.mode.startswith("I;16"):
            band = Image.fromarray((np.asarray(band) >> 8).astype(np.uint8))
        if band.has_transparency_data:
            band = Image.alpha_composite(Image.new("RGBA", band.size, "white"), band.convert("RGBA"))
        flat.paste(band.convert(mode).reduce(factor), (0, top // factor))
    return flat


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{name} is {width} x {height}, over the limit of {MAX_PIXELS // 10**6} megapixels.")


class Picture:
    def __init__(self, image: Image.Image, enough: int | None) -> None:
        self._image, self._enough = image, enough
        self._ends: list[float] = []
        if image.format in ANIMATED_FORMATS and getattr(image, "is_animated", False):
            self._ends = list(accumulate(map(_seconds_shown, ImageSequence.Iterator(image))))
        self.duration = self._ends[-1] if self._ends else None

    def frames_at(self, times: list[float]) -> Iterator[Image.Image]:
        for time in times:
            if self._ends:
                self._image.seek(min(bisect_right(self._ends, time), len(self._ends) - 1))
            yield upright_rgb(self._image, self._enough)


def _seconds_shown(frame: Image.Image) -> float:
    frame.load()  # WebP gives a frame's duration only once it is decoded.
    return float(frame.info.get("duration") or DEFAULT_FRAME_MILLISECONDS) / 1000


@contextmanager
def open_picture(file: Path, enough: int | None = None) -> Iterator[Picture | None]:
    """The picture in ``file``, or None if it holds something else."""
    try:
        try:
            with warnings.catch_warnings(action="ignore"):  # Pillow warns of odd EXIF, and of sizes that we allow.
                image = Image.open(file, formats=FORMATS)
        except UnidentifiedImageError:
            yield None
            return
        with image:
            check_size(*image.size, file.name)
            factor = _shrink_factor(image, enough)
            image.draft(
                None, (max(1, image.width // factor), max(1, image.height // factor))
            )  # A JPEG decodes smaller.
            yield Picture(image, enough)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"{file.name} is over the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except PermissionError as error:
        raise InputError(f"{file.name} cannot be read: permission denied.") from error
    except (OSError, EOFError, SyntaxError, ValueError, IndexError) as error:
        raise InputError(f"{file.name} is cut off or damaged ({error}). Copy or export it again.") from error
