"""A picture in whichever form a program has it: a path, a PIL image or an array."""

import os

import numpy as np
from PIL import Image

from engine.errors import InputError
from engine.media import read_frames
from engine.media.photo import check_size, upright_rgb

Source = str | os.PathLike[str] | Image.Image | np.ndarray


def read_picture(source: Source | None, role: str) -> Image.Image:
    """An upright RGB copy. ``role`` names it in messages."""
    if isinstance(source, str | os.PathLike):
        return read_frames(source, [0])[0]
    if source is None:
        raise InputError(f"Give a photo or a clip of the {role}.")
    image = source if isinstance(source, Image.Image) else _from_array(np.asarray(source), role)
    if not image.width or not image.height:
        raise InputError(f"The {role} picture has no pixels.")
    check_size(*image.size, f"The {role} picture")
    try:
        return upright_rgb(image)
    except (OSError, ValueError) as error:
        raise InputError(f"The {role} picture cannot be read: {error}") from error


def _from_array(array: np.ndarray, role: str) -> Image.Image:
    if array.ndim == 3 and array.shape[0] in (1, 3) and array.shape[2] > 4:
        array = array.transpose(1, 2, 0)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.size and (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4)))
    if not shaped or array.dtype.kind not in "uif":
        raise InputError(f"The {role} must be a path, a PIL image, or an array of [height, width, 3] pixels.")
    if not (array.min() >= 0 and array.max() <= 255):
        raise InputError(f"The {role} array must hold values from 0 to 255, or floats from 0 to 1.")
    if array.dtype.kind == "f":
        array = (array * (255 if array.max() <= 1 else 1)).round()
    return Image.fromarray(array.astype(np.uint8))
