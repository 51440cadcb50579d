"""Dough at each stage, and the breads that it becomes."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.cakes import loaf, serve_sliced
from engine.recipes.scene.dishes.cookies import finished, lump
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.finishes import decorate, iced, sprinkle, studs, use_of
from engine.recipes.scene.dishes.shaping import (
    Thing,
    bench,
    fit_in,
    floor_of,
    frame,
    in_row,
    seed_of,
    set_out,
    slab,
    stand,
    swollen,
    tin_area,
    turned_on_lathe,
    uneven,
)
from engine.recipes.scene.dishes.slicing import Layer, Whole, outline_of
from engine.recipes.scene.render.mesh import Mesh, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball, lathe, puck, rod
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop

FLOUR = rgb("faf7ef")
CINNAMON = rgb("7a3f1a")


def _flour(top: Worktop, area: Area) -> None:
    """On a pale table, flour would show only as the grey of its shadows."""
    if top.setting.vessel == "cutting board" or (top.setting.vessel == "counter" and top.look.table != "marble"):
        masses.dusting(top, FLOUR, area, 0.1, 0.7)
    if top.setting.vessel == "counter":
        frame(top, top.elevation, 0.85)


def dough(top: Worktop, dish: Dish) -> None:
    area, level = floor_of(top)
    is_open = top.vessel.is_flat
    if dish.form in ("rolled", "flattened", "spread", "strips"):
        _rolled(top, dish)
    elif dish.form in ("sliced", "chunks", "wedges", "halved") or (dish.form == "shaped" and dish.count(1) > 1):
        _flour(top, area)
        count = dish.count(2 if dish.form == "halved" else 6)
        set_out(top, lambda place: finished(place, dish, lump(place, dish, 3.2, 0.03).scaled(1, 1, 0.8), 2), count, 3.9)
    elif is_open and dish.form == "shaped" and dish.called("roll|swirl|babka|pinwheel|log|biscotti|strudel"):
        _flour(top, area)
        log = rod(26, [3.0], dish.colour, 0.03, 60, 40, 0.85, 30).roughened(0.08, 4, seed_of(top))
        in_row(top, [[log.moved(z=2.3).made_of(materials.DOUGH)]], 0.3)
    else:
        _flour(top, area.scaled(0.9))
        _mass(top, dish, area, level)


def _mass(top: Worktop, dish: Dish, area: Area, level: float) -> None:
    """Shaggy when just mixed, smooth once kneaded, and twice the size once risen."""
    place, seed, is_risen = bench(top), seed_of(top), dish.form == "risen"
    is_smooth = dish.form in ("kneaded", "risen", "shaped")
    widest = area.radius if top.vessel.is_flat else top.vessel.radius_at(top.vessel.floor + 0.6 * top.vessel.depth)
    radius = widest * (0.97 if is_risen else 0.7 if is_smooth else 0.84) * (0.82 if top.vessel.is_flat else 1)
    body = ball((radius, radius, (0.5 if is_risen else 0.66 if is_smooth else 0.5) * radius), dish.colour, 84)
    if is_smooth:
        folds = np.exp(-14 * noise(body.points, (9, 5, 7), seed) ** 2) * ramp(body.radius, 0.5 * radius, radius)
        blisters = 0.07 * ramp(noise(body.points, 1.6, seed), 1.1, 2.6) * is_risen
        body = swollen(body, blisters - 0.2 * folds * (not is_risen)).roughened(0.1, 7, seed)
        body = body.painted(FLOUR, 0.3 * ramp(noise(body.points, 4, seed, 4), 0.2, 2.5) * (dish.colour[1] > 0.4))
    else:
        clods = 0.62 * np.abs(noise(body.points, 5.5, seed)) + 0.26 * np.abs(noise(body.points, 2.1, seed + 1, 2))
        body = swollen(body, (clods - 0.7) * radius / 8)
    material = (
        materials.DOUGH.but(bump=0.04, gloss=0.35)
        if is_smooth
        else materials.DOUGH.but(bump=0.2, scale=0.55, gloss=0.35)
    )
    body = body.moved(z=0.3 * radius).made_of(dish.body.seasoned(material)).toasted(0.5 * dish.crust_toast)
    place.put(body)
    place.put(*studs(place, body, dish.mix_ins, dish.base.grams))
    lift = 0.3 * top.vessel.depth * is_risen * (not top.vessel.is_flat)
    stand(top, place.meshes, area.x, area.y, level + lift)
    top.tops = [Area(0.62 * radius, 0.62 * radius, x=area.x, y=area.y)]
    toppings.put_on(top, [item for item in dish.toppings if item.entity.position != "coating"])


def _rolled(top: Worktop, dish: Dish) -> None:
    place, (area, level), seed = bench(top), floor_of(top), seed_of(top)
    is_oblong = (
        dish.called("roll|bun|swirl|babka|pinwheel|puff|croissant|pasta|strudel|cracker") or dish.form == "strips"
    )
    shape = (
        Area(0.9 * area.half_x, 0.72 * area.half_y, 7) if is_oblong else Area(0.88 * area.radius, 0.88 * area.radius)
    )
    body = slab(shape if top.vessel.is_flat else tin_area(top), 0.5, dish.colour, 0.25)
    body = uneven(body, 0.016 * top.vessel.is_flat, 7, seed).moved(z=0.035 * noise(body.points, (3, 9, 3), seed))
    body = body.painted(FLOUR, 0.3 * ramp(noise(body.points, 4, seed, 4), 0.2, 2.5) * (dish.colour[0] > 0.6))
    if dish.form == "strips":
        body = body.where(np.abs(np.sin(1.3 * body.x)) > 0.25)
    place.put(body.toasted(0.45 * dish.crust_toast).made_of(materials.DOUGH))
    place.put(*studs(place, body, dish.mix_ins, dish.base.grams))
    spread_over(place, [*dish.layers, *dish.later], shape.inset(1.1))
    if not top.vessel.is_flat:
        fit_in(top, place.meshes, 0.6)
        return
    _flour(top, area.scaled(1.1))
    stand(top, place.meshes, area.x, area.y, level)
    if top.setting.vessel == "counter" and not (dish.layers or dish.later):
        pin = rod(30, [0.8, 0.9, 1.9, 2.1, 2.1, 2.1, 2.1, 1.9, 0.9, 0.8], rgb("c99a62"), 0, 70, 24, blunt=40)
        top.put(pin.grained(14, 1, 1).made_of(materials.WOOD).turned(-0.3).moved(2, 0.72 * area.half_y, level + 2.4))


def spread_over(top: Worktop, items: list, area: Area) -> None:
    """Each in a thin, even layer."""
    for item in items:
        mass, use = Blend.of([item]), use_of(item)
        if use in ("pieces", "cheese", "crumbs") or (mass.specks and not mass.melted):
            toppings.put_on(top, [item], [area])
        elif mass.melted:
            spread = replace(mass, consistency="rough" if use == "powder" else "sauce", doneness="")
            masses.mound(top, spread, area, 0.16, 0.015)
            sprinkle(top, item, area)


def bread(top: Worktop, dish: Dish) -> None:
    if top.setting.vessel == "loaf pan" or dish.called("sandwich|brioche|milk bread|white bread|loaf|cinnamon"):
        loaf(top, dish)
        return
    place, seed = bench(top), seed_of(top)
    is_flat, is_long = dish.called("focaccia"), dish.called("baguette|french|ciabatta|challah|braid|italian")
    area = Area(11, 8.5, 6) if is_flat else Area(12, 4.4, 2.6) if is_long else Area(9.4, 8.2)
    height = 2.6 if is_flat else 3.4 if is_long else 4.2
    body = slab(
        area, height, dish.colour, height / 2, 0.3 if is_flat else (0.75 if dish.is_cooked else 0.4) * height, 72
    )
    up, lumps = ramp(body.z, 0.5 * height, height), noise(body.points, 2.5, seed, 3)
    if is_flat:
        cuts = ramp(np.cos(2.1 * body.x + 0.5 * lumps) + np.cos(2.1 * body.y - 0.4 * lumps), 0.6, 2) * up
    elif dish.called("challah|braid"):
        cuts = (
            ramp(
                np.abs(np.sin(0.75 * (body.x + 1.1 * np.abs(body.y)) + 1.57 * (body.y > 0)))
                * ramp(np.abs(body.y), 0, 1),
                0.6,
                0,
            )
            * up
        )
    else:
        slash = (
            np.abs((body.x + 0.9 * body.y + 2.6) % 5.2 - 2.6) if is_long else np.minimum(np.abs(body.x), np.abs(body.y))
        )
        cuts = ramp(slash + 0.08 * lumps - 1.1 * ramp(area.reach(body.x, body.y), 0.9, 0.2), 0.0, -0.3) * dish.is_cooked
    body = body.moved(z=0.04 * lumps - (0.7 if is_flat else 0.4) * cuts)
    browning = (0.35 + (0.2 if is_flat else 0.6) * up + 0.09 * lumps) * (1 - 0.7 * cuts)
    body = body.toasted(dish.crust_toast * browning).made_of(materials.CRUST if dish.is_cooked else materials.DOUGH)
    place.put(body)
    outline = outline_of([body])
    place.put(*studs(place, body, dish.mix_ins, 2 * dish.base.grams))
    decorate(place, body, dish.toppings, area.scaled(0.8), "dollop")
    crumb = Layer(dish.colour, height, materials.CRUMB.but(scale=0.6, pores=0.8), dish.mix_ins)
    is_cut = dish.is_cooked and top.vessel.is_flat and (dish.is_cut or top.is_served) and not is_flat
    serve_sliced(top, Whole(place.meshes, area, [crumb], outline, toast=dish.crust_toast), is_cut)


def bun(top: Worktop, colour: np.ndarray, toast: float, radius: float = 3.9, height: float = 4.2) -> Mesh:
    corners = np.array([(0, 1), (0.45, 1), (0.92, 0.72), (1.06, 0.25), (0.9, 0)]) * (radius, height)
    body = turned_on_lathe(corners, colour).roughened(0.06, 4, seed_of(top))
    browning = 0.08 + 0.78 * ramp(body.z, 0.15 * height, 0.8 * height) + 0.04 * noise(body.points, 2.5, seed_of(top), 2)
    return body.toasted(toast * browning).made_of(
        materials.CRUST.but(gloss=0.3 + 0.32 * toast, bump=0.04, mottle=0.025)
    )


def _bake_together(top: Worktop, dish: Dish, make, radius: float) -> None:
    """They start apart, and touch once they have risen."""
    is_full = dish.is_cooked or dish.form == "risen"
    count = 12 if top.setting.vessel in ("baking dish", "baking sheet") else 7 if not top.vessel.is_flat else 6
    count = 4 if top.setting.vessel == "plate" else count
    set_out(top, make, dish.count(count), radius, snug=(1.0 if top.vessel.is_flat else 1.17) if is_full else 0.82)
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
    fillings = [item for item in dish.layers if use_of(item) != "wash"]
    filling = Blend.of(fillings).colour ** 1.5 * 0.8 if fillings else CINNAMON
    filling = CINNAMON if dish.called("cinnamon|sticky|gingerbread") or filling.min() > 0.4 else filling

    def make(place: Worktop) -> Thing:
        seed = seed_of(place)
        body = puck(3.8, 3.4, dish.colour, 0.9, 0.9 * dish.toast, 64, 110)
        coil = np.abs(np.sin(2.6 * body.radius + body.angle / 2 + 0.2 * noise(body.points, 3, seed)))
        up = ramp(body.z, 2.3, 3.1)
        body = body.moved(z=up * 0.5 * (np.sqrt(coil) - 1)).painted(filling, up * ramp(coil, 0.52, 0.25))
        body = uneven(body, 0.03, 4, seed).toasted(dish.crust_toast * (0.15 + 0.42 * up * coil))
        place.put(body.made_of(materials.CRUST))
        icings = [item for item in dish.later if use_of(item) in ("glaze", "frosting")][-1:]
        for icing in icings:
            smear = (
                0.5 * noise(body.points, (4, 1.8, 9), seed, 2) + 0.6 - 0.75 * ramp(body.radius, 1.6, 3.8) - 0.45 * coil
            )
            place.put(iced(body, Blend.of([icing]).colour, np.minimum(smear, body.z - 1.9), 0.1))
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
