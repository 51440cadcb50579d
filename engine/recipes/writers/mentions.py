"""The ingredients and vessels that a step's own words point to. A small writer misses many unless it is shown them."""

import re
from dataclasses import dataclass

from engine.recipes.recipe import Recipe
from engine.recipes.states import lexicon
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.words import food_words, stem, stems, words

_EVERYTHING = re.compile(r"\b(?:ingredients|everything|the rest|spices|season\w*|vegetables|veggies|herbs)\b")
_SALT_AND_PEPPER = re.compile(r" (?:and|&) (?=(?:\w+ ){0,3}pepper)")
_JOINERS = set(stems("and the a an in with about to for from without this your be is are"))
# Words of an ingredient's line that a step may use without meaning it.
_PLAIN = set(
    stems(
        "of fresh freshly large small medium big whole ground dried dry hot cold warm "
        "lightly chopped sliced diced minced grated finely thinly melted cooked boiling can cans extra "
        "some few half one two "
        "white black red green brown light dark soft plain baking cooking mix mixed cut piece pieces slice slices "
        "clove cloves leaves bunch sprig stick sticks head package sauce powder juice paste seeds water oil"
    )
)
_FILLERS = {"a", "an", "of", "and", "large", "small", "medium", "big", "fresh", "can", "cans", "clove", "cloves"}

Food = tuple[str, ...]


@dataclass(frozen=True)
class Mentions:
    named: list[str]
    """What the step names: ingredients that are not in the ledger yet, and things that it holds."""
    implied: list[str]
    """With a phrase such as "the remaining ingredients": the unused ones that no step names from here on."""
    vessels: list[str]


def find_vessels(text: str) -> list[str]:
    return list(dict.fromkeys(vessel.name for vessel in lexicon.find_vessels(text)))


def find_mentions(recipe: Recipe, index: int, ledger: Ledger) -> Mentions:
    step = recipe.steps[index]
    lines = [part for item in recipe.ingredients for part in _SALT_AND_PEPPER.split(item)]
    listed = list(dict.fromkeys(food for line in [*lines, "water"] if (food := tuple(food_words(line)))))
    used = {food for entity in ledger.entities for food in _named(listed, entity.name)}
    held = {tuple(words(entity.name)): entity.name for entity in ledger.entities if not entity.part_of}
    unused = [food for food in listed if food not in used]
    found = _named([food for food in [*held, *listed] if food], step)
    named = [held.get(food, phrase) for food, phrase in found.items() if food in held or food in unused]
    implied = []
    if _EVERYTHING.search(step.lower()):
        coming = _named(listed, " ".join(recipe.steps[index:]))
        implied = [_short(food) for food in unused if food not in coming and food != ("water",)]
    return Mentions(list(dict.fromkeys(named)), implied, find_vessels(step))


def _named(foods: list[Food], text: str) -> dict[Food, str]:
    """The foods that ``text`` names, in its order, with its words for them. A word goes to those that fit it best."""
    names, spoken, said = {food: tuple(map(stem, food)) for food in foods}, words(text), stems(text)
    found: dict[Food, str] = {}
    at = 0
    while at < len(said):
        fits = {food: _fit(name, said[at : at + 4]) for food, name in names.items() if said[at] in name}
        best = max(fits.values(), default=(0, False))
        for food, fit in fits.items():
            if fit == best and best[0]:
                found.setdefault(food, " ".join(spoken[at : at + best[0]]))
        at += max(best[0], 1)
    return found


def _fit(name: Food, said: Food) -> tuple[int, bool]:
    """How many words of ``said`` run on within ``name``, and whether they hold its noun."""
    length = next((at for at, word in enumerate(said) if word not in name or word in _JOINERS), len(said))
    has_noun = name[-1] in said[:length]
    plain_will_do = length > 1 or not set(name) - _PLAIN or name[-1] in ("oil", "water")
    return (length if set(said[:length]) - _PLAIN or (has_noun and plain_will_do) else 0), has_noun


def _short(food: Food) -> str:
    return " ".join([word for word in food[-3:-1] if word not in _FILLERS] + [food[-1]])
