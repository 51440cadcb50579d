"""A visitor's sheet as HTML: its cards, the ledger under each, the grid of the whole recipe, and the shelf."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from demo.offer import Offer
from demo.rendering import EXAMPLES, render
from demo.storage import Shelf
from engine.errors import InputError
from engine.files import read_json
from engine.media import read_frames
from engine.recipes.export import data_uri
from engine.recipes.sheet import INDEX, Sheet, SheetStep, history
from engine.recipes.sheet.panels import draft_warning, named_steps, panels
from engine.recipes.states.corrections import change_lines
from engine.recipes.states.ledger import Entity
from engine.recipes.states.lexicon import DONENESS, FORMS, VESSELS
from engine.recipes.states.notation import DISCARDED

SHOWCASE = EXAMPLES / "showcase" / "steps.json"
PICTURE_SIDE, COVER_SIDE = 640, 128
"""Pixels: twice the size on the page, for dense screens."""


@dataclass(frozen=True)
class Progress:
    text: str
    number: int | None = None
    """The step that is being worked on."""
    fraction: float | None = None


@dataclass(frozen=True)
class Trouble:
    """Why a request could not be carried out."""

    text: str
    of_painter: bool = False
    """Another painter might succeed."""
    with_download: Any = None
    """The SheetRequest to repeat if the visitor agrees to download the painter."""


@dataclass(frozen=True)
class Entry:
    entity: Entity
    changed: bool
    parts: list[str]


@dataclass(frozen=True)
class Cover:
    """A sheet on the shelf."""

    name: str
    title: str
    used: datetime
    picture: str | None


def board(
    shelf: Shelf,
    offer: Offer,
    name: str | None = None,
    *,
    progress: Progress | None = None,
    trouble: Trouble | None = None,
    unsaved: Sheet | None = None,
) -> str:
    """The sheet called ``name``. If the shelf has none, the ``unsaved`` one, or else the latest."""
    try:
        sheet: Sheet | None = shelf.open(name or "")
    except InputError:
        sheet = unsaved or next(shelf.sheets(), None)
    if sheet is None:
        return welcome(trouble)
    earlier = [(), *(step.entities for step in sheet.steps)]
    indexes = (shelf.folder / other / INDEX for other in shelf.names() if other != sheet.folder.name)
    return render(
        "sheet",
        sheet=sheet,
        offer=offer,
        panels=panels(sheet),
        progress=progress,
        trouble=trouble,
        ledgers=[ledger(step, before) for step, before in zip(sheet.steps, earlier, strict=False)],
        grid={} if progress else grid(sheet),
        covers=list(filter(None, (_cover(index, index.stat().st_mtime) for index in indexes))),
        warning=draft_warning(sheet),
        doubtful=[
            number for number, step in enumerate(sheet.steps, 1) if step.doubts and not (step.edited or step.locked)
        ],
        can_undo=history.can_undo(sheet),
        asdict=asdict,
        for_editor=for_editor,
        named_steps=named_steps,
        picture=lambda file: _picture(file, file.stat().st_mtime_ns),
    )


def welcome(trouble: Trouble | None = None) -> str:
    """What a visitor with no sheet sees: a few steps of an example."""
    steps = read_json(SHOWCASE)
    showcase = [step | {"picture": _picture(SHOWCASE.with_name(step["file"]), 0)} for step in steps]
    return render("sheet_welcome", trouble=trouble, showcase=showcase)


def editor_html() -> str:
    """The Edit dialog, with the places and states that an author can choose from."""
    states = {"Form": FORMS, "Cooking": DONENESS}
    return render("editor", vessels=sorted(vessel.name for vessel in VESSELS), states=states, discarded=DISCARDED)


def for_editor(step: SheetStep) -> dict[str, Any]:
    """What the Edit dialog shows."""
    foods = [{"name": e.name, "state": e.state, "location": e.location, "part_of": e.part_of} for e in step.entities]
    return {
        "text": step.text,
        "caption": step.caption,
        "changes": change_lines(step.note),
        "vessel": step.vessel,
        "foods": foods,
        "ownPhoto": step.own_photo,
    }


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
    """Each food at each step. Of two portions of one food, it shows the one that changed."""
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


@lru_cache(maxsize=256)
def _picture(file: Path, modified: int) -> str:
    """Pictures are sent inside the HTML, so none has an address that another visitor could ask for."""
    return data_uri(read_frames(file, [0])[0], PICTURE_SIDE)


@lru_cache(maxsize=1024)
def _cover(index: Path, modified: float) -> Cover | None:
    """None if the sheet is damaged."""
    try:
        sheet = Sheet.open(index.parent)
        last = next((panel.picture() for panel in reversed(panels(sheet)) if panel.shows_food), None)
    except InputError:
        return None
    used = datetime.fromtimestamp(modified, UTC).astimezone()
    return Cover(sheet.folder.name, sheet.title, used, data_uri(last, COVER_SIDE) if last else None)
