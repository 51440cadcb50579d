"""A visitor's latest sheet as HTML: its cards, the ledger under each, and the grid of the whole recipe."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from demo.rendering import render
from demo.storage import Shelf
from engine.media import read_frames
from engine.recipes import editing
from engine.recipes.export import data_uri
from engine.recipes.sheet import Sheet, SheetStep, history
from engine.recipes.states.corrections import change_lines
from engine.recipes.states.ledger import Entity

PICTURE_SIDE = 512


@dataclass(frozen=True)
class Progress:
    text: str
    number: int | None = None
    """The step that is being worked on."""
    fraction: float | None = None


@dataclass(frozen=True)
class Entry:
    entity: Entity
    changed: bool
    parts: list[str]


def board(
    shelf: Shelf, progress: Progress | None = None, error: object = None, consent: dict[str, Any] | None = None
) -> str:
    """``consent`` is the request to repeat if the visitor agrees to the download that ``error`` describes."""
    sheets = shelf.sheets()
    if (sheet := next(sheets, None)) is None:
        return render("sheet_welcome", error=error)
    earlier = [(), *(step.entities for step in sheet.steps)]
    return render(
        "sheet",
        sheet=sheet,
        progress=progress,
        error=error,
        consent=consent,
        ledgers=[ledger(step, before) for step, before in zip(sheet.steps, earlier, strict=False)],
        grid={} if progress else grid(sheet),
        others=[] if progress else list(sheets),
        marked=editing.marked(sheet),
        can_undo=history.can_undo(sheet),
        change_lines=change_lines,
        picture=lambda file: _picture(file, file.stat().st_mtime_ns),
    )


def ledger(step: SheetStep, before: tuple[Entity, ...]) -> dict[str, list[Entry]]:
    """What is in each place, the step's own vessel first. A mixture lists its parts."""
    places: dict[str, list[Entry]] = {}
    for entity in sorted(step.entities, key=lambda entity: entity.location != step.vessel):
        if not entity.part_of:
            parts = [part for part in step.entities if (part.part_of, part.location) == (entity.name, entity.location)]
            changed = any(each not in before for each in (entity, *parts))
            places.setdefault(entity.location, []).append(Entry(entity, changed, [part.name for part in parts]))
    return places


def grid(sheet: Sheet) -> dict[str, list[Entry | None]]:
    """Each food at each step. Of two portions, it shows the one that changed."""
    rows: dict[str, list[Entry | None]] = {}
    before: tuple[Entity, ...] = ()
    for index, step in enumerate(sheet.steps):
        for entity in sorted(step.entities, key=lambda entity: entity not in before):
            row = rows.setdefault(entity.name, [None] * len(sheet.steps))
            # An ingredient that only travels with its mixture has not changed.
            carried = any((old.name, old.part_of) == (entity.name, entity.part_of) for old in before if old.part_of)
            row[index] = Entry(entity, entity not in before and not carried, [])
        before = step.entities
    return rows


@lru_cache(maxsize=512)
def _picture(file: Path, modified: int) -> str:
    """Inline, so that no picture has an address that another visitor could ask for."""
    return data_uri(read_frames(file, [0])[0], PICTURE_SIDE)
