"""Foods that keep to their own part of the vessel: those not yet stirred in, and side dishes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.cookware import PORCELAIN
from engine.recipes.scene.noodles import is_long_pasta
from engine.recipes.scene.pieces import batch, copies, count_of, coverage, is_large, lay_out, samples, scatter
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import rgb
from engine.recipes.scene.solids import lathe, smoothed
from engine.recipes.scene.spoonfuls import filler, spoonful
from engine.recipes.scene.stage import Area
from engine.recipes.scene.toppings import is_unseen
from engine.recipes.scene.wholes import as_carved, eggs, is_cracked_egg
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

MOST_HEAPS = 9
_SIDE_DISH_GROUPS = ("grain", "pasta", "bread", "leafy", "vegetable", "legume", "meat", "poultry")


def is_side_dish(item: Item) -> bool:
    """As against a garnish or a condiment."""
    if item.mixture:
        return item.is_solid or item.mixture.name in ("mash", "salad", "risotto", "scrambled eggs", "mixture")
    return bool(
        item.food and item.food.group in _SIDE_DISH_GROUPS and item.food.shape not in ("chilli", "stalk", "bulb")
    )


def add_apart(top: Worktop, items: Sequence[Item], area: Area) -> None:
    """Each in its own heap, sized by its weight."""
    seen = [item for item in items if not is_unseen(item) or len(items) < 3]
    seen = sorted(seen, key=lambda item: -item.grams)[:MOST_HEAPS]
    if not seen:
        return
    centres, room = area.places(len(seen))
    for item, (x, y) in zip(seen, centres, strict=True):
        bulk = item.grams * (4 if item.food and item.food.group in ("leafy", "herb") else 1)
        radius = min(1.2 + bulk ** (1 / 3), room * (1.15 if len(seen) > 1 or item.is_solid else 0.7))
        heap(top, item, Area(radius, radius, x=x, y=y))


def heap(top: Worktop, item: Item, area: Area) -> None:
    mass = Blend.of([item])
    food = None if item.mixture else as_carved(Portion.of(item))
    is_dip = item.entity.position == "beside" and mass.consistency in (*masses.RUNNY, "soft", "whipped")
    if food and is_cracked_egg(item):
        eggs(top, food, area.scaled(1.15), int(np.clip(item.entity.count or 2, 1, 8)))
    elif food and food.food.shape == "citrus" and food.form in ("juiced", "wedges") and top.is_served:
        top.pile(copies(top, item.name, samples(food.cut("wedges")), 2, area))
    elif food and mass.pieces and is_large(food):
        lay_out(top, samples(food, None, count_of(food) if item.entity.grams else 1), area.scaled(1.25))
    elif food and mass.pieces:
        _pile(top, mass, area)
    elif food and food.food.shape == "block" and food.cooked < 0.5 and food.form not in ("creamed", "melted", "beaten"):
        top.pile(batch(top, food, area, min(coverage(food, area), 0.8), crowding=0.54))
    elif food and mass.specks:
        powder = replace(mass, colour=food.skin, consistency="powder")
        masses.mound(top, powder, area.scaled(0.7), 0.3 * area.radius)
    elif is_dip and mass.mass > mass.solids / 4 and not is_side_dish(item):
        _in_a_pot(top, mass, area)
    else:
        spoonful(top, mass, area, (0.55 if mass.consistency == "powder" else 0.42) * area.radius)


def _pile(top: Worktop, mass: Blend, area: Area) -> None:
    food = mass.pieces[0]
    cover = float(np.clip(1.6 * coverage(food, area), 1.0, 2.2))
    is_fine = food.form in ("diced", "chopped", "minced", "grated") and not food.is_leafy
    if food.food.group in ("grain", "pasta", "legume") or (is_fine and cover > 1.6):
        masses.mound(top, filler(mass), area.scaled(0.85), 0.4 * area.radius, 0.02)
        cover = 2.4
    if is_long_pasta(food):
        scatter(top, [food], area, cover, least=cover)
        return
    share = cover / len(mass.pieces)
    top.pile(*(batch(top, each, area.scaled(1.08), share, crowding=0.54) for each in mass.pieces))


def _in_a_pot(top: Worktop, mass: Blend, area: Area) -> None:
    """A sauce or a dip on the side."""
    out = max(area.radius, 3.0)
    wall = smoothed([(0, 0.3), (out - 0.7, 0.3), (out - 0.3, 2.6), (out - 0.15, 2.9), (out, 2.6), (out - 0.4, 0)])
    base = max(top.level(area.scaled(0.6)) - 0.8, float(top.ground(area.x, area.y)) - 0.2)
    pot = lathe(wall, rgb(PORCELAIN)).made_of(materials.CERAMIC).moved(area.x, area.y, base)
    inside = Area(out - 0.36, out - 0.36, x=area.x, y=area.y)
    top.put(pot, masses.surface(top, mass, inside).scaled(1, 1, 0.6).moved(z=base + 2.2))
    scatter(top, mass.pieces, inside, 1.4 * mass.solids / (mass.mass + mass.solids), sink=0.5, scale=0.6)
