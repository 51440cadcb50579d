"""The Illustrate tab: a recipe in, a sheet to correct and export out."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import gradio as gr

from demo.models import Models
from demo.own_photos import proposal
from demo.recipe_form import RecipeForm, Values
from demo.rendering import PAGE_EVENT, notice, panel, render, static
from demo.sheet_requests import SheetRequest
from demo.sheet_view import Trouble, board, editor_html, welcome
from demo.storage import Shelf, Storage
from demo.workbench import Workbench
from engine.errors import InputError
from engine.recipes.export import export_as_one_file
from engine.recipes.scene.look import COOKWARE, TABLES
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.starting import read_saved, same_contents, same_request, start
from engine.recipes.sheet.transaction import Draft

# A request may come while another is drawing. Most only wait for their page's desk, so many may run at once.
WORKING: dict[str, Any] = {
    "trigger_mode": "multiple",
    "concurrency_id": "sheets",
    "concurrency_limit": 16,
    **PAGE_EVENT,
}


class IllustrateTab:
    def __init__(self, models: Models, storage: Storage, token: gr.BrowserState) -> None:
        self._models, self._storage, self._workbench = models, storage, Workbench(models, storage)
        self._token = token
        self._download, self._latest_recipe = gr.JSON(visible=False), gr.Textbox(visible=False)
        with gr.Row(elem_classes="workspace"):
            with gr.Column(scale=1, min_width=300, elem_classes="inputs"):
                self.form = RecipeForm(models.offer)
            with gr.Column(scale=2, min_width=300):
                self._photos = panel("", "photos.js", elem_id="photos")
                self._board = panel(welcome(), elem_id="sheet")
                self._editor = panel(editor_html(), "editor.js", elem_id="editor")
                styles = render("style", offer=models.offer, tables=TABLES, cookware=COOKWARE)
                self._style = panel(styles, "style.js", elem_id="styler")

    def listen(self, page: gr.Blocks) -> None:
        form = self.form
        form.listen()
        # The browser makes its own token, so that the first click need not wait for the server to give one.
        page.load(None, self._token, self._token, js=static("token.js")).then(
            self._restore, self._token, [self._board, self._latest_recipe, *form.options], **PAGE_EVENT
        ).then(None, [form.pasted, self._latest_recipe], form.pasted, js="(typed, latest) => typed || latest")
        self.start_after(form.examples.click(form.with_example, None, form.texts, **PAGE_EVENT))
        form.go.click(**self._starting())
        everything = [self._board, *form.texts, *form.options]
        asking = [each.click for each in (self._board, self._editor, self._style, self._photos)]
        gr.on(asking, self._act, self._token, everything, **WORKING)
        form.open.upload(self._open_saved, [self._token, form.open], everything, **WORKING)
        self._photos.submit(self._place_photos, self._token, self._photos, **WORKING)
        self._board.download(self._export, self._token, self._download, **PAGE_EVENT).success(
            None, self._download, js=static("download.js")
        )

    def start_after(self, event: Any) -> None:
        """Illustrate the recipe that ``event`` puts in the form."""
        event.success(**self._starting())

    def _starting(self) -> dict[str, Any]:
        inputs = {self._token, *self.form.texts, *self.form.options}
        return {
            "fn": self._start,
            "inputs": inputs,
            "outputs": [self._board, self.form.remark, *self.form.texts],
            **WORKING,
        }

    def _shelf(self, token: str, request: gr.Request) -> Shelf:
        try:
            return self._storage.shelf(token, request.username)
        except InputError as error:
            raise gr.Error(str(error), print_exception=False) from error

    def _restore(self, token: str, request: gr.Request) -> Values:
        shelf = self._shelf(token, request)
        if (sheet := next(shelf.sheets(), None)) is None:
            return {self._latest_recipe: ""}
        shown = {self._board: board(shelf, self._models.offer), self._latest_recipe: sheet.recipe.to_text()}
        return shown | self.form.with_options_of(sheet)

    def _start(self, values: Values, request: gr.Request) -> Iterator[Values]:
        shelf, form = self._shelf(values[self._token], request), self.form
        try:
            recipe = form.recipe(values)
            if recipe.doubt:
                yield form.for_checking(recipe)
                return
            draft = shelf.place(Draft(shelf.folder, recipe, form.settings(values)), same_request)
        except InputError as error:
            yield {form.remark: notice(error)}
            return
        yield from self._showing(self._workbench.begin(shelf, draft, request.session_hash), {form.remark: ""})

    def _act(self, token: str, event: gr.EventData, request: gr.Request) -> Iterator[Values]:
        shelf = self._shelf(token, request)
        try:
            action = SheetRequest.from_page(event.detail)
        except InputError as error:
            raise gr.Error(str(error), print_exception=False) from error
        form = self.form.with_style(action.painter, action.look)
        if action.action == "show":
            with suppress(InputError):  # The workbench reports it.
                form = self._form_for(shelf.open(action.sheet))
        yield from self._showing(self._workbench.run(shelf, action, request.session_hash), form)

    def _open_saved(self, token: str, file: str, request: gr.Request) -> Iterator[Values]:
        shelf = self._shelf(token, request)
        try:
            sheet = start(shelf.place(read_saved(file, shelf.folder), same_contents), same=same_contents)
        except InputError as error:
            yield {self._board: board(shelf, self._models.offer, trouble=Trouble(str(error)))}
            return
        boards = self._workbench.run(shelf, SheetRequest("show", sheet.folder.name), request.session_hash)
        yield from self._showing(boards, self._form_for(sheet))

    def _form_for(self, sheet: Sheet) -> Values:
        return self.form.with_text(sheet.recipe.to_text()) | self.form.with_options_of(sheet)

    def _showing(self, boards: Iterator[str], form: Values) -> Iterator[Values]:
        """The form changes with the first board only, so that the visitor can type in it while the sheet is drawn."""
        for html in boards:
            yield {self._board: html} | form
            form = {}
        # Gradio sends the last value again at the end, which must not replace what a later request has shown.
        yield {self._board: gr.skip()}

    def _place_photos(self, token: str, event: gr.EventData, request: gr.Request) -> Iterator[str]:
        shelf = self._shelf(token, request)
        if event.photos:
            yield notice("Finding each photo's step…", "working")
        try:
            photos = [self._storage.upload(str(path)) for path in event.photos]
            yield proposal(self._models, shelf.open(str(event.sheet)), photos) if photos else ""
        except InputError as error:
            yield notice(error)

    def _export(self, token: str, event: gr.EventData, request: gr.Request) -> dict[str, str]:
        """The file travels inside the reply, so it never has an address that another visitor could ask for."""
        try:
            name, content = export_as_one_file(self._shelf(token, request).open(event.sheet), str(event.format))
        except InputError as error:
            raise gr.Error(str(error), print_exception=False) from error
        return {"name": name, "base64": base64.b64encode(content).decode()}
