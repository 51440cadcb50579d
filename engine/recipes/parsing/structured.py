"""Read a recipe from JSON: schema.org's Recipe or HowTo, or one of our own records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from engine.errors import InputError
from engine.recipes.parsing.lines import read_line
from engine.recipes.parsing.markup import plain_characters
from engine.recipes.parsing.plain import read_ingredients, read_method
from engine.recipes.recipe import Recipe, check_count

_STEP_KEYS = ("recipeinstructions", "steps", "instructions", "directions", "method", "step")
_INGREDIENT_KEYS = ("recipeingredient", "recipeingredients", "ingredients", "supply")
_JSON_START = re.compile(r"\{\s*+(?:[\"'}]|\Z)|\[\s*+(?:[{\"\[]|\]\Z|\Z)")


def is_json(text: str) -> bool:
    return bool(_JSON_START.match(text))


def read_json_recipe(text: str) -> Recipe:
    value = load_json(text)
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        value = {"steps": value}
    if recipe := find_recipe(value):
        return recipe
    raise InputError('This JSON holds no recipe with steps. It needs "recipeInstructions" or "steps".')


def load_json(text: str) -> Any:
    try:
        # Sites leave raw line breaks in their strings and a semicolon after the value.
        value, end = json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"This JSON is cut off or not valid{where}. Copy all of it, or paste the recipe as text."
        ) from error
    if text[end:].lstrip().startswith("{"):
        raise InputError("This JSON holds several records. Give one recipe at a time.")
    return value


def find_recipe(value: Any) -> Recipe | None:
    """The first record with steps, wherever it is nested. A Recipe wins over a HowTo."""
    try:
        records = [record for record in _records(value) if _first(record, _STEP_KEYS)]
        if not records:
            return None
        return _recipe(max(records, key=lambda record: "Recipe" in str(record.get("@type"))))
    except RecursionError as error:
        raise InputError("This JSON is nested too deeply to be a recipe. Paste the recipe as text.") from error


def _records(value: Any) -> Iterator[dict[str, Any]]:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            record = {key.lower().replace("_", "").removeprefix("schema:"): item for key, item in value.items()}
            yield record
            pending += [item for key, item in record.items() if key not in _STEP_KEYS][::-1]


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key)), None)


def _recipe(record: dict[str, Any]) -> Recipe:
    method = _first(record, _STEP_KEYS)
    texts = list(_step_texts(method))
    check_count("steps", len(texts))
    is_schema = "recipeinstructions" in record
    if isinstance(method, str) or (is_schema and len(texts) == 1):
        steps = read_method("\n".join(texts))
    else:
        steps = [_without_number(_clean(text), number) for number, text in enumerate(texts, 1)]
    listed = _first(record, _INGREDIENT_KEYS)
    if isinstance(listed, str):
        listed = read_ingredients(listed)
    ingredients = list(_ingredient_texts(listed))
    check_count("ingredients", len(ingredients))
    title, description = _first(record, ("name", "title", "headline")), record.get("description")
    return Recipe(_clean(title), _clean(description), [_clean(text) for text in ingredients], steps)


def _step_texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _step_texts(item)
    elif isinstance(value, dict):
        children = _first(value, ("itemListElement", "item", *_STEP_KEYS[:-1]))
        own = _first(value, ("text", "instruction", "description", "@value"))
        if "HowToStep" in str(value.get("@type")) and children:
            yield " ".join(_step_texts(own or children))
        else:
            yield from _step_texts(children or own or _first(value, ("name", "step")) or _groups(value))


def _ingredient_texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _ingredient_texts(item)
    elif isinstance(value, dict):
        amount = _first(value, ("quantity", "amount", "value", "requiredQuantity"))
        parts = [amount, _first(value, ("unit", "unitText")), _first(value, ("name", "item", "ingredient"))]
        if groups := _groups(value):
            yield from _ingredient_texts(groups)
        else:
            text = _clean(value.get("text")) or " ".join(
                str(part) for part in parts if isinstance(part, str | int | float)
            )
            yield from [text] if text else (f"{amount} {name}" for name, amount in value.items() if name[:1] != "@")


def _groups(record: dict[str, Any]) -> list[Any]:
    return [item for item in record.values() if isinstance(item, list)]


def _without_number(text: str, position: int) -> str:
    line = read_line(text)
    return line.text if line.number is not None and line.number <= position else text


def _clean(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("@value")
    elif isinstance(value, list) and value:
        value = value[0]
    return plain_characters(value).strip() if isinstance(value, str) else ""
