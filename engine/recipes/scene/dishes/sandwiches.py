"""Burgers and sandwiches."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.dishes.breads import bun
from engine.recipes.scene.dishes.dish import Dish, in_group, is_bread, warmed
from engine.recipes.scene.dishes.fillings import disc, stack_fillings, visible
from engine.recipes.scene.dishes.shaping import Thing, bench, floor_of, frame, seed_of, set_out, slab, stand
from engine.recipes.scene.dishes.slicing import FAR, SPONGE, Layer, Whole, centred, outline_of
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, join, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon.vessels import WORK_SURFACES

MOST_LAYERS = 6
_LONG = "baguette|hoagie|subs?\\b|hot dog|banh|ciabatta|french bread"


def _fillings(dish: Dish) -> list[Item]:
    items = dish.fillings
    if dish.kind == "burger" and items and items[0] not in dish.layers and items[0].mixture:
        loose = items[0].parts  # Named together, but stacked one by one.
        items = [*sorted(loose, key=lambda item: -item.grams), *items[1:]] if len(loose) <= MOST_LAYERS else items
    named_once = {item.name: item for item in visible([*items, *dish.later]) if not in_group(item, "herb")}.values()
    kept = sorted(named_once, key=lambda item: -item.grams)[:MOST_LAYERS]
    return [item for item in named_once if item in kept]


def _is_closed(top: Worktop, dish: Dish) -> bool:
    return top.is_served or dish.is_cooked or bool(dish.form) or any(map(is_bread, (*dish.layers, *dish.later)))


def _sesame(top: Worktop, crown: Mesh, area: Area) -> Mesh:
    random, seed = top.random("sesame"), ball((0.2, 0.11, 0.07), rgb("f6e8c4"), 4).made_of(materials.WAX)
    x, y = area.scaled(0.82).spots((90,), random).T
    spots = zip(x, y, outline_of([crown]).height(x, y) + 0.03, strict=True)
    return join([seed.turned(random.uniform(0, 3)).moved(*spot) for spot in spots])


def _in_bun(top: Worktop, dish: Dish, area: Area) -> Thing:
    heel = disc(area, 1.7, dish.bread_colour)
    heel = heel.toasted(0.2 + 0.4 * ramp(heel.z, 1.6, 0.6)).made_of(materials.CRUST)
    meshes, layers = stack_fillings(top, _fillings(dish), area, 1.6)
    if not _is_closed(top, dish):
        return [heel, *meshes]
    crown = bun(top, dish.bread_colour, 0.95, 5.15, 3.7).scaled(area.half_x / 5.1, area.half_y / 5.1, 1)
    lid = [crown, _sesame(top, crown, area)] if dish.kind == "burger" and not dish.called("slider") else [crown]
    level = 1.55 + sum(layer.height for layer in layers)
    return [heel, *meshes, *(mesh.turned(roll=-0.04).moved(z=level) for mesh in lid)]


def _slice_of_bread(dish: Dish, area: Area, seed: float) -> Mesh:
    crust = Portion.of(dish.bread).skin if dish.bread and not dish.bread.mixture else rgb("bf8846")
    toast = dish.toast or 0.7 * bool(dish.bread and dish.bread.entity.doneness in ("golden", "browned"))
    piece = slab(area, 1.35, dish.bread_colour, 0.25, 0, 40)
    reach = area.reach(piece.x, piece.y)
    piece = piece.toasted(toast * ramp(reach, 1.02, 0.9) * (0.62 + 0.12 * noise(piece.points, 2.5, seed, 3)))
    piece = piece.painted(crust, ramp(reach, 0.93, 0.98)).roughened(0.05, 3, seed)
    return piece.made_of(materials.CRUMB.but(gloss=0.35, bump=0.13, pores=0.4) if toast else materials.CRUMB)


def _between_slices(top: Worktop, dish: Dish) -> None:
    """Once it is served, it is cut from corner to corner and the halves are stacked."""
    area, bread = Area(5.8, 5.8, 6), Layer(warmed(dish.bread_colour) ** 1.2, 1.35, SPONGE)
    piece = _slice_of_bread(dish, area, seed_of(top))
    meshes, layers = stack_fillings(top, _fillings(dish), area.scaled(0.97), 1.3)
    height = 2.6 + sum(layer.height for layer in layers)
    lid = [piece.moved(z=height - bread.height)] if _is_closed(top, dish) else []
    whole = Whole([piece, *meshes, *lid], area, [bread, *layers, bread], outline_of(lid))
    if not (top.is_served or dish.is_cut or dish.form == "halved"):
        set_out(top, lambda _: whole.meshes, 2 if top.vessel.longer else 1, 7.2, 0.3)
        frame(top, 40)
        return
    half = centred([mesh.turned(-np.pi / 4) for mesh in whole.piece(np.array([(-FAR, -FAR), (FAR, FAR), (-FAR, FAR)]))])
    floor, level = floor_of(top)
    scale = floor.radius / 9.5
    stand(top, half, floor.x, floor.y - 0.5, level, scale, -0.2)
    stand(top, half, floor.x + 0.4, floor.y + 0.5, level + height * scale, scale, 0.22)
    frame(top, 26, 0.72)


def sandwich(top: Worktop, dish: Dish) -> None:
    """Or a burger."""
    bread = replace(dish, words=dish.bread.name if dish.bread else dish.words)
    is_long = dish.called(_LONG) or bread.called(_LONG)
    if not (is_long or dish.kind == "burger" or bread.called("bun|roll|muffin|bagel|slider")):
        _between_slices(top, dish)
        return
    count = 6 if dish.called("slider") else 1 if top.setting.vessel in ("plate", *WORK_SURFACES) else 2
    area = Area(9.6, 4, 2.9) if is_long else Area(5.1, 5.1)
    thing = _in_bun(bench(top), dish, area)
    set_out(top, lambda _: thing, count, (7.8 if count == 1 else 5.6) + 2.5 * is_long, 0.4, 1.0)
    frame(top, 24 if count < 3 else 34, 0.62)
