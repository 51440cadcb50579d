"""The Models tab: the model card and the measured results of each offered checkpoint."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr
from markdown_it import MarkdownIt

from demo.offer import Offer
from demo.rendering import PAGE_EVENT, notice, panel, render
from engine.checkpoint import METRICS, MODEL_CARD
from engine.errors import InputError
from engine.files import read_json, read_text
from engine.recipes.painters.presets import find_preset

# A card may come from anyone: no raw HTML, and no images, which a browser would fetch.
_markdown = MarkdownIt("js-default").disable("image")


def models_tab(offer: Offer) -> None:
    models = {f"{role.title()}: {name}": (name, folder) for (role, name), folder in offer.checkpoints().items()}
    first = next(iter(models))
    choice = gr.Radio(list(models), value=first, label="Checkpoint", info="Offer your own with app.py --planner DIR.")
    card = panel(model_html(*models[first]), elem_id="model")
    choice.change(lambda label: model_html(*models[label]), choice, card, **PAGE_EVENT)


def model_html(name: str, folder: Path | None) -> str:
    if folder is None:
        preset = find_preset(name)
        about = f" It is {preset.hub_name}: {preset.gigabytes:g} GB, licence: {preset.licence}." if preset else ""
        return notice(f"Statewise has no model card or measured results for {name}.{about}", "info")
    try:
        card = re.sub(r"\A---\n.*?\n---\n", "", read_text(folder / MODEL_CARD), flags=re.DOTALL)
        return render("model", card=_markdown.render(card), metrics=list(_rows(read_json(folder / METRICS))))
    except InputError as error:
        return notice(error)


def _rows(value: Any, *keys: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _rows(inner, *keys, key.replace("_", " "))
    else:
        yield " › ".join(keys), f"{value:.4g}" if isinstance(value, float) else str(value)
