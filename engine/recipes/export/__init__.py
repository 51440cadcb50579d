"""A sheet in the forms that people publish. Captions become alt text, and generated pictures say that they are."""

import base64
import json
import re
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from PIL import Image

from engine.errors import InputError
from engine.recipes.export.contact_sheet import contact_sheet
from engine.recipes.recipe import one_line
from engine.recipes.schema_org import card_properties
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.archive import sheet_files, zipped
from engine.recipes.sheet.panels import Panel, draft_warning, panels

DIGITAL_SOURCES = {
    "generated": "https://schema.org/TrainedAlgorithmicMediaDigitalSource",
    "rendered": "https://schema.org/AlgorithmicMediaDigitalSource",
    "card": "https://schema.org/AlgorithmicMediaDigitalSource",
}
# Markdown's own marks, and what its dialects turn into links or formulas.
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>#!|~&$@]|^[-+=]|:(?=//)|(?<=www)\.|(?<=\d)[.)](?=\s|$)", re.IGNORECASE)


def export(sheet: Sheet, format: str) -> dict[str, bytes]:
    """Files by name. Markdown and JSON-LD come with their pictures. An unfinished sheet is labelled as a draft."""
    if format not in _EXPORTS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(_EXPORTS)}.")
    return _EXPORTS[format](sheet)


def export_as_one_file(sheet: Sheet, format: str) -> tuple[str, bytes]:
    files = export(sheet, format)
    return next(iter(files.items())) if len(files) == 1 else (f"{_stem(sheet)}-{format}.zip", zipped(files))


def data_uri(picture: Image.Image, max_side: int) -> str:
    small, buffer = picture.copy(), BytesIO()
    small.thumbnail((max_side, max_side))
    small.save(buffer, "JPEG", quality=90)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def _stem(sheet: Sheet) -> str:
    return "-".join(re.findall(r"[^\W_]+", sheet.title.lower()))[:50] or "recipe"


def _pictures(sheet: Sheet) -> dict[str, bytes]:
    return {panel.name: panel.file.read_bytes() for panel in panels(sheet) if panel.file}


def _html(sheet: Sheet) -> dict[str, bytes]:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True)
    page = templates.get_template("printable.html").render(
        sheet=sheet, panels=panels(sheet), warning=draft_warning(sheet), data_uri=data_uri
    )
    return {f"{_stem(sheet)}.html": page.encode()}


def _png(sheet: Sheet) -> dict[str, bytes]:
    buffer = BytesIO()
    contact_sheet(sheet).save(buffer, "PNG")
    return {f"{_stem(sheet)}.png": buffer.getvalue()}


def _markdown(sheet: Sheet) -> dict[str, bytes]:
    def text(value: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", one_line(value))

    warning = draft_warning(sheet)
    blocks = [f"# {text(sheet.title)}", warning and f"> **{warning}**", text(sheet.recipe.description)]
    blocks.append("\n".join(f"- **{name}:** {text(value)}" for name, value in sheet.recipe.facts().items()))
    if sheet.recipe.ingredients:
        blocks.append("## Ingredients")
    for group, items in sheet.recipe.grouped_ingredients():
        blocks += [group and f"### {text(group)}", "\n".join(f"- {text(item)}" for item in items)]
    for panel in panels(sheet):
        blocks += [f"## Step {panel.number}", text(panel.text)]
        if panel.file:
            blocks += [f"![{text(panel.caption)}]({panel.name})", panel.credit and f"*{text(panel.credit)}*"]
    if sheet.recipe.notes:
        blocks += ["## Notes", *map(text, sheet.recipe.notes)]
    return {f"{_stem(sheet)}.md": ("\n\n".join(filter(None, blocks)) + "\n").encode(), **_pictures(sheet)}


def _jsonld(sheet: Sheet) -> dict[str, bytes]:
    def image(panel: Panel) -> dict[str, Any]:
        source = DIGITAL_SOURCES.get(panel.origin or "")
        described = {"caption": panel.caption, "creditText": panel.credit, "digitalSourceType": source}
        return _given({"@type": "ImageObject", "contentUrl": panel.name, **described}) if panel.file else {}

    steps = panels(sheet)
    recipe = _given(
        {
            "@context": "https://schema.org",
            "@type": "Recipe",
            "name": sheet.title,
            "creativeWorkStatus": "Draft" if draft_warning(sheet) else None,
            **card_properties(sheet.recipe),
            "image": next((image(panel) for panel in reversed(steps) if panel.shows_food), None),
            "recipeInstructions": [
                _given({"@type": "HowToStep", "position": panel.number, "text": panel.text, "image": image(panel)})
                for panel in steps
            ],
        }
    )
    # This is pasted into a <script> element, which a "<" could end.
    text = json.dumps(recipe, indent=1, ensure_ascii=False).replace("<", "\\u003c")
    return {f"{_stem(sheet)}.jsonld": f"{text}\n".encode(), **_pictures(sheet)}


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _zip(sheet: Sheet) -> dict[str, bytes]:
    return {f"{_stem(sheet)}.sheet.zip": zipped(sheet_files(sheet))}


_EXPORTS: dict[str, Callable[[Sheet], dict[str, bytes]]] = {
    "html": _html,
    "png": _png,
    "markdown": _markdown,
    "jsonld": _jsonld,
    "zip": _zip,
}
