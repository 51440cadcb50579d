"""Fillings stacked between bread: burgers and sandwiches."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.breads import bun
from engine.recipes.scene.dishes.dish import Dish, in_group, is_bread, warmed
from engine.recipes.scene.dishes.finishes import coat_of, small_pieces, use_of
from engine.recipes.scene.dishes.fried import minced
from engine.recipes.scene.dishes.shaping import Thing, bench, floor_of, frame, seed_of, set_out, stand, uneven
from engine.recipes.scene.dishes.slicing import FAR, SPONGE, Layer, Whole, centred, outline_of
from engine.recipes.scene.pieces import batch, is_large, samples
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball, puck
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

MOST_LAYERS = 6


def _disc(area: Area, height: float, colour: np.ndarray, rings: int = 22) -> Mesh:
    return puck(area.half_y, height, colour, height / 2, 0, rings, 140, area.squareness, area.half_x - area.half_y)


def _ruffled(area: Area, colour: np.ndarray, depth: float, seed: float) -> Mesh:
    """A leaf of lettuce or a slice of ham, whose edge hangs out in folds."""
    sheet = _disc(area.scaled(1.12), 0.12, colour)
    out = ramp(area.reach(sheet.x, sheet.y), 0.6, 1.15)
    folds = np.sin(11 * sheet.angle + 2.2 * noise(sheet.points, 4, seed)) + 0.35 * noise(sheet.points, 0.9, seed)
    return uneven(sheet.moved(z=depth * (1 + out * folds)), 0.04, 2, seed).shaded(1.15 - 0.25 * out)


def _filling(top: Worktop, item: Item, area: Area, is_alone: bool) -> tuple[list[Mesh], Layer]:
    """One filling, on z = 0, and how it looks when cut through."""
    seed, mass, use = seed_of(top), Blend.of([item]), use_of(item)
    food = None if item.mixture else Portion.of(item)
    if (item.mixture and item.is_solid) or (food and food.food.shape == "mince"):
        made = Dish.of(top, "patties", item, []).cooked()
        thing = list(minced(top, made, uneven(_disc(area.scaled(1.02), 1.7, made.colour, 36), 0.02, 2, seed)))
        return thing, Layer(thing[0].colour.mean(0) * 0.7, 1.6, materials.COOKED_MEAT, rough=0.07)
    if food and use == "cheese":
        colour = blend(food.flesh, rgb("f7c451"), 0.3)
        sheet = masses.patch(replace(area.scaled(0.93), squareness=12), colour, 0.13).turned(
            0.7 * (area.squareness < 3 and area.half_x == area.half_y)
        )
        droop = np.maximum(area.reach(sheet.x, sheet.y) - 0.98, 0) * area.radius
        sheet = sheet.scaled(1 - 0.07 * droop, 1 - 0.07 * droop, 1).moved(z=0.3 - 0.9 * droop)
        return [
            sheet.made_of(materials.WAX.but(gloss=0.7)),
            _disc(area, 0.85 if is_alone else 0.3, colour).made_of(materials.WAX),
        ], Layer(colour, 0.85 if is_alone else 0.35, materials.WAX.but(gloss=0.75), rough=0.13)
    if food and food.food.group == "leafy":
        leaves = [
            _ruffled(area, food.skin, 0.32, seed + at).turned(np.pi * at).moved(z=0.15 * at).made_of(materials.LEAF)
            for at in range(2)
        ]
        return leaves, Layer(food.skin, 0.7, materials.LEAF, rough=0.12)
    if food and food.is_meat and food.food.shape in ("slice", "rasher", "sheet"):
        slices = [
            _ruffled(area.scaled(0.94), food.flesh, 0.2, seed + at)
            .moved(z=0.25 * at)
            .toasted(0.4 * food.toast)
            .made_of(materials.COOKED_MEAT)
            for at in range(2)
        ]
        return slices, Layer(food.flesh, 0.65, materials.COOKED_MEAT, rough=0.08)
    if food and food.is_meat and is_large(food):
        piece = samples(food, None, 1)[0]
        piece = piece.moved(*-piece.points.min(0)).scaled(
            *(2.25 * area.half_x, 2.15 * area.half_y, 2.0) / np.ptp(piece.points, axis=0)
        )
        return centred([piece]), Layer(food.flesh, 1.7, materials.COOKED_MEAT)
    if food and food.food.shape in ("round", "bulb") and food.form in ("", "sliced") and food.size > 4:
        thick = 0.6 if food.food.shape == "round" and "onion" not in item.name else 0.35
        one = puck(0.6 * area.radius, thick, food.flesh, 0.12)
        one = one.painted(food.skin, ramp(one.radius, 0.5 * area.radius, 0.58 * area.radius)).made_of(materials.SKIN)
        turns = seed + np.arange(4) * np.pi / 2
        discs = [
            one.moved((area.half_x - 0.55 * area.radius) * np.cos(turn), 0.47 * area.half_y * np.sin(turn), 0.06 * at)
            for at, turn in enumerate(turns)
        ]
        return discs, Layer(food.flesh, thick + 0.1, materials.FLESH)
    layer = Layer.of(item, 0.3 if not mass.pieces else 1.5 if item.grams > 250 else 0.7)
    top.put(
        uneven(
            _disc(
                area.scaled(0.9 if mass.pieces else 0.98), layer.height * (0.6 if mass.pieces else 1.3), layer.colour
            ),
            0.04,
            2,
            seed,
        ).made_of(layer.material)
    )
    coat = coat_of(mass)
    foods = [small_pieces(food) for food in mass.pieces]
    if foods:
        top.pile(
            *(batch(top, each, area.scaled(1.18), 1.5 * each.item.grams / mass.solids, coat, 0.8) for each in foods)
        )
    squash = min(1.0, (layer.height + 0.5) / max(float(mesh.z.max()) for mesh in top.meshes))
    return [mesh.scaled(1, 1, squash) for mesh in top.meshes], layer


def stack_fillings(top: Worktop, items: Sequence[Item], area: Area, level: float) -> tuple[list[Mesh], list[Layer]]:
    meshes, layers = [], []
    for number, item in enumerate(items):
        thing, layer = _filling(bench(top, number + 1), item, area, len(items) == 1)
        meshes += [mesh.moved(z=level) for mesh in thing]
        layers.append(layer)
        level += layer.height
    return meshes, layers


def _fillings(dish: Dish) -> list[Item]:
    fillings = dish.fillings
    if (
        fillings
        and fillings[0] not in dish.layers
        and 0 < len(fillings[0].parts) <= MOST_LAYERS
        and fillings[0].mixture
        and dish.kind == "burger"
    ):
        fillings = [
            *sorted(fillings[0].parts, key=lambda item: -item.grams),
            *fillings[1:],
        ]  # Listed together, but stacked.
    items = [
        item for item in (*fillings, *dish.later) if use_of(item) not in ("wash", "powder") or in_group(item, "egg")
    ]
    items = list({item.name: item for item in items if not in_group(item, "herb")}.values())
    kept = sorted(items, key=lambda item: -item.grams)[:MOST_LAYERS]
    return [item for item in items if item in kept]


def _is_closed(top: Worktop, dish: Dish) -> bool:
    return top.is_served or dish.is_cooked or bool(dish.form) or any(map(is_bread, (*dish.layers, *dish.later)))


def _in_bun(top: Worktop, dish: Dish, longer: float) -> Thing:
    area, colour = Area(5.1 + longer, 5.1 - 0.25 * longer, 2 + 0.2 * longer), dish.bread_colour
    heel = _disc(area, 1.7, colour)
    heel = heel.toasted(0.2 + 0.4 * ramp(heel.z, 1.6, 0.6)).made_of(materials.CRUST)
    meshes, layers = stack_fillings(top, _fillings(dish), area, 1.6)
    if not _is_closed(top, dish):
        return [heel, *meshes]
    crown = bun(top, colour, 0.95, 5.15, 3.7).scaled(area.half_x / 5.1, area.half_y / 5.1, 1)
    lid = [crown]
    if dish.kind == "burger" and not dish.called("slider"):
        place, random = outline_of(lid), top.random("sesame")
        x, y = area.scaled(0.82).spots((90,), random).T
        seed = ball((0.2, 0.11, 0.07), rgb("f6e8c4"), 4).made_of(materials.WAX)
        lid.append(
            join(
                [
                    seed.turned(random.uniform(0, 3)).moved(*at)
                    for at in zip(x, y, place.height(x, y) + 0.03, strict=True)
                ]
            )
        )
    level = 1.55 + sum(layer.height for layer in layers)
    return [heel, *meshes, *(mesh.turned(roll=-0.04).moved(z=level) for mesh in lid)]


def _between_slices(top: Worktop, dish: Dish) -> Whole:
    area, seed = Area(5.8, 5.8, 6), seed_of(top)
    crust = Portion.of(dish.bread).skin if dish.bread and not dish.bread.mixture else rgb("bf8846")
    toast = dish.toast or 0.7 * bool(dish.bread and dish.bread.entity.doneness in ("golden", "browned"))
    piece = puck(5.8, 1.35, dish.bread_colour, 0.25, 0, 40, 160, 6)
    reach = area.reach(piece.x, piece.y)
    piece = piece.toasted(toast * ramp(reach, 1.02, 0.9) * (0.62 + 0.12 * noise(piece.points, 2.5, seed, 3)))
    piece = (
        piece.painted(crust, ramp(reach, 0.93, 0.98))
        .roughened(0.05, 3, seed)
        .made_of(materials.CRUMB.but(gloss=0.35, bump=0.13, pores=0.4) if toast else materials.CRUMB)
    )
    meshes, layers = stack_fillings(top, _fillings(dish), area.scaled(0.97), 1.3)
    bread, level = Layer(warmed(dish.bread_colour) ** 1.2, 1.35, SPONGE), 1.25 + sum(layer.height for layer in layers)
    lid = [piece.moved(z=level)] * _is_closed(top, dish)
    return Whole([piece, *meshes, *lid], area, [bread, *layers, bread], outline_of(lid))


def sandwich(top: Worktop, dish: Dish) -> None:
    """Or a burger."""
    area, level = floor_of(top)
    bread = dish.bread.name if dish.bread else ""
    is_long = any(
        word in f"{bread} {dish.words}"
        for word in ("baguette", "hoagie", "sub ", "hot dog", "banh", "ciabatta", "french bread")
    )
    if dish.kind == "burger" or is_long or any(word in bread for word in ("bun", "roll", "muffin", "bagel")):
        count = 6 if dish.called("slider") else 1 if top.setting.vessel in ("plate", "cutting board", "counter") else 2
        thing = _in_bun(bench(top), dish, 4.5 * is_long)
        set_out(top, lambda _: thing, count, (7.8 if count == 1 else 5.6) + 2.5 * is_long, 0.4, 1.0)
        frame(top, 24 if count < 3 else 34, 0.62)
        return
    whole = _between_slices(top, dish)
    if not (_is_closed(top, dish) and (top.is_served or dish.is_cut or dish.form == "halved")):
        set_out(top, lambda _: whole.meshes, 2 if top.vessel.longer else 1, 7.2, 0.3)
        frame(top, 40)
        return
    half = whole.piece(np.array([(-FAR, -FAR), (FAR, FAR), (-FAR, FAR)]))
    half, height = centred([mesh.turned(-np.pi / 4) for mesh in half]), sum(layer.height for layer in whole.layers)
    scale = area.radius / 9.5
    stand(top, half, area.x, area.y - 0.5, level, scale, -0.2)
    stand(top, half, area.x + 0.4, area.y + 0.5, level + height * scale, scale, 0.22)
    frame(top, 26, 0.72)
