"""The foods of home cooking: their names, and what they look like."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.recipes.states.lexicon.phrases import Phrases

_GENERAL_NAMES = ("pasta", "noodle", "cheese", "nut")


@dataclass(frozen=True, slots=True)
class Food:
    """A row of ``foods.csv``. Its figures are estimates that are good enough to draw by, not measurements."""

    name: str
    aliases: tuple[str, ...]
    group: str
    shape: str  # When whole, as bought.
    form: str  # How it usually goes into a dish, or "" for as it is.
    size: float  # The longest side of one piece, in centimetres; 0 for what has no pieces.
    grams: float  # One counted unit, or a usual amount of what is not counted.
    skin: str  # The three colours are sRGB, as "#rrggbb".
    flesh: str
    cooked: str
    gloss: float  # From 0, matt, to 1.
    tint: float  # How strongly a gram colours a mixture: water 0, flour 1, turmeric 60.
    dissolves: bool  # Whether it vanishes when stirred into something wet.


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    food: Food


def _read_food(row: dict[str, str]) -> Food:
    flesh = row["flesh"] or row["skin"]
    return Food(
        name=row["name"],
        aliases=tuple(filter(None, row["aliases"].split("|"))),
        group=row["group"],
        shape=row["shape"],
        form=row["form"],
        size=float(row["size"]),
        grams=float(row["grams"]),
        skin="#" + row["skin"],
        flesh="#" + flesh,
        cooked="#" + (row["cooked"] or flesh),
        gloss=float(row["gloss"]),
        tint=float(row["tint"]),
        dissolves=row["dissolves"] == "1",
    )


@cache
def all_foods() -> tuple[Food, ...]:
    with Path(__file__).with_name("foods.csv").open(encoding="utf-8", newline="") as table:
        return tuple(map(_read_food, csv.DictReader(table)))


@cache
def food_names() -> Phrases[Food]:
    return Phrases([(food, (food.name, *food.aliases)) for food in all_foods()])


def find_foods(text: str) -> list[Mention]:
    """The foods that a text mentions, in order."""
    return [
        Mention(start, end, _by_number(food, text[start:end])) for start, end, food in food_names().find_nouns(text)
    ]


def find_food(name: str) -> Food | None:
    """The food that a name is about: "smoked garlic butter" is butter, but "bucatini pasta" is bucatini."""
    food = food_names().head(name)
    if food and food.name in _GENERAL_NAMES:
        return next((found.food for found in find_foods(name) if found.food.group == food.group), food)
    if food and food.name == "steak":  # A swordfish steak or a cauliflower steak is not beef.
        kinds = (found.food for found in find_foods(name))
        return next(
            (kind for kind in kinds if kind.group in ("fish", "poultry", "tofu") or kind.shape == "floret"), food
        )
    return food and _by_number(food, name)


def _by_number(food: Food, name: str) -> Food:
    """Pepper is a spice, but peppers are vegetables."""
    if food.name == "black pepper" and "peppers" in name.lower():
        return food_names().exact("bell pepper") or food
    return food
