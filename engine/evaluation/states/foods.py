"""Are exactly the right foods in the vessel that a step ends in? Scored against people's recipe flow graphs."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.evaluation.states.ledgers import percent, same_name
from engine.files import read_json_lines, reading_record
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import StepState
from engine.recipes.states.words import stems

SENTENCES_IN_A_STEP = 3
_UNSEEN = re.compile(r"\b(water|salt|seasoning|spray)\b|^(black |white )?pepper$")


@dataclass(frozen=True)
class FlowRecipe:
    id: str
    recipe: Recipe
    together: list[set[str]]
    """For each step, the foods that its last action has gathered."""


@dataclass(frozen=True)
class Verdict:
    state: StepState
    true: set[str]
    found: set[str]
    one_pot: set[str]
    """The baseline's answer: every food that has been named so far."""


def read_flow_recipes(file: Path, sentences: int = SENTENCES_IN_A_STEP) -> list[FlowRecipe]:
    recipes = []
    for number, fields in enumerate(read_json_lines(file), 1):
        with reading_record(file, number, "a recipe whose sentences have `together`"):
            steps = list(batched(fields["steps"], sentences, strict=False))
            recipe = Recipe("Recipe", "", fields["ingredients"], [" ".join(s["text"] for s in step) for step in steps])
            recipes.append(FlowRecipe(fields["id"], recipe, [set(step[-1]["together"]) for step in steps]))
    return recipes


def verdicts(example: FlowRecipe, states: list[StepState]) -> Iterator[Verdict]:
    listed = example.recipe.ingredients
    # "Sugar" cannot be told from "icing sugar" by name, so neither is scored.
    scored = {a for a in listed if not _UNSEEN.search(a) and not any(a != b and same_name(a, b) for b in listed)}
    said: set[str] = set()
    for state, together in zip(states, example.together, strict=True):
        said.update(stems(state.text))
        if true := together & scored:
            here = [entity.name for entity in state.entities if entity.location == state.vessel]
            found = {food for food in scored if any(same_name(food, name) for name in here)}
            yield Verdict(state, true, found, {food for food in scored if said.issuperset(stems(food))})


def evaluate_foods(describe: Callable[[Recipe], list[StepState]], recipes: list[FlowRecipe]) -> dict[str, Any]:
    began = time.process_time()
    steps = [verdict for example in recipes for verdict in verdicts(example, describe(example.recipe))]
    if not steps:
        raise InputError("No step has foods to score.")
    apart = [step for step in steps if step.one_pot != step.true]
    return {
        "exact": percent(sum(step.found == step.true for step in steps), len(steps)),
        "exact_when_apart": percent(sum(step.found == step.true for step in apart), len(apart)),
        "one_pot_baseline": percent(len(steps) - len(apart), len(steps)),
        "steps": len(steps),
        "cpu_seconds_per_step": round((time.process_time() - began) / sum(len(e.together) for e in recipes), 3),
    }
