"""The title knows what the finished dish is, and the dish decides what it is served in."""

from dataclasses import replace

from engine.recipes.states.items import Item, walk
from engine.recipes.states.lexicon import find_vessel
from engine.recipes.states.lexicon.vessels import FLAT_PLATES
from engine.recipes.states.tracker.cues import DISHES
from engine.recipes.states.tracker.kitchen import Kitchen, Move

# These are made on the way to another dish, often without being named.
_COMPONENTS = ("crust", "patties")
_SET_BY_HEAT = ("batter", "dough", "meat mixture")
_SERVED_IN = dict.fromkeys(("soup", "stew", "broth", "porridge"), "serving bowl")
_SERVED_IN |= dict.fromkeys(("drink", "smoothie"), "glass")


def settled(move: Move, kitchen: Kitchen) -> Move:
    places = kitchen.ledger.places
    moved = [item for source in move.sources if not source.name for item in places.get(source.place, ())]
    items = [*places.get(move.place, ()), *moved]
    move = replace(move, mixture=_dish(move, kitchen, items) or move.mixture)
    vessel, main = find_vessel(move.place), max(items, key=lambda item: item.grams, default=None)
    name = move.mixture or (main.mixture.name if main and main.mixture else "")
    if name in _SERVED_IN and move.place not in kitchen.visits and vessel and vessel.name in FLAT_PLATES:
        return replace(move, place=kitchen.ledger.new_place(_SERVED_IN[name]))
    return move


def _dish(move: Move, kitchen: Kitchen, items: list[Item]) -> str:
    """The title's dish, in place of one that the recipe never names, or for a batter or dough that has been cooked."""
    reading = kitchen.reading
    made = {item.mixture.name for held in kitchen.ledger.places.values() for item in walk(held) if item.mixture}
    titled = reading.title_mixtures & DISHES
    if len(titled) != 1 or move.mixture in titled:
        return ""
    if move.mixture in DISHES:
        is_guess = not any(move.mixture in action.mixtures for action in reading.actions)
        return min(titled) if is_guess and move.mixture not in _COMPONENTS else ""
    is_cooked = move.doneness in ("baked", "golden", "browned", "cooked") and not move.mixture
    is_soft = any(item.mixture and item.mixture.name in _SET_BY_HEAT for item in items)
    return min(titled) if is_cooked and is_soft and not titled & made else ""
