"""The parts of a pie: its case, its filling and its lid."""

from itertools import product

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish, made_of
from engine.recipes.scene.dishes.finishes import spread_on, strew, swooshes, use_of
from engine.recipes.scene.dishes.shaping import seed_of, slab
from engine.recipes.scene.dishes.slicing import SMOOTH, filling_colour
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.render.mesh import Material, Mesh, join
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import lathe, resampled, smoothed, tube
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

PASTRY_CRUST = materials.CRUST.but(gloss=0.3, bump=0.16)


def is_crumb_crust(dish: Dish) -> bool:
    return dish.has("graham", "biscuit", "cookie", "cracker", "oreo", "digestive", "pretzel", "wafer", "gingersnap")


def pastry_colour(dish: Dish) -> Array:
    if is_crumb_crust(dish):
        return dish.biscuit_colour
    return dish.colour if dish.kind == "crust" and dish.body.grams_of("flour") else dish.bread_colour


def shell(top: Worktop, dish: Dish, area: Area, height: float) -> Mesh:
    """A case with a crimped rim."""
    radius, seed, is_crumb = area.half_y, seed_of(top), is_crumb_crust(dish)
    lip = min(1.0, radius / 8) * (0.7 if is_crumb else 1)
    corners = [
        (0, 0.5),
        (radius - 3 * lip, 0.5),
        (radius - lip, 0.5),
        (radius - lip, 1.2),
        (radius - lip, height - 0.3),
        (radius - 1.3 * lip, height + 0.8 * lip),
        (radius + 0.7 * lip, height + 0.9 * lip),
        (radius + 0.5 * lip, height - 0.1),
        (radius - 0.1, height - 0.2),
        (radius - 0.1, 0),
    ]
    path = smoothed(corners, 3)
    path = np.concatenate([resampled(path[:12], 24), path[12:]])
    body = lathe(path, pastry_colour(dish), 260, area.squareness, area.half_x - area.half_y)
    rim = ramp(body.z, height - 0.5, height + 0.5 * lip)
    crimps = np.cos(2 * round(1.1 * radius + 2) * body.angle) * rim * (not is_crumb)
    body = body.scaled(1 + 0.2 * crimps / radius, 1 + 0.2 * crimps / radius, 1).moved(z=0.2 * lip * crimps)
    body = body.roughened(0.09 if is_crumb else 0.035, 0.9 if is_crumb else 2, seed)
    browning = 0.16 + 0.24 * rim + 0.14 * crimps + 0.07 * noise(body.points, 3, seed, 2)
    if is_crumb:
        return body.made_of(materials.CRUMB_COATING)
    return body.toasted(dish.toast * browning).made_of(PASTRY_CRUST if dish.is_cooked else materials.DOUGH)


def spread_filling(
    top: Worktop, item: Item, area: Area, level: float, dome: float = 0.0, least_cover: float = 0.0
) -> Mesh:
    """A layer that reaches the edges, with its pieces on top. Returns its surface."""
    mass, seed = Blend.of([item]), seed_of(top)
    if mass.dishes and not mass.pieces:
        mass = made_of(mass.dishes[0])
    share, toast = mass.solids / (mass.mass + mass.solids + 1e-6), TOAST.get(item.entity.doneness, 0)
    body = masses.patch(area, filling_colour(mass) ** (1 + 0.4 * toast))
    reach = area.reach(body.x, body.y)
    body = body.moved(z=level + dome * np.sqrt(ramp(reach, 1, 0.45)))
    marks = swooshes(body, seed, 0.9) * ramp(reach, 1, 0.88)
    is_spread = use_of(item) == "frosting" and not toast and share < 0.1
    if is_spread or mass.consistency == "whipped" or mass.name == "mash":  # It holds peaks, which brown first.
        marks *= 2 if dome or mass.name == "mash" else 1
        body, browning = spread_on(body, marks), 1.5 * ramp(marks, -0.1, 0.55)
    else:
        lumps = noise(body.points, 2, seed, 3)
        body = body.moved(z=(0.05 if toast else 0.25) * marks + 0.06 * share * lumps)
        body = body.made_of(SMOOTH.but(gloss=0.72, bump=0.04 + 0.1 * share))
        browning = 0.5 * ramp(reach, 0.6, 1) + 0.25 * ramp(lumps, 0, 2)
    body = body.toasted(toast * (0.05 + browning) * min(1, 0.3 + 1.3 * mass.colour[1]))
    top.put(body.made_of(mass.seasoned(body.material)))
    strew(top, mass, area, least_cover)
    return body


def _top_crust(dish: Dish) -> Material:
    return PASTRY_CRUST.but(gloss=0.55) if dish.is_cooked else materials.DOUGH


def lid(dish: Dish, area: Area, seed: float) -> Mesh:
    """A dome with five slits for the steam."""
    body = slab(area, 0.5, dish.bread_colour, 0.25, 0.17 * area.radius, 72)
    from_slit = body.radius * np.abs(np.sin(2.5 * body.angle + 0.6)) / 2.5
    half_width = 0.3 * ramp(np.abs(body.radius / area.radius - 0.36), 0.19, 0.02)
    vents, lumps = ramp(from_slit - half_width, 0.02, -0.12), noise(body.points, 3.2, seed, 3)
    body = body.moved(z=0.12 * lumps - 0.5 * vents).painted(0.25 * dish.bread_colour**3, vents)
    return body.toasted(dish.toast * (0.38 + 0.12 * lumps)).made_of(_top_crust(dish))


def lattice(dish: Dish, area: Area, seed: float) -> Mesh:
    """Five strips each way, woven over and under."""
    strips, step, is_round = [], area.radius / 2.9, area.squareness < 3
    for way, number in product(range(2), range(-2, 3)):
        half = np.sqrt(area.radius**2 - (number * step) ** 2) if is_round else (area.half_x, area.half_y)[way]
        along = np.linspace(-half, half, 70)
        weave = np.cos(np.pi * (along / step + number + way))
        z = 0.2 * weave + 0.7 * ramp(np.abs(along), half, 0.5 * half)
        path = np.column_stack([along, np.full(len(along), number * step), z])
        strip = tube(path, 0.3 * step, dish.bread_colour, 16, 0.22, 3.5)
        strips.append(strip.toasted(dish.toast * (0.45 + 0.16 * weave.repeat(16))).turned(way * np.pi / 2))
    return join(strips).roughened(0.04, 2, seed).grained().turned(0.5 * is_round).made_of(_top_crust(dish))
