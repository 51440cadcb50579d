"""Fillings as they lie between bread, each with the layer that it shows when it is cut through."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish, in_group, is_bread, made_of
from engine.recipes.scene.dishes.finishes import shower, use_of
from engine.recipes.scene.dishes.fried import minced
from engine.recipes.scene.dishes.shaping import Thing, bench, seed_of, slab, uneven
from engine.recipes.scene.dishes.slicing import Layer, centred
from engine.recipes.scene.pieces import is_large, samples
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import ROUND, puck
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

type Filling = tuple[Thing, Layer]


def visible(items: Sequence[Item]) -> list[Item]:
    """Without the butter and the seasoning, or more bread."""
    seen = (item for item in items if use_of(item) not in ("wash", "powder") or in_group(item, "egg"))
    return [item for item in seen if not is_bread(item)]


def mass_of(item: Item) -> Blend:
    return made_of(item) if item.mixture and item.is_solid else Blend.of([item])


def disc(area: Area, height: float, colour: Array, rings: int = 22) -> Mesh:
    return slab(area, height, colour, height / 2, 0, rings)


def _ruffled(area: Area, colour: Array, depth: float, seed: float) -> Mesh:
    """A leaf of lettuce or a slice of ham, whose edge hangs out in folds."""
    sheet = disc(area.scaled(1.12), 0.12, colour)
    out = ramp(area.reach(sheet.x, sheet.y), 0.6, 1.15)
    folds = np.sin(11 * sheet.angle + 2.2 * noise(sheet.points, 4, seed)) + 0.35 * noise(sheet.points, 0.9, seed)
    return uneven(sheet.moved(z=depth * (1 + out * folds)), 0.04, 2, seed).shaded(1.15 - 0.25 * out)


def _patty(top: Worktop, item: Item, area: Area) -> Filling:
    patty = replace(Dish.of(top, "patties", item, []), is_cooked=True)
    thing = minced(top, patty, uneven(disc(area.scaled(1.02), 1.7, patty.colour, 36), 0.02, 2, seed_of(top)))
    return thing, Layer(0.7 * thing[0].colour.mean(0), 1.6, materials.COOKED_MEAT, rough=0.07)


def _cheese(food: Portion, area: Area, height: float) -> Filling:
    """A square slice, whose corners droop."""
    colour, material = blend(food.flesh, rgb("f7c451"), 0.3), materials.WAX.but(gloss=0.72)
    sheet = masses.patch(replace(area.scaled(0.93), squareness=12), colour, 0.13).turned(
        0.7 * (area.squareness == ROUND)
    )
    overhang = np.maximum(area.reach(sheet.x, sheet.y) - 0.98, 0) * area.radius
    sheet = sheet.scaled(1 - 0.07 * overhang, 1 - 0.07 * overhang, 1).moved(z=height - 0.9 * overhang)
    return [join([sheet, disc(area, height - 0.05, colour)]).made_of(material)], Layer(
        colour, height, material, rough=0.13
    )


def _folds(food: Portion, area: Area, seed: float) -> Filling:
    """Two leaves, or two thin slices of meat."""
    layer = Layer(food.flesh, 0.65, materials.COOKED_MEAT, rough=0.08)
    if food.is_leafy:
        layer = Layer(food.skin, 0.7, materials.LEAF, rough=0.12)
    area, depth = (area, 0.32) if food.is_leafy else (area.scaled(0.94), 0.2)
    sheets = join([_ruffled(area, layer.colour, depth, seed + at).moved(z=0.2 * at) for at in range(2)])
    return [sheets.toasted(0.4 * food.toast * food.is_meat).made_of(layer.material)], layer


def _fillet(food: Portion, area: Area) -> Filling:
    piece, size = samples(food, None, 1)[0], np.array([2.25 * area.half_x, 2.15 * area.half_y, 2.0])
    piece = piece.moved(z=-piece.z.min()).scaled(*size / np.ptp(piece.points, axis=0))
    return centred([piece]), Layer(food.flesh, 1.7, materials.COOKED_MEAT)


def _rounds(food: Portion, area: Area, seed: float) -> Filling:
    """Four slices of tomato or onion."""
    thickness, radius = 0.35 if food.named("onion") else 0.6, 0.6 * area.radius
    one = puck(radius, thickness, food.flesh, 0.12)
    one = one.painted(food.skin, ramp(one.radius, 0.84 * radius, 0.97 * radius)).made_of(materials.SKIN)
    turns = seed + np.arange(4) * np.pi / 2
    x, y = (area.half_x - 0.9 * radius) * np.cos(turns), 0.47 * area.half_y * np.sin(turns)
    return [one.moved(x[at], y[at], 0.06 * at) for at in range(4)], Layer(food.flesh, thickness + 0.1, materials.FLESH)


def _spoonful(top: Worktop, item: Item, area: Area) -> Filling:
    """A spread, or a heap of pieces that the bread presses flat."""
    mass = Blend.of([item])
    layer = Layer.of(item, 0.3 if not mass.pieces else 1.5 if item.grams > 250 else 0.7)
    bed = disc(area.scaled(0.9), 0.6 * layer.height, layer.colour) if mass.pieces else disc(area, 0.4, layer.colour)
    top.put(uneven(bed, 0.04, 2, seed_of(top)).made_of(layer.material))
    shower(top, mass, area.scaled(1.18), 1.5, 0.8)
    pressed = min(1.0, (layer.height + 0.5) / max(float(mesh.z.max()) for mesh in top.meshes))
    return [mesh.scaled(1, 1, pressed) for mesh in top.meshes], layer


def _filling(top: Worktop, item: Item, area: Area, is_alone: bool) -> Filling:
    if item.mixture:
        return _patty(top, item, area) if item.is_solid else _spoonful(top, item, area)
    food = Portion.of(item)
    shape = food.food.shape
    if shape == "mince":
        return _patty(top, item, area)
    if use_of(item) == "cheese":
        return _cheese(food, area, 0.85 if is_alone else 0.35)
    if food.food.group == "leafy" or (food.is_meat and shape in ("slice", "rasher", "sheet")):
        return _folds(food, area, seed_of(top))
    if food.is_meat and is_large(food):
        return _fillet(food, area)
    if shape in ("round", "bulb") and food.form in ("", "sliced") and food.size > 4:
        return _rounds(food, area, seed_of(top))
    return _spoonful(top, item, area)


def stack_fillings(top: Worktop, items: Sequence[Item], area: Area, level: float) -> tuple[list[Mesh], list[Layer]]:
    meshes, layers = [], []
    for number, item in enumerate(items):
        thing, layer = _filling(bench(top, number + 1), item, area, len(items) == 1)
        meshes += [mesh.moved(z=level) for mesh in thing]
        layers.append(layer)
        level += layer.height
    return meshes, layers
