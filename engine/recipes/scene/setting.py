"""What one picture shows, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from engine.recipes.scene.assumptions import Context, with_assumptions
from engine.recipes.states.items import Item, items_in, walk
from engine.recipes.states.ledger import StepState
from engine.recipes.states.lexicon import find_vessel

SIZE = 768
"""Of a picture, in pixels."""


@dataclass(frozen=True)
class Setting:
    vessel: str
    """Its name in the lexicon."""
    items: tuple[Item, ...]
    """From the bottom up."""
    title: str = ""
    """The recipe's, in lower case. It refines a dish: a "bundt" cake has a hole."""
    text: str = ""
    """The step's, in lower case."""
    fresh: frozenset[str] = frozenset()
    """The names of what this step added to food that was there already."""
    is_last: bool = False
    is_second: bool = False
    """The recipe has another vessel of this kind, which it used first."""
    repeats: int = 0
    """How many pictures in a row, before this one, have shown just the same."""
    added: tuple[str, ...] = ()
    """The names of the ingredients that this step first used, or for a finished dish, of its garnishes."""


def vessel_named(place: str | None) -> str:
    found = find_vessel(place or "")
    return found.name if found else "bowl"


def setting_of(state: StepState, earlier: Sequence[StepState], title: str, is_last: bool) -> Setting:
    items = state.in_view()
    before = items_in(earlier[-1].entities, state.vessel) if earlier else ()
    known = {item.name for item in walk(before)}
    fresh = frozenset(item.name for item in walk(items) if known and item.name not in known)
    vessel = vessel_named(state.vessel)
    pictured = [each for each in reversed(earlier) if each.vessel == state.vessel]
    repeats = len(list(takewhile(lambda each: _drawn(each.in_view()) == _drawn(items), pictured)))
    heated = (entity for each in (state, *earlier[::-1]) for entity in each.entities if entity.doneness == "cooked")
    cooked_in = {entity.name: entity.location for entity in heated}  # The earliest place wins.
    places = {name: vessel_named(place) for name, place in cooked_in.items()}
    made = (item for each in (*earlier, state) for item in walk(each.in_view()) if item.mixture and not item.is_solid)
    items = with_assumptions(items, Context(vessel, title.lower(), is_last, {item.name: item for item in made}, places))
    used = {entity.name for entity in earlier[-1].entities} if earlier else set()
    foods = [item for item in walk(items) if item.food and not item.mixture]
    added = [item.name for item in foods if (_is_garnish(item) if is_last else item.name not in used)]
    is_second = (state.vessel or "").startswith(("second", "fourth"))
    return Setting(vessel, items, title.lower(), state.text.lower(), fresh, is_last, is_second, repeats, tuple(added))


def _is_garnish(item: Item) -> bool:
    food = item.food
    return bool(
        food
        and (food.group in ("herb", "fruit", "nut", "sweet") or food.shape == "chilli" or food.name.endswith("juice"))
    )


def _drawn(items: Sequence[Item]) -> list[tuple]:
    """What the eye can tell apart. Salt and cooling make no difference."""
    seen = (item for item in walk(items) if item.parts or not item.food or item.food.tint or item.grams > 50)
    return [
        (item.name, item.entity.position == "mixed", item.entity.form, item.entity.doneness.replace("chilled", ""))
        for item in seen
    ]
