"""Read recipe records: schema.org's Recipe and HowTo, the exports of Mealie, Tandoor and Paprika, and our own."""

import json
import re
from collections.abc import Iterator
from typing import Any

from engine.errors import InputError
from engine.recipes.parsing.lists import ingredients_of, listed_steps, read_method, section_lines
from engine.recipes.parsing.markup import plain_characters
from engine.recipes.parsing.phrases import Heading, heading_of
from engine.recipes.recipe import check_count
from engine.recipes.schema_org import readable_duration, readable_nutrition

type Record = dict[str, Any]

# Keys are compared in lower case and without separators, so "prep_time" and "prepTime" are the same.
_STEP_KEYS = ("recipeinstructions", "steps", "instructions", "directions", "method", "step")
_INGREDIENT_KEYS = ("recipeingredient", "recipeingredients", "ingredients", "supply")
_FACT_KEYS = {
    "description": ("description",),
    "author": ("author", "authors"),
    "prep_time": ("preptime", "workingtime"),
    "cook_time": ("cooktime", "performtime", "waitingtime"),
    "total_time": ("totaltime",),
    "course": ("recipecategory", "course", "category", "categories"),
    "cuisine": ("recipecuisine", "cuisine"),
    "keywords": ("keywords", "tags"),
    "source": ("isbasedon", "sourceurl", "orgurl", "url", "source"),
}


def load_json(text: str) -> Any:
    try:
        # Sites leave raw line breaks in their strings, a semicolon after the value, and NaN for no amount.
        value, end = json.JSONDecoder(strict=False, parse_constant=lambda _: None).raw_decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This JSON is cut off or not valid ({error}). Copy all of it, or paste text.") from error
    if text[end:].lstrip().startswith("{"):
        raise InputError("This JSON holds several records. Give one recipe at a time.")
    return value


def recipe_records(value: Any) -> list[Record]:
    """Every recipe in a JSON value, at any depth. Records with the same "@id" are parts of one, and are merged."""
    found: dict[object, Record] = {}
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            record = _normalised(value)
            whole = found.setdefault(str(record.get("@id") or len(found)), record)
            if _first(record, *_STEP_KEYS) and _first(whole, *_STEP_KEYS) and whole is not record:
                whole = found[len(found)] = record
            whole.update({key: item for key, item in record.items() if not whole.get(key)})
            pending += [item for key, item in record.items() if key not in _STEP_KEYS + _INGREDIENT_KEYS][::-1]
    records = [record for record in found.values() if _first(record, *_STEP_KEYS) or _is_recipe(record)]
    for record in records:
        if isinstance(author := record.get("author"), dict):  # It may only point to a record elsewhere on the page.
            record["author"] = found.get(str(author.get("@id")), author)
    return [record for record in records if _is_recipe(record)] or records


def record_fields(record: Record) -> Record:
    """The ``Recipe`` fields that a record gives. Empty ones are left out, so that another source can fill them."""
    record = _normalised(record)
    method, tips = _first(record, *_STEP_KEYS), filter(_is_note, _items(record.get("haspart")))
    written = [(_first(note, "title"), note) for note in (*_items(_first(record, "notes", "recipenotes")), *tips)]
    notes = [line for note in written for line in ": ".join(filter(None, map(_text, note))).split("\n") if line]
    texts = list(_step_texts(method, notes))
    check_count("steps", len(texts))
    is_one_text = isinstance(method, str) or (len(texts) == 1 and ("recipeinstructions" in record or "\n" in texts[0]))
    steps = read_method("\n".join(texts), notes) if is_one_text else listed_steps(texts, notes)
    # Tandoor keeps the ingredients inside the steps that use them.
    given = _first(record, *_INGREDIENT_KEYS) or [_first(step, "ingredients") for step in _items(method)]
    items = ingredients_of(section_lines("Ingredients", given)) if isinstance(given, str) else [*_item_texts(given)]
    facts = {name: _text(_first(record, *keys)) for name, keys in _FACT_KEYS.items()}
    facts |= {name: readable_duration(fact) for name, fact in facts.items() if name.endswith("time")}
    nutrition = _first(record, "nutrition", "nutritionalinfo")
    facts["nutrition"] = readable_nutrition(nutrition) if isinstance(nutrition, dict) else _text(nutrition)
    title = _text(_items(_first(record, "name", "title", "headline"))[0])
    return without_blanks(title=title, ingredients=items, steps=steps, notes=notes, servings=_servings(record), **facts)


