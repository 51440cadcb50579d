"""The HTTP endpoints. Each call stands alone, and returns the JSON that Python's ``to_dict()`` gives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr
from anyio import to_thread
from gradio.context import LocalContext
from pydantic import ValidationError, validate_call

from demo.models import Cancelled, Models
from demo.plan_endpoint import plan_endpoint
from demo.storage import Storage
from engine.errors import InputError
from engine.recipes import editing
from engine.recipes.export import export_as_one_file
from engine.recipes.illustrator import Illustrator
from engine.recipes.parsing import parse_recipe
from engine.recipes.scene.look import Look
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.starting import unpack

Json = dict[str, Any]


@contextmanager
def _reporting() -> Iterator[None]:
    """Only a gr.Error reaches the caller with its message."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        wanted = "A file must be an upload" if first["type"] == "model_type" else first["msg"]
        raise gr.Error(f"{wanted}, not {first['input']!r:.80}.", print_exception=False) from error
    except InputError as error:
        raise gr.Error(str(error), print_exception=False) from error
    except Cancelled as error:
        raise gr.Error("The call was cancelled.", print_exception=False) from error


def _abandonable(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Gradio waits for a plain function to return before it ends a cancelled call. This one it ends at once."""

    @wraps(endpoint)
    async def call(*arguments: Any, **options: Any) -> Any:
        return await to_thread.run_sync(partial(endpoint, *arguments, **options), abandon_on_cancel=True)

    return call


def _caller_has_gone() -> Callable[[], bool]:
    """A check on the call that is being served. Gradio ends a cancelled or dropped call, but cannot stop its thread."""
    queue, call = LocalContext.blocks.get()._queue, LocalContext.event_id.get()
    return lambda: not any(event._id == call and event.alive for job in queue.active_jobs for event in job or ())


class Endpoints:
    def __init__(self, models: Models, storage: Storage) -> None:
        self._models, self._storage = models, storage

    def register(self) -> None:
        plan = plan_endpoint(self._models, self._storage)
        for method in (self.parse, plan, self.describe, self.illustrate, self.redraw, self.export, self.models):
            checked = validate_call(method)
            gr.api(_abandonable(_reporting()(checked)), api_name=method.__name__)

    def parse(self, recipe: str) -> Json:
        """Read a recipe's title, description, ingredients and steps from text, HTML or JSON-LD. A guess has a doubt."""
        parsed = parse_recipe(recipe)
        return parsed.to_dict() | ({"doubt": parsed.doubt} if parsed.doubt else {})

    def describe(self, recipe: str) -> list[Json]:
        """Give each step's caption and entities."""
        return [state.to_dict() for state in self._illustrator().describe(recipe)]

    def illustrate(
        self,
        recipe: str,
        painter: str | None = None,
        seed: int = 0,
        step_by_step: bool = True,
        table: str = Look.table,
        cookware: str = Look.cookware,
    ) -> tuple[Json, gr.FileData]:
        """Caption and draw each step. Gives the sheet, and a zip of it with its pictures."""
        with TemporaryDirectory() as folder:
            look, illustrator = Look(table, cookware), self._illustrator(painter)
            for _ in illustrator.illustrate(recipe, folder, seed=seed, step_by_step=step_by_step, look=look):
                pass
            sheet = Sheet.open(folder)
            return sheet.to_dict(), self._file(sheet, "zip")

    def redraw(
        self,
        sheet: gr.FileData,
        number: int,
        caption: str | None = None,
        changes: str | None = None,
        onward: bool = False,
        lock: list[int] | None = None,
        painter: str | None = None,
    ) -> tuple[Json, gr.FileData]:
        """Draw one step of an uploaded sheet again and, with onward, the unlocked steps that depend on it."""
        with self._opened(sheet) as opened:
            illustrator = self._illustrator(painter or self._models.offer.painter_for(opened))
            for kept in lock or ():
                editing.lock(opened, kept)
            editing.redraw(opened, number, illustrator.painter, caption=caption, changes=changes)
            for _ in editing.redraw_onward(opened, illustrator.painter, illustrator.writer) if onward else ():
                pass
            return opened.to_dict(), self._file(opened, "zip")

    def export(self, sheet: gr.FileData, format: str) -> gr.FileData:
        """Turn an uploaded sheet into html, png, markdown or jsonld."""
        with self._opened(sheet) as opened:
            return self._file(opened, format)

    def models(self) -> Json:
        """Name the planners, the writer and the painters that this server offers."""
        offer = self._models.offer
        return {"planners": list(offer.planners), "writer": offer.writer, "painters": offer.painters}

    def _illustrator(self, painter: str | None = None) -> Illustrator:
        return self._models.illustrator(painter, is_cancelled=_caller_has_gone())

    @contextmanager
    def _opened(self, file: gr.FileData) -> Iterator[Sheet]:
        with TemporaryDirectory() as folder:
            yield unpack(self._storage.upload(file.path), Path(folder))

    def _file(self, sheet: Sheet, format: str) -> gr.FileData:
        name, content = export_as_one_file(sheet, format)
        return gr.FileData(path=str(self._storage.hand_out(name, content)), orig_name=name)
