"""Dough at each stage: mixed, kneaded, risen, divided, rolled out and rolled up."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.recipes.scene import heaps, masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.cookies import finished, lump
from engine.recipes.scene.dishes.dish import Dish, in_group
from engine.recipes.scene.dishes.finishes import decorate, dust, spread_on, sprinkle, studs, swooshes, use_of
from engine.recipes.scene.dishes.shaping import (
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
    uneven,
)
from engine.recipes.scene.dishes.slicing import FAR, Whole, outline_of, rectangle
from engine.recipes.scene.render.mesh import Mesh, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball, puck, rod
from engine.recipes.scene.spoonfuls import meat_colour
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

STICKS = "churro|breadstick|cheese straw"
FLOUR, CINNAMON = rgb("faf7ef"), rgb("7a3f1a")


def _flour(top: Worktop, area: Area) -> None:
    """On a pale table, flour would show only as the grey of its shadows."""
    if top.setting.vessel == "cutting board" or (top.setting.vessel == "counter" and top.look.table != "marble"):
        masses.dusting(top, FLOUR, area, 0.1, 0.7)
    if top.setting.vessel == "counter":
        frame(top, top.elevation, 0.85)


def _sticks(top: Worktop, dish: Dish) -> None:
    """Ridged, as from a star nozzle, and piled up."""
    place, (area, level) = bench(top), floor_of(top)
    stick = rod(14, [1.15], dish.colour, 0.04, 24, 48, blunt=30)
    ridges = np.cos(8 * np.arctan2(stick.z, stick.y - 0.28 * ((stick.x / 7) ** 2 - 0.4)))
    stick = swollen(stick, 0.17 * ridges).toasted(dish.toast * (0.5 + 0.25 * ridges)).made_of(materials.CRUST)
    for storey, count in enumerate((5, 3)):
        for number in range(count):
            along = 2.7 * (number - (count - 1) / 2)
            place.put(
                stick.roughened(0.1, 4, number)
                .moved(np.sin(5 * number), along, 1.2 + 2.2 * storey)
                .turned(0.5 + 0.45 * storey)
            )
    decorate(place, stick, dish.toppings, Area(6, 6), "dollop")
    stand(top, place.meshes, area.x, area.y, level, area.radius / 9)
    frame(top, 44)


def dough(top: Worktop, dish: Dish) -> None:
    area, level = floor_of(top)
    is_open = top.vessel.is_flat
    if dish.is_cooked and dish.called(STICKS):
        _sticks(top, dish)
    elif dish.form in ("rolled", "flattened", "spread", "strips") or (
        dish.base.mixture and dish.base.mixture.name == "flatbread"
    ):
        _rolled(top, dish)
    elif dish.form in ("sliced", "chunks", "wedges", "halved") or (dish.form == "shaped" and dish.count(1) > 1):
        _flour(top, area)
        count = dish.count(2 if dish.form == "halved" else 6)
        set_out(top, lambda place: finished(place, dish, lump(place, dish, 3.2, 0.03).scaled(1, 1, 0.8), 2), count, 3.9)
    elif is_open and dish.form == "shaped" and dish.called("roll|swirl|babka|pinwheel|log|biscotti|strudel"):
        _flour(top, area)
        log = (
            coil(top, replace(dish, layers=(*dish.layers, *dish.later)), 22)
            .turned(pitch=np.pi / 2)
            .roughened(0.07, 5, seed_of(top))
        )
        in_row(top, [[log.moved(-11, 0, 3.5).scaled(1, 0.9, 0.8).made_of(materials.DOUGH)]], -0.8)
    else:
        _flour(top, area.scaled(0.9))
        _mass(top, dish, area, level)


def _smooth_ball(dish: Dish, radius: float, seed: float) -> Mesh:
    is_risen = dish.form == "risen"
    body = ball((radius, radius, (0.5 if is_risen else 0.64) * radius), dish.colour, 84)
    tucks = np.exp(-9 * np.sin(3.5 * body.angle + 0.8 * noise(body.points, 6, seed)) ** 2)
    tucks *= ramp(body.radius + noise(body.points, 5, seed), 0.6 * radius, 1.05 * radius) * (not is_risen)
    blisters = 0.09 * ramp(noise(body.points, 1.7, seed), 1.0, 2.6) * (1 if is_risen else 0.3)
    body = swollen(body, blisters - 0.4 * tucks).roughened(0.1, 7, seed).shaded(0.94 - 0.14 * tucks)
    floured = ramp(noise(body.points, 5, seed, 4), 0, 2.5) * (dish.colour[1] > 0.4)
    return body.painted(FLOUR, 0.35 * floured).made_of(materials.DOUGH.but(bump=0.06, gloss=0.35))


def _just_mixed(dish: Dish, radius: float, seed: float) -> Mesh:
    """Folds that a spoon has turned over, torn at their edges."""
    body = ball((radius, radius, 0.46 * radius), dish.colour, 100)
    torn = body.roughened(0.16, 1.3, seed, 3)
    folds = swooshes(torn, seed, radius / 6) * ramp(body.z, -0.5, 1.5)
    clods = np.abs(noise(body.points, 0.7 * radius, seed, 2))
    body = swollen(body, 0.055 * radius * (clods - 0.8) + 0.05 * noise(body.points, 1.0, seed, 2))
    body = spread_on(body.shaded(0.86 + 0.14 * ramp(clods, 0, 0.5)), 1.5 * folds)
    return body.made_of(materials.DOUGH.but(bump=0.24, scale=0.4, gloss=0.35, mottle=0.04))


def _mass(top: Worktop, dish: Dish, area: Area, level: float) -> None:
    """Rough when just mixed, smooth once kneaded, and twice the size once risen."""
    place, vessel, is_risen = bench(top), top.vessel, dish.form == "risen"
    seed = seed_of(top) + len(dish.body.melted) + len(dish.mix_ins)
    is_smooth = dish.form in ("kneaded", "risen", "shaped")
    widest = 0.82 * area.radius if vessel.is_flat else vessel.radius_at(vessel.floor + 0.6 * vessel.depth)
    radius = widest * (0.97 if is_risen else 0.7 if is_smooth else 0.86)
    body = (_smooth_ball if is_smooth else _just_mixed)(dish, radius, seed).moved(z=0.27 * radius)
    place.put(body.made_of(dish.body.seasoned(body.material)).toasted(0.5 * dish.crust_toast))
    place.put(*studs(place, body, dish.mix_ins, dish.base.grams))
    lift = 0.3 * vessel.depth * is_risen * (not vessel.is_flat)
    stand(top, place.meshes, area.x, area.y, level + lift)
    top.tops = [Area(0.62 * radius, 0.62 * radius, x=area.x, y=area.y)]
    heaps.add_apart(top, [item for item in dish.later if not item.entity.position and item.grams > 25], top.tops[0])
    toppings.put_on(top, [item for item in dish.toppings if item.entity.position == "top"])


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
    place.put(body.toasted(0.45 * dish.crust_toast).made_of(materials.DOUGH))
    place.put(*studs(place, body, dish.mix_ins, dish.base.grams))
    spread_over(place, [*dish.layers, *dish.later], shape.inset(1.1))
    if not top.vessel.is_flat:
        fit_in(top, place.meshes, 0.6)
        return
    thing = place.meshes
    if dish.form == "strips":
        whole, edges = Whole(thing, shape, [], outline_of([body])), np.linspace(-1.1, 1.1, 11) * shape.half_x
        thing = [
            mesh
            for left, right in pairwise(edges)
            for mesh in whole.piece(rectangle(left + 0.2, -FAR, right - 0.2, FAR))
        ]
    _flour(top, area.scaled(1.1))
    stand(top, thing, area.x, area.y, level)
    is_bare = all(in_group(item, "flour") for item in (*dish.layers, *dish.later))
    if top.setting.vessel == "counter" and dish.form != "flattened" and is_bare:
        pin = rod(30, [0.8, 0.9, 1.9, 2.1, 2.1, 2.1, 2.1, 1.9, 0.9, 0.8], rgb("c99a62"), 0, 70, 24, blunt=40)
        top.put(pin.grained(14, 1, 1).made_of(materials.WOOD).turned(-0.3).moved(2, 0.72 * area.half_y, level + 2.4))


def spread_over(top: Worktop, items: Sequence[Item], area: Area) -> None:
    """Each in a thin, even layer."""
    for item in items:
        mass, use = Blend.of([item]), use_of(item)
        if in_group(item, "flour"):
            dust(top, item)
        elif mass.name == "meat mixture":
            masses.mound(top, replace(mass, colour=meat_colour(mass), consistency="rough"), area, 0.5, 0.02)
            sprinkle(top, item, area, 0.5)
        elif use in ("pieces", "cheese", "crumbs") or (mass.specks and not mass.melted):
            toppings.put_on(top, [item], [area])
        elif mass.melted and not in_group(item, "oil"):
            spread = replace(mass, consistency={"powder": "rough", "wash": "batter"}.get(use, "sauce"), doneness="")
            masses.mound(top, spread, area, 0.16, 0.015)
            sprinkle(top, item, area)


def coil(top: Worktop, dish: Dish, height: float) -> Mesh:
    """A rolled-up dough that stands on end, and shows the spiral of its filling."""
    seed, fillings = seed_of(top), [item for item in dish.layers if use_of(item) != "wash"]
    body = puck(3.8, height, dish.colour, 0.9, 0.9 * dish.toast, 64, 110)
    turns = np.abs(np.sin(2.6 * body.radius + body.angle / 2 + 0.2 * noise(body.points, 3, seed)))
    up = ramp(body.z, height - 1.1, height - 0.3) * bool(fillings or dish.kind == "swirl rolls")
    filling = 0.8 * Blend.of(fillings).colour ** 1.5 if fillings else CINNAMON
    if dish.called("cinnamon|sticky|gingerbread") or filling.min() > 0.4:
        filling = CINNAMON
    body = body.moved(z=up * 0.5 * (np.sqrt(turns) - 1)).painted(filling, up * ramp(turns, 0.55, 0.25))
    return uneven(body, 0.03, 4, seed).toasted(dish.crust_toast * (0.15 + 0.42 * up * turns)).made_of(materials.CRUST)
