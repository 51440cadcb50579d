"""Loaves of cake, bread or meat, whole or sliced."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.dishes.cakes import cake
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.finishes import decorate, studs
from engine.recipes.scene.dishes.shaping import bench, floor_of, frame, is_in_tin, seed_of, slab, stand, tin_area
from engine.recipes.scene.dishes.slicing import FAR, Whole, centred, leave_in_tin, outline_of, rectangle
from engine.recipes.scene.dishes.tiers import CAKE_CRUST, crumb_of
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.spoonfuls import meat_colour
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop

LOAF_TIN = Area(10.5, 5.2, 7)


def _loaf(top: Worktop, dish: Dish, area: Area, height: float) -> Whole:
    place, seed, is_meat = bench(top), seed_of(top), dish.kind == "meatloaf"
    colour = meat_colour(dish.body) if is_meat else dish.colour
    body = slab(area, height, colour, 1.8 if is_meat else 0.7, 1.9 if dish.is_cooked else 0.9)
    up, lumps = ramp(body.z, height - 0.8, height), noise(body.points, 1.8, seed, 3)
    from_middle = np.abs(body.y - 0.3 * noise(body.points, 3.5, seed, 3))
    width = 1.25 * np.sqrt(ramp(np.abs(body.x), 0.88 * area.half_x, 0.2 * area.half_x)) * (dish.kind == "loaf")
    split = up * ramp(from_middle - width, 0.05, -0.25)
    body = body.moved(z=up * (0.05 + 0.06 * is_meat) * lumps + split * (0.13 * lumps - 0.3)).roughened(0.06, 4, seed)
    body = body.toasted(dish.crust_toast * (0.62 + 0.3 * up + 0.05 * lumps) * (1 - 0.78 * split))
    crust = CAKE_CRUST.but(gloss=0.42, bump=0.13, cracks=0.3 * (dish.kind == "loaf"))
    place.put(body.made_of(materials.COOKED_MEAT if is_meat else crust))
    outline = outline_of([body])
    place.put(*studs(place, body, [food for food in dish.mix_ins if not food.is_meat], 2.5 * dish.base.grams))
    decorate(place, body, dish.toppings, area.scaled(0.8), "baste" if is_meat else "dip")
    crumb = replace(crumb_of(dish, height), colour=colour)
    return Whole(place.meshes, area, [crumb], outline, toast=0.8 * dish.crust_toast)


def serve_sliced(top: Worktop, whole: Whole, is_cut: bool) -> None:
    """A long thing. Once cut, two slices lie before its open end."""
    area, level = floor_of(top)
    half, height = whole.area.half_x, float(whole.outline.height(0, 0))
    if not is_cut:
        stand(top, whole.meshes, area.x, area.y, level, min(0.92 * area.half_x / half, 1.2), 0.4)
        frame(top, 40, 0.7)
        return
    end, thick = 0.1 * half, 1.5
    thing = whole.piece(rectangle(-FAR, -FAR, end, FAR))
    for number, tilt in enumerate((0.75, 1.0)):  # Each leans back on the one before.
        start = end + number * thick
        piece = centred(whole.piece(rectangle(start, -FAR, start + thick, FAR)))
        fallen = [mesh.moved(thick / 2).turned(0.08 - 0.16 * number, -tilt) for mesh in piece]
        thing += [mesh.moved(end + 0.68 * height + 3.9 * number) for mesh in fallen]
    scale = min(1.08 * np.sqrt(area.half_x * area.half_y) / half, 1.2)
    stand(top, centred(thing), area.x, area.y, level, 0.95 * scale, -0.85)
    frame(top, 36, 0.55)


def loaf(top: Worktop, dish: Dish) -> None:
    if top.setting.vessel == "loaf pan":
        leave_in_tin(top, _loaf(top, dish, tin_area(top), top.vessel.depth - (0.2 if dish.is_cooked else 1.2)), False)
    elif is_in_tin(top) and dish.kind != "meatloaf":
        cake(top, replace(dish, kind="cake"))
    else:
        whole = _loaf(top, dish, LOAF_TIN, 4.0 if dish.kind == "meatloaf" else 5.6)
        serve_sliced(top, whole, dish.is_cooked and (dish.is_cut or top.is_served))
