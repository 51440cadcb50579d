"""Correct a sheet one step at a time. Steps are numbered from 1, and every change can be undone."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PIL import Image

from engine.errors import InputError
from engine.media.source import Source, read_picture
from engine.recipes.painters import Look, Painter
from engine.recipes.recipe import one_line
from engine.recipes.sheet import Sheet, SheetStep, history
from engine.recipes.sheet.archive import read_archive
from engine.recipes.sheet.drawing import Update, caption_update, draw, earlier_in_vessel, picture_update
from engine.recipes.sheet.transaction import Draft, changing
from engine.recipes.states.corrections import Placement, change_lines, corrected_note, placed_note

if TYPE_CHECKING:
    from engine.recipes.writers import Writer

__all__ = [
    "Placement",
    "lock",
    "marked",
    "redraw",
    "redraw_onward",
    "restyle",
    "show_moment",
    "undo",
    "use_photo",
    "use_photos",
]

MAX_PHOTO_SIDE = 1024


def marked(sheet: Sheet) -> list[int]:
    """The numbers of the steps that ``redraw_onward`` would draw."""
    return sheet.marked


def redraw(
    sheet: Sheet,
    number: int,
    painter: Painter,
    writer: Writer | None = None,
    *,
    caption: str | None = None,
    changes: str | None = None,
    foods: Sequence[Placement] = (),
) -> Update:
    """Draw one step again, and mark the steps that depend on it. No other picture changes.

    Given a new ``caption``, the ledger follows it. Given ``foods`` to place, or new ``changes`` in the notation, the
    caption follows them. Given none of these, the seed changes. A step with an own photo takes a correction and keeps
    its photo, even if it is locked. ``writer`` is accepted, as ``redraw_onward`` takes one, but is not needed.
    """
    with changing(sheet) as draft:
        index = _index(draft, number)
        step = draft.steps[index]
        keeps_photo = step.own_photo and (caption is not None or changes is not None or bool(foods))
        if not keeps_photo:
            _check_unlocked(draft, index)
        note = _corrected(draft, index, caption, changes, foods)
        if note is not None:
            _correct(draft, index, note, own_caption=caption is not None and one_line(caption) != step.caption)
        elif not (step.pictured.visible or keeps_photo):
            raise InputError(f"Step {number} has nothing to see. Give it a caption to draw.")
        if not keeps_photo:
            _draw_again(draft, index, painter, new_seed=note is None)
    return picture_update(sheet, index)


def show_moment(sheet: Sheet, number: int, painter: Painter, moment: int | None) -> Update:
    """Draw one of a long step's ``moments``, counted from 1, in place of its end. None or 0 is the end again."""
    with changing(sheet) as draft:
        index = _index(draft, number)
        _check_unlocked(draft, index)
        if not 0 <= (moment or 0) <= (count := len(draft.steps[index].moments)):
            raise InputError(f"Step {number} has no moment {moment}: it has {count} besides its end, which is 0.")
        draft.update(index, moment=moment or None, stale=False)
        draw(draft, index, painter)
    return picture_update(sheet, index)


def redraw_onward(sheet: Sheet, painter: Painter, writer: Writer) -> Iterator[Update]:
    """Draw each marked step that is not locked. After a corrected step, its caption is first written again.

    Each step is saved as it is drawn, and one ``undo`` takes them all back.
    """
    group = secrets.token_hex(4)
    for number in sheet.marked:
        index = number - 1
        with changing(sheet, group=group) as draft:
            if number not in draft.marked:  # It has been locked or redrawn since this began.
                continue
            if not draft.steps[index].edited and any(step.edited for step in draft.steps[:index]):
                draft.update(index, note=next(writer.write(draft.recipe, draft.notes[:index])).note)
                draft.replay()
            draft.update(index, stale=False)
            draw(draft, index, painter)
        yield caption_update(sheet, index)
        yield picture_update(sheet, index)


def restyle(sheet: Sheet, *, painter: str | None = None, look: Look | None = None) -> None:
    """Give the sheet another painter, table or cookware, and mark the pictures that were drawn the old way."""
    with changing(sheet) as draft:
        old = draft.settings
        draft.settings = new = replace(old, painter=painter or old.painter, look=look or old.look)
        for index, step in enumerate(draft.steps):
            other_painter = new.painter != old.painter and step.painter not in (None, new.painter)
            if step.image and not step.own_photo and (other_painter or new.look != old.look):
                draft.update(index, stale=True)


