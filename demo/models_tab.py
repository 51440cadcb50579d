"""The Models tab: each offered model's scores, training curve and model card."""

import re
from dataclasses import dataclass
from pathlib import Path

import gradio as gr
from markdown_it import MarkdownIt
from pydantic import TypeAdapter, ValidationError

from demo.offer import Offer
from demo.rendering import PAGE_EVENT, notice, panel, render
from engine.checkpoint import METRICS, MODEL_CARD
from engine.errors import InputError
from engine.files import read_json, read_text
from engine.media import read_frames
from engine.recipes.export import data_uri
from engine.recipes.painters import SCENE
from engine.recipes.painters.presets import find_preset

CURVE, CURVE_SIDE = "curve.png", 900

# A card may come from anyone: no raw HTML, and no images, which a browser would fetch.
_markdown = MarkdownIt("js-default").disable("image")


@dataclass(frozen=True)
class Score:
    """An entry of ``scores`` in a checkpoint's metrics. The file's other numbers are counts and fitted settings."""

    measure: str
    value: float
    unit: str = ""
    baseline: float | None = None
    baseline_name: str = "Baseline"
    data: str = ""
    lower_is_better: bool = False

    def share(self, value: float) -> float:
        """The length of a value's bar, from 0 to 1."""
        longest = 100 if self.unit == "%" else max(abs(self.value), abs(self.baseline or 0))
        return min(1, abs(value) / (longest or 1))


def models_tab(offer: Offer) -> None:
    models = {f"{role.title()}: {name}": (name, folder) for (role, name), folder in offer.checkpoints().items()}
    first = next(iter(models))
    choice = gr.Radio(list(models), value=first, label="Model")
    card = panel(model_html(*models[first]), elem_id="model")
    choice.change(lambda label: model_html(*models[label]), choice, card, **PAGE_EVENT)


def model_html(name: str, folder: Path | None) -> str:
    if folder is None:
        return render("model_without_card", name=name, preset=find_preset(name), is_scene=name == SCENE)
    try:
        card = re.sub(r"\A---\n.*?\n---\n", "", read_text(folder / MODEL_CARD), flags=re.DOTALL)
        curve = data_uri(read_frames(folder / CURVE, [0])[0], CURVE_SIDE) if (folder / CURVE).is_file() else None
        return render("model", card=_markdown.render(card), scores=read_scores(folder), curve=curve)
    except InputError as error:
        return notice(error)


def read_scores(folder: Path) -> list[Score]:
    metrics = read_json(folder / METRICS)
    try:
        return TypeAdapter(list[Score]).validate_python(metrics.get("scores", []) if isinstance(metrics, dict) else [])
    except ValidationError as error:
        raise InputError(f"The scores of this model cannot be read: {error.errors()[0]['msg']}.") from error
