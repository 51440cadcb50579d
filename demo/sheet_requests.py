"""What a visitor can ask of a sheet, and the work that each request does."""

from collections.abc import Callable, Iterator
from concurrent.futures import wait
from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import TypeAdapter, ValidationError

from demo.models import Models, PainterFailed
from demo.sheet_view import Progress
from demo.storage import Shelf, Storage
from engine.errors import InputError
from engine.recipes import editing
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import DownloadNeeded, Look
from engine.recipes.sheet import Sheet, holds_sheet
from engine.recipes.sheet.transaction import Draft

DOWNLOAD_CHECK_SECONDS = 0.5
"""How often a page that waits for a download looks for other requests, such as Cancel."""

type Kind = Literal[
    "continue", "cancel", "show", "delete", "redraw", "moment", "onward", "lock", "unlock", "photos", "restyle", "undo"
]


@dataclass(frozen=True)
class SheetRequest:
    action: Kind
    sheet: str
    number: int = 0
    caption: str | None = None
    changes: str | None = None
    foods: list[editing.Placement] = field(default_factory=list)
    moment: int | None = None
    photos: dict[int, str] = field(default_factory=dict)
    """Uploads, by the number of their step."""
    painter: str | None = None
    look: Look | None = None
    allow_download: bool = False

    @classmethod
    def from_page(cls, data: object) -> Self:
        try:
            return TypeAdapter(cls).validate_python(data)
        except ValidationError as error:
            raise InputError("The page sent a request that cannot be read. Reload it.") from error


@dataclass(frozen=True)
class Work:
    """Each method that returns an iterator yields before every slow unit of work, to say what that unit is."""

    models: Models
    storage: Storage
    shelf: Shelf
    is_cancelled: Callable[[], bool]

    def begin(self, draft: Draft) -> Iterator[Progress]:
        """Make a new sheet, or carry on with the same one."""
        if holds_sheet(draft.folder):
            yield from self.carry_out(SheetRequest("continue", draft.folder.name))
            return
        settings, illustrator = draft.settings, self._illustrator(draft)
        yield _next_unit(draft)
        updates = illustrator.illustrate(
            draft.recipe, draft.folder, seed=settings.seed, step_by_step=settings.step_by_step, look=settings.look
        )
        next(updates)
        yield from self._follow(updates, illustrator, draft.folder.name)

    def carry_out(self, action: SheetRequest) -> Iterator[Progress]:
        if action.action == "delete":
            self.shelf.delete(action.sheet)
        if action.action in ("delete", "cancel"):
            return
        self.shelf.bring_forward(action.sheet)
        sheet, number = self.shelf.open(action.sheet), action.number
        illustrator = self._illustrator(sheet)
        painter, writer = illustrator.painter, illustrator.writer
        if action.allow_download:
            download = self.models.download(painter.name)
            while not wait([download], DOWNLOAD_CHECK_SECONDS).done:
                yield Progress("Downloading the painter. The terminal that runs Statewise shows how far it has got.")
            download.result()
        match action.action:
            case "continue" if not sheet.finished:
                yield from self._follow(illustrator.finish(sheet), illustrator, action.sheet)
            case "redraw":
                yield Progress(f"Redrawing step {number}…", number)
                editing.redraw(
                    sheet, number, painter, caption=action.caption, changes=action.changes, foods=action.foods
                )
            case "moment":
                yield Progress(f"Redrawing step {number}…", number)
                editing.show_moment(sheet, number, painter, action.moment)
            case "onward":
                updates = editing.redraw_onward(sheet, painter, writer)
                while marked := self.shelf.open(action.sheet).marked:
                    yield Progress(f"Redrawing step {marked[0]}…", marked[0])
                    if not any(update.kind == "picture" for update in updates):
                        break
            case "lock" | "unlock":
                editing.lock(sheet, number, action.action == "lock")
            case "photos":
                editing.use_photos(sheet, {at: self.storage.upload(path) for at, path in action.photos.items()})
            case "restyle":
                offered = action.painter and self.models.offer.painter(action.painter)
                editing.restyle(sheet, painter=offered, look=action.look)
            case "undo":
                editing.undo(sheet)

    def _illustrator(self, sheet: Sheet) -> Illustrator:
        return self.models.illustrator(self.models.offer.painter_for(sheet), self.is_cancelled)

    def _follow(self, updates: Iterator[object], illustrator: Illustrator, name: str) -> Iterator[Progress]:
        try:
            while not (sheet := self.shelf.open(name)).finished:
                yield _next_unit(sheet)
                if next(updates, None) is None:
                    break
        except DownloadNeeded, PainterFailed:
            # The captions need no painter, so they do not wait for one.
            for update in illustrator.caption(sheet := self.shelf.open(name)):
                yield Progress(f"Describing step {update.number} of {len(sheet.recipe.steps)}…", update.number)
            raise


def _next_unit(sheet: Sheet) -> Progress:
    number, total = sheet.undrawn[0], len(sheet.recipe.steps)
    captioned = number <= len(sheet.steps)
    doing = "Drawing" if captioned else "Describing"
    return Progress(f"{doing} step {number} of {total}…", number, (number - 1 + captioned / 2) / total)
