"""What lies on top of the rest: garnishes, cheese, sauces, and things that have been added but not yet stirred."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.cookware import PORCELAIN
from engine.recipes.scene.filling import as_carved, spoonful
from engine.recipes.scene.pieces import batch, copies, count_of, coverage, eggs, is_large, lay_out, samples, scatter
from engine.recipes.scene.portion import TOAST, Portion
from engine.recipes.scene.render.mesh import blend, rgb
from engine.recipes.scene.solids import lathe, smoothed
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import SERVING_VESSELS, Worktop
from engine.recipes.states.items import Item

_FIRM_CHEESES = ("feta", "halloumi", "paneer", "goat", "cotija", "queso fresco")
_SEEN_ONLY_IN_BULK = ("salt", "water", "cooking spray", "vinegar", "lemon juice", "lime juice", "extract")


def is_cracked_egg(item: Item) -> bool:
    return bool(item.food and item.food.group == "egg" and not item.mixture and item.entity.form in ("", "cracked"))


def is_unseen(item: Item) -> bool:
    return bool(item.food and not item.mixture and item.food.name in _SEEN_ONLY_IN_BULK)


def put_on(top: Worktop, items: Sequence[Item], areas: Sequence[Area] | None = None) -> None:
    """Share each item among ``areas``, or else among the tops of the food so far."""
    areas = top.tops if areas is None else areas
    total = sum(each.size for each in areas)
    for item in items:
        if not is_unseen(item):
            for area in areas:
                _topping(top, item, area, total * max(1, len(items) / 3), len(areas))


def _topping(top: Worktop, item: Item, area: Area, total_area: float, shares: int) -> None:
    depth = item.grams / total_area
    food = None if item.mixture else Portion.of(item)
    if food and is_cracked_egg(item):
        eggs(top, food, area.scaled(0.9), max(round((item.entity.count or 2) / shares), 1))
    elif (
        food and food.food.group == "cheese" and food.cooked >= 0.5 and not food.named(*_FIRM_CHEESES) and depth > 0.08
    ):
        colour = blend(rgb(food.food.flesh), rgb("f6d98a"), 0.35)
        masses.melted_cheese(
            top, colour, area.scaled(1.08), TOAST.get(item.entity.doneness, 0.1), min(0.5 + 1.6 * depth, 1)
        )
    elif food and food.food.shape == "citrus" and food.form == "juiced":
        top.pile(
            batch(top, replace(food, form="wedges"), replace(area.scaled(0.55), x=area.x + 0.45 * area.half_x), 0.02)
        )
    else:
        mass = Blend.of([item])
        if food and mass.pieces:
            for each in mass.pieces:
                _sprinkle(top, each, area, total_area, shares)
        elif food and mass.specks:
            _speckle(top, food, area)
        else:
            _pour(top, mass, area, depth)


def _speckle(top: Worktop, food: Portion, area: Area) -> None:
    if food.food.size:
        top.pile(batch(top, food, area, 0.02))
    else:
        masses.dusting(top, food.skin, area, 0.01)


def _sprinkle(top: Worktop, food: Portion, area: Area, total_area: float, shares: int) -> None:
    food = as_carved(food) if area.radius > 5 else food
    if is_large(food) and food.food.group not in ("fruit", "spice"):
        lay_out(top, samples(food, None, max(count_of(food) // shares, 1)), area, 0.1)
        return
    cover = coverage(food, Area(np.sqrt(total_area / np.pi), np.sqrt(total_area / np.pi)))
    scale = min(1.0, 0.6 + area.radius / 12)
    if food.food.group == "herb" or food.food.name in ("spring onion", "chilli", "green chilli"):
        is_whole = food.form == "" and food.food.shape in ("leaf", "sprig")
        cover, scale = (0.1, 0.8 * scale) if is_whole else (float(np.clip(cover, 0.05, 0.09)), 1.0)
    elif is_large(food):
        food = food.cut("sliced")
    elif food.item.entity.grams is None:  # A garnish, for which the recipe gives no amount.
        cover = min(cover, 0.17 * (area.size * shares / total_area) ** 0.6, 0.06 if food.size < 0.8 else 1)
    if top.setting.vessel in SERVING_VESSELS and not food.is_meat:
        cover, area = min(cover, 0.42), area.scaled(0.9)
    top.pile(
        replace(batch(top, food, area, min(0.8 * cover, 1.5), None, scale, 0.5 if cover > 0.4 else 0.58), sink=0.2)
    )


def _pour(top: Worktop, mass: Blend, area: Area, depth: float) -> None:
    """``depth`` is how thick it would lie, in centimetres."""
    is_layer = depth > 0.35 and not (
        top.is_served
        and not top.vessel.heated
        and area.radius > 5
        and not top.mentions("cake", "pie", "bars", "brownie")
    )
    if (
        mass.grams_of("oil", "fat", "egg") > 0.8 * mass.mass
        and mass.consistency in masses.RUNNY
        and (mass.doneness or not top.is_served)
        and not mass.pieces
    ):
        return  # It is brushed on, or has soaked in.
    if mass.solids > 0.3 * mass.mass or mass.consistency == "crumbs":
        spoonful(top, mass, area if is_layer else area.scaled(0.72), min(0.5 + depth, 1.5))
    elif mass.consistency == "powder":
        masses.dusting(top, mass.colour, area, float(np.clip(2.5 * depth, 0.03, 0.5)))
    elif is_layer:
        masses.mound(top, mass, area.scaled(1.03), 0.3 if mass.consistency in masses.RUNNY else 0.9, 0.015)
    elif mass.consistency in masses.RUNNY and depth > 0.7 and mass.murk > 2:
        masses.mound(top, mass, area.scaled(0.68), 0.3, 0.1)
    elif mass.consistency in masses.RUNNY or (mass.grams_of("sauce") > 0.5 * mass.mass and mass.colour.min() < 0.2):
        is_level = float(np.std(top.height(*area.spots((40,), top.random()).T))) < 0.2 and not top.vessel.is_flat
        masses.drizzle(top, mass, area.scaled(0.9), (0.13 if mass.murk < 1 else 0.18) * (1 + is_level), is_level)
    else:
        radius = min(0.75 * area.radius, 2.2 + 3 * depth, 4.2)
        masses.mound(top, mass, Area(radius, radius, x=area.x, y=area.y), 0.6 * radius)


def add_apart(top: Worktop, items: Sequence[Item], area: Area) -> None:
    """Each in its own heap, sized by its weight."""
    items = sorted((item for item in items if not is_unseen(item) or len(items) < 3), key=lambda item: -item.grams)[:9]
    if not items:
        return
    centres, room = area.places(len(items))
    for item, (x, y) in zip(items, centres, strict=True):
        bulk = item.grams * (4 if item.food and item.food.group in ("leafy", "herb") else 1)
        radius = min(1.2 + 1.0 * bulk ** (1 / 3), 1.15 * room if len(items) > 1 or item.is_solid else 0.6 * room)
        heap(top, item, Area(radius, radius, x=x, y=y))


def is_side_dish(item: Item) -> bool:
    """As against a garnish or a condiment."""
    if item.mixture:
        return item.is_solid or item.mixture.name in ("mash", "salad", "risotto", "scrambled eggs")
    return bool(
        item.food and item.food.group in ("grain", "pasta", "bread", "leafy", "vegetable", "legume", "meat", "poultry")
    )


def heap(top: Worktop, item: Item, area: Area) -> None:
    mass = Blend.of([item])
    food = None if item.mixture else Portion.of(item)
    if food and is_cracked_egg(item):
        eggs(top, food, area.scaled(1.15), int(np.clip(item.entity.count or 2, 1, 8)))
    elif food and food.food.shape == "citrus" and food.form in ("juiced", "wedges") and top.is_served:
        top.pile(copies(top, item.name, samples(food.cut("wedges")), 2, area))
    elif food and is_large(food) and mass.pieces:
        lay_out(top, samples(food, None, count_of(food) if item.entity.grams else 1), area.scaled(1.25))
    elif food and (
        mass.pieces or (food.food.shape == "block" and food.cooked < 0.5) or (mass.specks and food.food.size)
    ):
        foods = mass.pieces or [food]
        cover = (
            float(np.clip(1.6 * coverage(food, area), 1.0, 2.2)) if not mass.melted else min(coverage(food, area), 0.8)
        )
        if food.food.group in ("grain", "pasta", "legume") or (
            cover > 1.6 and food.form in ("diced", "chopped", "minced", "grated")
        ):
            masses.mound(
                top,
                replace(mass, colour=0.8 * food.flesh**1.2, consistency="crumbs", doneness=""),
                area.scaled(0.9),
                0.4 * area.radius,
                0.02,
            )
            cover = 2.2
        top.pile(*(batch(top, each, area.scaled(1.08), cover / len(foods), crowding=0.54) for each in foods))
    elif food and mass.specks:
        masses.mound(top, replace(mass, colour=food.skin, consistency="powder"), area.scaled(0.7), 0.3 * area.radius)
    elif (
        item.entity.position == "beside"
        and mass.consistency in (*masses.RUNNY, "soft", "whipped")
        and not is_side_dish(item)
    ):
        _in_a_pot(top, mass, area)
    else:
        spoonful(top, mass, area, (0.55 if mass.consistency == "powder" else 0.42) * area.radius)


def _in_a_pot(top: Worktop, mass: Blend, area: Area) -> None:
    """A sauce or a dip on the side."""
    radius = max(area.radius, 3.0)
    wall = smoothed(
        [(0, 0.3), (radius - 0.7, 0.3), (radius - 0.3, 2.6), (radius - 0.15, 2.9), (radius, 2.6), (radius - 0.4, 0)]
    )
    base = max(top.level(area.scaled(0.6)) - 0.8, float(top.ground(area.x, area.y)) - 0.2)
    pot = lathe(wall, rgb(PORCELAIN)).made_of(materials.CERAMIC)
    inside = Area(radius - 0.36, radius - 0.36, x=area.x, y=area.y)
    sauce = masses.surface(top, mass, inside)
    top.put(pot.moved(area.x, area.y, base), sauce.scaled(1, 1, 0.6).moved(z=base + 2.2))
    scatter(top, mass.pieces, inside, 0.7 * mass.solids / (mass.mass + mass.solids), sink=0.5, scale=0.6)
