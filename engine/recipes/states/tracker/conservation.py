"""Food is conserved: by the end of a recipe, every ingredient is used and all that was set aside has come back."""

from collections.abc import Iterator

from engine.recipes.states.items import Item, walk
from engine.recipes.states.tracker.kitchen import Kitchen

# What a cook leaves behind in a pan or a pot without saying so.
_LEFT_BEHIND = {"oil", "fat", "spice", "leavening", "herb", "liquid", "other"}
# Used without a word, to season or to grease.
_TAKEN_FOR_GRANTED = {"salt", "black pepper", "water", "cooking spray"}


def _matters(item: Item) -> bool:
    return not item.mixture and (item.food is None or item.food.group not in _LEFT_BEHIND)


def stranded(kitchen: Kitchen) -> list[str]:
    """The places, other than the last, that still hold food."""
    ledger = kitchen.ledger
    finished = {item.key for item in walk(ledger.places.get(ledger.vessel or "", ()))}
    return [
        place
        for place, items in ledger.places.items()
        if any(_matters(item) and item.key not in finished for item in walk(items))
    ]


def unused(kitchen: Kitchen) -> list[int]:
    """The listed supplies that no action took."""
    return [
        index
        for index, supply in enumerate(kitchen.reading.supplies)
        if supply.line and index not in kitchen.used and supply.food and supply.food.name not in _TAKEN_FOR_GRANTED
    ]


def passed_over(kitchen: Kitchen, action: int) -> int:
    """How many listed supplies are unused, though no action after ``action`` names them and an earlier one did."""
    supplies = zip(kitchen.reading.supplies, kitchen.reading.named_in, strict=True)
    waiting = (named for index, (supply, named) in enumerate(supplies) if supply.line and index not in kitchen.used)
    return sum(bool(named) and named[-1] <= action for named in waiting)


def grouping(kitchen: Kitchen) -> object:
    """Which foods are together, and which are in view, whatever their vessels and states."""
    ledger = kitchen.ledger
    groups = {place: frozenset(i.key for i in walk(items) if not i.mixture) for place, items in ledger.places.items()}
    return frozenset(groups.values()), groups.get(ledger.vessel or "")


def doubts(kitchen: Kitchen) -> Iterator[tuple[int, str]]:
    """Where the finished recipe breaks these rules: the step to look at, and why."""
    reading = kitchen.reading
    for place in stranded(kitchen):
        main = max(kitchen.ledger.places[place], key=lambda item: item.grams)
        step = reading.actions[kitchen.visits[place][1]].step
        yield step, f"No later step takes the {main.name} from the {place}."
    for index in unused(kitchen):
        step = reading.actions[(reading.named_in[index] or [-1])[0]].step
        yield step, f"The list has {reading.supplies[index].name}, but no step was found to use it."
