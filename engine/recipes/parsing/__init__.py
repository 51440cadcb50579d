"""Read a recipe from whatever the user pasted: plain text, Markdown, JSON or a saved page."""

import re

from engine.errors import InputError
from engine.recipes.parsing.editable import read_editable
from engine.recipes.parsing.lists import ingredient_fields
from engine.recipes.parsing.page import is_page, page_fields
from engine.recipes.parsing.plain import plain_fields
from engine.recipes.parsing.structured import Record, load_json, recipe_records, record_fields
from engine.recipes.recipe import Recipe

MAX_CHARACTERS = 5_000_000

_FENCED_CODE = re.compile(r"^```[\w+-]*+\s*+([{\[<].*?)(?:^```|\Z)", re.M | re.S)
_JSON_START = re.compile(r"\{\s*+(?:[\"'}]|\Z)|\[\s*+(?:[{\"\[]|\]\Z|\Z)")
_PREAMBLE = re.compile(r'\A(?:[^<{\[\n][^\n]*+\n++){1,3}(?=(?:\[\s*+)?\{\s*+")')


def parse_recipe(text: str) -> Recipe:
    """Find the recipe in ``text``, without ever fetching anything. Its ``doubt`` is set if the reading is a guess."""
    if not isinstance(text, str):
        raise InputError(f"The recipe must be text, not {type(text).__name__}. Paste it, or read its file first.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is too long: the limit is {MAX_CHARACTERS:,} characters. Paste only the recipe.")
    text = re.sub(r"\A[\s\ufeff\u200b]*[\n\ufeff\u200b]", "", text)
    if not text.strip():
        raise InputError("The recipe is empty. Paste its ingredients and steps.")
    if recipe := read_editable(text):
        return recipe
    fenced = _FENCED_CODE.search(text)
    code = (fenced[1] if fenced else _PREAMBLE.sub("", text)).strip()
    try:
        if _JSON_START.match(code):
            return recipe_from(_json_fields(load_json(code)))
        return recipe_from(page_fields(code) if is_page(code) else plain_fields(text))
    except RecursionError as error:
        raise InputError("This data is nested too deeply to be a recipe. Paste the recipe as text.") from error


def recipe_from(fields: Record) -> Recipe:
    fields = {"title": None, "description": "", "steps": []} | fields | ingredient_fields(fields.get("ingredients", []))
    return Recipe(**fields)


def _json_fields(value: object) -> Record:
    is_step_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
    records = recipe_records({"steps": value} if is_step_list else value)
    first = next((fields for fields in map(record_fields, records) if "steps" in fields), None)
    if not first:
        raise InputError('This JSON holds no recipe with steps. It needs "recipeInstructions" or "steps".')
    return first | {"doubt": f"This JSON holds {len(records)} recipes, and only one was read." * (len(records) > 1)}
