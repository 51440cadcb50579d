"""Records for undo. Each is a zip in the sheet's folder, of the index and the pictures that one change replaced."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from engine.files import replacing
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.archive import sheet_files, zipped

DEPTH = 30
"""How many changes can be undone."""
_PREFIX, _DIGITS = ".undo-", 6


def records(folder: Path) -> list[Path]:
    """Oldest first. A record is named ``.undo-NUMBER``, or ``.undo-NUMBER.GROUP`` if it is part of a longer change."""
    return sorted(folder.glob(f"{_PREFIX}{'[0-9]' * _DIGITS}*"))


def changes(folder: Path) -> list[list[Path]]:
    """The records, in the groups that are undone together. Oldest first."""
    return [list(group) for _, group in groupby(records(folder), lambda record: record.suffix or record.name)]


def can_undo(sheet: Sheet) -> bool:
    return bool(records(sheet.folder))


@contextmanager
def recording(sheet: Sheet, replaced: Iterable[int], group: str | None) -> Iterator[None]:
    """Record the sheet and its ``replaced`` pictures before the block changes them. A failed block leaves no record."""
    earlier = records(sheet.folder)
    number = int(earlier[-1].name.removeprefix(_PREFIX)[:_DIGITS]) + 1 if earlier else 0
    record = sheet.folder / f"{_PREFIX}{number:0{_DIGITS}}{f'.{group}' if group else ''}"
    with replacing(record) as scratch:
        scratch.write_bytes(zipped(sheet_files(sheet, replaced)))
    try:
        yield
    except Exception:
        record.unlink()
        raise
    for change in changes(sheet.folder)[:-DEPTH]:
        for expired in change:
            expired.unlink()
