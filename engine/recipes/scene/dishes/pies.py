"""Pastry with a filling: empty crusts, open tarts, covered pies and pizzas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.cakes import BISCUIT, is_in_tin
from engine.recipes.scene.dishes.dish import Dish, in_group, is_bread, made_of, mixture_of
from engine.recipes.scene.dishes.doughs import spread_over
from engine.recipes.scene.dishes.finishes import decorate, spread_on, sprinkle, strew, swooshes, use_of
from engine.recipes.scene.dishes.shaping import bench, fit_in, floor_of, frame, seed_of, slab, stand, tin_area, uneven
from engine.recipes.scene.dishes.slicing import (
    SMOOTH,
    Layer,
    Whole,
    filling_colour,
    leave_in_tin,
    outline_of,
    serve_round,
    wedge,
)
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.render.mesh import Mesh, blend, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import lathe, resampled, smoothed, tube
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Entity, Item, walk

_PLAIN_PIZZA = [Item(Entity(name, "", "", doneness="baked", grams=120)) for name in ("tomato sauce", "mozzarella")]
"""For a recipe that leaves the toppings to the cook."""
PASTRY_CRUST = materials.CRUST.but(gloss=0.3, bump=0.16)


def _is_crumb_crust(dish: Dish) -> bool:
    return dish.has("graham", "biscuit", "cookie", "cracker", "oreo", "digestive", "pretzel", "wafer", "gingersnap")


def _pastry_colour(dish: Dish) -> Array:
    if _is_crumb_crust(dish):
        return rgb("33221c") if dish.has("oreo", "chocolate cookie", "chocolate wafer") else BISCUIT
    return dish.colour if dish.kind == "crust" and dish.body.grams_of("flour") else dish.bread_colour


def _shell(top: Worktop, dish: Dish, area: Area, height: float) -> Mesh:
    """A case with a crimped rim."""
    radius, seed, is_crumb = area.half_y, seed_of(top), _is_crumb_crust(dish)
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
    body = lathe(path, _pastry_colour(dish), 260, area.squareness, area.half_x - area.half_y)
    rim = ramp(body.z, height - 0.5, height + 0.5 * lip)
    crimps = np.cos(2 * round(1.1 * radius + 2) * body.angle) * rim * (not is_crumb)
    body = body.scaled(1 + 0.2 * crimps / radius, 1 + 0.2 * crimps / radius, 1).moved(z=0.2 * lip * crimps)
    body = body.roughened(0.09 if is_crumb else 0.035, 0.9 if is_crumb else 2, seed)
    browning = 0.16 + 0.24 * rim + 0.14 * crimps + 0.07 * noise(body.points, 3, seed, 2)
    if is_crumb:
        return body.made_of(materials.CRUMB_COATING)
    return body.toasted(dish.toast * browning).made_of(PASTRY_CRUST if dish.is_cooked else materials.DOUGH)


def spread_filling(
    top: Worktop, item: Item, area: Area, level: float, thickness: float = 0.0, least_cover: float = 0.0
) -> Mesh:
    """A level layer that reaches the edges, with its pieces on top."""
    mass, seed = Blend.of([item]), seed_of(top)
    if mass.dishes and not mass.pieces:
        mass = made_of(mass.dishes[0])
    share, toast = mass.solids / (mass.mass + mass.solids + 1e-6), TOAST.get(item.entity.doneness, 0)
    body = masses.patch(area, filling_colour(mass) ** (1 + 0.4 * toast))
    reach = area.reach(body.x, body.y)
    is_mash = mass.name == "mash"
    is_whipped = is_mash or mass.consistency == "whipped" or (use_of(item) == "frosting" and not toast and share < 0.1)
    marks = swooshes(body, seed, 0.9) * (
        1 + (thickness > 0 or is_mash) if is_whipped else 0.05 if toast else 0.25
    ) + 0.06 * share * noise(body.points, 1.4, seed, 2)
    body = body.moved(z=level + thickness * np.sqrt(ramp(reach, 1, 0.45)))
    marks *= ramp(reach, 1, 0.88)
    patches = (
        ramp(marks, -0.1, 0.55) * 1.5
        if is_whipped
        else 0.5 * ramp(reach, 0.6, 1) + 0.25 * ramp(noise(body.points, 2.5, seed, 3), 0, 2)
    )
    body = body.toasted(toast * (0.05 + patches) * min(1, 0.3 + 1.3 * mass.colour[1]))
    body = (
        spread_on(body, marks)
        if is_whipped
        else body.moved(z=marks).made_of(SMOOTH.but(gloss=0.72, bump=0.04 + 0.1 * share))
    )
    top.put(body.made_of(mass.seasoned(body.material)))
    strew(top, mass, area, least_cover)
    return body


def _lid(top: Worktop, dish: Dish, area: Area, level: float, is_lattice: bool) -> list[Mesh]:
    seed, colour = seed_of(top), dish.bread_colour
    material = PASTRY_CRUST.but(gloss=0.55) if dish.is_cooked else materials.DOUGH
    if not is_lattice:
        body = slab(area, 0.5, colour, 0.25, 0.17 * area.radius, 72)
        slit = body.radius * np.abs(np.sin(2.5 * body.angle + 0.6)) / 2.5
        vents = ramp(slit - 0.3 * ramp(np.abs(body.radius / area.radius - 0.36), 0.19, 0.02), 0.02, -0.12)
        lumps = noise(body.points, 3.2, seed, 3)
        body = body.moved(z=level + 0.12 * lumps - 0.5 * vents).painted(colour**3 * 0.25, vents)
        return [body.toasted(dish.toast * (0.38 + 0.12 * lumps)).made_of(material)]
    strips, step = [], area.radius / 2.9
    for way in range(2):
        for number in range(-2, 3):
            half = (
                np.sqrt(max(area.radius**2 - (number * step) ** 2, 1))
                if area.squareness < 3
                else (area.half_x, area.half_y)[way]
            )
            along = np.linspace(-half, half, 70)
            weave = np.cos(np.pi * (along / step + number + way))
            z = level + 0.2 * weave + 0.7 * ramp(np.abs(along), half, 0.5 * half)
            strip = tube(np.column_stack([along, 0 * along + number * step, z]), 0.3 * step, colour, 16, 0.22, 3.5)
            strip = strip.toasted(dish.toast * (0.45 + 0.16 * weave.repeat(16))).turned(way * np.pi / 2)
            strips.append(
                strip.roughened(0.04, 2, seed).grained().turned(0.5 * (area.squareness < 3)).made_of(material)
            )
    return strips


def _set_in_egg(items: Sequence[Item]) -> Item:
    """Most of a quiche's filling is hidden in its custard, and does not colour it."""
    foods = [each for each in walk(items) if not each.parts]
    if not any(in_group(food, "egg") for food in foods):
        return mixture_of(items)
    custard = [food for food in foods if in_group(food, "egg", "dairy")]
    pieces = [food.item for food in Blend.of(items).pieces]
    share = 0.25 * sum(food.grams for food in custard) / (sum(food.grams for food in pieces) + 1)
    whole = mixture_of([*custard, *(food.but(grams=food.grams * min(share, 1)) for food in pieces)])
    return whole.but(doneness=items[-1].entity.doneness)


