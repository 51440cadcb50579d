"""Captions are judged by a reader, who sees the recipe and nothing of how they were written."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.data.recipes.records import recipe_of
from engine.errors import InputError
from engine.evaluation.states.ledgers import percent
from engine.files import read_json, read_json_lines, reading_record, write_json
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import StepState

RIGHT = "right"


def write_for_judging(describe: Callable[[Recipe], list[StepState]], data: Path, out: Path) -> None:
    sheets = []
    for number, fields in enumerate(read_json_lines(data), 1):
        with reading_record(data, number, "a recipe"):
            recipe = recipe_of(fields)
        steps = [{"text": state.text, "caption": state.caption, "verdict": ""} for state in describe(recipe)]
        sheets.append({"title": recipe.title, "ingredients": recipe.ingredients, "steps": steps})
    write_json(out, sheets)


def count_verdicts(file: Path) -> dict[str, Any]:
    with reading_record(file, "any", "a recipe with verdicts"):
        verdicts = Counter(str(step["verdict"]).strip().lower() for sheet in read_json(file) for step in sheet["steps"])
    if verdicts[""]:
        raise InputError(f'{verdicts[""]} captions in {file} have no verdict. Give each "{RIGHT}", or a kind of error.')
    errors = {verdict: count for verdict, count in verdicts.most_common() if verdict != RIGHT}
    return {RIGHT: percent(verdicts[RIGHT], verdicts.total()), "captions": verdicts.total(), "errors": errors}
