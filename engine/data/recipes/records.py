"""Recipe data as ``recipes.jsonl``, and the notes of its steps: users' own, or the shipped model-labelled ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.data import ASSETS
from engine.data.splits import named_split, shuffle_key
from engine.errors import InputError
from engine.files import read_json_lines, reading_record
from engine.recipes.recipe import Recipe

CORPUS = ASSETS / "corpus"
RECIPES = "recipes.jsonl"


@dataclass(frozen=True)
class LabelledRecipe:
    id: str
    split: str
    recipe: Recipe
    notes: list[str]


@dataclass(frozen=True)
class Record:
    """A line of a ``recipes.jsonl``, with the corpus's labels and split where it has them."""

    id: str
    """``<its folder>/<its id>``."""
    file: Path
    number: int
    fields: dict[str, Any]


def read_records(folder: Path) -> Iterator[Record]:
    """The records of every ``recipes.jsonl`` under ``folder``."""
    files = sorted(folder.rglob(RECIPES))
    if not files:
        raise InputError(f"There is no {RECIPES} in {folder}.")
    keyed = {record["labels_for"]: record for record in _corpus() if "labels_for" in record}
    for file in files:
        for number, fields in enumerate(read_json_lines(file), 1):
            with reading_record(file, number, "a recipe"):
                key = f"{file.resolve().parent.name}/{fields.get('id', number)}"
                steps = [step if isinstance(step, dict) else {"text": step} for step in fields["steps"]]
                if key in keyed and not any("label" in step for step in steps):
                    if len(steps) != len(keyed[key]["labels"]):
                        raise InputError(f"the corpus has labels for {key}, but for another number of steps")
                    steps = [step | {"label": note} for step, note in zip(steps, keyed[key]["labels"], strict=True)]
                    fields = fields | {"split": keyed[key]["split"]}
            yield Record(key, file, number, fields | {"steps": steps})


def read_labelled(folder: Path) -> list[LabelledRecipe]:
    """The recipes under ``folder`` whose steps have a ``label``, of their own or from the corpus."""
    labelled = []
    for record in read_records(folder):
        if any("label" in step for step in record.fields["steps"]):
            with reading_record(record.file, record.number, "a labelled recipe"):
                labelled.append(_labelled(record.id, record.fields))
    return labelled


def own_recipes() -> list[LabelledRecipe]:
    """The corpus's recipes of our own writing, which need no download."""
    return [_labelled(f"statewise/{record['id']}", record) for record in _corpus() if "steps" in record]


def _corpus() -> list[Any]:
    return [record for file in sorted(CORPUS.glob("*.jsonl")) for record in read_json_lines(file)]


def _labelled(key: str, fields: dict[str, Any]) -> LabelledRecipe:
    return LabelledRecipe(key, split_of(key, fields), recipe_of(fields), [step["label"] for step in fields["steps"]])


def recipe_of(fields: dict[str, Any]) -> Recipe:
    steps = [step["text"] for step in fields["steps"]]
    ingredients = fields.get("ingredients") or []
    listed = ingredients.splitlines() if isinstance(ingredients, str) else ingredients
    recipe = Recipe(fields.get("title"), fields.get("description") or "", listed, steps)
    if len(recipe.steps) != len(steps):
        raise InputError("each step needs a text")
    return recipe


def split_of(key: str, fields: dict[str, Any]) -> str:
    """The record's own split, or else 8:1:1 by a hash of ``key``, so that adding recipes moves none of the others."""
    by_hash = {0: "val", 1: "test"}.get(shuffle_key(key)[0] % 10, "train")
    return named_split(str(fields.get("split") or by_hash))
