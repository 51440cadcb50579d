"""HTML for the page. Everything that a user or a model wrote is escaped here."""

from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from engine.recipes.export import data_uri

HERE = Path(__file__).parent
EXAMPLES = HERE / "examples"
# Options for every handler of the page: it is not listed as an endpoint, and it shows its own progress.
PAGE_EVENT: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}

_templates = Environment(
    loader=FileSystemLoader(HERE / "templates"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_templates.globals["zip"] = zip
_templates.filters["data_uri"] = partial(data_uri, max_side=384)
_templates.filters["percent"] = lambda chance: "<1%" if chance < 0.005 else f"{chance:.0%}"


def render(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(**values)


def notice(text: object, kind: str = "error") -> str:
    return render("notice", text=text, kind=kind)


def static(name: str) -> str:
    return (HERE / "static" / name).read_text(encoding="utf-8")


def panel(html: str = "", script: str = "actions.js", **options: Any) -> gr.HTML:
    """Our own HTML. With the default script, a button with ``data-event`` sends its data as that event."""
    return gr.HTML(html, apply_default_css=False, elem_classes="sw", js_on_load=static(script), **options)
