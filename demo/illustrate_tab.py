"""The Illustrate tab: a recipe in, a sheet to correct and export out."""

import base64
from collections.abc import Iterator
from typing import Any

import gradio as gr

from demo.models import Models
from demo.rendering import EXAMPLES, PAGE_EVENT, notice, panel, render, static
from demo.sheet_view import board
from demo.storage import Storage
from demo.workbench import Action, Workbench
from engine.errors import InputError
from engine.recipes.export import export_as_one_file
from engine.recipes.parsing import parse_recipe
from engine.recipes.sheet import Settings, Sheet
from engine.recipes.sheet.archive import unpack

RECIPE_EXAMPLES = {"Shakshuka": "shakshuka.txt", "Potatoes": "roast-potatoes.txt", "Greek salad": "greek-salad.txt"}


class IllustrateTab:
    def __init__(self, models: Models, storage: Storage, token: gr.BrowserState) -> None:
        self._models, self._storage, self._workbench = models, storage, Workbench(models, storage)
        self._token = token
        self._download = gr.JSON(visible=False)
        with gr.Row(elem_classes="workspace"):
            with gr.Column(scale=1, min_width=300, elem_classes="inputs"):
                self._add_form()
            with gr.Column(scale=2, min_width=300):
                self._board = panel(render("sheet_welcome"), elem_id="sheet")
                self._editor = panel(render("editor"), "editor.js", elem_id="editor")
        self.texts = [self._pasted, self._corrected]

    def _add_form(self) -> None:
        self._examples = panel(render("examples", examples=dict.fromkeys(RECIPE_EXAMPLES)))
        self._pasted = gr.Textbox(
            label="Recipe",
            placeholder="Paste a recipe from a blog, a PDF, a chat or an e-mail.",
            lines=12,
            max_lines=18,
            autoscroll=False,
            elem_id="recipe",
        )
        self._corrected = gr.Textbox(
            label="As it was read",
            info="Correct anything here. This is what will be illustrated.",
            lines=12,
            max_lines=30,
            autoscroll=False,
            interactive=True,
            visible=False,
            elem_id="corrected",
        )
        self._remark = panel(elem_id="remark")
        with gr.Row():
            self._go = gr.Button("Illustrate", variant="primary", min_width=120, elem_id="illustrate")
            self._check = gr.Button("Check the steps", min_width=120)
        with gr.Accordion("More options", open=False):
            self._painter = gr.Dropdown(
                self._models.offer.painters,
                label="Painter",
                info="tokens is the recipe paper's method. sd-turbo and flux2-klein are larger, and need a download.",
            )
            self._seed = gr.Number(0, label="Seed", info="Another seed gives other pictures.", precision=0)
            self._step_by_step = gr.Checkbox(True, label="Continue each vessel's previous picture")
        self._open = gr.UploadButton("Open a saved sheet", size="md", elem_id="open-sheet")

    def listen(self, page: gr.Blocks) -> None:
        # The browser makes its own token, so that the first click need not wait for the server to give one.
        page.load(None, self._token, self._token, js=static("token.js")).then(
            self._restore, self._token, [self._board, self._pasted, self._painter], **PAGE_EVENT
        )
        self._check.click(self._read, self._pasted, [self._corrected, self._remark], **PAGE_EVENT)
        # A correction belongs to the text that it was read from.
        self._pasted.change(None, None, self._corrected, js="() => ({__type__: 'update', value: '', visible: false})")
        self.start_after(self._examples.click(self._example, None, self.texts, **PAGE_EVENT))
        self._go.click(**self._starting())
        working = {"outputs": self._board, "trigger_mode": "multiple", "concurrency_limit": 16, **PAGE_EVENT}
        gr.on([self._board.click, self._editor.click], self._act, [self._token, self._painter], **working)
        self._open.upload(self._open_saved, [self._token, self._open], **working)
        self._board.download(self._export, self._token, self._download, **PAGE_EVENT).success(
            None, self._download, js=static("download.js")
        )

    def filled_with(self, recipe: str) -> tuple[str, gr.Textbox]:
        """New values for ``texts``."""
        return recipe, gr.Textbox("", visible=False)

    def start_after(self, event: Any) -> None:
        event.success(**self._starting())

    def _starting(self) -> dict[str, Any]:
        return {
            "fn": self._start,
            "inputs": [self._token, *self.texts, self._painter, self._seed, self._step_by_step],
            "outputs": [self._board, self._remark],
            "trigger_mode": "multiple",
            "concurrency_id": "illustrate",
            **PAGE_EVENT,
        }

    def _restore(self, token: str) -> tuple[Any, Any, Any]:
        shelf = self._storage.shelf(token)
        if (sheet := next(shelf.sheets(), None)) is None:
            return gr.skip(), gr.skip(), gr.skip()
        painter = sheet.settings.painter if sheet.settings.painter in self._models.offer.painters else gr.skip()
        return board(shelf), sheet.recipe.to_text(), painter

    def _example(self, event: gr.EventData) -> tuple[str, gr.Textbox]:
        return self.filled_with((EXAMPLES / RECIPE_EXAMPLES[event.name]).read_text(encoding="utf-8"))

    def _read(self, pasted: str | None) -> tuple[Any, str]:
        try:
            recipe = parse_recipe(pasted or "")
        except InputError as error:
            return gr.skip(), notice(error)
        counts = f"Ingredients: {len(recipe.ingredients)}. Steps: {len(recipe.steps)}."
        return gr.Textbox(recipe.to_text(), visible=True), notice(counts, "info")

    def _start(
        self,
        token: str,
        pasted: str | None,
        corrected: str | None,
        painter: str,
        seed: int | None,
        step_by_step: bool,
        request: gr.Request,
    ) -> Iterator[tuple[Any, str]]:
        try:
            shelf, offer = self._storage.shelf(token), self._models.offer
            settings = Settings(offer.writer, offer.painter(painter), seed or 0, step_by_step)
            sheet = Sheet(shelf.new_folder(), parse_recipe((corrected or "").strip() or pasted or ""), settings)
        except InputError as error:
            yield gr.skip(), notice(error)
            return
        sheet.save()
        for html in self._workbench.run(shelf, Action("continue", sheet.folder.name), painter, request.session_hash):
            yield html, ""

    def _act(self, token: str, painter: str, event: gr.EventData, request: gr.Request) -> Iterator[str]:
        try:
            shelf, action = self._storage.shelf(token), Action.from_page(event.detail)
        except InputError as error:
            yield notice(error)
            return
        yield from self._workbench.run(shelf, action, painter, request.session_hash)

    def _open_saved(self, token: str, file: str, request: gr.Request) -> Iterator[str]:
        shelf = self._storage.shelf(token)
        try:
            sheet = unpack(file, shelf.new_folder())
        except InputError as error:
            yield board(shelf, error=error)
            return
        yield from self._workbench.run(shelf, Action("show", sheet.folder.name), None, request.session_hash)

    def _export(self, token: str, event: gr.EventData) -> dict[str, str]:
        """The file travels inside the reply, so it never has an address that another visitor could ask for."""
        try:
            name, content = export_as_one_file(self._storage.shelf(token).open(event.sheet), str(event.format))
        except InputError as error:
            raise gr.Error("That sheet has been deleted, or has expired.", print_exception=False) from error
        return {"name": name, "base64": base64.b64encode(content).decode()}
