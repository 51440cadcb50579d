"""Run what a visitor asks of a sheet, one caption or picture at a time, and show the sheet after each."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Lock
from typing import Literal, Self
from weakref import WeakValueDictionary

from pydantic import TypeAdapter, ValidationError

from demo.models import Models
from demo.sheet_view import Progress, board
from demo.storage import Shelf, Storage
from engine.errors import InputError
from engine.recipes import editing
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import DownloadNeeded
from engine.recipes.sheet import Sheet


@dataclass(frozen=True)
class Action:
    action: Literal["continue", "cancel", "show", "delete", "redraw", "onward", "lock", "unlock", "photo", "undo"]
    sheet: str
    number: int = 0
    caption: str | None = None
    changes: str | None = None
    photo: str = ""
    interrupts: bool = False
    """It was asked while the sheet was being drawn, which carries on afterwards."""
    allow_download: bool = False

    @classmethod
    def from_page(cls, data: object) -> Self:
        try:
            return TypeAdapter(cls).validate_python(data)
        except ValidationError as error:
            raise InputError("The page sent a request that cannot be read. Refresh it.") from error


@dataclass(eq=False)
class _Desk:
    """A visitor has one job at a time. A newer one takes over between two units of the older."""

    lock: Lock = field(default_factory=Lock)
    job: object = None
    session: str | None = None


class Workbench:
    def __init__(self, models: Models, storage: Storage) -> None:
        self._models, self._storage = models, storage
        self._desks: WeakValueDictionary[Path, _Desk] = WeakValueDictionary()

    def run(self, shelf: Shelf, action: Action, painter: str | None, session: str | None) -> Iterator[str]:
        desk = self._desks.setdefault(shelf.folder, _Desk())
        desk.job, desk.session = (job := self._work(shelf, action, painter)), session
        shown = None
        try:
            while True:
                # Never held across a yield: Gradio abandons a job whose page has closed.
                with desk.lock:
                    progress = next(job, None) if desk.job is job else None
                if progress is None:
                    break
                if progress != shown and desk.job is job:
                    yield board(shelf, progress=(shown := progress))
        except DownloadNeeded as error:
            yield board(shelf, error=error, consent=asdict(action) | {"allow_download": True})
        except InputError as error:
            yield board(shelf, error=error)
        except Exception:
            yield board(shelf, error="That failed unexpectedly. The terminal that runs Statewise has the details.")
            raise
        else:
            # If a newer job of the same page took over, that one is showing the sheet now.
            if desk.job is job or desk.session != session:
                yield board(shelf)

    def _work(self, shelf: Shelf, action: Action, painter: str | None) -> Iterator[Progress]:
        """Before each slow unit, yield what it is."""
        if action.action == "delete":
            shelf.delete(action.sheet)
            return
        shelf.bring_forward(action.sheet)
        if action.action in ("cancel", "show"):
            return
        sheet, illustrator = shelf.open(action.sheet), self._models.illustrator(painter, action.allow_download)
        if action.allow_download:
            yield Progress(f"Downloading {illustrator.painter.name}. The terminal shows how far it has got.")
            illustrator.painter.load()
        yield from self._edit(sheet, action, illustrator)
        if (action.action == "continue" or action.interrupts) and not sheet.finished:
            yield _next_unit(sheet)
            for _ in illustrator.finish(sheet):
                if not sheet.finished:
                    yield _next_unit(sheet)

    def _edit(self, sheet: Sheet, action: Action, illustrator: Illustrator) -> Iterator[Progress]:
        number, painter, writer = action.number, illustrator.painter, illustrator.writer
        match action.action:
            case "redraw":
                yield Progress(f"Redrawing step {number}…", number)
                editing.redraw(sheet, number, painter, writer, caption=action.caption, changes=action.changes)
            case "onward":
                updates = editing.redraw_onward(sheet, painter, writer)
                for number in editing.marked(sheet):
                    for doing in ("Rewriting", "Redrawing"):
                        yield Progress(f"{doing} step {number}…", number)
                        next(updates)
            case "lock" | "unlock":
                editing.lock(sheet, number, action.action == "lock")
            case "photo":
                editing.use_photo(sheet, number, self._storage.upload(action.photo))
            case "undo":
                editing.undo(sheet)


def _next_unit(sheet: Sheet) -> Progress:
    written, total = len(sheet.steps), len(sheet.recipe.steps)
    index = next((index for index in range(written) if not sheet.picture_file(index)), written)
    doing = "Drawing" if index < written else "Describing"
    return Progress(f"{doing} step {index + 1} of {total}…", index + 1, (index + (index < written) / 2) / total)
