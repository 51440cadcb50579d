"""Cakes, and whatever else is set in a tin and then cut."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish, is_bread
from engine.recipes.scene.dishes.finishes import decorate, rosettes, spread_on, swooshes, use_of
from engine.recipes.scene.dishes.shaping import (
    bench,
    floor_of,
    frame,
    is_in_tin,
    seed_of,
    slab,
    stand,
    swollen,
    tin_area,
    turned_on_lathe,
)
from engine.recipes.scene.dishes.slicing import (
    SMOOTH,
    SPONGE,
    Layer,
    Whole,
    leave_in_tin,
    outline_of,
    serve_round,
    serve_squares,
)
from engine.recipes.scene.dishes.tiers import CAKE_CRUST, crumb_of, stacked
from engine.recipes.scene.render.mesh import Mesh
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import puck
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

ROUND_TIN, SQUARE_TIN, LAYER_TIN = Area(9.5, 9.5), Area(9.6, 9.6, 16), Area(8.8, 8.8)
ROLLED_CAKES = "swiss roll|roulade|cake roll|roll cake|jelly roll|yule log|pumpkin roll"
_DEEPEST = 4.2
"""The height of a cake in a tin that is deeper than that."""


def _creams(dish: Dish) -> list[Item]:
    """A frosting that is used twice has its ingredients only once, so each name stands for its heaviest item."""
    creams = [item for item in (*dish.layers, *dish.coats, *dish.later) if use_of(item) in ("frosting", "glaze")]
    heaviest = {item.name: item for item in sorted(creams, key=lambda item: item.grams)}
    return [heaviest[item.name].but(position=item.entity.position) for item in creams]


def _side_frosting(top: Worktop, dish: Dish) -> Item | None:
    """What the recipe has spread on the sides. A finished layer cake has frosted sides unless its name says not."""
    creams = _creams(dish)
    coats = [item for item in creams if item.entity.position == "coating"]
    if not coats and top.setting.is_last and not dish.called("victoria|naked|shortcake|sandwich"):
        coats = [item for item in reversed(creams) if item.grams > 250 and use_of(item) == "frosting"]
    return coats[0] if coats else None


def _cream_slab(layer: Layer, seed: float) -> Mesh:
    """Swirled on top, and ridged round the side by the knife."""
    body = slab(LAYER_TIN, layer.height + 0.1, layer.colour, 0.45, 0, 72 if layer.height > 0.7 else 20)
    up = ramp(body.z, layer.height - 0.4, layer.height) * ramp(body.radius, 8.9, 8)
    body = swollen(body, (1 - up) * 0.075 * noise(body.points, (9, 9, 1.3), seed, 2))
    return layer.studded(spread_on(body, 0.7 * up * swooshes(body, seed)))


def _layer_cake(top: Worktop, dish: Dish) -> Whole:
    place, seed, creams, sides = bench(top), seed_of(top), _creams(dish), _side_frosting(top, dish)
    fillings = ([item for item in dish.layers if not is_bread(item) and item.grams > 60] or creams)[:2]
    is_assembled = sides or top.setting.is_last or not dish.layers
    storeys = int(np.clip(1 + sum(map(is_bread, dish.layers)), 2 if is_assembled else 1, 3))
    sponge = crumb_of(dish, 6.6 / max(storeys, 2))
    layers = [sponge, *[*(Layer.of(item, 1.1 / len(fillings)) for item in fillings), sponge] * (storeys - 1)]
    on_top = {item.name for item in (creams if storeys == 1 else dish.later)}
    icing = sides or next((item for item in reversed(creams) if item.name in on_top), None)
    if icing:
        layers.append(Layer(Blend.of([icing]).colour, 0.8, SMOOTH))
    level = -0.1
    for layer in [replace(layers[-1], height=sum(layer.height for layer in layers))] if sides else layers:
        if layer is sponge:
            body = slab(LAYER_TIN, layer.height + 0.1, layer.colour, 0.45, 0, 20).roughened(0.04, 1.5, level)
            body = body.toasted(0.4 * dish.crust_toast).made_of(CAKE_CRUST.but(pores=0.4))
        else:
            body = _cream_slab(layer, seed)
        place.put(body.moved(z=level))
        level += layer.height
    body, outline, is_piped = place.meshes[-1], outline_of(place.meshes), sides and top.setting.is_last
    if is_piped:
        rosettes(place, layers[-1].colour, LAYER_TIN.radius - 1.5)
    rest = [item for item in dish.later if not icing or item.name != icing.name]
    decorate(place, body, rest, LAYER_TIN.scaled(0.66 if is_piped else 0.82), "dollop")
    return Whole(place.meshes, LAYER_TIN, layers, outline, replace(layers[-1], height=0.5) if sides else None)


def _bundt(top: Worktop, dish: Dish, radius: float, height: float) -> Whole:
    place, area = bench(top), Area(radius, radius)
    corners = [(0.2, 0), (0.23, 0.6), (0.36, 1.04), (0.68, 1.04), (0.94, 0.55), (1, 0)]
    body = turned_on_lathe(np.array(corners) * (radius, height), dish.colour, 84, 288)
    flutes = np.abs(np.sin(7 * body.angle)) ** 0.7 - 1
    body = swollen(body, 0.6 * flutes * ramp(body.radius, 0.25 * radius, 0.6 * radius))
    body = body.toasted(dish.crust_toast * (0.7 + 0.3 * flutes)).made_of(CAKE_CRUST)
    place.put(body)
    outline = outline_of([body])
    decorate(place, body, dish.toppings, area.scaled(0.72), "dip")
    return Whole(place.meshes, area, [crumb_of(dish, height)], outline, toast=0.6 * dish.crust_toast)


def rolled_cake(top: Worktop, dish: Dish) -> None:
    """A log that shows its spiral, with a slice lying before it once it is served."""
    place, (area, level), radius, seed = bench(top), floor_of(top), 4.2, seed_of(top)
    filling = next(iter(_creams(dish)), None)
    cream = Blend.of([filling]).colour if filling else dish.colour**2

    def length_of(length: float) -> list[Mesh]:
        body = puck(radius, length, dish.colour, 0.15, 0, 64, 140)
        is_end, turns = (
            body.z > length - 0.05,
            np.sin(3.9 * body.radius + body.angle + 0.15 * noise(body.points, 2, seed)),
        )
        end = body.painted(cream, ramp(turns, 0.15, 0.4) * ramp(body.radius, radius - 0.4, radius - 0.6))
        side = body.toasted(0.35 * dish.crust_toast * ~is_end).where(body.radius > radius - 0.25)
        return [side.made_of(CAKE_CRUST), end.where(is_end).made_of(SPONGE.but(pores=0.25, bump=0.15))]

    place.put(*(mesh.turned(pitch=np.pi / 2).moved(-8, 0, 0.95 * radius) for mesh in length_of(16)))
    outside = [item for item in dish.toppings if not filling or item.name != filling.name]
    decorate(place, place.meshes[0], outside, Area(7.4, 2.4, 6), "dollop")
    scale = area.radius / 11.5
    stand(top, place.meshes, area.x - 2.4 * scale, area.y + 2.6 * scale, level, scale, -0.9)
    if dish.is_cut or top.is_served:
        stand(top, length_of(1.8), area.x + 6.2 * scale, area.y - 4.6 * scale, level + 0.5, 0.85 * scale)
    frame(top, 34)


def _in_tin(top: Worktop, dish: Dish) -> None:
    vessel = top.vessel
    top.elevation = min(top.elevation, 48)
    if dish.called("bundt") and vessel.squareness < 3 and len(vessel.cups) == 1:
        leave_in_tin(top, _bundt(top, dish, vessel.radius - 0.2, 5.6), False)
        return
    height = min((0.7 if dish.later else 0.85) * vessel.depth, _DEEPEST)
    height *= 0.8 if dish.kind in ("brownies", "bars", "frittata") else 1
    is_cup = len(vessel.cups) > 1 or vessel.radius < 7
    lift = max(0.85 * vessel.depth - _DEEPEST, 0) if is_cup else 0
    leave_in_tin(top, stacked(top, dish, tin_area(top), height), dish.is_cut, lift)


def cake(top: Worktop, dish: Dish) -> None:
    if is_in_tin(top):
        _in_tin(top, dish)
    elif dish.called(ROLLED_CAKES) and (dish.layers or dish.later) and (dish.form or top.is_served):
        rolled_cake(top, dish)
    elif top.setting.vessel == "baking sheet" and dish.kind != "layer cake" and not dish.is_cut:
        stand(top, stacked(top, dish, top.area.inset(0.2), 2.2).meshes, 0, 0, top.vessel.floor)
    elif dish.kind in ("brownies", "bars") or dish.called("sheet|bars|squares|slice|tres leches|poke|tray"):
        whole = stacked(top, dish, SQUARE_TIN, 3.4 if dish.kind == "cake" else 2.8)
        if dish.is_cut or top.is_served:
            serve_squares(top, whole)
        else:
            area, level = floor_of(top)
            stand(top, whole.meshes, area.x, area.y, level, 0.88 * area.radius / SQUARE_TIN.radius)
    elif dish.kind == "cake" and dish.called("bundt|angel food|chiffon"):
        serve_round(top, _bundt(top, dish, 9.8, 7.4), dish.is_cut)
    elif dish.kind == "layer cake" or (dish.kind == "cake" and _is_layered(top, dish)):
        serve_round(top, _layer_cake(top, dish), dish.is_cut)
    else:
        serve_round(top, stacked(top, dish, ROUND_TIN, 2.8 if dish.kind == "frittata" else 4.8), dish.is_cut)


def _is_layered(top: Worktop, dish: Dish) -> bool:
    """Whether a plain cake has its sides frosted, or has so much frosting that it must have."""
    sides = _side_frosting(top, dish)
    return sides is not None and (sides.entity.position == "coating" or sides.grams > 600 or dish.called("layer"))


def frittata(top: Worktop, dish: Dish) -> None:
    """Eggs that are poured over vegetables run between them, so it has one layer."""
    poured = [item for item in dish.layers if use_of(item) != "cheese"]
    base = Item(dish.base.entity, (*dish.base.parts, *(item.but(position="mixed") for item in poured)))
    cake(top, replace(dish, base=base, layers=tuple(item for item in dish.layers if item not in poured)))