def _filled(top: Worktop, dish: Dish, area: Area, height: float) -> Whole:
    place = bench(top)
    shell = _shell(place, dish, area, height)
    place.put(shell)
    solid, inner = [shell], area.inset(min(0.8, 0.1 * area.radius))
    added = [
        item for item in (*(dish.fillings if dish.kind != "crust" else dish.layers), *dish.later) if not is_bread(item)
    ]
    most = max((item.grams for item in added), default=0)
    thick = [
        item for item in added if item.grams > 0.22 * most and use_of(item) not in ("powder", "cheese") and most > 60
    ]
    is_covered = dish.kind == "pie" and (any(map(is_bread, dish.layers)) or (dish.is_cooked and not dish.called(_OPEN)))
    layers = [Layer(_pastry_colour(dish) * (0.9, 0.75, 0.5), 0.55, materials.CRUMB_COATING)]
    whipped = [item for item in thick[1:] if Blend.of([item]).consistency == "whipped"][-1:]
    poured = [item for item in thick if item not in whipped]
    if dish.kind == "quiche" and poured:
        poured = [_set_in_egg(poured)]
    is_latticed = dish.called(_LATTICED)
    body, total = shell, sum(item.grams for item in poured)
    if poured:
        layers += [Layer.of(item, (height - 0.8) * item.grams / total) for item in poured]
        if is_latticed or not is_covered:
            body = spread_filling(place, poured[-1], inner, height - 0.3 - 0.4 * is_covered)
            solid.append(body)
    for item in whipped:
        body = spread_filling(place, item, inner.inset(0.5), height - 0.2, 0.22 * area.radius)
        solid.append(body)
        layers.append(Layer.of(item, 0.2 * area.radius))
    if is_covered:
        lid = _lid(place, dish, inner, height + 0.1, is_latticed)
        place.put(*lid)
        solid += lid[:1] * (len(lid) == 1)
        layers += [replace(layers[0], height=0.4)] * (len(lid) == 1)
    rest = [
        item
        for item in added
        if item not in thick and (item in dish.later or (not is_covered and item.entity.position != "inside"))
    ]
    decorate(place, body, rest, inner.scaled(0.8), "dollop")
    return Whole(place.meshes, area.inset(0.1), layers, outline_of(solid), replace(layers[0], height=0.8))


_OPEN = "pumpkin|pecan|cream|custard|lime|lemon|chess|chocolate|meringue|sweet potato|banoffee|peanut|fudge|coconut"
_LATTICED = "lattice|apple|cherry|berry|blueberry|blackberry|peach|rhubarb|strawberry"


