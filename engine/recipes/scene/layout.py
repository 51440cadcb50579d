"""Decide where each item of a setting goes, and which part of the renderer draws it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import heaps, masses, toppings
from engine.recipes.scene.blends import Blend, is_runny
from engine.recipes.scene.dishes import drawer_of
from engine.recipes.scene.filling import fill
from engine.recipes.scene.masses import RUNNY
from engine.recipes.scene.pieces import is_large
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.stage import Area
from engine.recipes.scene.wholes import eggs, is_cracked_egg
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon.vessels import (
    BAKING_TINS,
    OPEN_VESSELS,
    PLATES_AND_BOARD,
    SERVING_VESSELS,
    WORK_SURFACES,
)

MOST_ITEMS = 24
"""In one vessel. The lightest of any more are left out, which bounds the time that a picture takes."""


def arrange(top: Worktop) -> None:
    heaviest = sorted(top.setting.items, key=lambda item: -item.grams)[:MOST_ITEMS]
    items = [item for item in top.setting.items if item in heaviest]
    sides = [item for item in items[1:] if item.entity.position == "beside"]
    items = [item for item in items if item not in sides]
    # What is served beside a pan or a glass is not in it.
    has_room = top.setting.vessel in PLATES_AND_BOARD
    names = {item.key for item in items}
    sides = [side for side in sides if has_room and side.key not in names and not toppings.is_unseen(side)]
    items += [side.but(position="top") for side in sides if _is_seasoning(side)]
    sides = [side for side in sides if not _is_seasoning(side)]
    sides = [side for side in sides if not _is_for_dredging(side)]
    sides.sort(key=lambda side: (not heaps.is_side_dish(side), -side.grams))
    whole, places = top.area, [(0.55, 0.5, 0.36), (-0.55, 0.52, 0.32), (0.72, -0.2, 0.28)]
    if sides and top.vessel.is_flat and heaps.is_side_dish(sides[0]):
        # The side dish goes down first, at the back, and the main food leans on it.
        heaps.heap(top, sides.pop(0), _part_of(whole, 0.4, 0.38, 0.6))
        top.area = replace(whole.scaled(0.78), x=-0.19 * whole.half_x, y=-0.19 * whole.half_y)
        top.tops, places = [top.area], [(0.74, -0.4, 0.3), (-0.42, 0.76, 0.3)]
    flour = [item for item in items if item.food and item.food.group == "flour" and not item.mixture]
    if top.setting.vessel == "counter" and flour and any(item.is_solid for item in items):  # It is there for rolling.
        masses.dusting(top, Portion.of(flour[0]).flesh, whole, 0.25)
        items = [item for item in items if item not in flour]
    if items:
        _main(top, items)
    for side, place in zip(sides, places, strict=False):
        is_half = not top.vessel.is_flat and side is sides[0] and heaps.is_side_dish(side) and side.grams > 150
        heaps.heap(
            top,
            side,
            _part_of(top.vessel.area(top.vessel.rim), 0.36, 0.32, 0.48) if is_half else _part_of(whole, *place),
        )


def _part_of(area: Area, x: float, y: float, radius: float) -> Area:
    """A circle, from shares of the area's half-widths."""
    return Area(radius * area.radius, radius * area.radius, x=x * area.half_x, y=y * area.half_y)


def _main(top: Worktop, items: Sequence[Item]) -> None:
    """The heaviest dish with a shape of its own is drawn on what lies under it, and then draws the rest."""
    dishes = [(item, drawer) for item in items if (drawer := drawer_of(top, item))]
    if not dishes:
        _without_dish(top, items)
        return
    dish, drawer = max(dishes, key=lambda found: found[0].grams)
    shaped, earlier = [item for item, _ in dishes], items[: items.index(dish)]
    others = [item for item in items if item not in shaped]
    under = [i for i in others if i.entity.position == "mixed" or (i in earlier and i.entity.position != "top")]
    if under and (top.vessel.on_heat or sum(item.grams for item in under) > 100):
        _without_dish(top, under)
    drawer(top, dish, [item for item in (*others, *shaped) if item not in under and item is not dish])


