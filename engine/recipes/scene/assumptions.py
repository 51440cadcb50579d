"""What a cook takes for granted and a recipe leaves unsaid, such as how much water boils the pasta."""

from collections.abc import Sequence

from engine.recipes.states.colours import ANIMAL_GROUPS
from engine.recipes.states.items import Item, walk
from engine.recipes.states.lexicon import find_foods

POTS = ("pot", "saucepan", "pressure cooker")
_READY_COOKED = ("cooked", "rotisserie", "leftover", "roasted", "grilled", "pulled", "shredded", "bacon bits", "crispy")
_EATEN_RAW = ("poke", "sushi", "tartare", "ceviche", "carpaccio", "sashimi", "marinade", "cured", "gravlax")
_COOKED_WHOLE = ("baked potato", "jacket", "baked sweet potato", "hasselback", "baked apple", "whole roasted")


def with_assumptions(items: Sequence[Item], vessel: str, title: str, is_finished: bool) -> tuple[Item, ...]:
    everything = list(walk(items))
    wet = [item for item in everything if item.food and not item.mixture and item.food.group in ("liquid", "sauce")]
    has_other_liquid = any(item.entity.grams and item.grams > 100 for item in wet)
    has_grain = any(item.food and item.food.group == "grain" for item in everything)

    def assumed(item: Item) -> Item:
        item = Item(item.entity, tuple(map(assumed, item.parts)))
        food, entity = item.food, item.entity
        if item.mixture or not food:
            return item
        if entity.grams is None and entity.position in ("", "mixed"):
            if food.name == "water":
                is_bath = vessel in POTS and not has_other_liquid and not has_grain and item.name == "water"
                item = item.but(grams=1500 if is_bath or len(everything) == 1 else 60)
            elif food.group in ("liquid", "sauce", "flour", "pasta", "grain", "legume") and food.grams > 100:
                item = item.but(grams=food.grams * (1 if len(everything) < 4 else 0.5))
        if not entity.doneness:
            is_ready = any(word in item.name for word in _READY_COOKED) or entity.form == "shredded"
            is_eaten = is_finished and not any(word in title for word in _EATEN_RAW) and food.shape != "slice"
            if food.group in ANIMAL_GROUPS and (is_ready or is_eaten):
                item = item.but(doneness="cooked" if is_ready else "golden")
            elif food.group in ("grain", "pasta") and (is_finished or "cooked" in item.name.split()):
                item = item.but(doneness="cooked")
        if food.name == "pasta" and item.name.endswith("pasta"):  # The title may say which.
            shapes = [title[found.start : found.end] for found in find_foods(title) if found.food.group == "pasta"]
            item = item.but(name=shapes[0]) if shapes and shapes[0] != "pasta" else item
        if not entity.form and any(words in title and food.name in words for words in _COOKED_WHOLE):
            item = item.but(form="whole")
        return item

    return tuple(map(assumed, items))
