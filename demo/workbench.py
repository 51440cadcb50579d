"""Run a page's requests one caption or picture at a time, and show the sheet after each.

A correction may arrive while a sheet is being drawn. It goes in between two pictures, and the drawing then carries on.
"""

import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event, Lock
from weakref import WeakValueDictionary

from demo.models import Cancelled, Models, PainterFailed
from demo.sheet_requests import SheetRequest, Work
from demo.sheet_view import Progress, Trouble, board
from demo.storage import Shelf, Storage
from engine.errors import InputError
from engine.recipes.painters import DownloadNeeded
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.transaction import Draft

LONG_ACTIONS = ("continue", "onward")
"""These draw many steps. Any other action goes ahead of them."""
STOPS_LONG_ACTIONS = ("delete", "restyle", "undo", *LONG_ACTIONS)


@dataclass(eq=False)
class _Job:
    action: SheetRequest
    units: Iterator[Progress]
    cancelled: Event

    @property
    def is_long(self) -> bool:
        return self.action.action in LONG_ACTIONS


@dataclass(eq=False)
class _Desk:
    """One open page's jobs. Its latest request runs them all, so that only one request writes to the page."""

    lock: Lock = field(default_factory=Lock)
    jobs: list[_Job] = field(default_factory=list)
    latest_request: object = None
    trouble: Trouble | None = None

    def make_way_for(self, action: SheetRequest) -> None:
        for job in list(self.jobs):
            superseded = action.action in STOPS_LONG_ACTIONS or action.sheet != job.action.sheet
            if action.action == "cancel" or (job.is_long and superseded):
                job.cancelled.set()

    def advance(self) -> Progress | None:
        """Do one unit of the most urgent job, and say what comes next. None when no job is left."""
        while self.jobs:
            job = min(self.jobs, key=lambda job: job.is_long)
            try:
                if not job.cancelled.is_set() and (progress := next(job.units, None)):
                    return progress
            except Cancelled:
                pass
            except Exception as error:
                self.trouble = _trouble(error, job.action)
            self.jobs.remove(job)
        return None


class Workbench:
    def __init__(self, models: Models, storage: Storage) -> None:
        self._models, self._storage = models, storage
        self._desks: WeakValueDictionary[tuple[Path, str | None], _Desk] = WeakValueDictionary()

    def begin(self, shelf: Shelf, draft: Draft, session: str | None) -> Iterator[str]:
        """The page's HTML as a new sheet is drawn. It is saved once the writer has accepted its recipe."""
        job = self._job(shelf, SheetRequest("continue", draft.folder.name), lambda work: work.begin(draft))
        return self._run(shelf, [job], session, draft)

    def run(self, shelf: Shelf, action: SheetRequest, session: str | None) -> Iterator[str]:
        """The page's HTML before each unit of work, and at the end."""
        actions = [action]
        if action.action == "restyle" or (action.allow_download and action.action in LONG_ACTIONS):
            actions += [SheetRequest("onward", action.sheet), SheetRequest("continue", action.sheet)]
        return self._run(shelf, [self._job(shelf, each) for each in actions], session)

    def _job(
        self, shelf: Shelf, action: SheetRequest, start: Callable[[Work], Iterator[Progress]] | None = None
    ) -> _Job:
        cancelled = Event()
        work = Work(self._models, self._storage, shelf, cancelled.is_set)
        return _Job(action, start(work) if start else work.carry_out(action), cancelled)

    def _run(self, shelf: Shelf, jobs: list[_Job], session: str | None, unsaved: Sheet | None = None) -> Iterator[str]:
        desk, offer, name = (
            self._desks.setdefault((shelf.folder, session), _Desk()),
            self._models.offer,
            jobs[0].action.sheet,
        )
        desk.make_way_for(jobs[0].action)
        desk.jobs += jobs
        desk.latest_request, desk.trouble, shown = jobs, None, None
        while True:
            with desk.lock:  # Never held across a yield: Gradio abandons a request whose page has closed.
                progress = desk.advance() if desk.latest_request is jobs else None
            if desk.latest_request is not jobs:
                return
            if progress is None:
                yield board(shelf, offer, name, trouble=desk.trouble)
                return
            if progress != shown:
                yield board(shelf, offer, name, progress=progress, trouble=desk.trouble, unsaved=unsaved)
                shown = progress


def _trouble(error: Exception, action: SheetRequest) -> Trouble:
    match error:
        case DownloadNeeded():
            return Trouble("", of_painter=True, with_download=replace(action, allow_download=True))
        case PainterFailed():
            print(error, file=sys.stderr)
            return Trouble(
                "The painter could not be downloaded or started. The terminal that runs Statewise has the details.",
                of_painter=True,
            )
        case InputError():
            return Trouble(str(error))
    traceback.print_exception(error)
    return Trouble("That failed unexpectedly. The terminal that runs Statewise has the details.")