def pie(top: Worktop, dish: Dish) -> None:
    """Covered or open, or a crust that is still empty."""
    if dish.kind == "crust" and dish.called("pizza|flatbread"):
        pizza(top, dish)
    elif (
        is_in_tin(top)
        and dish.kind == "crust"
        and top.setting.vessel in ("baking dish", "cake pan", "loaf pan")
        and not dish.called("pie$|tart|quiche")
    ):
        _base(top, dish)
    elif is_in_tin(top):
        height = min(top.vessel.depth, 4.2)
        whole = _filled(top, dish, tin_area(top), height)
        is_empty = len(whole.layers) == 1
        fit_in(top, whole.meshes, top.vessel.depth - height) if is_empty else leave_in_tin(
            top, whole, dish.is_cut, top.vessel.depth - height
        )
    elif dish.called("tartlet|tarts|mini |bites|cups"):
        area, level = floor_of(top)
        thing, (centres, room) = _filled(top, dish, Area(4.5, 4.5), 1.8).meshes, area.places(5)
        for number, (x, y) in enumerate(centres):
            stand(top, thing, x, y, level, room / 4.9, number)
        frame(top, 44)
    else:
        serve_round(
            top,
            _filled(top, dish, Area(10, 10), 2.2 if dish.called("galette|tart\\b") and not dish.called("pie") else 3.2),
            dish.is_cut,
        )


def _base(top: Worktop, dish: Dish) -> None:
    """Pressed over the floor of a tin, with whatever has been spread on it."""
    place, area = bench(top), tin_area(top)
    body = slab(area, 1.2, _pastry_colour(dish), 0.2)
    body = body.moved(
        z=0.05 * noise(body.points, 2.5, seed_of(top), 3) + 0.5 * ramp(area.reach(body.x, body.y), 0.88, 1)
    )
    browning = dish.crust_toast * (0.25 + 0.3 * ramp(area.reach(body.x, body.y), 0.6, 1))
    place.put(
        body.toasted(browning).made_of(
            materials.CRUMB_COATING.but(bump=0.5 if _is_crumb_crust(dish) else 0.2, mottle=0.07)
        )
    )
    added, level = [*dish.layers, *dish.later], 1.4
    for item in added:
        if item.grams > 150 and use_of(item) not in ("crumbs", "powder", "wash"):
            level = min(level + 0.9, top.vessel.depth - 0.4)
            body = spread_filling(place, item, area, level)
        else:
            decorate(place, body, [item], area.inset(0.6), "dollop")
    fit_in(top, place.meshes)


def pizza(top: Worktop, dish: Dish) -> None:
    place, seed, area = bench(top), seed_of(top), Area(12, 12)
    puff = 1.5 if dish.is_cooked else 0.9
    corners = [
        (0, 0.5),
        (6, 0.5),
        (9.6, 0.5),
        (10.2, 0.6),
        (10.6, puff + 0.2),
        (11.9, puff + 0.2),
        (12.2, 0.3),
        (11.8, 0),
    ]
    base = lathe(resampled(smoothed(corners, 3), 90), dish.bread_colour, 200)
    rim, blisters = ramp(base.z, 0.5, puff), noise(base.points, 2, seed, 2)
    base = uneven(base.moved(z=0.13 * rim * blisters * dish.toast), 0.012, 7, seed)
    base = base.toasted(dish.toast * (0.15 + rim * (0.32 + 0.9 * ramp(blisters, 0.5, 2.4))))
    place.put(base.made_of(materials.CRUST if dish.is_cooked else materials.DOUGH))
    inner = Area(10.3, 10.3)
    items = [*(dish.layers if dish.kind == "crust" else dish.fillings), *dish.later]
    for item in items or (_PLAIN_PIZZA if dish.kind == "pizza" else ()):
        mass, use = Blend.of([item]), use_of(item)
        if use == "cheese" and dish.is_cooked and item.entity.doneness and item.grams > 20:
            masses.melted_cheese(
                place, blend(mass.colour, rgb("f8e3a4"), 0.6), inner, 0.55, 0.62 if item.grams < 100 else 0.8
            )
        elif mass.name == "meat mixture" or (use in ("glaze", "frosting") and len(place.meshes) == 1):
            spread_over(place, [item], inner)
        elif mass.pieces:
            sprinkle(place, item, inner.inset(0.3), 0.6 if use == "cheese" else 0.42 / max(len(items) - 2, 1) ** 0.8)
        else:
            decorate(place, base, [item] * (use != "powder"), inner.inset(1), "dollop")
    thing = place.meshes
    if dish.is_cooked and (dish.is_cut or top.setting.is_last):
        whole = Whole(thing, area, [Layer(dish.bread_colour, 0.6)], outline_of([base]))
        turns = np.arange(8) * np.pi / 4 - 1.2
        pulls = [1.9, *[0.3] * 7]
        thing = [
            mesh.moved(pull * np.cos(turn), pull * np.sin(turn))
            for turn, pull in zip(turns, pulls, strict=True)
            for mesh in whole.piece(wedge(turn, np.pi / 4))
        ]
    floor, level = floor_of(top)
    stand(top, thing, floor.x, floor.y, level, floor.radius / 12.8)
    frame(top, 52, 1)
