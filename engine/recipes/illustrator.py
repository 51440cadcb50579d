"""The illustrator that users call: each step's caption, then its picture."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from engine.errors import InputError
from engine.media.source import Source, read_picture
from engine.recipes.painters import TOKENS, Painter, load_painter, painter_folder
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import Recipe
from engine.recipes.sheet import Settings, Sheet, SheetStep, history
from engine.recipes.sheet.drawing import Update, draw, picture_update
from engine.recipes.states.ledger import StepState

if TYPE_CHECKING:
    from engine.recipes.matching import PhotoPlacer
    from engine.recipes.writers import Writer


class Illustrator:
    def __init__(self, writer: Writer, painter: Painter) -> None:
        self.writer = writer
        self.painter = painter

    @classmethod
    def load(
        cls,
        writer: str | os.PathLike[str] | None = None,
        painter: str | None = None,
        *,
        endpoint: str | None = None,
        allow_download: bool = False,
    ) -> Self:
        """``writer`` is an illustrator checkpoint or a language model; ``painter`` a preset or a diffusers pipeline."""
        from engine.recipes.writers import load_writer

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
        sheet = Sheet.begin(Path(folder), _parsed(recipe), settings, overwrite)
        if not sheet.steps:
            history.forget(sheet)
        return self.finish(sheet)

    def finish(self, sheet: Sheet) -> Iterator[Update]:
        """Write and draw whatever the sheet lacks. Steps that it already has are reported too."""
        states = self.writer.write(sheet.recipe, [step.note for step in sheet.steps])
        for index in range(len(sheet.recipe.steps)):
            if index == len(sheet.steps):
                sheet.steps.append(SheetStep(**vars(next(states))))
                sheet.save()
            yield Update("caption", index + 1, sheet.steps[index])
            if sheet.picture_file(index) is None:
                draw(sheet, index, self.painter)
            yield picture_update(sheet, index)

    def match(self, recipe: Recipe | str, photos: Sequence[Source]) -> np.ndarray:
        """[steps, photos]: how well each photo fits each step. Higher is better."""
        if isinstance(photos, str | os.PathLike) or not len(photos):
            raise InputError("Give a list of one or more photos.")
        parsed = _parsed(recipe)
        steps = [(parsed, index) for index in range(len(parsed.steps))]
        return self._placer.scores(steps, self._placer.embed(read_picture(photo, "photo") for photo in photos)).numpy()

    @cached_property
    def _placer(self) -> PhotoPlacer:
        from engine.recipes.matching import PhotoPlacer

        return PhotoPlacer(painter_folder(TOKENS))


def _parsed(recipe: Recipe | str) -> Recipe:
    return recipe if isinstance(recipe, Recipe) else parse_recipe(recipe)
