"""The HTTP endpoints. Each call stands alone, and returns the JSON that Python's ``to_dict()`` gives."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr
from pydantic import ValidationError, validate_call

from demo.models import Models
from demo.plan_endpoint import plan_endpoint
from demo.storage import Storage
from engine.errors import InputError
from engine.recipes import editing
from engine.recipes.export import export_as_one_file
from engine.recipes.parsing import parse_recipe
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.archive import unpack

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


class Endpoints:
    def __init__(self, models: Models, storage: Storage) -> None:
        self._models, self._storage = models, storage

    def register(self) -> None:
        plan = plan_endpoint(self._models, self._storage)
        for method in (self.parse, plan, self.describe, self.illustrate, self.redraw, self.export, self.models):
            checked = validate_call(method)
            gr.api(_reporting()(checked), api_name=method.__name__)

    def parse(self, recipe: str) -> Json:
        """Read a recipe's title, description, ingredients and steps from text, HTML or JSON-LD."""
        return parse_recipe(recipe).to_dict()

    def describe(self, recipe: str) -> list[Json]:
        """Give each step's caption and entities."""
        return [state.to_dict() for state in self._models.illustrator().describe(recipe)]

    def illustrate(
        self, recipe: str, painter: str | None = None, seed: int = 0, step_by_step: bool = True
    ) -> tuple[Json, gr.FileData]:
        """Caption and draw each step. Gives the sheet, and a zip of it with its pictures."""
        with TemporaryDirectory() as folder:
            for _ in self._models.illustrator(painter).illustrate(recipe, folder, seed=seed, step_by_step=step_by_step):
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
        illustrator = self._models.illustrator(painter)
        with self._opened(sheet) as opened:
            for kept in lock or ():
                editing.lock(opened, kept)
            editing.redraw(opened, number, illustrator.painter, illustrator.writer, caption=caption, changes=changes)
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

    @contextmanager
    def _opened(self, file: gr.FileData) -> Iterator[Sheet]:
        with TemporaryDirectory() as folder:
            yield unpack(self._storage.upload(file.path), Path(folder))

    def _file(self, sheet: Sheet, format: str) -> gr.FileData:
        name, content = export_as_one_file(sheet, format)
        return gr.FileData(path=str(self._storage.hand_out(name, content)), orig_name=name)
