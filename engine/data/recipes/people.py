"""Convert people's labels of what steps do, from PizzaCommonsense and OpenPI, into our notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.data.recipes.records import LabelledRecipe
from engine.errors import InputError
from engine.files import read_json_lines, reading_record
from engine.recipes.recipe import Recipe, one_line
from engine.recipes.states.notation import CAPTION_MARK, NOTHING_TO_SEE
from engine.recipes.states.words import words
from engine.recipes.writers.mentions import find_vessels

UNKNOWN = "?"
"""Stands for a place or a state that the labels do not give. No loss is taken on it."""
PIZZA_TRAINING, PIZZA_VALIDATION = "pizzacommonsense_train.jsonl", "pizzacommonsense_val.jsonl"
OPENPI = "openpi_food.jsonl"
MAX_NAME_WORDS = 5
_STATE = re.compile(r"\w{3,}ed|risen|cut|beaten|ground|hot|warm|raw|boiling|frozen|additional|remaining")
_TOOLS = set(words("spoon knife whisk spatula fork hand hands ingredients lid oven stove towel brush tongs cup"))


@dataclass(frozen=True)
class PizzaRecipe:
    id: str
    recipe: Recipe
    inputs: list[list[str]]
    outputs: list[list[str]]
    """For each step, what it produces. Heating the oven produces nothing."""


def read_pizza(file: Path) -> list[PizzaRecipe]:
    recipes = []
    for number, record in enumerate(read_json_lines(file), 1):
        with reading_record(file, number, "a PizzaCommonsense recipe"):
            rows = [row for row in record["table"] if one_line(row["instructions"])]
            ingredients = [item["text"] for item in record["ingredients"]]
            recipe = Recipe(record["title"].replace("_", " "), "", ingredients, [row["instructions"] for row in rows])
            inputs, outputs = ([_things(row[column]) for row in rows] for column in ("input", "output"))
            recipes.append(PizzaRecipe(record["id"], recipe, inputs, outputs))
    return recipes


def read_training_labels(folder: Path) -> list[LabelledRecipe]:
    if not any((folder / name).is_file() for name in (PIZZA_TRAINING, OPENPI)):
        raise InputError(f"{folder} has neither {PIZZA_TRAINING} nor {OPENPI}.")
    pizzas = read_pizza(folder / PIZZA_TRAINING) if (folder / PIZZA_TRAINING).is_file() else []
    labelled = [
        LabelledRecipe(
            pizza.id, "train", pizza.recipe, list(map(_pizza_note, pizza.inputs, pizza.outputs, strict=False))
        )
        for pizza in pizzas
        # Some labellers wrote whole clauses, which are too long to be names in a ledger.
        if all(len(thing.split()) <= MAX_NAME_WORDS for things in pizza.outputs for thing in things)
    ]
    return labelled + (list(_read_openpi(folder / OPENPI)) if (folder / OPENPI).is_file() else [])


def _things(cell: str | None) -> list[str]:
    things = (" ".join(words(part)) for part in (cell or "").split(";"))
    return [thing for thing in things if thing not in ("", "na", "n a")]


def _name_and_state(thing: str) -> tuple[str, str]:
    """Splits "kneaded dough" into "dough" and "kneaded"."""
    *before, noun = thing.split()
    states = [word for word in before if _STATE.fullmatch(word) and word not in ("additional", "remaining")]
    return " ".join([*(word for word in before if not _STATE.fullmatch(word)), noun]), (states or [UNKNOWN])[0]


def _pizza_note(inputs: list[str], outputs: list[str]) -> str:
    if not outputs:
        return CAPTION_MARK + NOTHING_TO_SEE
    sources, made = [_name_and_state(thing)[0] for thing in inputs], list(map(_name_and_state, outputs))
    if len(made) == 1 and sources and sources != [made[0][0]]:
        return f"{UNKNOWN}: {' + '.join(sources)} = {made[0][0]} ({made[0][1]})"
    return f"{UNKNOWN}: " + ", ".join(f"{name} ({state})" for name, state in made)


def _read_openpi(file: Path) -> Iterator[LabelledRecipe]:
    """Only procedures in which every step says where some food goes, or what becomes of it."""
    for number, record in enumerate(read_json_lines(file), 1):
        with reading_record(file, number, "an OpenPI procedure"):
            notes = [_openpi_note(step.get("structured") or []) for step in record["steps"]]
            recipe = Recipe(record["title"], "", [], [step["text"] for step in record["steps"]])
        if all(notes) and len(notes) == len(recipe.steps):
            yield LabelledRecipe(record["id"], "train", recipe, notes)


def _openpi_note(changes: list[dict[str, Any]]) -> str:
    places: dict[str, str] = {}
    states: dict[str, str] = {}
    for change in changes:
        name, after = " ".join(words(change["entity"])).removeprefix("the "), words(change["after"])
        if not name or find_vessels(name) or _TOOLS.intersection(name.split()):
            continue
        if change["attr"] == "location" and (vessels := find_vessels(" ".join(after))):
            places.setdefault(name, vessels[-1])
        elif len(after) == 1 and _STATE.fullmatch(after[0]):
            states.setdefault(name, after[0])
    lines: dict[str, list[str]] = {}
    for name in {**states, **places}:
        lines.setdefault(places.get(name, UNKNOWN), []).append(f"{name} ({states.get(name, UNKNOWN)})")
    return "\n".join(f"{place}: {', '.join(items)}" for place, items in lines.items())
