"""What one picture shows, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from engine.recipes.scene.assumptions import Context, with_assumptions
from engine.recipes.scene.plating import plated
from engine.recipes.states.items import Item, walk
from engine.recipes.states.ledger import StepState
from engine.recipes.states.lexicon import find_vessel
from engine.recipes.states.lexicon.vessels import MIXING_VESSELS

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
    vessel, title, tracked = _fit_for(vessel_named(state.vessel), state), title.lower(), state.in_view()
    items = plated(
        with_assumptions(tracked, _context([*earlier, state], vessel, title, is_last)), [*earlier, state], vessel
    )
    before = earlier[-1].entities if earlier else ()
    used, there = {entity.name for entity in before}, {e.name for e in before if e.location == state.vessel}
    foods = [item for item in walk(tracked) if item.food and not item.mixture]
    pictured = (each.in_view() for each in reversed(earlier) if each.vessel == state.vessel)
    return Setting(
        vessel,
        items,
        title,
        state.text.lower(),
        fresh=frozenset(item.name for item in walk(tracked) if there and item.name not in there),
        is_last=is_last,
        is_second=(state.vessel or "").startswith(("second", "fourth")),
        repeats=len(list(takewhile(lambda view: _drawn(view) == _drawn(tracked), pictured))),
        added=tuple(item.name for item in foods if (_is_garnish(item) if is_last else item.name not in used)),
    )


def _fit_for(vessel: str, state: StepState) -> str:
    """The ledger may leave food where it cannot be: nothing is baked in a bag or on the counter."""
    main = max(state.in_view(), key=lambda item: item.grams, default=None)
    if main is None or main.mixture is None:
        return vessel
    if vessel in MIXING_VESSELS and main.mixture.kind == "assembled" and main.entity.doneness == "baked":
        return "baking dish"
    if (
        vessel in ("bag", "bowl")
        and main.mixture.kind == "shaped"
        and main.entity.doneness in ("baked", "golden", "cooked")
    ):
        return "plate"
    if vessel == "counter" and main.entity.doneness in ("baked", "golden") and "bake" in state.text.lower():
        return "baking sheet"
    return vessel


def _context(states: Sequence[StepState], vessel: str, title: str, is_last: bool) -> Context:
    made = {item.name: item for each in states for item in walk(each.in_view()) if item.mixture and not item.is_solid}
    # The states are read backwards, so that the place where a food was first cooked wins.
    cooked = {e.name: e.location for each in reversed(states) for e in each.entities if e.doneness == "cooked"}
    text = " ".join(each.text for each in states[-2:]).lower()
    return Context(
        vessel,
        title,
        states[-1].text.lower(),
        text,
        is_last,
        made,
        {name: vessel_named(place) for name, place in cooked.items()},
    )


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
