"""Yeast breads, raw and baked: loaves, buns, swirl rolls and doughnuts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.cookies import finished
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.doughs import FLOUR, coil
from engine.recipes.scene.dishes.finishes import decorate, iced, studs, use_of
from engine.recipes.scene.dishes.loaves import loaf, serve_sliced
from engine.recipes.scene.dishes.shaping import Thing, bench, frame, seed_of, set_out, slab, swollen, turned_on_lathe
from engine.recipes.scene.dishes.slicing import Layer, Whole, outline_of
from engine.recipes.scene.render.mesh import Mesh
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import lathe, rod
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop

_LONG, _BRAIDED = "baguette|french|ciabatta|italian", "challah|braid|plait"


def _hollows(dish: Dish, body: Mesh, area: Area, lumps: Array) -> Array:
    """From 0 to 1: the dimples of a focaccia, the seams of a braid, or the slashes that open in the oven."""
    x, y, up = body.x, body.y, ramp(body.z / body.z.max(), 0.35, 0.7)
    if dish.called("focaccia"):
        return up * ramp(np.cos(2.1 * x + 0.5 * lumps) + np.cos(2.1 * y - 0.4 * lumps), 0.6, 2)
    if dish.called(_BRAIDED):
        strands = np.abs(np.sin(0.75 * (x + 1.1 * np.abs(y)) + np.pi / 2 * (y > 0)))
        return up * 2 * (1 - np.sqrt(strands * ramp(np.abs(y), 0, 1.2)))
    from_slash = np.abs((x + 0.9 * y + 2.6) % 5.2 - 2.6) if dish.called(_LONG) else np.minimum(np.abs(x), np.abs(y))
    half_width = 1.1 * ramp(area.reach(x, y), 0.9, 0.2)
    return ramp(from_slash + 0.08 * lumps - half_width, 0.0, -0.3) * dish.is_cooked


def bread(top: Worktop, dish: Dish) -> None:
    if dish.has("baking") and not dish.has("yeast", "starter") and not dish.called("soda"):  # A quick bread.
        loaf(top, replace(dish, kind="loaf"))
        return
    if top.setting.vessel == "loaf pan" or dish.called("sandwich|brioche|milk bread|white bread|loaf|cinnamon"):
        loaf(top, dish)
        return
    place, is_flat = bench(top), dish.called("focaccia")
    area, height = (Area(12, 4.4, 2.6), 3.4) if dish.called(f"{_LONG}|{_BRAIDED}") else (Area(9.4, 8.2), 4.2)
    dome = height * (0.75 if dish.is_cooked else 0.4)
    area, height, dome = (Area(11, 8.5, 6), 2.6, 0.3) if is_flat else (area, height, dome)
    body = slab(area, height, dish.colour, height / 2, dome, 72)
    up, lumps = ramp(body.z, 0.5 * height, height), noise(body.points, 2.5, seed_of(top), 3)
    hollows = _hollows(dish, body, area, lumps)
    body = body.moved(z=0.04 * lumps - (0.7 if is_flat else 0.4) * hollows)
    browning = (0.35 + (0.2 if is_flat else 0.5) * up + 0.07 * lumps) * (1 - 0.7 * np.minimum(hollows, 1))
    body = body.toasted(dish.crust_toast * browning).made_of(materials.CRUST if dish.is_cooked else materials.DOUGH)
    place.put(body, *studs(place, body, dish.mix_ins, 2 * dish.base.grams))
    decorate(place, body, dish.toppings, area.scaled(0.8), "dollop")
    crumb = Layer(dish.colour, height, materials.CRUMB.but(scale=0.6, pores=0.8), dish.mix_ins)
    is_cut = dish.is_cooked and top.vessel.is_flat and (dish.is_cut or top.is_served) and not is_flat
    serve_sliced(top, Whole(place.meshes, area, [crumb], outline_of([body]), toast=dish.crust_toast), is_cut)


def bun(top: Worktop, colour: Array, toast: float, radius: float = 3.9, height: float = 4.2) -> Mesh:
    corners = np.array([(0, 1), (0.45, 1), (0.92, 0.72), (1.06, 0.25), (0.9, 0)]) * (radius, height)
    body = turned_on_lathe(corners, colour).roughened(0.06, 4, seed_of(top))
    browning = 0.08 + 0.78 * ramp(body.z, 0.15 * height, 0.8 * height) + 0.04 * noise(body.points, 2.5, seed_of(top), 2)
    return body.toasted(toast * browning).made_of(
        materials.CRUST.but(gloss=0.3 + 0.32 * toast, bump=0.04, mottle=0.025)
    )


def _bake_together(top: Worktop, dish: Dish, make: Callable[[Worktop], Thing], radius: float) -> None:
    """They start apart, and touch once they have risen."""
    is_full = dish.is_cooked or dish.form == "risen"
    count = 12 if top.setting.vessel in ("baking dish", "baking sheet") else 7 if not top.vessel.is_flat else 6
    count = 4 if top.setting.vessel == "plate" else count
    set_out(top, make, dish.count(count), radius, snug=(1.0 if top.vessel.is_flat else 1.17) if is_full else 0.9)
    if top.setting.vessel not in ("baking sheet", "rack"):
        frame(top, 42)


def buns(top: Worktop, dish: Dish) -> None:
    if dish.called("bagel"):
        doughnuts(top, dish)
        return
    toast = 0 if top.setting.vessel == "steamer" or dish.base.entity.doneness == "cooked" else dish.crust_toast

    def make(place: Worktop) -> Thing:
        if dish.called("croissant|crescent"):
            body = rod(10, [0.5, 1.5, 2.4, 2.4, 1.5, 0.5], dish.colour, 0.7, 90, 30)
            turns = np.abs(np.sin(1.5 * np.abs(body.x) + 0.45 * body.y + 1.3)) ** 0.5
            body = swollen(body, 0.4 * turns - 0.3).moved(z=1.6).toasted(toast * (0.15 + 0.65 * turns))
            return finished(place, dish, body.scaled(0.8).made_of(materials.CRUST.but(gloss=0.55)), 2)
        body = bun(place, dish.colour, toast)
        if dish.called("hot cross") and dish.toppings:
            place.put(iced(body, FLOUR * (1, 0.92, 0.75), 0.3 - np.minimum(np.abs(body.x), np.abs(body.y)), 0.08))
            return finished(place, replace(dish, coats=(), layers=(), later=()), body, 2.4, scale=0.7)
        return finished(place, dish, body, 2.4, "dip", 0.8)

    _bake_together(top, dish, make, 4.0)


def swirl_rolls(top: Worktop, dish: Dish) -> None:
    def make(place: Worktop) -> Thing:
        body = coil(place, dish, 3.4)
        place.put(body)
        for icing in [item for item in dish.later if use_of(item) in ("glaze", "frosting")][-1:]:
            # It lies in streaks, so that the spiral still shows.
            streaks = np.cos(3.3 * body.x + 0.7 * noise(body.points, 3, seed_of(place)))
            streaks += 0.8 - 1.2 * ramp(body.radius, 1, 4)
            place.put(iced(body, Blend.of([icing]).colour, np.minimum(0.4 * streaks, body.z - 1.9), 0.14))
        decorate(place, body, [item for item in dish.later if use_of(item) == "pieces"], Area(2.8, 2.8))
        return place.meshes

    _bake_together(top, dish, make, 3.8)


def doughnuts(top: Worktop, dish: Dish) -> None:
    def make(place: Worktop) -> Thing:
        turn = np.linspace(0, 2 * np.pi, 56)
        ring = lathe(np.column_stack([2.65 - 1.6 * np.cos(turn), 1.4 + 1.45 * np.sin(turn)]), dish.colour, 110)
        is_whole = dish.called("beignet|hole|filled|jelly|jam")
        body = bun(place, dish.colour, 0, 4, 3.2) if is_whole else ring.roughened(0.05, 4, seed_of(place))
        body = body.toasted(dish.crust_toast * (0.25 + 0.5 * ramp(np.abs(body.z - 1.3), 0.1, 0.7)))
        return finished(place, dish, body.made_of(materials.CRUST), 3.6, "dip", 0.6)

    set_out(top, make, dish.count(6 if top.vessel.longer else 4), 4.3, snug=1.0)
    frame(top, 44)