def without_blanks(**fields: Any) -> Record:
    return {name: value for name, value in fields.items() if value}


def _normalised(record: Record) -> Record:
    return {re.sub(r"^schema:|[_ -]", "", key.lower()): item for key, item in record.items()}


def _first(record: Any, *keys: str) -> Any:
    fields = _normalised(record) if isinstance(record, dict) else {}
    return next((fields[key] for key in keys if fields.get(key)), None)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_recipe(record: Record) -> bool:
    return any(str(kind).lower().endswith("recipe") for kind in _items(record.get("@type")))


def _is_note(value: Any) -> bool:
    is_notes_section = _first(value, "itemlistelement") and heading_of(_text(_first(value, "name"))) is Heading.NOTES
    return bool(is_notes_section) or _first(value, "@type") == "HowToTip"


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return _text(_first(value, "@value", "text", "name", "value"))
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    return plain_characters(f"{round(value, 2):g}" if isinstance(value, float) else str(value)).strip() if value else ""


def _servings(record: Record) -> str:
    """Sites give both "12" and "12 muffins". Mealie and Tandoor give the number and the word apart."""
    given = _first(record, "recipeyield", "yield", "yields", "servingstext")
    words = max(map(_text, _items(given)), key=len)
    number = _text(_first(record, "recipeyieldquantity", "recipeservings", "servings", "serves"))
    return words if re.search(r"\d", words) else f"{number} {words}".strip()


def _step_texts(value: Any, notes: list[str]) -> Iterator[str]:
    """Yield the steps, and add any notes that stand among them to ``notes``."""
    for item in _items(value):
        children = item if isinstance(item, list) else _first(item, "itemlistelement", "item", *_STEP_KEYS[:-1])
        own = _first(item, "text", "instruction", "description", "@value")
        if isinstance(item, str):
            yield item
        elif _is_note(item):
            notes += map(_text, _step_texts(children or own, notes))
        elif "HowToStep" in str(_first(item, "@type")) and children:
            yield " ".join(map(_text, _items(own or children)))
        elif isinstance(own, str) and "{{" in own:  # Tandoor's way to name one of the step's own ingredients.
            names = {str(index): _ingredient(part) for index, part in enumerate(_items(_first(item, "ingredients")))}
            yield re.sub(r"\{\{ ?ingredients\[(\d+)\][^{}]*\}\}", lambda use: names.get(use[1], ""), own)  # noqa: B023
        elif children or own or (_first(item, "name", "step") and not _first(item, "ingredients")):
            yield from _step_texts(children or own or _first(item, "name", "step"), notes)
        elif isinstance(item, dict) and not item.keys() & {"@type", "text", "instruction"}:
            for key, part in item.items():  # {"Sauce": [...]}, {"1": "Boil."}, or a YAML step with a colon in it
                yield from _step_texts(f"{key}: {part}" if isinstance(part, str) else part, notes)


def _item_texts(value: Any) -> Iterator[str]:
    """Yield the ingredients, with a label such as "For the sauce:" before each group."""
    for item in _items(value):
        group = _first(item, "itemlistelement", "ingredients", "items")
        if label := _text(_first(item, "title", "purpose", "group", "heading") or (group and _first(item, "name"))):
            yield f"{label.rstrip(':')}:"
        if isinstance(item, str):
            yield from _text(item).split("\n")
        elif group or isinstance(item, list):
            yield from _item_texts(group or item)
        elif text := _ingredient(item):
            yield text
        elif isinstance(item, dict) and not item.keys() & {"@type", "food", "title", "ingredients"}:
            for name, part in item.items():  # {"flour": "200 g"}, or {"Sauce": [...]}
                yield from _item_texts([f"{name}:", part] if isinstance(part, list) else f"{_text(part)} {name}")


def _ingredient(item: Any) -> str:
    food, note = _first(item, "food", "name", "item", "ingredient"), _text(_first(item, "note"))
    if _first(item, "isheader"):
        return f"{note.rstrip(':')}:"
    amount = "" if _first(item, "noamount") else _text(_first(item, "quantity", "amount", "value", "requiredquantity"))
    unit = _text(_first(item, "unit", "unittext")) if amount else ""
    plural = not unit and amount not in ("", "1") and _first(food, "pluralname")
    measured = " ".join(filter(None, (amount, unit, _text(plural or food)))) if food or not note else ""
    return _text(_first(item, "display", "text")) or ", ".join(filter(None, (measured, note)))
