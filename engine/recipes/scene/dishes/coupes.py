"""Cold desserts that are served in a glass or a bowl."""

import numpy as np

from engine.recipes.scene import materials, toppings
from engine.recipes.scene.dishes.casseroles import casserole, contents
from engine.recipes.scene.dishes.cookies import lump
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.finishes import decorate, studs, use_of
from engine.recipes.scene.dishes.shaping import (
    Thing,
    bench,
    fit_in,
    floor_of,
    seed_of,
    slab,
    stand,
    tin_area,
)
from engine.recipes.scene.dishes.slicing import Layer
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop


def parfait(top: Worktop, dish: Dish) -> None:
    """Bands that show through a glass."""
    if top.vessel.finish != "glass":
        casserole(top, dish)
        return
    place, area, items = bench(top), tin_area(top), contents(dish)
    bands = [item for item in items if item.grams > 60] or items[:1]
    bands = bands * 2 if len(bands) in (2, 3) else bands
    height = 0.8 * top.vessel.depth / len(bands)
    for number, item in enumerate(bands):
        layer = Layer.of(item, height)
        body = slab(area.inset(0.015 * number), height + 0.3, layer.colour, 0.1, 0, 20).moved(z=number * height)
        body = body.moved(z=0.14 * noise(body.points, 3, number) * bool(number))
        place.put(layer.studded(body).made_of(layer.material))
    garnishes = [item for item in items if item not in bands or (item is bands[-1] and use_of(item) == "pieces")]
    decorate(place, body, garnishes, area.scaled(0.85), "dollop")
    fit_in(top, place.meshes)


def _scoop(top: Worktop, dish: Dish) -> Thing:
    body = lump(top, dish, 3.2, 0.06)
    frill = 1 + ramp(body.z, 2.2, 1.2) * (0.1 + 0.06 * noise(body.points, 0.9, seed_of(top), 2))
    body = body.scaled(frill, frill, 1).made_of(materials.CREAM.but(gloss=0.35, bump=0.2, cracks=0.5, scale=0.4))
    return [body, *studs(top, body, dish.mix_ins, dish.base.grams, 0.8)]


def ice_cream(top: Worktop, dish: Dish) -> None:
    area, level = floor_of(top)
    radius = min(0.52 * area.radius, 4.2)
    level = level if top.vessel.is_flat else max(level, top.vessel.rim - 1.3 * radius)
    places = np.array([(0.1, 0.95, 0), (-0.88, -0.5, 0), (0.88, -0.5, 0), (0, 0, 1.05)]) * radius
    for number, (x, y, z) in enumerate(places):
        stand(top, _scoop(bench(top, number), dish), area.x + x, area.y + y, level + z, radius / 3.3)
    top.elevation = min(top.elevation, 40)
    toppings.put_on(top, dish.toppings, [Area(1.4 * radius, 1.4 * radius, x=area.x, y=area.y)])
