"""Read a recipe from whatever the user pasted: plain text, Markdown, JSON or a saved page."""

import re

from engine.errors import InputError
from engine.recipes.parsing.editable import read_editable
from engine.recipes.parsing.page import is_page, read_page
from engine.recipes.parsing.plain import read_plain
from engine.recipes.parsing.structured import is_json, read_json_recipe
from engine.recipes.recipe import Recipe

MAX_CHARACTERS = 5_000_000

_FENCED_CODE = re.compile(r"^```[\w+-]*+\s*+([{\[<].*?)(?:^```|\Z)", re.M | re.S)
_PREAMBLE = re.compile(r'\A(?:[^<{\[\n][^\n]*+\n++){1,3}(?=(?:\[\s*+)?\{\s*+")')


def parse_recipe(text: str) -> Recipe:
    """Find the title, description, ingredients and steps in ``text``. Nothing is ever fetched."""
    if not isinstance(text, str):
        raise InputError(f"The recipe must be text, not {type(text).__name__}. Paste it, or read its file first.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text is too long: {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Paste only the recipe."
        )
    text = re.sub(r"\A[\s\ufeff\u200b]*[\n\ufeff\u200b]", "", text)
    if not text.strip():
        raise InputError("The recipe is empty. Paste its ingredients and steps.")
    if recipe := read_editable(text):
        return recipe
    fenced = _FENCED_CODE.search(text)
    code = (fenced[1] if fenced else _PREAMBLE.sub("", text)).strip()
    if is_json(code):
        return read_json_recipe(code)
    return read_page(code) if is_page(code) else read_plain(text)
