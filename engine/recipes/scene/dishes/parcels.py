"""Small things made by the dozen: dumplings, turnovers and skewers."""

from itertools import cycle

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish, is_bread
from engine.recipes.scene.dishes.finishes import coat_of
from engine.recipes.scene.dishes.shaping import (
    Thing,
    floor_of,
    frame,
    seed_of,
    set_out,
    stand,
    swollen,
    turned_on_lathe,
)
from engine.recipes.scene.pieces import samples
from engine.recipes.scene.render.mesh import Mesh, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import ball, rod
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop


def _sealed(sheet: Mesh, from_edge: Array, bulge: Array) -> Mesh:
    """A flat wrapper, raised over its filling and crimped round its edge."""
    around = np.arctan2(sheet.grain[:, 1], sheet.grain[:, 0])
    crimps = 0.09 * np.cos(26 * around) * ramp(from_edge, 0.9, 0.6)
    return sheet.moved(z=bulge + (0.35 + crimps) * np.sqrt(ramp(from_edge, 0, 0.2)))


def _square(colour: Array) -> Mesh:
    sheet = masses.patch(Area(3.2, 3.2, 12), colour, 0.1)
    from_edge = 3.2 - np.maximum(np.abs(sheet.x), np.abs(sheet.y))
    return _sealed(sheet, from_edge, 1.4 * np.sqrt(ramp(sheet.radius, 2.4, 0.4)))


def _folded(colour: Array, is_triangle: bool) -> Mesh:
    """In half, as a crescent or a triangle."""
    sheet = masses.patch(Area(4, 4), colour, 0.1)
    from_edge, y = 4 - sheet.radius, np.minimum(sheet.y, 0.45 * np.tanh(sheet.y))
    bulge = 1.9 * np.sqrt(ramp(from_edge, 0.7, 3) * ramp(sheet.y, 3, 0))
    stretch = 1.15 / (np.abs(np.cos(sheet.angle)) + np.abs(np.sin(sheet.angle))) if is_triangle else 1
    points = np.column_stack([sheet.x * stretch, y * stretch + 1.6 - 0.035 * sheet.x**2, sheet.z])
    return _sealed(sheet.at(points), from_edge, bulge)


def _purse(colour: Array) -> Mesh:
    """Pleated, and twisted shut on top."""
    body = turned_on_lathe([(0, 3.3), (0.6, 3.8), (0.7, 2.9), (3.3, 2), (3.3, 0)], colour, 40, 130)
    return swollen(body, 0.3 * (np.abs(np.sin(6 * body.angle + 0.9 * body.z)) - 0.6) * ramp(body.z, 1, 2.4))


def _parcel(top: Worktop, dish: Dish) -> Thing:
    seed = seed_of(top)
    if dish.called("momo|bao|xiao|manti|mantu|khinkali|wonton|soup dumpling"):
        body = _purse(dish.bread_colour)
    elif dish.called("ravioli"):
        body = _square(dish.bread_colour)
    elif dish.kind == "dumplings" and not dish.fillings:
        body = ball((2.6, 2.6, 2.1), dish.colour, 26).roughened(0.1, 2.5, seed, 3).moved(z=0.5)
    else:
        body = _folded(dish.bread_colour, dish.called("samosa|turnover|spanak"))
    body = body.roughened(0.05, 2, seed).grained()
    if not dish.is_cooked or dish.base.entity.doneness in ("cooked", "simmering"):
        return [body.made_of(materials.PASTA)]
    browning = 0.25 + 0.45 * ramp(body.z + 0.3 * noise(body.points, 2, seed, 2), 0.4, 2.2)
    return [body.toasted(dish.toast * browning).made_of(materials.CRUST.but(gloss=0.5))]


def parcels(top: Worktop, dish: Dish) -> None:
    """Dumplings and turnovers."""
    count = dish.count(6 if dish.kind == "turnovers" else 12 if top.vessel.longer > 2 else 7)
    set_out(top, lambda place: _parcel(place, dish), count, 3.5, 0.6, 1.02)
    toppings.put_on(top, [item.but(grams=min(item.grams, 100)) for item in dish.later if not is_bread(item)])
    frame(top, 46)


def _threaded(dish: Dish) -> list[list[Mesh]]:
    """A few pieces of each food, in the order in which they repeat: the main one, and then each other in turn."""
    mass = Blend.of([item for item in (*dish.base.parts, *dish.layers) if not is_bread(item)] or [dish.base])
    foods = sorted(mass.pieces, key=lambda food: -food.item.grams)
    others = [food for food in foods[1:4] if food.item.grams > 30 and food.food.group not in ("herb", "spice", "other")]
    order = [food for other in others for food in (foods[0], other)] or foods[:1]
    cut = [food if food.size < 5 or food.food.shape == "shrimp" else food.cut("chunks") for food in order]
    return [samples(food, coat_of(mass), 5) for food in cut]


def _skewer(top: Worktop, dish: Dish, foods: list[list[Mesh]], number: int) -> Thing:
    random = top.random("skewer", number)
    thing = [rod(25, [0.17], rgb("d8b67c"), blunt=30).made_of(materials.WOOD)]
    for at, pieces in zip(range(7), cycle(foods), strict=False):
        piece = pieces[(at + number) % len(pieces)]
        piece = piece.moved(*-piece.points.mean(0)).scaled(
            *np.minimum((2.7, 3.3, 2.6) / np.ptp(piece.points, axis=0), 3)
        )
        piece = piece.turned(random.normal(0, 0.15), 0, random.normal(0, 0.3)).moved(2.45 * at - 6.5)
        charred = ramp(piece.z + 0.4 * noise(piece.points, 1.2, number), 0.8, 1.7)
        thing.append(piece.toasted(0.7 * dish.toast * charred))
    return [mesh.moved(z=1.3) for mesh in thing]


def skewers(top: Worktop, dish: Dish) -> None:
    (area, level), foods, count = floor_of(top), _threaded(dish), 5 if top.vessel.longer else 4
    scale = min(area.half_x / 11.5, 1.1) * (1 if top.vessel.is_flat else 0.85)
    for number in range(count):
        along = (number - (count - 1) / 2) * 3.7 * scale
        stand(top, _skewer(top, dish, foods, number), area.x - 0.3 * along, area.y + along, level + 0.2, scale, 0.3)
    toppings.put_on(top, dish.later, [area.scaled(0.65)])
