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
from engine.recipes.sheet import Panel, Sheet
from engine.recipes.sheet.archive import sheet_files, zipped

GENERATED = "https://schema.org/TrainedAlgorithmicMediaDigitalSource"
# Markdown's own marks, and what its dialects turn into links or formulas.
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>#!|~&$@]|^[-+=]|:(?=//)|(?<=www)\.|(?<=\d)[.)](?=\s|$)", re.IGNORECASE)


def export(sheet: Sheet, format: str) -> dict[str, bytes]:
    """Files by name. Markdown and JSON-LD come with the pictures that they refer to."""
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
    return {panel.name: panel.file.read_bytes() for panel in sheet.panels() if panel.file}


def _html(sheet: Sheet) -> dict[str, bytes]:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True)
    page = templates.get_template("printable.html").render(sheet=sheet, data_uri=data_uri)
    return {f"{_stem(sheet)}.html": page.encode()}


def _png(sheet: Sheet) -> dict[str, bytes]:
    buffer = BytesIO()
    contact_sheet(sheet).save(buffer, "PNG")
    return {f"{_stem(sheet)}.png": buffer.getvalue()}


def _markdown(sheet: Sheet) -> dict[str, bytes]:
    def text(value: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", one_line(value))

    blocks = [f"# {text(sheet.title)}", text(sheet.recipe.description)]
    if sheet.recipe.ingredients:
        blocks += ["## Ingredients", "\n".join(f"- {text(item)}" for item in sheet.recipe.ingredients)]
    for panel in sheet.panels():
        blocks += [f"## Step {panel.number}", text(panel.text)]
        if panel.file:
            blocks += [f"![{text(panel.caption)}]({panel.name})", f"*{text(panel.credit)}*"]
    return {f"{_stem(sheet)}.md": ("\n\n".join(filter(None, blocks)) + "\n").encode(), **_pictures(sheet)}


def _jsonld(sheet: Sheet) -> dict[str, bytes]:
    def image(panel: Panel) -> dict[str, Any]:
        if not panel.file:
            return {}
        found = {"@type": "ImageObject", "contentUrl": panel.name, "caption": panel.caption, "creditText": panel.credit}
        return {"image": found | ({"digitalSourceType": GENERATED} if panel.generated else {})}

    panels = sheet.panels()
    recipe = {
        "@context": "https://schema.org",
        "@type": "Recipe",
        "name": sheet.title,
        **({"description": sheet.recipe.description} if sheet.recipe.description else {}),
        **next(filter(None, map(image, reversed(panels))), {}),
        "recipeIngredient": sheet.recipe.ingredients,
        "recipeInstructions": [
            {"@type": "HowToStep", "position": panel.number, "text": panel.text, **image(panel)} for panel in panels
        ],
    }
    # This is pasted into a <script> element, which a "<" could end.
    text = json.dumps(recipe, indent=1, ensure_ascii=False).replace("<", "\\u003c")
    return {f"{_stem(sheet)}.jsonld": f"{text}\n".encode(), **_pictures(sheet)}


def _zip(sheet: Sheet) -> dict[str, bytes]:
    return {f"{_stem(sheet)}.sheet.zip": zipped(sheet_files(sheet))}


_EXPORTS: dict[str, Callable[[Sheet], dict[str, bytes]]] = {
    "html": _html,
    "png": _png,
    "markdown": _markdown,
    "jsonld": _jsonld,
    "zip": _zip,
}