def lock(sheet: Sheet, number: int, locked: bool = True) -> None:
    """A locked step keeps its caption and picture."""
    with changing(sheet) as draft:
        draft.update(_index(draft, number), locked=locked)


def use_photo(sheet: Sheet, number: int, photo: Source) -> Update:
    """Put a photo in place of a step's picture, and lock the step. The photo's metadata is left behind."""
    return use_photos(sheet, {number: photo})[0]


def use_photos(sheet: Sheet, photos: Mapping[int, Source]) -> list[Update]:
    """``use_photo`` for several steps, as one change."""
    pictures = {number: _shrunk(read_picture(photo, "step")) for number, photo in photos.items()}
    with changing(sheet) as draft:
        for number, picture in pictures.items():
            draft.update(_index(draft, number), painter=None, own_photo=True, card=False, locked=True, stale=False)
            draft.put_picture(number - 1, picture)
    return [picture_update(sheet, number - 1) for number in pictures]


def undo(sheet: Sheet) -> None:
    """Take back the latest change. Steps that were first written or drawn since then are kept."""
    with changing(sheet, undoable=False) as draft:
        if not (changes := history.changes(draft.folder)):
            raise InputError("There is nothing to undo.")
        draft.obsolete = changes[-1]
        for record in reversed(draft.obsolete):
            earlier, pictures = read_archive(record, draft.folder)
            draft.settings = earlier.settings
            for index, (then, now) in enumerate(zip(earlier.steps, draft.steps, strict=False)):
                drawn_since = not then.image and then.note == now.note and not now.own_photo
                draft.steps[index] = replace(now, locked=then.locked, stale=then.stale) if drawn_since else then
            for index, content in pictures.items():
                draft.put_file(index, content)
        if draft.steps != earlier.steps:
            draft.replay()


def _index(sheet: Sheet, number: int) -> int:
    if not 1 <= number <= len(sheet.steps):
        raise InputError(f"There is no step {number}: the sheet has steps 1 to {len(sheet.steps)}.")
    return number - 1


def _shrunk(picture: Image.Image) -> Image.Image:
    picture.thumbnail((MAX_PHOTO_SIDE, MAX_PHOTO_SIDE))
    return picture


def _check_unlocked(sheet: Sheet, index: int) -> None:
    if sheet.steps[index].locked:
        raise InputError(f"Step {index + 1} is locked. Unlock it first.")


def _corrected(
    sheet: Sheet, index: int, caption: str | None, changes: str | None, foods: Sequence[Placement]
) -> str | None:
    """The step's new note, or None if nothing differs."""
    if not foods:
        return corrected_note(sheet.recipe, sheet.steps, index, caption, changes)
    if changes is not None and changes.split() != change_lines(sheet.steps[index].note).split():
        raise InputError("Correct either the foods or the lines of notation, and not both at once.")
    return placed_note(sheet.recipe, sheet.steps, index, foods, caption)


def _correct(draft: Draft, index: int, note: str, own_caption: bool) -> None:
    """Give a step a new note. Later steps are marked if they show food that it had before, or has now."""
    _mark_dependents(draft, index, by_food=True)
    draft.update(index, note=note, edited=True, own_caption=own_caption, moment=None)
    draft.replay()
    _mark_dependents(draft, index, by_food=True)


def _draw_again(draft: Draft, index: int, painter: Painter, new_seed: bool) -> None:
    _mark_dependents(draft, index, by_food=False)
    draft.update(index, stale=False)
    draw(draft, index, painter, new_seed)


def _mark_dependents(draft: Draft, index: int, by_food: bool) -> None:
    """Mark the pictures that continue this one and, with ``by_food``, those that show any of its food."""
    food = _food_shown(draft.steps[index]) if by_food else set()
    changed = {index}
    for later in range(index + 1, len(draft.steps)):
        step = draft.steps[later]
        if changed.intersection(earlier_in_vessel(draft, later)) or food & _food_shown(step):
            changed.add(later)
            draft.update(later, stale=not step.own_photo)


def _food_shown(step: SheetStep) -> set[str]:
    shown = step.pictured
    return {entity.name for entity in shown.entities if entity.location == shown.vessel}
