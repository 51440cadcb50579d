"""Layers that are baked in a dish: casseroles, lasagnas and crumbles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.breads import bun
from engine.recipes.scene.dishes.crusts import spread_filling
from engine.recipes.scene.dishes.dish import MELTED_CHEESE, Dish, in_group, is_bread, made_of, mixture_of, warmed
from engine.recipes.scene.dishes.finishes import use_of
from engine.recipes.scene.dishes.shaping import (
    bench,
    floor_of,
    frame,
    is_in_tin,
    seed_of,
    slab,
    stand,
    tin_area,
)
from engine.recipes.scene.dishes.slicing import Layer, Whole, leave_in_tin, outline_of
from engine.recipes.scene.portion import TOAST, Portion
from engine.recipes.scene.render.mesh import blend, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.spoonfuls import crumbs
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon.vessels import PLATES_AND_BOARD

PASTA = rgb("f0d48e")
MOST_TOPPINGS = 4


def _is_sheet(item: Item) -> bool:
    return in_group(item, "pasta", "pastry", "bread") and Portion.of(item).food.shape in ("sheet", "flatbread")


def contents(dish: Dish) -> list[Item]:
    """From the bottom up."""
    items = [mixture_of(dish.base.parts) if dish.base.parts else dish.base, *dish.layers]
    fruits = [
        item for item in items if sum(each.grams for each in item.walk() if in_group(each, "fruit")) > 0.4 * item.grams
    ]
    if dish.kind == "crumble" and fruits:  # A topping rises over the fruit, even where it went in first.
        items = [mixture_of(fruits), *(item for item in items if item not in fruits)]
    return [*items, *dish.later]


def _sheets(top: Worktop, area: Area) -> None:
    """Lasagna noodles side by side, with their ruffled edges."""
    level = top.level(area) + 0.45
    for y in np.array([-0.63, 0, 0.63]) * area.half_y:
        half = 0.94 * area.half_x * (1 - abs(y / area.half_y * 1.3) ** area.squareness) ** (1 / area.squareness)
        sheet = masses.patch(Area(half, 0.3 * area.half_y, 30), PASTA)
        ruffles = 0.2 * np.sin(4.5 * sheet.x) * ramp(np.abs(sheet.y), 0.17 * area.half_y, 0.3 * area.half_y)
        top.put(sheet.moved(0, y, level + ruffles).made_of(materials.PASTA))


def _cobbles(top: Worktop, item: Item, area: Area, toast: float) -> None:
    """Spoonfuls of dough."""
    centres, room = area.places(1 if area.radius < 6 else 7 if area.squareness < 3 else 12)
    level, material = top.level(area) - 0.2, materials.CRUST.but(bump=0.2, cracks=0.6 * toast)
    cobble = bun(top, warmed(made_of(item).colour), 0.7 * toast, 0.95 * room, 0.55 * room).made_of(material)
    for number, (x, y) in enumerate(centres):
        top.put(cobble.roughened(0.2, 2.4, number, 3).turned(number).moved(x, y, level))


def _as_pieces(item: Item) -> Item:
    """A dish that is cut up to go into another, as a stale loaf may be, shows as cubes of bread."""
    if item.mixture and item.is_solid:
        return Item(replace(item.entity, name="bread", form="chunks", grams=item.grams))
    return Item(item.entity, tuple(map(_as_pieces, item.parts)))


def _bed(dish: Dish, items: Sequence[Item]) -> tuple[Item, Sequence[Item]]:
    """The highest layer that hides all those under it, and the items over that."""
    least = 0.11 * sum(item.grams for item in items)
    hiding = [item for item in items if item.grams > least and item not in dish.later and not _is_sheet(item)]
    hiding = [item for item in hiding if use_of(item) in ("glaze", "frosting", "pieces")]
    if dish.kind == "crumble" or not hiding:
        return items[0], items[1:]
    bed = hiding[-1]
    end = 1 + max(at for at, item in enumerate(items) if item is bed)
    is_firm = any(word in bed.name for word in ("mash", "potato", "batter"))
    if dish.kind == "lasagna" and dish.is_cooked:  # The reddest sauce bubbles up round the cheese.
        bed = min(hiding, key=lambda item: (use_of(item) != "glaze", Blend.of([item]).colour[2]))
    elif dish.kind == "casserole" and end > 1 and not (is_firm and use_of(bed) != "pieces"):
        # A sauce sinks between the pieces under it.
        bed = mixture_of([item for item in items[:end] if not _is_sheet(item) and use_of(item) != "cheese"])
    return bed, items[end:]


def _topping(top: Worktop, dish: Dish, item: Item, area: Area) -> None:
    mass, use, is_later = Blend.of([item]), use_of(item), item in dish.later
    if use == "cheese" and dish.is_cooked and item.entity.doneness and "feta" not in item.name:
        colour, toast = blend(mass.colour, MELTED_CHEESE, 0.5), TOAST.get(item.entity.doneness, 0.3)
        masses.melted_cheese(
            top, colour, area.scaled(1.06), toast, 0.76 if item.grams > 70 and area.half_x > 9 else 0.56
        )
    elif dish.kind == "crumble" and not is_later and item.grams > 100 and not dish.called("cobbler"):
        crumbs(top, replace(mass, consistency="crumbs", doneness="baked" if dish.is_cooked else ""), area.inset(0.3))
    elif item.mixture and (is_bread(item) or item.mixture.name == "batter"):
        _cobbles(top, item, area, dish.toast)
    elif use == "crumbs" and item.grams < 130:
        masses.dusting(top, rgb("d9a552" if dish.is_cooked else "e8d2a0"), area, 0.22, 0.5)
    elif use == "crumbs":
        crumbs(top, mass, area)
    elif use == "glaze" and dish.kind == "lasagna" and not top.setting.is_last:
        masses.mound(top, mass, area, 0.35, 0.02)
    elif use == "glaze" and top.setting.is_last:
        masses.drizzle(top, mass, area, 0.3)
    elif use == "powder" and "cocoa" in item.name:  # Sifted on until it hides the cream.
        top.meshes[:] = [mesh.painted(mass.colour, 0.93).made_of(materials.POWDER) for mesh in top.meshes]
    elif use != "wash":
        toppings.put_on(top, [item], [area])


def _surface(top: Worktop, dish: Dish, area: Area, level: float) -> None:
    """All that can be seen from above."""
    bed, over = _bed(dish, contents(dish))
    spread_filling(top, _as_pieces(bed), area, level, least_cover=0 if dish.kind == "lasagna" else 1.1)
    for item in over[-MOST_TOPPINGS:]:
        if not _is_sheet(item):
            _topping(top, dish, item, area.inset(0.5))
        elif item is over[-1] and dish.kind == "lasagna" and not dish.is_cooked:
            _sheets(top, area)


def casserole(top: Worktop, dish: Dish) -> None:
    vessel = top.vessel
    if not vessel.is_flat:
        level = min(
            vessel.floor + 0.72 * vessel.depth, top.fill_level(sum(item.grams for item in contents(dish))) + 0.9
        )
        _surface(top, dish, vessel.area(level + 0.2), level)
        return
    place, (floor, level) = bench(top), floor_of(top)
    _surface(place, dish, Area(8.5, 8.5), 0.0)
    heaped = [mesh.moved(z=3.2 * ramp(mesh.radius, 9.5, 0) - 0.1) for mesh in place.meshes]
    stand(top, heaped, floor.x, floor.y, level, floor.radius / 9.4)
    frame(top, 44)


def _layers_of_lasagna(dish: Dish, storey: float) -> list[Layer]:
    """Three sheets of pasta, each under the two heaviest fillings."""
    fillings = sorted((item for item in contents(dish) if not _is_sheet(item)), key=lambda item: -item.grams)[:2]
    between = [Layer.of(item, 0.8 * storey / len(fillings)) for item in fillings]
    return [Layer(PASTA, 0.2 * storey, materials.PASTA), *between] * 3


def _portion_of_lasagna(top: Worktop, dish: Dish) -> None:
    place, (floor, level), seed = bench(top), floor_of(top), seed_of(top)
    area, height = Area(6.2, 5.2, 9), 0.0
    for layer in _layers_of_lasagna(dish, 1.65):
        is_pasta = layer.material is materials.PASTA
        tier = slab(area.inset(0 if is_pasta else 0.2), layer.height + 0.15, layer.colour, 0.3, 0, 22).moved(z=height)
        tier = tier.roughened(0.03 if is_pasta else 0.14, 1.0, seed + height).grained()
        sag = 0.13 * noise(tier.points * (1, 1, 0), 3, seed + height // 1.6) * ramp(height, 0, 1)
        place.put(layer.studded(tier.moved(z=sag)).made_of(layer.material))
        height += layer.height
    _surface(place, dish, area.inset(0.15), height + 0.2)
    stand(top, place.meshes, floor.x, floor.y, level, floor.radius / 9, 0.6)
    frame(top, 32)


def lasagna(top: Worktop, dish: Dish) -> None:
    """Once it is served, its layers show."""
    if top.setting.vessel in PLATES_AND_BOARD:
        _portion_of_lasagna(top, dish)
    elif is_in_tin(top) and top.setting.is_last:
        place, area, layers = bench(top), tin_area(top), _layers_of_lasagna(dish, 0.26 * min(top.vessel.depth, 5.5))
        _surface(place, dish, area, sum(layer.height for layer in layers))
        leave_in_tin(top, Whole(place.meshes, area, layers, outline_of(place.meshes[:1])), False)
        top.elevation = 46
    else:
        casserole(top, dish)
