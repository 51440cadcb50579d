"""Small things made by the dozen: dumplings, turnovers and skewers."""

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish, is_bread
from engine.recipes.scene.dishes.finishes import coat_of
from engine.recipes.scene.dishes.shaping import Thing, floor_of, frame, seed_of, set_out, stand, swollen
from engine.recipes.scene.pieces import samples
from engine.recipes.scene.render.mesh import rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball, lathe, resampled, rod, smoothed
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop


def _parcel(top: Worktop, dish: Dish, toast: float) -> Thing:
    seed, colour = seed_of(top), dish.bread_colour
    if dish.kind == "dumplings" and not dish.fillings:
        body = ball((2.6, 2.6, 2.1), dish.colour, 26).roughened(0.12, 2.5, seed, 3).moved(z=0.5)
    elif dish.called("momo|bao|xiao|manti|mantu|khinkali|wonton|soup dumpling"):
        body = lathe(resampled(smoothed([(0, 3.3), (0.6, 3.8), (0.7, 2.9), (3.3, 2), (3.3, 0)], 3), 40), colour, 130)
        body = swollen(body, 0.3 * (np.abs(np.sin(6 * body.angle + 0.9 * body.z)) - 0.6) * ramp(body.z, 1, 2.4))
    else:
        is_square, is_triangle = dish.called("ravioli"), dish.called("samosa|turnover|spanak")
        body = masses.patch(Area(3.2, 3.2, 12) if is_square else Area(4, 4), colour, 0.1)
        if is_square:
            inside = 3.2 - np.maximum(np.abs(body.x), np.abs(body.y))
            height = 1.4 * np.sqrt(ramp(body.radius, 2.4, 0.4))
        else:
            inside, fold = 4 - body.radius, 0.45 * np.tanh(np.maximum(body.y, 0))
            height = 1.9 * np.sqrt(ramp(inside, 0.7, 3)) * np.sqrt(ramp(body.y, 3, 0))
            corner = 1.15 / (np.abs(np.cos(body.angle)) + np.abs(np.sin(body.angle))) if is_triangle else 1
            body = body.at(
                np.column_stack(
                    [body.x * corner, (np.minimum(body.y, 0) + fold) * corner + 1.6 - 0.035 * body.x**2, body.z]
                )
            )
        crimps = 0.09 * np.cos(26 * np.arctan2(body.grain[:, 1], body.grain[:, 0])) * ramp(inside, 0.9, 0.6)
        body = body.moved(z=height + (0.35 + crimps) * np.sqrt(ramp(inside, 0, 0.2))).roughened(0.05, 2, seed).grained()
    browning = 0.25 + 0.45 * ramp(body.z + 0.3 * noise(body.points, 2, seed, 2), 0.4, 2.2)
    return [body.toasted(toast * browning).made_of(materials.CRUST.but(gloss=0.5) if toast else materials.PASTA)]


def parcels(top: Worktop, dish: Dish) -> None:
    """Dumplings and turnovers."""
    toast = 0.0 if dish.base.entity.doneness in ("cooked", "simmering") else dish.toast
    count = dish.count(6 if dish.kind == "turnovers" else 12 if top.vessel.longer > 2 else 7)
    set_out(top, lambda place: _parcel(place, dish, toast), count, 3.5, 0.6, 1.02)
    toppings.put_on(top, dish.later)
    frame(top, 46)


def skewers(top: Worktop, dish: Dish) -> None:
    mass = Blend.of([item for item in (*dish.base.parts, *dish.layers) if not is_bread(item)] or [dish.base])
    foods = sorted(
        (food for food in mass.pieces if food.food.group not in ("herb", "spice", "other") and food.item.grams > 30),
        key=lambda food: -food.item.grams,
    )[:4]
    foods = foods or list(mass.pieces[:1])
    order = [food for other in foods[1:] for food in (foods[0], other)] or foods
    coat = coat_of(mass)
    cut = [
        samples(food if food.size < 5 or food.food.shape == "shrimp" else food.cut("chunks"), coat, 5) for food in order
    ]
    things = []
    for number in range(5 if top.vessel.longer else 4):
        random = top.random("skewer", number)
        thing = [rod(25, [0.17], rgb("d8b67c"), blunt=30).moved(z=1.3).made_of(materials.WOOD)]
        for at in range(7 * bool(cut)):
            piece = cut[at % len(cut)][(at + number) % 5]
            piece = piece.moved(*-piece.points.mean(0))
            piece = piece.scaled(*(np.array((2.7, 3.3, 2.6)) / np.ptp(piece.points, axis=0)).clip(0, 3))
            piece = piece.turned(random.normal(0, 0.15), 0, random.normal(0, 0.3)).moved(2.45 * at - 6.5, 0, 1.3)
            thing.append(
                piece.toasted(0.7 * dish.toast * ramp(piece.z + 0.4 * noise(piece.points, 1.2, number), 2.1, 3))
            )
        things.append(thing)
    area, level = floor_of(top)
    scale = min(area.half_x / 11.5, 1.1) * (1 if top.vessel.is_flat else 0.85)
    for number, thing in enumerate(things):
        along = (number - (len(things) - 1) / 2) * 3.7 * scale
        stand(top, thing, area.x - 0.3 * along, area.y + along, level + 0.2, scale, 0.3)
    top.tops = [area.scaled(0.65)]
    toppings.put_on(top, dish.later)
