"""Fill a vessel with foods that are stirred or cooked together, from a dry salad to a thin soup."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import OIL, STARCHES, Blend
from engine.recipes.scene.coats import Coat
from engine.recipes.scene.masses import RUNNY
from engine.recipes.scene.noodles import is_long_pasta
from engine.recipes.scene.pieces import batch, count_of, coverage, is_large, scatter, stated_pieces
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import blend, join
from engine.recipes.scene.solids import lathe
from engine.recipes.scene.spoonfuls import POOLS, crumbs, filler, meat_mixture
from engine.recipes.scene.stage import Area
from engine.recipes.scene.wholes import as_carved, put_wholes
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.lexicon.vessels import ONE_LAYER_VESSELS, OPEN_VESSELS, POTS

FLOATS, BINDS = 0.62, 0.42
"""The shares of the weight above which a liquid hides most of the pieces, and above which a thick mass does."""
WATER_MURK = 0.3
_THIN = ("soup", "broth", "drink", "smoothie")
_SAUCY = ("stew", "curry", "porridge", "jam")


def fill(top: Worktop, mass: Blend) -> None:
    mass = replace(mass, pieces=tuple(_as_served(top, mass, food) for food in mass.pieces))
    wet = wetness(top, mass)
    if mass.consistency == "crumbs":
        crumbs(top, mass)
    elif mass.name == "meat mixture" and mass.doneness in ("", "chilled"):
        meat_mixture(top, mass)
    elif not mass.solids or wet > (FLOATS if mass.consistency in RUNNY else BINDS):
        _mass_with_pieces(top, mass, wet)
    else:
        _pieces_in_sauce(top, mass, wet)


def _as_served(top: Worktop, mass: Blend, food: Portion) -> Portion:
    """However a recipe leaves them, a stew or a salad has bite-sized pieces."""
    if is_large(food) and mass.name in ("curry", "stew", "soup") and (count_of(food) > 6 or not food.is_meat):
        return food.cut("chunks")
    if is_large(food) and mass.name in ("salad", "salsa", "filling") and food.food.group != "egg":
        return food.cut("sliced" if mass.name == "salad" else "diced")
    if (
        is_large(food)
        and food.is_meat
        and food.food.shape in ("breast", "thigh", "roast", "steak", "rasher", "sausage")
    ):
        has_pasta = any(other.food.group == "pasta" for other in mass.pieces)
        if (has_pasta and food.item.entity.position == "mixed" and food.cooked) or (
            food.food.shape == "roast" and food.item.grams < 550
        ):
            return food.cut("chunks" if food.food.shape in ("breast", "thigh", "roast") else "sliced")
    return as_carved(food) if top.vessel.is_flat and not top.vessel.on_heat else food


def wetness(top: Worktop, mass: Blend) -> float:
    """The share of the weight to draw as free liquid."""
    vessel, groups = top.setting.vessel, {food.food.group for food in mass.pieces}
    if vessel in OPEN_VESSELS and mass.consistency in RUNNY:
        return 0
    if (top.vessel.on_heat or vessel.startswith("baking")) and 0.7 * mass.mass < mass.grams_of("oil", "fat") < 220:
        return 0  # So little fat only coats what fries in it.
    is_boiling = vessel in POTS and mass.murk < WATER_MURK and mass.mass > 100 and "grain" not in groups
    if is_boiling or mass.name in _THIN or (top.mentions("soup", "chowder") and mass.mass > 300):
        return max(mass.mass / (mass.mass + mass.solids + 1e-6), 0.7)
    is_saucy = mass.name in _SAUCY or (mass.name == "sauce" and mass.mass > 250 and groups.isdisjoint(STARCHES))
    is_porridge = mass.mass > mass.solids and any(food.food.name == "oat" for food in mass.pieces)
    is_risotto = mass.name == "risotto" and top.mentions("risotto")
    return max(mass.free_liquid, 0.5 * (is_saucy or is_porridge), 0.3 * is_risotto)


def _mass_with_pieces(top: Worktop, mass: Blend, wet: float) -> None:
    grams, vessel, is_runny = mass.mass + mass.solids, top.vessel, mass.consistency in RUNNY
    small = [food for food in mass.pieces if not is_large(food)]
    coat = Coat.clinging(mass, mass.solids)
    if vessel.finish == "glass":
        seen = [food for food in small if food.food.name != "ice" or mass.murk < 2]
        _against_glass(top, seen, top.fill_level(grams), min(3.5 * (1 - wet), 1.4), coat)
    elif mass.consistency == "liquid" and mass.murk < 3 and small and not vessel.is_flat:
        depth = max(top.fill_level(grams) - 1.7, vessel.floor)  # These pieces are seen through the liquid.
        top.support(masses.patch(vessel.area(depth), mass.colour, 1).moved(z=depth))
        scatter(top, small, vessel.area(depth + 0.6).inset(0.3), 1.5, coat, least=1.2 * (mass.solids > 200))
    area, _ = masses.spread(top, mass, grams)
    if is_runny:
        _show_heat(top, mass, area)
    shown = float(np.clip(2.3 * (1 - wet), 0.08, 0.9))
    if mass.name in ("batter", "dip", "frosting", "ice cream") or mass.consistency == "rough":
        shown *= 0.65
    shown *= 0.5 if mass.murk < WATER_MURK else 1
    coat = coat.scaled(0.75 if is_runny else 0.3)
    scatter(top, small, area.inset(0.3), shown, coat, sink=0.55 if mass.consistency == "liquid" else 0.62)
    fresh = [food for food in small if food.item.name in top.setting.fresh]
    if len(fresh) < len(small) and not top.setting.is_last:
        scatter(top, fresh, replace(area.scaled(0.6), x=area.x + 0.3), 0.5, coat.scaled(0.4))
    top.tops = [area.inset(0.4)]
    put_wholes(top, mass, area, coat, sink=0.35)


def _show_heat(top: Worktop, mass: Blend, area: Area) -> None:
    is_heated = top.vessel.on_heat and mass.doneness not in ("", "chilled", "frozen", "baked")
    if is_heated and mass.grams_of("oil", "fat") > 0.8 * mass.mass:
        masses.bubbles(top, mass, area, 600 if mass.solids else 200, 0.24)
    elif is_heated:
        is_bubbling = (mass.doneness == "simmering" or mass.murk < WATER_MURK) and not top.setting.is_last
        masses.bubbles(top, mass, area, *((150, 0.46) if is_bubbling else (50, 0.3)))
    elif mass.form == "beaten" or mass.name in ("egg mixture", "smoothie", "drink"):
        masses.bubbles(top, mass, area, int(1.6 * area.size), 0.17)
    elif mass.name == "batter":
        masses.bubbles(top, mass, area, int(0.2 * area.size), 0.21)
    if mass.name in ("soup", "broth", "stew", "curry") and mass.grams_of("oil", "fat") and mass.colour[2] < 0.3:
        masses.oil_drops(top, mass, area)


def _pieces_in_sauce(top: Worktop, mass: Blend, wet: float) -> None:
    vessel, small = top.vessel, [food for food in mass.pieces if not is_large(food)]
    has_large = len(small) < len(mass.pieces) or bool(mass.dishes)
    is_pool = wet > POOLS and mass.mass > 60 and mass.consistency != "powder" and mass.name != "salad"
    starch = sum(food.item.grams for food in small if food.food.group == "pasta" or food.food.shape == "grain")
    is_starchy = starch > 0.3 * sum(food.item.grams for food in small)
    is_pool &= not (is_starchy and vessel.is_flat and mass.name != "risotto")  # On a plate, sauce clings to pasta.
    bulk = sum(food.item.grams * _swelling(food) for food in small) + mass.mass * is_pool
    room = sum((stated_pieces(food) or np.inf) * food.size**2 for food in small)
    bulk = min(bulk, 110) if room < 700 and not is_pool else bulk  # A few counted pieces cannot hide a bed.
    level = vessel.floor
    if vessel.is_flat:
        area = top.area if has_large else top.heap_area(bulk)
    else:
        if bulk > (330 if vessel.on_heat and not is_pool else 120):
            level = max(top.fill_level(bulk) - 1.4, vessel.floor)
        area = vessel.area(level + 0.9).inset(0.25)
    coat = Coat.clinging(mass, mass.solids) if mass.melted or mass.specks else None
    if vessel.finish == "glass":
        _against_glass(top, small, level + 0.8, 2.2, coat)
    is_heap = (is_starchy and vessel.is_flat) or (bulk > 0.75 * area.size and not has_large)
    if is_pool:
        _sauce(top, mass, area, level + 0.8, 0.35 + 2.4 * max(wet - 0.25, 0) * (not has_large))
        scatter(
            top, small, area, 2.9 - 3.4 * wet, coat, 0.3 + 0.45 * wet, least=(2.6 if is_starchy else 1.5) - 2.5 * wet
        )
    elif small and (
        level > vessel.floor or (is_heap and not vessel.on_heat and top.setting.vessel not in ONE_LAYER_VESSELS)
    ):
        _bed(
            top, replace(mass, pieces=tuple(small)), area, level, 0 if has_large else 0.5 if vessel.on_heat else 3, coat
        )
        scatter(top, small, area, 3.2, coat, 0.3, least=2.6)
    else:
        if vessel.on_heat and mass.grams_of("oil", "fat") and top.setting.vessel not in (*OPEN_VESSELS, "baking sheet"):
            oil = replace(mass, colour=blend(OIL, mass.colour, 0.2), consistency="liquid", murk=0.5)
            masses.mound(top, oil, top.area.scaled(0.85), 0.1)
        least = 2.0 if is_starchy and starch > 90 and not vessel.is_flat else 0.75 * (bulk > 50 and not has_large)
        scatter(top, small, area, max(least, 1.0 if vessel.is_flat else 1.4), coat, 0.3, least=least)
    top.tops = [area.scaled(0.9)]
    put_wholes(top, mass, area, coat, sink=0.15 * bool(is_pool or bulk > 100))


def _swelling(food: Portion) -> float:
    """How much room a gram takes, against a gram of water."""
    return 3 if food.is_leafy and not food.cooked else 2 if food.food.group in (*STARCHES, "bread") else 1


def _sauce(top: Worktop, mass: Blend, area: Area, level: float, height: float) -> None:
    sauce = mass if mass.consistency in RUNNY else replace(mass, consistency="sauce", murk=9)
    if top.vessel.is_flat:
        masses.mound(top, sauce, area.scaled(0.96), height, 0.05 if area.squareness < 3 else 0.015)
    else:
        _show_heat(top, sauce, masses.pool(top, sauce, level))


def _bed(top: Worktop, mass: Blend, area: Area, level: float, dome: float, coat: Coat | None) -> None:
    vessel, colour = top.vessel, filler(mass).colour
    area = area.inset(1.9 if vessel.is_flat else 1.2 if any(map(is_long_pasta, mass.pieces)) else 0.5)
    bed = masses.patch(area, colour, 0.3).made_of(materials.FLESH)
    bed = bed.moved(z=level + min(dome, 0.3 * area.radius) * (1 - area.reach(bed.x, bed.y) ** 2))
    if vessel.finish == "glass":
        core = [(vessel.radius_at(at + 0.2) - 0.9, at) for at in np.linspace(level, vessel.floor, 6)]
        bed = join([bed, lathe(core, colour, squareness=vessel.squareness)])
    top.put(coat.on(bed) if coat else bed)


def _against_glass(top: Worktop, foods: Sequence[Portion], level: float, cover: float, coat: Coat | None) -> None:
    """The pieces that show through the side of a jar or a jug. They are laid out flat, then wrapped round it."""
    vessel = top.vessel
    height = max(level - vessel.floor, 1)
    wall = Area(np.pi * vessel.radius, height / 2 + 0.3, 20)
    shares = np.array([coverage(food, wall) for food in foods])
    for food, share in zip(foods, shares / (shares.sum() or 1), strict=True):
        made = batch(top, food, wall, cover * share, coat, 0.9)
        spots = np.repeat(made.spots[:, 0], len(made.mesh.points) // len(made.spots), 0)
        turn = (spots[:, 0] + made.mesh.x) / vessel.radius
        up = np.maximum(vessel.floor + height / 2 + spots[:, 1] + made.mesh.y, vessel.floor + 0.05)
        inside = np.interp(up, vessel.profile[:, 1], vessel.profile[:, 0]).clip(vessel.area().radius)
        out = inside + np.minimum(made.mesh.z - 0.12 - 0.1 * np.sin(9 * spots[:, 0]), 0.16)
        out /= Area(1, 1, vessel.squareness).reach(np.cos(turn), np.sin(turn))
        top.meshes.append(made.mesh.at(np.stack([out * np.cos(turn), out * np.sin(turn), up], -1)))
