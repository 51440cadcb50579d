"""Score a writer, from the text alone, against the states that labelled actions lead to."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from engine.data.recipes.actions import LabelledActions, labelled_states
from engine.errors import InputError
from engine.evaluation.states.ledgers import percent
from engine.recipes.recipe import Recipe
from engine.recipes.states.items import Item, walk
from engine.recipes.states.ledger import StepState
from engine.recipes.states.lexicon import find_vessel
from engine.recipes.states.phrasing import is_seasoning


def _foods(state: StepState) -> dict[object, Item]:
    """The single foods in view. Water and seasoning are left out, since a picture hardly shows them."""
    found = {item.food or item.key: item for item in walk(state.in_view()) if not item.mixture}
    return {
        key: item for key, item in found.items() if not is_seasoning(item.but(grams=100)) and "water" not in item.key
    }


def _made(state: StepState) -> set[str]:
    return {item.mixture.name for item in state.in_view() if item.mixture}


def evaluate_actions(
    describe: Callable[[Recipe], list[StepState]], recipes: Sequence[LabelledActions]
) -> dict[str, Any]:
    """Over the steps that the labels give a picture, in percent. Form and doneness count the foods that both have."""
    if not recipes:
        raise InputError("The data has no recipes with labelled actions in that split.")
    counts = Counter[str]()
    for example in recipes:
        for written, true in zip(describe(example.recipe), labelled_states(example), strict=True):
            counts.update(all_steps=1, visible=int(written.visible == true.visible))
            if not true.visible:
                continue
            found, wanted = _foods(written), _foods(true)
            shared = [(found[key].entity, item.entity) for key, item in wanted.items() if key in found]
            counts.update(
                steps=1,
                exact=int(written.visible and found.keys() == wanted.keys()),
                vessel=int(find_vessel(written.vessel or "") == find_vessel(true.vessel or "")),
                mixture=int(_made(written) == _made(true)),
                foods=len(found) + len(wanted),
                shared=len(shared),
                form=sum(ours.form == theirs.form for ours, theirs in shared),
                doneness=sum(ours.doneness == theirs.doneness for ours, theirs in shared),
            )
    return {
        "exact_foods": percent(counts["exact"], counts["steps"]),
        "foods_f1": percent(2 * counts["shared"], counts["foods"]),
        **{name: percent(counts[name], counts["steps"]) for name in ("vessel", "mixture")},
        **{name: percent(counts[name], counts["shared"]) for name in ("form", "doneness")},
        "visible": percent(counts["visible"], counts["all_steps"]),
        "recipes": len(recipes),
        "steps": counts["steps"],
    }