def _without_dish(top: Worktop, items: Sequence[Item]) -> None:
    on_top = [item for at, item in enumerate(items) if item.entity.position == "top" and (at or item.grams < 60)]
    on_top = [item for item in on_top if not _runs_in(top, item, items[: items.index(item)])]
    rest = [
        item.but(position="mixed") if item.entity.position == "top" else item for item in items if item not in on_top
    ]
    apart = _not_stirred_in(top, rest)
    together = [item for item in rest if item not in apart]
    if (
        together
        and not top.vessel.is_flat
        and sum(i.grams for i in apart if i.is_solid) > 3 * sum(i.grams for i in together)
    ):
        together, apart = rest, []  # There is too much to heap on so little.
    together += [item.but(position="mixed") for item in on_top if _spills(top, item, together)]
    if together:
        mass = Blend.of(together)
        fill(top, mass)
        for dish in mass.dishes:
            if drawer := drawer_of(top, dish):
                drawer(top, dish, [])
        layers = [part for item in together if not item.is_solid for part in item.parts[1:]]
        seasonings = [item for item in apart if top.is_served or _is_seasoning(item) or toppings.is_unseen(item)]
        on_top = [*(part for part in layers if part.entity.position == "top"), *seasonings, *on_top]
        apart = [item for item in apart if item not in seasonings]
    elif not top.vessel.is_flat:
        top.tops = [top.vessel.area(top.vessel.floor + 0.3 * top.vessel.depth).inset(0.4)]
    area = top.tops[0] if len(top.tops) == 1 else top.area
    if len(apart) == 1 and is_cracked_egg(apart[0]) and len(top.vessel.cups) > 1:
        level = max(top.level(area), top.fill_level(100) - 0.4)
        top.support(masses.patch(top.vessel.area(level), np.ones(3), 1).moved(z=level))
        eggs(top, Portion.of(apart[0]), top.vessel.area(level).scaled(0.88), 1)
    elif len(apart) == 1 and is_cracked_egg(apart[0]):
        heaps.heap(top, apart[0], area.scaled(0.84))
    else:
        heaps.add_apart(top, apart, area.scaled(1 if not together else 0.85 if len(apart) > 1 else 0.58))
    toppings.put_on(top, on_top)


def _runs_in(top: Worktop, item: Item, under: Sequence[Item]) -> bool:
    """A sauce does not stay on top in a pan that is cooking, nor on loose pieces in a deep dish."""
    if item.grams < 150 or not under or Blend.of([item]).consistency not in RUNNY:
        return False
    below = Blend.of(under)
    is_loose = below.solids > 3 * below.mass and not any(map(is_large, below.pieces)) and item.grams < below.solids
    return top.vessel.on_heat or (is_loose and top.setting.vessel in (*BAKING_TINS, "bowl"))


def _is_for_dredging(item: Item) -> bool:
    if item.mixture:
        return item.mixture.name in ("flour mixture", "egg mixture", "batter", "marinade")
    return bool(item.food and item.food.group == "flour")


def _is_seasoning(item: Item) -> bool:
    groups = ("herb", "spice", "seed") if item.entity.position == "beside" else ("herb",)
    return item.grams < 4 or bool(item.food and not item.mixture and item.food.group in groups)


def _spills(top: Worktop, item: Item, under: Sequence[Item]) -> bool:
    """Whether a sauce that is poured over large pieces is so plentiful that it also runs round them."""
    mass = Blend.of([item])
    has_large = any(food.food and not food.mixture and is_large(Portion.of(food)) for food in under)
    is_thin = mass.murk < 1.5 and not top.vessel.is_flat
    return (
        (has_large or is_thin)
        and mass.consistency in RUNNY
        and mass.mass > 130
        and top.setting.vessel not in OPEN_VESSELS
    )


def _not_stirred_in(top: Worktop, items: Sequence[Item]) -> list[Item]:
    """What went in before something that has since been stirred or cooked is part of it by now."""
    total, apart, is_settled = sum(item.grams for item in items), [], False
    for item in reversed(items):
        is_worked = item.entity.position == "mixed" or bool(item.entity.doneness or item.mixture)
        is_settled |= is_worked and top.setting.vessel not in WORK_SURFACES
        if (is_cracked_egg(item) or not is_settled) and _lies_apart(top, item, item.grams / total):
            apart.append(item)
    return apart[::-1]


def _lies_apart(top: Worktop, item: Item, share: float) -> bool:
    """``share`` is its part of the weight in the vessel."""
    food, setting = None if item.mixture else item.food, top.setting
    if (
        setting.vessel in WORK_SURFACES
        and len(setting.items) > 1
        and (item.is_solid or item.entity.position != "mixed")
    ):
        return share < 0.85
    if item.entity.position == "mixed":
        return False
    if is_cracked_egg(item):
        return not item.parts
    if share > 0.6:
        is_pat = food is not None and food.shape == "block" and food.dissolves
        return is_pat and not is_runny(item) and item.entity.form in ("", "diced", "chunks")
    is_poured = is_runny(item) and (item.grams > 60 or item.name not in setting.fresh)
    is_finished = setting.is_last and setting.vessel not in SERVING_VESSELS
    return not (is_poured or is_finished or setting.vessel in ("baking sheet", "grill", "colander", "blender"))
