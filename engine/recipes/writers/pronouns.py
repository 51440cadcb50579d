"""Spell out "it" and "them" after a cutting step, where a small writer would leave the food on the board."""

import re

from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.notation import BOARD
from engine.recipes.states.words import food_words, stem, stems

_PRONOUN = re.compile(r"\b(?:it|them)\b(?!['’])", re.IGNORECASE)
# "Melt the butter and fry it" is about the food that was cut, not about the butter.
_COOKING_MEDIA = set(stems("oil butter ghee lard fat water salt"))
_USING = set(
    stems("fry cook sauté saute brown sear soften sweat boil simmer add put place tip drop toss roast transfer")
)


def with_pronoun_resolved(recipe: Recipe, index: int, ledger: Ledger) -> str:
    step = recipe.steps[index]
    names = [entity.name for entity in ledger.entities if entity.location == BOARD and not entity.part_of]
    if ledger.vessel != BOARD or not names or not (pronoun := _PRONOUN.search(step)):
        return step
    earlier = stems(step[: pronoun.start()])
    foods = {stem(noun) for item in recipe.ingredients for noun in food_words(item)[-1:]} - _COOKING_MEDIA
    if not _USING.intersection(earlier[-1:]) or foods.intersection(earlier):
        return step
    return f"{step[: pronoun.start()]}the {' and '.join(names)}{step[pronoun.end() :]}"
