"""Score a writer's ledgers against labelled ones: micro-averaged precision, recall and F1, as in the recipe paper."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from tqdm import tqdm

from engine.data.recipes.records import LabelledRecipe
from engine.errors import InputError
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Entity, Ledger, StepState
from engine.recipes.states.lexicon import find_vessels
from engine.recipes.states.words import food_words, stem, stems


def percent(part: float, whole: float) -> float:
    return round(100 * part / max(whole, 1), 1)


def precision_recall_f1(right: int, written: int, true: int, prefix: str) -> dict[str, float]:
    scores = {"precision": (right, written), "recall": (right, true), "f1": (2 * right, written + true)}
    return {prefix + name: percent(*parts) for name, parts in scores.items()}


def same_name(first: str, second: str) -> bool:
    """One name's words are all in the other, as with "oil" and "olive oil"."""
    a, b = set(stems(first)), set(stems(second))
    return bool(a and b) and (a <= b or b <= a)


def count_right(written: Sequence[Entity], true: Sequence[Entity], attribute: str) -> int:
    """Entities with the right name and exactly the right ``attribute``. Each true one is matched once."""
    left, right = list(true), 0
    for entity in written:
        value = stems(getattr(entity, attribute))
        fits = (e for e in left if stems(getattr(e, attribute)) == value and same_name(e.name, entity.name))
        if match := next(fits, None):
            left.remove(match)
            right += 1
    return right


def names_too_early(recipe: Recipe, caption: str, index: int, true: Sequence[StepState]) -> bool:
    """Whether the caption has the noun of an ingredient that the labels bring in only at a later step."""

    def present(states: Sequence[StepState]) -> set[str]:
        return {word for state in states for entity in state.entities for word in stems(entity.name)}

    nouns = {stem(noun) for ingredient in recipe.ingredients for noun in food_words(ingredient)[-1:]}
    return bool(set(stems(caption)) & nouns & (present(true[index + 1 :]) - present(true[: index + 1])))


def text_alone(recipe: Recipe) -> list[StepState]:
    """The baseline with no model: the listed ingredients that a step names, in the last vessel that it names."""
    states = []
    for step in recipe.steps:
        said = stems(step)
        vessel = next((vessel.name for vessel in reversed(find_vessels(step))), "")
        nouns = dict.fromkeys(
            noun for item in recipe.ingredients for noun in food_words(item)[-1:] if stem(noun) in said
        )
        states.append(StepState(step, step, tuple(Entity(noun, "added", vessel) for noun in nouns), vessel, True, ""))
    return states


def evaluate_writer(describe: Callable[[Recipe], list[StepState]], recipes: list[LabelledRecipe]) -> dict[str, Any]:
    if not recipes:
        raise InputError("The data has no labelled recipes in that split.")
    counts, began = Counter[str](), time.perf_counter()
    for example in tqdm(recipes, desc="Describing"):
        ledger = Ledger(example.recipe)
        true = [ledger.record(*step) for step in zip(example.recipe.steps, example.notes, strict=True)]
        for index, (written, truth) in enumerate(zip(describe(example.recipe), true, strict=True)):
            counts.update(
                steps=1,
                written=len(written.entities),
                true=len(truth.entities),
                location=count_right(written.entities, truth.entities, "location"),
                state=count_right(written.entities, truth.entities, "state"),
                early=int(names_too_early(example.recipe, written.caption, index, true)),
            )
    result: dict[str, Any] = {}
    for attribute, prefix in (("location", ""), ("state", "state_")):
        result |= precision_recall_f1(counts[attribute], counts["written"], counts["true"], prefix)
    return result | {
        "early_captions": percent(counts["early"], counts["steps"]),
        "recipes": len(recipes),
        "steps": counts["steps"],
        "seconds_per_step": round((time.perf_counter() - began) / counts["steps"], 2),
    }
