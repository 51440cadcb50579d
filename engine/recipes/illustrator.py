"""The illustrator that users call: each step's caption, then its picture."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

lazy import numpy as np

from engine.errors import InputError
from engine.media.source import Source, read_picture
from engine.recipes.painters import TOKENS, Look, Painter, load_painter, painter_folder
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import Recipe
from engine.recipes.sheet import Settings, Sheet, SheetStep, holds_sheet
from engine.recipes.sheet.drawing import Update, caption_update, draw, own_painter, picture_update
from engine.recipes.sheet.starting import check_folder, resumable, start
from engine.recipes.sheet.transaction import Draft, changing
from engine.recipes.states.ledger import StepState
lazy from engine.recipes.matching import PhotoPlacer
lazy from engine.recipes.writers import Writer, load_writer


class Illustrator:
    def __init__(self, writer: Writer, painter: Painter) -> None:
        self.writer = writer
        self.painter = painter
        self._default_painter: Painter | None = None

    @classmethod
    def load(
        cls,
        writer: str | os.PathLike[str] | None = None,
        painter: str | None = None,
        *,
        endpoint: str | None = None,
        allow_download: bool = False,
    ) -> Self:
        """``writer`` is a checkpoint or a language model; ``painter`` one of ours, a preset or a diffusers pipeline.

        With no ``painter``, new sheets get the default one, and a stored sheet goes on with the one that drew it.
        """
        chosen = load_painter(painter, allow_download=allow_download)
        illustrator = cls(load_writer(writer, endpoint), chosen)
        illustrator._default_painter = chosen if painter is None else None
        return illustrator

    def describe(self, recipe: Recipe | str) -> list[StepState]:
        return list(self.writer.write(_parsed(recipe)))

    def illustrate(
        self,
        recipe: Recipe | str,
        folder: str | os.PathLike[str],
        *,
        seed: int = 0,
        step_by_step: bool = True,
        look: Look | None = None,
        overwrite: bool = False,
    ) -> Iterator[Update]:
        """Write a sheet in ``folder``, or finish the one that is there.

        Step by step, a picture continues the latest one of the same vessel. Otherwise each is drawn alone.
        ``look`` is the table and the cookware. The folder is not touched until the writer has accepted the recipe.
        """
        settings = Settings(self.writer.name, self.painter.name, seed, step_by_step, look or Look())
        draft = Draft(Path(folder), _parsed(recipe), settings)
        check_folder(draft.folder)
        if not overwrite and holds_sheet(draft.folder):
            stored = Sheet.open(folder)
            painter = stored.settings.painter if self._painter_is_default else settings.painter
            draft.settings = replace(settings, painter=painter, look=look or stored.settings.look)
            _adopt_card(stored, draft.recipe)
        sheet = None if overwrite else resumable(draft)
        return self.finish(sheet) if sheet else self._begin(draft, overwrite)

    def finish(self, sheet: Sheet) -> Iterator[Update]:
        """Write and draw whatever the sheet lacks. Steps that it already has are reported too."""
        return self._finish(sheet, _Captioner(self.writer, sheet.recipe))

    def caption(self, sheet: Sheet) -> Iterator[Update]:
        """Write the captions that the sheet lacks, and draw nothing."""
        captioner = _Captioner(self.writer, sheet.recipe)
        for index in range(len(sheet.steps), len(sheet.recipe.steps)):
            captioner.reach(sheet, index)
            yield caption_update(sheet, index)

    def match(self, recipe: Recipe | str, photos: Sequence[Source]) -> np.ndarray:
        """[steps, photos]: how well each photo fits each step. Higher is better."""
        if isinstance(photos, str | os.PathLike) or not len(photos):
            raise InputError("Give a list of one or more photos.")
        return self._placer.match(_parsed(recipe), (read_picture(photo, "photo") for photo in photos))

    def _begin(self, draft: Draft, overwrite: bool) -> Iterator[Update]:
        captioner = _Captioner(self.writer, draft.recipe)
        draft.steps.append(captioner.after([]))
        yield from self._finish(start(draft, overwrite), captioner)

    def _finish(self, sheet: Sheet, captioner: _Captioner) -> Iterator[Update]:
        painter = self.painter
        for index in range(len(sheet.recipe.steps)):
            captioner.reach(sheet, index)
            yield caption_update(sheet, index)
            if sheet.picture_file(index) is None:
                with changing(sheet, undoable=False) as draft:
                    if self._painter_is_default and painter.name != draft.settings.painter:
                        painter = load_painter(own_painter(draft))
                    if draft.picture_file(index) is None:  # Another process may have drawn it.
                        draw(draft, index, painter)
            yield picture_update(sheet, index)

    @property
    def _painter_is_default(self) -> bool:
        return self.painter is self._default_painter

    @cached_property
    def _placer(self) -> PhotoPlacer:
        return PhotoPlacer(painter_folder(TOKENS))


class _Captioner:
    """Keeps a writer going from step to step, and restarts it if the author corrects an earlier step meanwhile."""

    def __init__(self, writer: Writer, recipe: Recipe) -> None:
        self._writer, self._recipe = writer, recipe
        self._notes: list[str] | None = None
        self._states: Iterator[StepState] = iter(())

    def after(self, notes: list[str]) -> SheetStep:
        if notes != self._notes:
            self._states = self._writer.write(self._recipe, notes)
        state = next(self._states)
        self._notes = [*notes, state.note]
        return SheetStep(**vars(state))

    def reach(self, sheet: Sheet, index: int) -> None:
        """Caption step ``index``, unless the sheet has it."""
        if index == len(sheet.steps):
            with changing(sheet, undoable=False) as draft:
                if index == len(draft.steps):
                    draft.steps.append(self.after(draft.notes))


def _adopt_card(sheet: Sheet, recipe: Recipe) -> None:
    """If the recipe differs from the sheet's only by now having an author, times or notes, the sheet gains them."""
    if sheet.recipe == Recipe(recipe.title, recipe.description, recipe.ingredients, recipe.steps) != recipe:
        with changing(sheet, undoable=False) as draft:
            draft.recipe = recipe


def _parsed(recipe: Recipe | str) -> Recipe:
    return recipe if isinstance(recipe, Recipe) else parse_recipe(recipe)
