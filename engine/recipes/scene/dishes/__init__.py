"""Dishes with a shape of their own, such as cookies, pies and tacos."""

from collections.abc import Callable, Sequence

from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

type Drawer = Callable[[Worktop, Item, Sequence[Item]], None]
"""Draws a dish, and then the items that have been put on it."""

DRAWERS: dict[str, Drawer] = {}


def drawer_of(top: Worktop, item: Item) -> Drawer | None:
    return DRAWERS.get(item.mixture.name) if item.mixture else None
