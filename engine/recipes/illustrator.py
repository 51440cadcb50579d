"""The illustrator that users call: each step's caption, then its picture."""

import os
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np
from PIL import Image

from engine.backbones.encoder import load_encoder
from engine.errors import InputError
from engine.media.source import Source, read_picture
from engine.recipes.ledger import StepState
from engine.recipes.painters import BUILTIN, Painter, load_painter
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import Recipe, one_line
from engine.recipes.sheet import Settings, Sheet, SheetStep
from engine.recipes.writer import Writer, load_writer

MAX_CAPTION_CHARACTERS = 500
SEEDS = 2**31
BLANK_CARD = ("RGB", (128, 128), "#ece7df")


@dataclass(frozen=True)
class Update:
    """A step's caption has been written or its picture drawn. The sheet on disk already has it."""

    kind: Literal["caption", "picture"]
    number: int
    """From 1."""
    step: SheetStep
    path: Path | None = None
    image: Image.Image | None = None

    @property
    def caption(self) -> str:
        return self.step.caption


class Illustrator:
    def __init__(self, writer: Writer, painter: Painter) -> None:
        self.writer = writer
        self.painter = painter

    @classmethod
    def load(
        cls,
        writer: str | os.PathLike[str] | None = None,
        painter: str = BUILTIN,
        *,
        endpoint: str | None = None,
        allow_download: bool = False,
    ) -> Self:
        """``writer`` is an illustrator checkpoint or a language model; ``painter`` a preset or a diffusers pipeline."""
        chosen = load_painter(painter, allow_download=allow_download)
        return cls(load_writer(writer, endpoint), chosen)

    def describe(self, recipe: Recipe | str) -> list[StepState]:
        return list(self.writer.write(_parsed(recipe)))

    def illustrate(
        self,
        recipe: Recipe | str,
        folder: str | os.PathLike[str],
        *,
        seed: int = 0,
        step_by_step: bool = True,
        overwrite: bool = False,
    ) -> Iterator[Update]:
        """Write a sheet in ``folder``, or finish the one that is there.

        Step by step, a picture continues the latest one of the same vessel. Otherwise each is drawn alone.
        """
        settings = Settings(self.writer.name, self.painter.name, seed, step_by_step)
        return self._fill(Sheet.begin(Path(folder), _parsed(recipe), settings, overwrite))

    def _fill(self, sheet: Sheet) -> Iterator[Update]:
        states = self.writer.write(sheet.recipe, [step.note for step in sheet.steps])
        for index in range(len(sheet.recipe.steps)):
            if index == len(sheet.steps):
                sheet.steps.append(SheetStep(**vars(next(states))))
                sheet.save()
            yield Update("caption", index + 1, sheet.steps[index])
            if sheet.picture(index) is None:
                _draw(sheet, index, self.painter, _first_seed(sheet, index))
            yield _picture_update(sheet, index)

    def match(self, recipe: Recipe | str, photos: Sequence[Source]) -> np.ndarray:
        """[steps, photos]: SigLIP's similarity of each step's text to each photo."""
        if isinstance(photos, str | os.PathLike) or not len(photos):
            raise InputError("Give a list of one or more photos.")
        encoder = load_encoder()
        texts = encoder.encode_texts(_parsed(recipe).steps)
        return np.column_stack([texts @ encoder.encode_images([read_picture(photo, "photo")])[0] for photo in photos])


def redraw(sheet: Sheet, number: int, painter: Painter, caption: str | None = None) -> Update:
    """Draw step ``number`` again, from a new caption or else a new seed. No other picture changes."""
    if not 1 <= number <= len(sheet.steps):
        raise InputError(f"There is no step {number}: the sheet has steps 1 to {len(sheet.steps)}.")
    index, step = number - 1, sheet.steps[number - 1]
    if caption is not None and not 0 < len(one_line(caption)) <= MAX_CAPTION_CHARACTERS:
        raise InputError(f"A caption must have from 1 to {MAX_CAPTION_CHARACTERS} characters.")
    if caption is None and not step.visible:
        raise InputError(f"Step {number} has nothing to see. Give it a caption to draw.")
    seed = _first_seed(sheet, index) if step.seed is None else step.seed
    if caption is None or one_line(caption) == step.caption:
        seed = (seed + 1) % SEEDS
    else:
        sheet.steps[index] = replace(step, caption=one_line(caption), visible=True)
    for later in range(number, len(sheet.steps)):
        if sheet.steps[later].image and index in _earlier_in_vessel(sheet, later):
            sheet.steps[later] = replace(sheet.steps[later], stale=True)
    _draw(sheet, index, painter, seed)
    return _picture_update(sheet, index)


def _parsed(recipe: Recipe | str) -> Recipe:
    return recipe if isinstance(recipe, Recipe) else parse_recipe(recipe)


def _earlier_in_vessel(sheet: Sheet, index: int) -> list[int]:
    vessel = sheet.steps[index].vessel if sheet.settings.step_by_step else None
    return [earlier for earlier in range(index) if vessel and sheet.steps[earlier].vessel == vessel]


def _first_seed(sheet: Sheet, index: int) -> int:
    """The pictures of one vessel share their noise."""
    first = [*_earlier_in_vessel(sheet, index), index][0]
    return zlib.crc32(f"{sheet.settings.seed} {first}".encode()) % SEEDS


def _draw(sheet: Sheet, index: int, painter: Painter, seed: int) -> None:
    step = sheet.steps[index]
    if step.visible:
        earlier = _earlier_in_vessel(sheet, index)
        picture = painter.paint(step.caption, sheet.picture(earlier[-1]) if earlier else None, seed)
        step = replace(step, painter=painter.name, seed=seed, stale=False)
    else:
        picture = Image.new(*BLANK_CARD)
    sheet.steps[index] = replace(step, image=sheet.save_picture(index, picture, step.painter))
    sheet.save()


def _picture_update(sheet: Sheet, index: int) -> Update:
    step = sheet.steps[index]
    return Update("picture", index + 1, step, sheet.folder / str(step.image), sheet.picture(index))
