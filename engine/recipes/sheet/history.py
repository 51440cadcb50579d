"""Undo. Before each change, the index and the pictures that it replaces are kept in the sheet's folder."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.files import replacing
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.archive import read_archive, restore, sheet_files, zipped

DEPTH = 30
_PREFIX = ".undo-"


def _records(sheet: Sheet) -> list[Path]:
    """Oldest first."""
    return sorted(sheet.folder.glob(_PREFIX + "[0-9]" * 6))


def can_undo(sheet: Sheet) -> bool:
    return bool(_records(sheet))


def forget(sheet: Sheet) -> None:
    for record in _records(sheet):
        record.unlink()


def remember(sheet: Sheet, pictures: Iterable[int]) -> None:
    records = _records(sheet)
    number = int(records[-1].name.removeprefix(_PREFIX)) + 1 if records else 0
    with replacing(sheet.folder / f"{_PREFIX}{number:06}") as scratch:
        scratch.write_bytes(zipped(sheet_files(sheet, pictures)))
    for record in records[: 1 - DEPTH]:
        record.unlink()


@contextmanager
def undoable(sheet: Sheet, pictures: Iterable[int] = ()) -> Iterator[None]:
    """One change, which is taken back if it fails."""
    remember(sheet, pictures)
    try:
        yield
    except BaseException:
        undo(sheet)
        raise


def undo(sheet: Sheet) -> None:
    """Take back the latest change. Steps that were first written or drawn since then are kept."""
    if not (records := _records(sheet)):
        raise InputError("There is nothing to undo.")
    earlier, pictures = read_archive(records[-1], sheet.folder)
    for index, (then, now) in enumerate(zip(earlier.steps, sheet.steps, strict=False)):
        first_drawn_since = not then.image and then.note == now.note and not now.own_photo
        sheet.steps[index] = replace(now, locked=then.locked, stale=then.stale) if first_drawn_since else then
    sheet.replay()
    restore(sheet, pictures)
    records[-1].unlink()
