"""Decide where each item of a setting goes, and which part of the renderer draws it."""

from collections.abc import Sequence
from dataclasses import replace

from engine.recipes.scene import toppings
from engine.recipes.scene.blends import Blend, is_runny
from engine.recipes.scene.dishes import drawer_of
from engine.recipes.scene.filling import OPEN_VESSELS, fill
from engine.recipes.scene.masses import RUNNY
from engine.recipes.scene.pieces import is_large
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item


def arrange(top: Worktop) -> None:
    items = list(top.setting.items)
    if not items:
        return
    sides = [item for item in items[1:] if item.entity.position == "beside" and not toppings.is_unseen(item)]
    sides = sides if top.vessel.is_flat or top.setting.vessel == "serving bowl" else []
    items = [item for item in items if all(item is not side for side in sides)]
    sides = sorted(
        (side for side in sides if side.key not in {item.key for item in items}), key=lambda side: -side.grams
    )
    whole = top.area
    if not (sides and top.vessel.is_flat and toppings.is_side_dish(sides[0])):
        _main(top, items)
        places = [(0.55, 0.5, 0.36), (-0.55, 0.52, 0.32), (0.72, -0.2, 0.28)]
    else:  # The side dish goes down first, at the back, and the main food leans on it.
        toppings.heap(top, sides.pop(0), _part_of(whole, 0.42, 0.4, 0.56))
        top.area = replace(whole.scaled(0.76), x=-0.2 * whole.half_x, y=-0.2 * whole.half_y)
        top.tops = [top.area]
        _main(top, items)
        places = [(0.72, -0.36, 0.3), (-0.4, 0.74, 0.3)]
    for side, place in zip(sides, places, strict=False):
        toppings.heap(top, side, _part_of(whole, *place))


def _part_of(area: Area, x: float, y: float, radius: float) -> Area:
    """A circle, from shares of the area's half-widths."""
    return Area(radius * area.radius, radius * area.radius, x=x * area.half_x, y=y * area.half_y)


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
    # What went in before something that has been stirred or cooked is part of it by now.
    settled = max(
        (at for at, item in enumerate(rest) if item.entity.position == "mixed" or item.entity.doneness or item.mixture),
        default=-1,
    )
    settled = -1 if top.setting.vessel == "cutting board" else settled
    apart = [
        item
        for at, item in enumerate(rest)
        if (at > settled or toppings.is_cracked_egg(item)) and _lies_apart(top, item, total)
    ]
    together = [item for item in rest if item not in apart]
    together += [item.but(position="mixed") for item in on_top if _spills(top, item, together)]
    if together:
        mass = Blend.of(together)
        fill(top, mass)
        for dish in mass.dishes:
            if drawer := drawer_of(top, dish):
                drawer(top, dish, [])
        layers = [part for item in together if item.mixture and not item.is_solid for part in item.parts[1:]]
        seasonings = [
            item for item in apart if item.grams < 4 or (item.food and item.food.group == "herb") or top.is_served
        ]
        on_top = [*(part for part in layers if part.entity.position == "top"), *seasonings, *on_top]
        apart = [item for item in apart if item not in seasonings]
    elif not top.vessel.is_flat:
        top.tops = [top.vessel.area(top.vessel.floor + 0.3 * top.vessel.depth).inset(0.4)]
    area = top.tops[0] if len(top.tops) == 1 else top.area
    if len(apart) == 1 and toppings.is_cracked_egg(apart[0]):
        toppings.put_on(top, apart, [area.scaled(1.05)])
    else:
        toppings.add_apart(top, apart, area.scaled((0.85 if len(apart) > 1 else 0.58) if together else 1))
    toppings.put_on(top, on_top)


def _spills(top: Worktop, item: Item, under: Sequence[Item]) -> bool:
    """Whether a sauce that is poured on top is so plentiful that it also runs round the food."""
    mass = Blend.of([item])
    has_large = any(food.food and not food.mixture and is_large(Portion.of(food)) for food in under)
    return has_large and mass.consistency in RUNNY and mass.mass > 130 and top.setting.vessel not in OPEN_VESSELS


def _lies_apart(top: Worktop, item: Item, total: float) -> bool:
    """Whether it keeps to its own heap, not yet stirred in."""
    if item.entity.position == "mixed":
        return False
    if toppings.is_cracked_egg(item):
        return not item.parts
    if top.setting.vessel == "cutting board" and len(top.setting.items) > 1:
        return item.grams < 0.85 * total or not (item.food and is_large(Portion.of(item)))
    if item.grams > 0.6 * total:
        is_pat = item.food is not None and item.food.shape == "block" and item.food.dissolves
        return is_pat and not item.mixture and not is_runny(item) and item.entity.form in ("", "diced", "chunks")
    is_poured = is_runny(item) and (item.grams > 60 or item.name not in top.setting.fresh)
    return not (is_poured or top.setting.is_last or top.setting.vessel in ("baking sheet", "grill", "colander"))
