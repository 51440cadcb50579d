"""The Illustrate tab's form: the recipe, and how to draw it."""

from typing import Any

import gradio as gr

from demo.drafts import kept_textbox
from demo.offer import Offer
from demo.rendering import EXAMPLES, PAGE_EVENT, notice, panel, render
from engine.errors import InputError
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import Recipe
from engine.recipes.scene.look import COOKWARE, TABLES, Look
from engine.recipes.sheet import Settings, Sheet

RECIPE_EXAMPLES = {"Shakshuka": "shakshuka.txt", "Potatoes": "roast-potatoes.txt", "Greek salad": "greek-salad.txt"}

type Values = dict[Any, Any]
"""Values by their Gradio component."""


class RecipeForm:
    def __init__(self, offer: Offer) -> None:
        self._offer = offer
        self.examples = panel(render("examples", examples=dict.fromkeys(RECIPE_EXAMPLES)))
        self.pasted = kept_textbox(
            "recipe",
            label="Recipe",
            placeholder="Paste a recipe from a blog, a PDF, a chat or an e-mail.",
            lines=10,
            max_lines=14,
            autoscroll=False,
        )
        self._corrected = kept_textbox(
            "corrected",
            label="As it was read",
            info="Correct anything here. This is what will be illustrated.",
            placeholder=" ",  # The style sheet hides this box while its placeholder shows.
            lines=12,
            max_lines=30,
            autoscroll=False,
        )
        self.remark = panel(elem_id="remark")
        with gr.Row():
            self.go = gr.Button("Illustrate", variant="primary", min_width=120, elem_id="illustrate")
            self._check = gr.Button("Check the steps", min_width=120)
        panel(render("sent", sent=offer.what_is_sent()))
        styles = [(offer.painter_label(name), name) for name in offer.main_painters()]
        self._style = gr.Radio(styles, value=offer.painter(None), label="Pictures", elem_id="style")
        self._add_options()
        self.open = gr.UploadButton("Open a saved sheet", size="md", elem_id="open-sheet")
        self.texts = [self.pasted, self._corrected]
        self.options = [self._painter, self._table, self._cookware, self._seed, self._step_by_step]

    def _add_options(self) -> None:
        with gr.Accordion("More options", open=False):
            with gr.Row():
                self._table = gr.Dropdown(list(TABLES), value=Look().table, label="Table", min_width=100)
                self._cookware = gr.Dropdown(list(COOKWARE), value=Look().cookware, label="Cookware", min_width=100)
            self._painter = gr.Dropdown(
                self._offer.painters, label="Painter", info="Every painter on offer. The Models tab describes them."
            )
            self._seed = gr.Number(0, label="Seed", info="Another seed gives other pictures.", precision=0)
            self._step_by_step = gr.Checkbox(True, label="Continue each vessel's previous picture")

    def listen(self) -> None:
        self._check.click(self._checked, set(self.texts), [self._corrected, self.remark], **PAGE_EVENT)
        # A correction belongs to the text that it was read from, so typing another text sets it aside.
        typing = "(corrected) => document.activeElement.closest('#recipe') ? '' : corrected"
        self.pasted.input(None, self._corrected, self._corrected, js=typing)
        self._style.input(None, self._style, self._painter, js="(painter) => painter")
        main = f"(painter) => {self._offer.main_painters()!r}.includes(painter) ? painter : null"
        self._painter.change(None, self._painter, self._style, js=main)

    def recipe(self, values: Values) -> Recipe:
        return parse_recipe((values[self._corrected] or "").strip() or values[self.pasted] or "")

    def settings(self, values: Values) -> Settings:
        painter, table, cookware, seed, step_by_step = (values[option] for option in self.options)
        return Settings(
            self._offer.writer, self._offer.painter(painter), seed or 0, step_by_step, Look(table, cookware)
        )

    def with_text(self, recipe: str) -> Values:
        return {self.pasted: recipe, self._corrected: ""}

    def with_example(self, event: gr.EventData) -> Values:
        return self.with_text((EXAMPLES / RECIPE_EXAMPLES[event.name]).read_text(encoding="utf-8"))

    def with_options_of(self, sheet: Sheet) -> Values:
        settings = sheet.settings
        options = (
            self._offer.painter_for(sheet),
            settings.look.table,
            settings.look.cookware,
            settings.seed,
            settings.step_by_step,
        )
        return dict(zip(self.options, options, strict=True))

    def with_style(self, painter: str | None, look: Look | None) -> Values:
        chosen = {self._table: look.table, self._cookware: look.cookware} if look else {}
        return chosen | ({self._painter: painter} if painter in self._offer.painters else {})

    def for_checking(self, recipe: Recipe) -> Values:
        counts = f"Ingredients: {len(recipe.ingredients)}. Steps: {len(recipe.steps)}."
        doubt = f"{recipe.doubt} Check the steps above, then press Illustrate."
        remark = notice(doubt, "warning") if recipe.doubt else notice(counts, "info")
        return {self._corrected: recipe.to_text(), self.remark: remark}

    def _checked(self, values: Values) -> Values:
        """A second check reads the corrected text, so it keeps the corrections."""
        try:
            return self.for_checking(self.recipe(values))
        except InputError as error:
            return {self.remark: notice(error)}
