"""Recipes with a note for each step: the shipped model-labelled corpus, and users' own."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.files import read_json_lines
from engine.recipes.recipe import Recipe

CORPUS = Path(__file__).parent / "corpus"


@dataclass(frozen=True)
class LabelledRecipe:
    id: str
    split: str
    recipe: Recipe
    notes: list[str]


def read_labelled(folder: Path) -> list[LabelledRecipe]:
    """The labelled recipes in every ``recipes.jsonl`` under ``folder``.

    A recipe's labels are the ``label`` of each of its steps, or else the corpus's for ``<its folder>/<its id>``.
    """
    files = sorted(folder.rglob("recipes.jsonl"))
    if not files:
        raise InputError(f"There is no recipes.jsonl in {folder}.")
    keyed = {record["labels_for"]: record for record in _corpus() if "labels_for" in record}
    labelled = []
    for file in files:
        for number, record in enumerate(read_json_lines(file), 1):
            try:
                key = f"{file.resolve().parent.name}/{record.get('id', number)}"
                if any(isinstance(step, dict) and "label" in step for step in record["steps"]):
                    labelled.append(_labelled(key, record))
                elif key in keyed:
                    labelled.append(_labelled(key, {**record, **keyed[key]}))
            except (KeyError, TypeError, AttributeError, InputError) as error:
                raise InputError(f"{file}, record {number}, is not a labelled recipe: {error!r}.") from error
    return labelled


def own_recipes() -> list[LabelledRecipe]:
    """The corpus's recipes of our own writing, which need no download."""
    return [_labelled(f"statewise/{record['id']}", record) for record in _corpus() if "steps" in record]


def _corpus() -> list[Any]:
    return [record for file in sorted(CORPUS.glob("*.jsonl")) for record in read_json_lines(file)]


def _labelled(key: str, record: dict[str, Any]) -> LabelledRecipe:
    steps = [step["text"] for step in record["steps"]]
    recipe = Recipe(record.get("title"), record.get("description") or "", record.get("ingredients") or [], steps)
    notes = record.get("labels") or [step["label"] for step in record["steps"]]
    split = str(record.get("split") or _split_of(key)).lower()
    if len(notes) != len(recipe.steps) or split not in ("train", "val", "test"):
        raise InputError("each step needs a text and a label, and the split is train, val or test")
    return LabelledRecipe(key, split, recipe, notes)


def _split_of(key: str) -> str:
    """8:1:1 by a hash, so that adding recipes moves none of the others."""
    return {0: "val", 1: "test"}.get(hashlib.sha256(key.encode()).digest()[0] % 10, "train")
