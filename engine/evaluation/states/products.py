"""Score what each step produces against people's labels in PizzaCommonsense, which give no locations."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from tqdm import tqdm

from engine.data.recipes.people import PizzaRecipe
from engine.errors import InputError
from engine.evaluation.states.ledgers import precision_recall_f1
from engine.recipes.recipe import Recipe
from engine.recipes.states.items import JUST_ADDED
from engine.recipes.states.ledger import StepState
from engine.recipes.states.words import stems

_FILLERS = set(stems("a an the of and with in on into from to"))


def product(state: StepState, before: StepState | None) -> str:
    """What the step changed in its vessel or, if nothing, what is there. A mixture stands for its parts."""
    here = [entity for entity in state.entities if entity.location == state.vessel and not entity.part_of]
    changed = [entity for entity in here if before is None or entity not in before.entities]
    return " ".join(
        entity.name if entity.state == JUST_ADDED else f"{entity.state} {entity.name}" for entity in changed or here
    )


def evaluate_products(describe: Callable[[Recipe], list[StepState]], recipes: Sequence[PizzaRecipe]) -> dict[str, Any]:
    """Micro-averaged over the distinct words of each step's product."""
    if not recipes:
        raise InputError("There are no recipes to score.")
    counts = Counter[str]()
    for pizza in tqdm(recipes, desc="Describing"):
        states = describe(pizza.recipe)
        for state, before, outputs in zip(states, [None, *states], pizza.outputs, strict=False):
            written, true = (set(stems(text)) - _FILLERS for text in (product(state, before), " ".join(outputs)))
            counts.update(steps=1, right=len(written & true), written=len(written), true=len(true))
    scores = precision_recall_f1(counts["right"], counts["written"], counts["true"], "product_")
    return scores | {"recipes": len(recipes), "steps": counts["steps"]}
