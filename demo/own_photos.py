"""Propose a step for each of an author's own photos."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image
lazy from scipy.optimize import linear_sum_assignment

from demo.models import Models
from demo.rendering import render
from engine.errors import InputError
from engine.media.source import read_picture
from engine.recipes.sheet import Sheet

MAX_PHOTOS = 40
PREVIEW_SIDE = 384
"""Pixels: more than the encoder reads, and enough for the page."""


def proposal(models: Models, sheet: Sheet, photos: Sequence[Path]) -> str:
    """A form with each photo and its likeliest step, to confirm. No two photos get the same step."""
    if len(photos) > MAX_PHOTOS:
        raise InputError(f"That is {len(photos)} photos. Add up to {MAX_PHOTOS} at a time.")
    previews = [_preview(photo) for photo in photos]
    with_food = [index for index, step in enumerate(sheet.steps) if step.visible]
    candidates = with_food if len(with_food) >= len(photos) else list(range(len(sheet.steps)))
    rows, columns = linear_sum_assignment(models.match(sheet.recipe, previews)[candidates], maximize=True)
    numbers = {int(column): candidates[row] + 1 for row, column in zip(rows, columns, strict=True)}
    placed = [(photo, previews[at], numbers.get(at)) for at, photo in enumerate(photos)]
    return render("photos", sheet=sheet, placed=sorted(placed, key=lambda each: (each[2] is None, each[2])))


def _preview(photo: Path) -> Image.Image:
    picture = read_picture(photo, "photo")
    picture.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    return picture
