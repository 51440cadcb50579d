"""Decide where each item of a setting goes, and which part of the renderer draws it."""

from collections.abc import Sequence
from dataclasses import replace

from engine.recipes.scene import toppings
from engine.recipes.scene.blends import Blend, is_runny
from engine.recipes.scene.dishes import drawer_of
from engine.recipes.scene.filling import fill
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item


def arrange(top: Worktop) -> None:
    items = list(top.setting.items)
    sides = [item for item in items[1:] if item.entity.position == "beside" and not toppings.is_unseen(item)]
    sides = sides if top.vessel.is_flat or top.setting.vessel == "serving bowl" else []
    items = [item for item in items if all(item is not side for side in sides)]
    whole = top.area
    if any(side.grams > 60 for side in sides) and top.vessel.is_flat:
        top.area = replace(
            whole, half_x=0.74 * whole.half_x, half_y=0.9 * whole.half_y, x=-0.26 * whole.half_x, y=-0.1 * whole.half_y
        )
    _main(top, items)
    for side, (x, y) in zip(sides, ((0.62, 0.42), (0.68, -0.42), (0.0, 0.8)), strict=False):
        radius = whole.radius * (0.46 if side.grams > 60 else 0.3)
        toppings.heap(top, side, Area(radius, radius, x=x * whole.half_x, y=y * whole.half_y))


def _main(top: Worktop, items: Sequence[Item]) -> None:
    dishes = [at for at, item in enumerate(items) if drawer_of(top, item)]
    if not dishes:
        _without_dish(top, items)
        return
    at = max(dishes, key=lambda at: items[at].grams)
    others = [item for number, item in enumerate(items) if number not in dishes]
    under = [
        item
        for item in others
        if item.entity.position != "top" and (item in items[:at] or item.entity.position == "mixed")
    ]
    if under and (top.vessel.heated or sum(item.grams for item in under) > 100):
        _without_dish(top, under)
    drawer = drawer_of(top, items[at])
    assert drawer
    later = [item for item in others if item not in under]
    drawer(top, items[at], [*later, *(items[number] for number in dishes if number != at)])


def _without_dish(top: Worktop, items: Sequence[Item]) -> None:
    on_top = [
        item for at, item in enumerate(items) if item.entity.position in ("top", "beside") and (at or item.grams < 60)
    ]
    rest = [item for item in items if item not in on_top]
    total = sum(item.grams for item in rest)
    is_apart = {id(item): _lies_apart(top, item, total) for item in rest}
    if together := [item for item in rest if not is_apart[id(item)]]:
        mass = Blend.of(together)
        fill(top, mass)
        for dish in mass.dishes:
            if drawer := drawer_of(top, dish):
                drawer(top, dish, [])
        on_top = [
            part
            for item in together
            if item.mixture
            for part in item.parts
            if part.entity.position == "top" and part is not item.parts[0]
        ] + on_top
    apart = [item for item in rest if is_apart[id(item)]]
    if not together and not top.vessel.is_flat:
        top.tops = [top.vessel.area(top.vessel.floor + 0.3 * top.vessel.depth).inset(0.4)]
    area = top.tops[0] if len(top.tops) == 1 else top.area
    if len(apart) == 1 and toppings.is_cracked_egg(apart[0]):
        toppings.put_on(top, apart, [area.scaled(1.05)])
    else:
        toppings.add_apart(top, apart, area.scaled(0.85 if together else 1))
    toppings.put_on(top, on_top)


def _lies_apart(top: Worktop, item: Item, total: float) -> bool:
    """Whether it keeps to its own heap, not yet stirred in."""
    if item.entity.position == "mixed":
        return False
    if toppings.is_cracked_egg(item):
        return not item.parts
    if item.grams > 0.6 * total:
        return bool(
            item.food
            and not item.mixture
            and item.food.shape == "block"
            and item.food.dissolves
            and not is_runny(item)
            and item.entity.form in ("", "diced", "chunks")
        )
    if top.setting.vessel == "cutting board":
        return True
    is_liquid = is_runny(item) and not item.mixture and (item.grams > 60 or not top.setting.fresh)
    return not (item.entity.doneness or item.mixture or is_liquid or top.setting.is_last)
