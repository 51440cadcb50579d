"""Layers in a dish: casseroles, lasagnas, crumbles and parfaits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.breads import bun
from engine.recipes.scene.dishes.cakes import is_in_tin
from engine.recipes.scene.dishes.cookies import lump
from engine.recipes.scene.dishes.dish import Dish, in_group, is_bread, made_of, mixture_of
from engine.recipes.scene.dishes.finishes import decorate, studs, use_of
from engine.recipes.scene.dishes.pies import spread_filling
from engine.recipes.scene.dishes.shaping import bench, fit_in, floor_of, frame, seed_of, slab, stand, tin_area
from engine.recipes.scene.dishes.slicing import Layer, Whole, leave_in_tin, outline_of
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.render.mesh import blend, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.spoonfuls import crumbs
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

PASTA, CHEESE = rgb("f0d48e"), rgb("f8e0a0")


def _is_sheet(item: Item) -> bool:
    return bool(
        item.food and not item.mixture and item.food.shape in ("sheet", "flatbread") and not in_group(item, "meat")
    )


def _contents(dish: Dish) -> list[Item]:
    return [mixture_of(dish.base.parts) if dish.base.parts else dish.base, *dish.layers, *dish.later]


def _cheese(top: Worktop, item: Item, area: Area, is_baked: bool) -> None:
    if is_baked and item.entity.doneness and "feta" not in item.name:
        colour = blend(Blend.of([item]).colour, CHEESE, 0.5)
        masses.melted_cheese(
            top,
            colour,
            area.scaled(1.06),
            TOAST.get(item.entity.doneness, 0.3),
            0.76 if item.grams > 70 and area.half_x > 9 else 0.56,
        )
    else:
        toppings.put_on(top, [item], [area])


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
    (centres, room), level = (
        area.places(7 if area.squareness < 3 else 12) if area.radius > 6 else area.places(1),
        top.level(area),
    )
    for number, (x, y) in enumerate(centres):
        lump = bun(top, made_of(item).colour, 0.7 * toast, 0.95 * room, 0.55 * room).roughened(0.2, 2.4, number, 3)
        top.put(lump.made_of(materials.CRUST.but(bump=0.2, cracks=0.6 * toast)).turned(number).moved(x, y, level - 0.2))


def _as_pieces(item: Item) -> Item:
    """A dish that is cut up to go into another, as a stale loaf may be, shows as cubes of bread."""
    if item.mixture and item.is_solid:
        return Item(replace(item.entity, name="bread", form="chunks", grams=item.grams))
    return Item(item.entity, tuple(map(_as_pieces, item.parts)))


def _top_with(top: Worktop, dish: Dish, items: Sequence[Item], area: Area, level: float) -> None:
    """Draw the highest layer that hides all those under it, and then the rest."""
    total = sum(item.grams for item in items)
    hiding = [
        at
        for at, item in enumerate(items)
        if item.grams > 0.11 * total
        and use_of(item) in ("glaze", "frosting", "pieces")
        and item not in dish.later
        and not _is_sheet(item)
    ]
    last = hiding[-1] if hiding else 0
    if dish.kind == "crumble":
        last = 0
    bed = items[last]
    if dish.kind == "lasagna" and dish.is_cooked and hiding:  # The sauce bubbles up round the cheese.
        bed = min((items[at] for at in hiding), key=lambda item: (use_of(item) != "glaze", Blend.of([item]).colour[2]))
    is_poured = (
        use_of(bed) != "pieces"
        and dish.kind == "casserole"
        and not any(word in bed.name for word in ("mash", "potato", "batter"))
    )
    if (
        last and dish.kind != "lasagna" and (is_poured or use_of(bed) == "pieces")
    ):  # A sauce sinks between the pieces under it.
        bed = mixture_of(
            [item for item in items[: last + 1] if not _is_sheet(item) and use_of(item) != "cheese"] or [bed]
        )
    spread_filling(top, _as_pieces(bed), area, level, least_cover=1.1 * (dish.kind != "lasagna"))
    for item in items[last + 1 :]:
        use, inner = use_of(item), area.inset(0.5)
        if _is_sheet(item) and dish.kind == "lasagna":
            if item is items[-1] and not dish.is_cooked:
                _sheets(top, area)
        elif use == "cheese":
            _cheese(top, item, inner, dish.is_cooked)
        elif dish.kind == "crumble" and item not in dish.later and item.grams > 100 and not dish.called("cobbler"):
            crumbs(
                top,
                replace(Blend.of([item]), consistency="crumbs", doneness="baked" * dish.is_cooked),
                inner.inset(0.3),
            )
        elif item.mixture and (is_bread(item) or item.mixture.name == "batter"):
            _cobbles(top, item, inner, dish.toast)
        elif use == "crumbs":
            fine = replace(Blend.of([item]), colour=rgb("d9a552" if dish.is_cooked else "e8d2a0"))
            masses.dusting(top, fine.colour, inner, 0.22, 0.5) if item.grams < 130 else crumbs(top, fine, inner)
        elif use == "glaze" and dish.kind == "lasagna":
            masses.mound(top, Blend.of([item]), inner, 0.35, 0.02)
        elif use == "glaze" and item in dish.later and top.setting.is_last:
            masses.drizzle(top, Blend.of([item]), inner, 0.3)
        elif use != "wash":
            toppings.put_on(top, [item], [inner])


def _fruit_in(item: Item) -> float:
    return sum(each.grams for each in item.walk() if in_group(each, "fruit"))


def casserole(top: Worktop, dish: Dish) -> None:
    items = _contents(dish)
    if dish.kind == "crumble" and len(items) > 1:
        # The fruit is drawn under the topping, which rises over it even where it went in first.
        fruits = [item for item in items if item not in dish.later and _fruit_in(item) > 0.4 * item.grams]
        rest = [item for item in items if item not in fruits]
        items = [mixture_of(fruits), *rest] if fruits else items
    if is_in_tin(top) and dish.kind == "lasagna" and top.setting.is_last:
        place, area = bench(top), tin_area(top)
        layers = _layers_of_lasagna(items, 0.26 * min(top.vessel.depth, 5.5))
        _top_with(place, dish, items, area, sum(layer.height for layer in layers))
        leave_in_tin(top, Whole(place.meshes, area, layers, outline_of(place.meshes[:1])), False)
        top.elevation = 46
    elif is_in_tin(top) or top.setting.vessel == "serving bowl":
        level = min(0.72 * top.vessel.depth, top.fill_level(sum(item.grams for item in items)) + 0.3)
        area = top.vessel.area(top.vessel.floor + level + 0.2)
        _top_with(top, dish, items, area, top.vessel.floor + level)
    elif dish.kind == "lasagna":
        _portion_of_lasagna(top, dish, items)
    else:  # Spoonfuls cannot be told apart on a plate, so it is a low heap.
        place, (floor, level) = bench(top), floor_of(top)
        _top_with(place, dish, items, Area(8.5, 8.5), 0.0)
        heaped = [mesh.moved(z=3.2 * ramp(mesh.radius, 9.5, 0) - 0.1) for mesh in place.meshes]
        stand(top, heaped, floor.x, floor.y, level, floor.radius / 9.4)
        frame(top, 44)


def _layers_of_lasagna(items: Sequence[Item], storey: float) -> list[Layer]:
    """Three sheets of pasta, each under the two heaviest fillings."""
    fillings = sorted((item for item in items if not _is_sheet(item)), key=lambda item: -item.grams)[:2]
    between = [Layer.of(item, 0.8 * storey / len(fillings)) for item in fillings]
    return [Layer(PASTA, 0.2 * storey, materials.PASTA), *between] * 3


def _portion_of_lasagna(top: Worktop, dish: Dish, items: Sequence[Item]) -> None:
    place, (floor, level), seed = bench(top), floor_of(top), seed_of(top)
    area, height = Area(6.2, 5.2, 9), 0.0
    for layer in _layers_of_lasagna(items, 1.65):
        is_pasta = layer.material is materials.PASTA
        tier = slab(area.inset(0 if is_pasta else 0.2), layer.height + 0.15, layer.colour, 0.3, 0, 22).moved(z=height)
        tier = tier.roughened(0.03 if is_pasta else 0.14, 1.0, seed + height).grained()
        sag = 0.13 * noise(tier.points * (1, 1, 0), 3, seed + height // 1.6) * ramp(height, 0, 1)
        place.put(layer.studded(tier.moved(z=sag)).made_of(layer.material))
        height += layer.height
    _top_with(place, dish, items, area.inset(0.15), height + 0.2)
    stand(top, place.meshes, floor.x, floor.y, level, floor.radius / 9, 0.6)
    frame(top, 32)


def parfait(top: Worktop, dish: Dish) -> None:
    """Bands that show through a glass."""
    items = _contents(dish)
    if top.vessel.finish != "glass":
        casserole(top, replace(dish, kind="parfait"))
        return
    place, area = bench(top), tin_area(top)
    bands = [item for item in items if item.grams > 60] or items[:1]
    bands = bands * 2 if len(bands) in (2, 3) else bands
    height = 0.8 * top.vessel.depth / len(bands)
    for number, item in enumerate(bands):
        layer = Layer.of(item, height)
        body = slab(area, height + 0.3, layer.colour, 0.1, 0, 20).moved(z=number * height)
        body = body.moved(z=0.14 * noise(body.points, 3, number) * bool(number)).scaled(
            1 - 0.004 * number, 1 - 0.004 * number, 1
        )
        place.put(layer.studded(body).made_of(layer.material))
    last = [item for item in items if item not in bands or (item is bands[-1] and use_of(item) == "pieces")]
    decorate(place, body, last, area.scaled(0.85), "dollop")
    fit_in(top, place.meshes)


def ice_cream(top: Worktop, dish: Dish) -> None:
    area, level = floor_of(top)
    radius = min(0.52 * area.radius, 4.2)
    level = max(level, top.vessel.rim - 1.3 * radius) if not top.vessel.is_flat else level
    for number, (x, y, z) in enumerate([(0.1, 0.95, 0), (-0.88, -0.5, 0), (0.88, -0.5, 0), (0, 0, 1.05)]):
        place = bench(top, number)
        scoop = lump(place, dish, 3.2, 0.06)
        frill = ramp(scoop.z, 2.2, 1.2) * (0.1 + 0.06 * noise(scoop.points, 0.9, number, 2))
        scoop = scoop.scaled(1 + frill, 1 + frill, 1).made_of(
            materials.CREAM.but(gloss=0.35, bump=0.2, cracks=0.5, scale=0.4)
        )
        thing = [scoop, *studs(place, scoop, dish.mix_ins, dish.base.grams, 0.8)]
        stand(top, thing, area.x + x * radius, area.y + y * radius, level + z * radius, radius / 3.3)
    top.tops, top.elevation = [Area(1.4 * radius, 1.4 * radius, x=area.x, y=area.y)], min(top.elevation, 40)
    toppings.put_on(top, dish.toppings)
