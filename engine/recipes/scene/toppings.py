"""What lies on top of the rest: garnishes, cheese, sauces and dustings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.coats import Coat
from engine.recipes.scene.masses import RUNNY
from engine.recipes.scene.noodles import is_long_pasta
from engine.recipes.scene.pieces import batch, copies, count_of, coverage, is_large, lay_out, samples, scatter
from engine.recipes.scene.portion import TOAST, Portion
from engine.recipes.scene.render.mesh import blend, rgb
from engine.recipes.scene.spoonfuls import spoonful
from engine.recipes.scene.stage import Area
from engine.recipes.scene.wholes import as_carved, eggs, is_cracked_egg
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon.vessels import SERVING_VESSELS

MELTED_CHEESE, CARAMEL = rgb("f6d98a"), rgb("e2a448")
_FIRM_CHEESES = ("feta", "halloumi", "paneer", "goat", "cotija", "queso fresco")
_SEEN_ONLY_IN_BULK = ("salt", "water", "cooking spray", "vinegar", "lemon juice", "lime juice", "extract", "stock")
_LIKE_HERBS = ("spring onion", "chilli", "green chilli")


def is_unseen(item: Item) -> bool:
    return bool(item.food and not item.mixture and item.food.name in _SEEN_ONLY_IN_BULK)


def put_on(top: Worktop, items: Sequence[Item], areas: Sequence[Area] | None = None) -> None:
    """Share each item among ``areas``, or else among the tops of the food so far."""
    areas = top.tops if areas is None else areas
    # With many toppings each is thinned, so that the dish still shows.
    total, thinning = sum(area.size for area in areas), max(1, len(items) / 3) if top.is_served else 1
    patches = _patches(top, items, areas[0]) if len(areas) == 1 else {}
    for at, item in enumerate(items):
        if at in patches:
            foods = [food.cut("sliced") if is_large(food) else food for food in Blend.of([item]).pieces]
            scatter(top, foods, patches[at], 1.0, scale=0.85, least=0.8)
        elif not is_unseen(item):
            for area in areas:
                _topping(top, item, area, total * (thinning if item.grams < 250 else 1), len(areas))


def _patches(top: Worktop, items: Sequence[Item], area: Area) -> dict[int, Area]:
    """A bowl with several toppings has each in its own patch. The keys are positions in ``items``."""
    chunky = [at for at, item in enumerate(items) if _is_chunky(item)]
    if top.setting.vessel not in ("serving bowl", "bowl") or len(chunky) < 3 or area.radius < 6:
        return {}
    centres, room = area.places(len(chunky))
    # Garnishes with no stated amount keep to the middle, and leave the dish in sight.
    shrink = 0.68 if all(items[at].entity.grams is None for at in chunky) or top.mentions("soup", "chili") else 0.95
    room = shrink * min(1.2 * room, 0.42 * area.radius)
    return {at: Area(room, room, x=shrink * x, y=shrink * y) for at, (x, y) in zip(chunky, centres, strict=True)}


def _is_chunky(item: Item) -> bool:
    food = None if item.mixture else item.food
    if not food or food.group in ("herb", "spice", "seed") or food.name in _LIKE_HERBS or food.shape == "citrus":
        return False
    return bool(Blend.of([item]).pieces) and not (food.group == "cheese" and item.entity.doneness)


def _topping(top: Worktop, item: Item, area: Area, total_area: float, shares: int) -> None:
    depth, mass = item.grams / total_area, Blend.of([item])
    food = None if item.mixture else Portion.of(item)
    if food is None:
        _pour(top, mass, area, depth)
    elif is_cracked_egg(item) and (food.cooked or item.entity.count):
        eggs(top, food, area.scaled(0.9), int(np.clip(round((item.entity.count or 2) / shares), 1, 8)))
    elif food.food.group == "cheese" and food.cooked >= 0.5 and depth > 0.08 and not food.named(*_FIRM_CHEESES):
        colour, toast = blend(rgb(food.food.flesh), MELTED_CHEESE, 0.35), TOAST.get(item.entity.doneness, 0.1)
        masses.melted_cheese(top, colour, area.scaled(1.08), toast, min(0.5 + 1.6 * depth, 1))
    elif food.food.shape == "citrus" and food.form in ("juiced", "wedges"):
        edge = Area(2, 2, x=area.x + 0.7 * area.half_x, y=area.y + 0.3 * area.half_y)
        if area is top.tops[0] or shares == 1:
            top.pile(copies(top, item.name, samples(food.cut("wedges"), count=1), 1, edge))
    elif food.food.group == "sugar" and (food.toast or top.mentions("brulee", "brûlée")):
        masses.melted_cheese(top, CARAMEL, area.scaled(1.1), 0.8)
    elif mass.pieces:
        for each in mass.pieces:
            _sprinkle(top, each, area, total_area, shares)
    elif mass.specks and food.food.size:
        top.pile(batch(top, food, area, 0.02))
    elif mass.specks:
        masses.dusting(top, food.skin, area, 0.01)
    else:
        _pour(top, mass, area, depth)


def _sprinkle(top: Worktop, food: Portion, area: Area, total_area: float, shares: int) -> None:
    food = as_carved(food) if area.radius > 5 else food
    if is_large(food) and food.food.group not in ("fruit", "spice") and food.food.shape not in ("long", "stalk"):
        top.has_whole_things = True
        tops = lay_out(top, samples(food, None, max(count_of(food) // shares, 1)), area, 0.1)
        top.tops = tops if shares == 1 and food.is_meat and food.food.shape not in ("rasher", "slice") else top.tops
        return
    radius = np.sqrt(total_area / np.pi)
    cover, scale = coverage(food, Area(radius, radius)), min(1.0, 0.6 + area.radius / 12)
    if is_long_pasta(food):
        scatter(top, [food], area, 2, least=1.2)
        return
    if food.food.group == "herb" or food.food.name in _LIKE_HERBS:
        is_whole = food.form == "" and food.food.shape in ("leaf", "sprig")
        cover, scale = (0.1, 0.8 * scale) if is_whole else (float(np.clip(cover, 0.05, 0.09)), 1.0)
    elif food.item.entity.grams is None:  # A garnish, for which the recipe gives no amount.
        cover = min(cover, 0.06 if food.size < 0.8 else 0.17 * (area.size * shares / total_area) ** 0.6)
    if top.setting.vessel in SERVING_VESSELS:
        cover, area = min(cover, 0.9 if food.is_meat else 0.42), area.scaled(0.9)
    food = food.cut("sliced") if is_large(food) else food
    top.pile(
        replace(batch(top, food, area, min(0.8 * cover, 1.5), None, scale, 0.5 if cover > 0.4 else 0.58), sink=0.2)
    )


def _pour(top: Worktop, mass: Blend, area: Area, depth: float) -> None:
    """``depth`` is how thick it would lie, in centimetres."""
    is_runny = mass.consistency in RUNNY
    is_fat = is_runny and not mass.pieces and mass.grams_of("oil", "fat", "egg") > 0.8 * mass.mass
    if is_fat and (mass.doneness or not top.is_served):
        return  # It is brushed on, or has soaked in.
    is_plated = top.is_served and not top.vessel.on_heat and area.radius > 5
    is_layer = (depth > 0.35 or mass.form == "spread") and (
        not is_plated or top.mentions("cake", "pie", "bars", "brownie")
    )
    is_squirted = mass.grams_of("sauce") > 0.5 * mass.mass and mass.colour.min() < 0.2
    large = [food for food in mass.pieces if is_large(food) and food.is_meat]
    if large and area.radius > 5:  # Such as thighs in their sauce, on rice.
        spoonful(
            top, replace(mass, pieces=tuple(food for food in mass.pieces if not is_large(food))), area.scaled(0.76), 0.5
        )
        lay_out(
            top, samples(large[0], Coat.clinging(mass, mass.solids), min(count_of(large[0]), 2)), area.scaled(0.8), 0.15
        )
    elif is_runny and mass.pieces and mass.mass < 130 and mass.solids < 2 * mass.mass:
        masses.drizzle(top, mass, area.scaled(0.9))
        scatter(top, mass.pieces, area.scaled(0.85), 0.25, Coat.clinging(mass, mass.solids), 0.2)
    elif (
        mass.pieces
        and mass.mass < mass.solids
        and (depth < 0.25 or all(food.size < 0.5 for food in mass.pieces))
        and is_plated
    ):
        scatter(top, mass.pieces, area.scaled(0.9), 0.14, sink=0.2)
    elif mass.solids > 0.3 * mass.mass or mass.consistency == "crumbs":
        spoonful(top, mass, area if is_layer else area.scaled(0.8), min(0.4 + 0.6 * depth, 1.1))
    elif mass.consistency == "powder":
        masses.dusting(top, mass.colour, area, float(np.clip(2.5 * depth, 0.03, 0.5)))
    elif is_runny and mass.murk < 1.5 and depth > 0.35:
        return  # A thin liquid runs off.
    elif is_layer:
        masses.mound(
            top,
            mass,
            area.scaled(1.03),
            0.25 if is_runny else min(0.15 + depth, 0.9),
            0.015 if area.radius > 5 else 0.05,
        )
    elif is_runny and depth > 0.7:
        masses.mound(top, mass, area.scaled(0.6), 0.25, 0.12)
    elif is_runny or is_squirted:
        is_soup = not top.vessel.is_flat and float(np.std(top.height(*area.spots((40,), top.random()).T))) < 0.2
        masses.drizzle(top, mass, area.scaled(0.9), (0.13 if mass.murk < 1 else 0.18) * (1 + is_soup), is_soup)
    else:
        radius = min(0.75 * area.radius, 2.0 + 2 * depth, 3.3)
        masses.mound(top, mass, Area(radius, radius, x=area.x, y=area.y), 0.45 * radius)
