"""What a cook takes for granted and a recipe leaves unsaid, such as how much water boils the pasta."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.recipes.states.colours import ANIMAL_GROUPS
from engine.recipes.states.effects import halved
from engine.recipes.states.items import Item, walk
from engine.recipes.states.lexicon import Food, find_foods
from engine.recipes.states.lexicon.vessels import PANS, POTS

DRY_HEAT = {"air fryer": "golden", "baking sheet": "baked", "grill": "charred", "griddle": "golden"}
"""What "cooked" comes to in these vessels."""
_COOKING = re.compile(r"\b(cook|fry|saut[eé]|simmer|boil)\b[^.]*\b(until|minutes|mins)\b[^.]*\.?\s*$")
"""A step that ends by cooking what is in the pan."""
_READY_COOKED = ("cooked", "rotisserie", "leftover", "roasted", "grilled", "pulled", "shredded", "bacon bits", "crispy")
_EATEN_RAW = ("poke", "sushi", "tartare", "ceviche", "carpaccio", "sashimi", "marinade", "cured", "gravlax")
_COOKED_WHOLE = ("baked potato", "jacket potato", "baked sweet potato", "hasselback potato", "baked apple")
_FORMS_IN_BAKING = {"pumpkin": "pureed", "banana": "mashed", "carrot": "grated", "zucchini": "grated", "apple": "diced"}
_GENERAL_NAMES = ("pasta", "noodle", "chicken", "corn", "pork", "beef", "lamb", "turkey")


@dataclass(frozen=True)
class Context:
    vessel: str
    title: str
    step: str
    text: str
    """Of this step and the one before it."""
    is_finished: bool
    mixtures: Mapping[str, Item]
    """Those made so far, by name. "More glaze" is more of that glaze."""
    cooked_in: Mapping[str, str]
    """The vessel in which each food was cooked, by the food's name."""


def with_assumptions(items: Sequence[Item], context: Context) -> tuple[Item, ...]:
    foods = [item for item in walk(items) if item.food and not item.mixture]

    def assumed(item: Item, is_within: bool = False) -> Item:
        made = None if item.parts or is_within else context.mixtures.get(item.name)
        parts = [halved(part) for part in made.parts] if made else item.parts
        item = Item(item.entity, tuple(assumed(part, is_within or bool(made)) for part in parts))
        if item.mixture or not item.food:
            return item

        name = _name(item, item.food, context.title)
        return item.but(
            name=name,
            grams=6 if name.endswith("zest") else item.entity.grams or _grams(item, item.food, foods, context),
            doneness=_doneness(item, item.food, context),
            form=item.entity.form or _form(item, item.food, foods, context),
        )

    return tuple(map(assumed, items))


def _name(item: Item, food: Food, title: str) -> str:
    """The title may say which pasta, or that the corn is on the cob."""
    if (
        food.shape == "citrus"
        and item.entity.form == "grated"
        and find_foods(f"{food.name} zest")[-1].food.shape == "shred"
    ):
        return f"{food.name} zest"
    if food.name not in _GENERAL_NAMES or (food.group != "pasta" and item.entity.form not in ("", "peeled")):
        return item.name
    if food.name == "chicken" and (item.entity.count == 1 or not item.entity.count) and "roast chicken" in title:
        return "whole chicken"
    kinds = (found.food for found in find_foods(title) if found.food.group == food.group)
    return next((kind.name for kind in kinds if food.group == "pasta" or food.name in kind.name), item.name)


def _form(item: Item, food: Food, others: Sequence[Item], context: Context) -> str:
    if context.vessel == "grill" and food.group == "vegetable" and food.size > 8:
        return "whole"
    if any(words in context.title and food.name in words for words in _COOKED_WHOLE):
        return "whole"
    groups = {other.food.group for other in others if other.food and other.grams > 40}
    is_baking = "egg" in groups or {"sugar", "flour"} <= groups or {"sugar", "fat"} <= groups
    if is_baking and groups & {"sugar", "syrup"} and item.entity.position == "mixed":
        return _FORMS_IN_BAKING.get(food.name, "")
    return ""


def _grams(item: Item, food: Food, others: Sequence[Item], context: Context) -> float | None:
    if item.entity.position not in ("", "mixed"):
        return None
    if (
        food.group == "oil"
        and any(words in context.text for words in ("deep-fr", "deep fr", "inches of oil", "inch of oil"))
        and context.vessel in (*POTS, *PANS)
    ):
        return 700
    if food.name == "water":
        is_soaking = any(
            words in context.text for words in ("soak", "cover with", "cold water", "ice water", "ice bath")
        )
        is_soaking &= all(other.is_solid or other.grams < 30 for other in others)
        is_bath = (
            (context.vessel in POTS or is_soaking)
            and item.name.split()[-1] == "water"
            and not any(map(_needs_no_bath, others))
        )
        return 1500 if is_bath or len(others) == 1 else 60
    if food.group in ("liquid", "sauce", "flour", "pasta", "grain", "legume") and food.grams > 100:
        return food.grams * (1 if len(others) < 4 else 0.5)
    return (
        food.grams
        if food.shape in ("clove", "chilli", "shred") or food.form == "minced" or food.size < 1 < food.grams
        else None
    )


def _needs_no_bath(item: Item) -> bool:
    group = item.food.group if item.food else ""
    is_wet = group in ("liquid", "sauce") and (item.entity.grams or 0) > 100
    return is_wet or group in ("grain", "sugar") or item.entity.form in ("drained", "mashed", "pureed")


def _doneness(item: Item, food: Food, context: Context) -> str:
    doneness, is_meat = item.entity.doneness, food.group in ANIMAL_GROUPS
    if doneness in ("cooked", "hot", "softened"):
        vessel = context.cooked_in.get(item.name, "")
        is_fried = is_meat and vessel in (*PANS, "baking dish") and food.group != "shellfish"
        return "golden" if is_fried else DRY_HEAT.get(vessel, doneness) if doneness == "cooked" else doneness
    if doneness not in ("", "chilled"):
        return doneness
    is_in_the_pan = context.vessel in (*POTS, *PANS) and item.entity.position in ("", "mixed")
    if is_in_the_pan and not doneness and item.is_solid and _COOKING.search(context.step):
        return "cooked" if is_meat or food.group in ("grain", "pasta") else "softened"
    if is_meat and (any(word in item.name for word in _READY_COOKED) or item.entity.form == "shredded"):
        return "cooked"
    if (
        is_meat
        and context.is_finished
        and food.shape != "slice"
        and not any(word in context.title for word in _EATEN_RAW)
    ):
        return "golden"
    if food.group in ("grain", "pasta") and (context.is_finished or "cooked" in item.name.split()):
        return "cooked"
    return doneness
