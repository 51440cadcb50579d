"""Correct a sheet one step at a time. Steps are numbered from 1, and every change can be undone."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.media.source import Source, read_picture
from engine.recipes.painters import Painter
from engine.recipes.sheet import Sheet, SheetStep
from engine.recipes.sheet.drawing import Update, draw, earlier_in_vessel, picture_update
from engine.recipes.sheet.history import remember, undo, undoable
from engine.recipes.states.corrections import corrected_note

if TYPE_CHECKING:
    from engine.recipes.writers import Writer

__all__ = ["lock", "marked", "redraw", "redraw_onward", "undo", "use_photo"]

MAX_PHOTO_SIDE = 1024


def marked(sheet: Sheet) -> list[int]:
    """The numbers of the steps that ``redraw_onward`` would draw."""
    return [number for number, step in enumerate(sheet.steps, 1) if step.stale and not step.locked]


def redraw(
    sheet: Sheet,
    number: int,
    painter: Painter,
    writer: Writer | None = None,
    *,
    caption: str | None = None,
    changes: str | None = None,
) -> Update:
    """Draw one step again, and mark the steps that depend on it. No other picture changes.

    Given a new ``caption`` or new ``changes``, ``writer`` makes the other follow. Given neither, the seed changes.
    """
    index = _unlocked(sheet, number)
    note = corrected_note(sheet.recipe, sheet.steps, index, caption, changes)
    if note is None and not sheet.steps[index].visible:
        raise InputError(f"Step {number} has nothing to see. Give it a caption to draw.")
    with undoable(sheet, [index]):
        _mark_dependents(sheet, index, by_food=note is not None)
        if note is not None:
            sheet.steps[index] = replace(sheet.steps[index], note=note, edited=True)
            sheet.replay()
            _mark_dependents(sheet, index, by_food=True)
        _refresh(sheet, index, painter, new_seed=note is None)
    return picture_update(sheet, index)


def redraw_onward(sheet: Sheet, painter: Painter, writer: Writer) -> Iterator[Update]:
    """Draw each marked step that is not locked. After a corrected step, its caption is first written again."""
    indices = [number - 1 for number in marked(sheet)]
    if not indices:
        return
    remember(sheet, indices)
    for index in indices:
        if not sheet.steps[index].edited and any(step.edited for step in sheet.steps[:index]):
            state = next(writer.write(sheet.recipe, _notes_before(sheet, index)))
            sheet.steps[index] = replace(sheet.steps[index], note=state.note)
            sheet.replay()
            sheet.save()
        yield Update("caption", index + 1, sheet.steps[index])
        _refresh(sheet, index, painter)
        yield picture_update(sheet, index)


def lock(sheet: Sheet, number: int, locked: bool = True) -> None:
    """A locked step keeps its caption and picture."""
    index = _index(sheet, number)
    with undoable(sheet):
        sheet.steps[index] = replace(sheet.steps[index], locked=locked)
        sheet.save()


def use_photo(sheet: Sheet, number: int, photo: Source) -> Update:
    """Put a photo in place of a step's picture, and lock the step. The photo's metadata is left behind."""
    index, picture = _index(sheet, number), read_picture(photo, "step")
    picture.thumbnail((MAX_PHOTO_SIDE, MAX_PHOTO_SIDE))
    with undoable(sheet, [index]):
        sheet.put(index, replace(sheet.steps[index], painter=None, own_photo=True, locked=True, stale=False), picture)
    return picture_update(sheet, index)


def _refresh(sheet: Sheet, index: int, painter: Painter, new_seed: bool = False) -> None:
    sheet.steps[index] = replace(sheet.steps[index], stale=False)
    draw(sheet, index, painter, new_seed)


def _index(sheet: Sheet, number: int) -> int:
    if not 1 <= number <= len(sheet.steps):
        raise InputError(f"There is no step {number}: the sheet has steps 1 to {len(sheet.steps)}.")
    return number - 1


def _unlocked(sheet: Sheet, number: int) -> int:
    index = _index(sheet, number)
    if sheet.steps[index].locked:
        raise InputError(f"Step {number} is locked. Unlock it first.")
    return index


def _notes_before(sheet: Sheet, index: int) -> list[str]:
    return [step.note for step in sheet.steps[:index]]


def _mark_dependents(sheet: Sheet, index: int, by_food: bool) -> None:
    """Mark the pictures that continue this one and, ``by_food``, those that show any of its food."""
    food = _food_shown(sheet.steps[index]) if by_food else set()
    changed = {index}
    for later in range(index + 1, len(sheet.steps)):
        step = sheet.steps[later]
        if changed.intersection(earlier_in_vessel(sheet, later)) or food & _food_shown(step):
            changed.add(later)
            sheet.steps[later] = replace(step, stale=not step.own_photo)


def _food_shown(step: SheetStep) -> set[str]:
    return {entity.name for entity in step.entities if entity.location == step.vessel}
