"""Fillings in a wrapper: tacos, wraps, rolls and quesadillas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish, in_group, is_bread, made_of
from engine.recipes.scene.dishes.finishes import coat_of, small_pieces, use_of
from engine.recipes.scene.dishes.fried import flatbread
from engine.recipes.scene.dishes.sandwiches import stack_fillings
from engine.recipes.scene.dishes.shaping import Thing, bench, floor_of, frame, in_row, seed_of, set_out, stand
from engine.recipes.scene.dishes.slicing import FAR, Layer, Whole, filling_colour, outline_of, rectangle, wedge
from engine.recipes.scene.pieces import batch
from engine.recipes.scene.render.mesh import rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import lathe, puck, resampled, smoothed
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

CORN = rgb("fbd990")


def _seen(items: Sequence[Item]) -> list[Item]:
    return [
        item
        for item in items
        if (use_of(item) not in ("wash", "powder") or in_group(item, "egg")) and not is_bread(item)
    ]


def _mass_of(item: Item) -> Blend:
    return made_of(item) if item.mixture and item.is_solid else Blend.of([item])


def _cover(item: Item) -> float:
    """How much of the main filling another one hides."""
    if in_group(item, "herb") or "onion" in item.name:
        return 0.1
    return 0.5 if in_group(item, "leafy") or (item.mixture and item.grams > 200) else 0.25


def _heap(top: Worktop, items: Sequence[Item], area: Area, height: float, scale: float = 0.75) -> None:
    """The heaviest filling in a ridge, with the others strewn over it so that each still shows."""
    if not items:
        return
    main = max(items, key=lambda item: _mass_of(item).solids + 0.3 * item.grams)
    ridge = replace(_mass_of(main), colour=filling_colour(_mass_of(main)), consistency="rough", doneness="")
    masses.mound(top, ridge, area.scaled(0.92), height)
    others = sorted(
        (item for item in items if item is not main),
        key=lambda item: (use_of(item) in ("glaze", "frosting"), -_cover(item)),
    )
    for item in (main, *others):
        mass = _mass_of(item)
        foods = [small_pieces(food) for food in mass.pieces if not is_bread(food.item)]
        if foods and (item is main or mass.solids > 0.3 * mass.mass):
            cover = 1.7 if item is main else _cover(item)
            where = area if item is main else replace(area, half_y=0.85 * area.half_y)
            shares = [(food.item.grams / mass.solids) ** 0.7 for food in foods]
            top.pile(
                *(
                    batch(top, food, where, cover * share, coat_of(mass), scale)
                    for food, share in zip(foods, shares, strict=True)
                )
            )
        elif mass.melted and item is not main:
            masses.drizzle(top, mass, area.scaled(0.85), 0.17)


def _taco(top: Worktop, dish: Dish) -> Thing:
    is_corn = not dish.bread or ("flour" not in dish.bread.name and dish.bread.name != "tortillas")
    disc = flatbread(top, CORN if is_corn else dish.bread_colour, 0.55 + 0.25 * dish.toast, 7.0, 0.2).toasted(
        0.2 * dish.toast
    )
    across = np.linspace(-8, 8, 161)
    slope = 1.2 * np.tanh(across / 2.3)
    y, z = np.cumsum(np.cos(slope)) * 0.1, np.cumsum(np.sin(slope)) * 0.1
    tilt = np.interp(disc.y, across, slope)
    shell = disc.at(
        np.column_stack(
            [
                disc.x,
                np.interp(disc.y, across, y - y[80]) - disc.z * np.sin(tilt),
                np.interp(disc.y, across, z - z[80]) + disc.z * np.cos(tilt),
            ]
        )
    )
    _heap(top, _seen([*dish.fillings, *dish.later]), Area(6.3, 2.7, 2.4), 0.9)
    raised = [mesh.moved(z=2.9 * np.sqrt(ramp(np.abs(mesh.x), 7.4, 1.5)) + 0.2) for mesh in top.meshes]
    return [shell, *raised]


def tacos(top: Worktop, dish: Dish) -> None:
    count = dish.count(4 if top.vessel.longer else 3, 4)
    in_row(
        top, [_taco(bench(top, number), dish) for number in range(count)], 1.05 + 0.25 * bool(top.vessel.longer), 0.84
    )
    frame(top, 44, 0.75)


def _cross_section(top: Worktop, fillings: Sequence[Item], radius: float) -> None:
    """The heaviest filling all over, and each of the others in a patch of its own."""
    for number, item in enumerate(sorted(fillings, key=lambda item: -item.grams)[:5]):
        mass, turn = _mass_of(item), 2.4 * number
        area = (
            Area(0.48 * radius, 0.48 * radius, x=0.5 * radius * np.cos(turn), y=0.5 * radius * np.sin(turn))
            if number
            else Area(1.1 * radius, 1.1 * radius)
        )
        foods = [small_pieces(food) for food in mass.pieces if food.item.grams > 0.08 * item.grams]
        if mass.mass > mass.solids:
            masses.mound(top, replace(mass, consistency="rough", doneness=""), area.scaled(0.8), 0.4, 0.12)
        if foods:
            coat = coat_of(mass)
            top.pile(
                *(
                    batch(top, food, area, 1.4 * mass.solids / (mass.mass + mass.solids) / len(foods), coat, 0.75)
                    for food in foods
                )
            )


def _rolled_up(top: Worktop, dish: Dish, length: float, radius: float, is_open: bool, toast: float) -> Thing:
    """Along x. With ``is_open``, the end at +x is cut to show the filling."""
    seed, is_sushi = seed_of(top), dish.called("sushi|maki|kimbap|gimbap")
    colour = (
        rgb("1f2a1c")
        if is_sushi
        else rgb("7da04c")
        if dish.called("cabbage|lettuce|grape lea|dolma")
        else dish.bread_colour
    )
    end = [(0.0, length)] * (not is_open) + [(radius, length)]
    corners = [*end, (radius, length - radius), (radius, radius), (radius, 0), (0, 0)]
    body = lathe(resampled(smoothed(corners, 3), 80), colour, 64)
    flap = (body.angle - 2.4 - 0.1 * body.z + 0.1 * noise(body.points, 4, seed)) % (2 * np.pi) / (2 * np.pi)
    grow = 1 + 0.08 * flap + 0.015 * noise(body.points, (2, 2, 6), seed, 2)
    body = body.scaled(grow, grow, 1).shaded(1 - 0.3 * ramp(flap, 0.05, 0))
    spots = ramp(noise(body.points, 1.3, seed, 2), 0.5, 2.2)
    thing = [
        body.toasted(toast * (0.4 + 0.5 * spots) + 0.55 * spots * (dish.kind == "wraps")).made_of(
            materials.CRUST.but(gloss=0.25 + 0.25 * toast)
        )
    ]
    fillings = _seen(dish.fillings)
    if is_open:
        mass = Blend.of(fillings) if fillings else dish.body
        top.put(
            puck(radius, 0.2, rgb("f6f2e6") if is_sushi else filling_colour(mass)).made_of(
                materials.CRUMB_COATING if is_sushi else materials.SAUCE
            )
        )
        _cross_section(
            top,
            [item for item in fillings if not (is_sushi and "rice" in item.name)],
            radius * (0.55 if is_sushi else 1),
        )
        for mesh in top.meshes:
            within = np.minimum(1, 0.98 * radius / (mesh.radius + 1e-6))
            thing.append(mesh.scaled(within, within, 0.55).moved(z=length - 0.35))
    if is_open and dish.kind == "wraps":  # Cut on the slant, so that the filling faces up.
        thing = [mesh.moved(z=0.55 * mesh.x * ramp(mesh.z, 0.3 * length, 0.95 * length)) for mesh in thing]
    return [
        mesh.moved(z=-length / 2).turned(pitch=np.pi / 2).scaled(1, 1, 0.9).moved(z=0.88 * radius) for mesh in thing
    ]


def wraps(top: Worktop, dish: Dish) -> None:
    area, level = floor_of(top)
    if not (top.is_served or dish.form or dish.is_cooked):  # Not yet rolled up.
        place = bench(top)
        place.put(flatbread(place, dish.bread_colour, 0.6, 10, 0.2))
        _heap(place, _seen([*dish.fillings, *dish.later]), Area(7, 3.8), 1.0, 1.0)
        stand(top, place.meshes, area.x, area.y, level, area.radius / 10.2, 0.3)
    elif top.setting.vessel != "baking dish" and (top.is_served or dish.is_cut or dish.form == "halved"):
        dish, scale = replace(dish, layers=(*dish.layers, *dish.later)), area.radius / 10
        for number, (x, y) in enumerate([(-3.1, -1.4), (2.8, 1.9)]):
            half = _rolled_up(bench(top, number), dish, 12.5, 3.2, True, 0.5 * dish.toast)
            stand(top, half, area.x + x * scale, area.y + y * scale, level, scale, -1.1 + 0.1 * number)
        frame(top, 36, 0.85)
    else:
        in_row(
            top, [_rolled_up(bench(top, number), dish, 15, 2.9, False, 0.6 * dish.toast) for number in range(3)], 1.2
        )
        toppings.put_on(top, dish.later)


def rolls(top: Worktop, dish: Dish) -> None:
    if dish.called("sushi|maki|kimbap|gimbap|pinwheel") and (dish.is_cut or top.is_served):
        set_out(
            top,
            lambda place: [
                mesh.moved(z=-2).turned(pitch=-np.pi / 2).moved(z=1.3)
                for mesh in _rolled_up(place, dish, 2.6, 2.3, True, 0)
            ],
            8,
            2.5,
        )
        frame(top, 44)
        return
    is_fried = dish.base.entity.doneness != "cooked" and not dish.called("summer|fresh|cabbage")
    things = [
        _rolled_up(
            bench(top, number),
            dish,
            15,
            1.8,
            not dish.called("spring|egg roll|lumpia") or number == 1,
            dish.toast * is_fried,
        )
        for number in range(3)
    ]
    count = 7 if top.vessel.longer else 4
    if not top.vessel.is_flat:
        top.support(masses.patch(top.area, CORN).moved(z=top.vessel.floor + 0.2 * top.vessel.depth))
    in_row(
        top, [things[number % 3] for number in range(count)], -np.pi / 2 + 0.45 * (top.area.squareness < 3), 1.0, 1.4
    )
    area = top.tops[0]
    top.tops = [
        replace(area, half_x=1.25 * area.half_x, half_y=0.8 * area.half_y) if area.squareness > 3 else area.scaled(0.8)
    ]
    outside = (
        [item for item in dish.layers if item.entity.position == "top" and item is not dish.fillings[0]]
        if any(item.entity.position == "inside" for item in dish.layers)
        else []
    )
    for item in (*outside, *dish.later):
        if use_of(item) == "glaze" and (dish.called("enchilada|cannelloni|manicotti") or item.grams > 200):
            masses.mound(top, replace(Blend.of([item]), doneness=""), top.tops[0].scaled(1.15), 0.2, 0.04)
            top.tops = [replace(top.tops[0], half_y=0.85 * top.tops[0].half_y)]
        else:
            toppings.put_on(top, [item])
    frame(top, 42)


def quesadilla(top: Worktop, dish: Dish) -> None:
    (floor, level), area = floor_of(top), Area(9, 9)
    meshes, layers = stack_fillings(top, _seen(dish.fillings)[:3], area.scaled(0.93), 0.25)
    height, skin = 0.3 + sum(layer.height for layer in layers), Layer(dish.bread_colour, 0.25)
    lid = flatbread(top, dish.bread_colour, max(dish.toast, 0.35), 9, 0.25).toasted(0.25 * dish.toast)
    thing = [lid, *meshes, lid.moved(z=height + 0.3)]
    whole = Whole(thing, area, [skin, *layers, skin], outline_of(thing[-1:]))
    if top.is_served or dish.is_cut:
        turns = np.arange(5) * 1.257 - 0.95
        thing = [
            mesh.moved(1.5 * np.cos(turn), 1.5 * np.sin(turn))
            for turn in turns
            for mesh in whole.piece(wedge(turn, 1.1))
        ]
    else:
        thing = [mesh.moved(y=2.5).turned(0.3) for mesh in whole.piece(rectangle(-FAR, -FAR, FAR, 1.5))]
    stand(top, [mesh.scaled(1, 1, min(1, 1.6 / height)) for mesh in thing], floor.x, floor.y, level, floor.radius / 10)
    top.tops = [floor.scaled(0.5)]
    toppings.put_on(top, dish.later)
    frame(top, 40)
