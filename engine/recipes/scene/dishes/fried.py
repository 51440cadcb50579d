"""Dishes from the frying pan and the griddle: pancakes, flatbreads, waffles, omelettes, patties and meatballs."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.coats import Coat
from engine.recipes.scene.dishes.dish import Dish, in_group
from engine.recipes.scene.dishes.finishes import decorate, drips, iced, sprinkle, studs, use_of
from engine.recipes.scene.dishes.shaping import Thing, bench, floor_of, frame, seed_of, serve, set_out, stand, uneven
from engine.recipes.scene.filling import fill
from engine.recipes.scene.render.mesh import Mesh, blend, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import ball, box, puck
from engine.recipes.scene.spoonfuls import meat_colour
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon.vessels import OPEN_VESSELS, PLATES_AND_BOARD

SYRUP = materials.LIQUID.but(gloss=0.92, murk=2.5)


def _is_plated(top: Worktop) -> bool:
    return top.setting.vessel in PLATES_AND_BOARD


def _pancake(top: Worktop, dish: Dish) -> Mesh:
    seed = seed_of(top)
    body = puck(6.4, 1.15, dish.colour, 0.55, 0.15, 44, 130)
    face = ramp(body.radius + 0.15 * noise(body.points, 1.5, seed, 2), 6.25, 5.5)
    browning = 0.1 + face * (0.78 + 0.08 * noise(body.points, 2, seed, 3) + 0.05 * np.cos(3 * body.radius))
    body = uneven(body, 0.02, 5, seed).moved(z=0.06 * noise(body.points * (1, 1, 0), 5, seed))
    return body.toasted(dish.crust_toast * browning).made_of(materials.CRUST.but(gloss=0.25, bump=0.06, pores=0.1))


def _waffle(top: Worktop, dish: Dish) -> Mesh:
    body = masses.patch(Area(6.6, 6.6), dish.colour, 0.09)
    wells = ramp(np.minimum(np.abs(np.sin(1.75 * body.x)), np.abs(np.sin(1.75 * body.y))), 0.3, 0.7)
    wells *= ramp(body.radius, 6.1, 5.8)
    body = body.moved(z=1.5 * np.sqrt(ramp(body.radius, 6.62, 6.2)) - 0.75 * wells).grained()
    browning = 0.52 - 0.2 * wells + 0.09 * noise(body.points, 4, seed_of(top), 2)
    return body.toasted(dish.crust_toast * browning).made_of(materials.CRUST)


def flatbread(top: Worktop, colour: Array, toast: float, radius: float = 8.5, thickness: float = 0.3) -> Mesh:
    """With the blisters that a hot pan raises."""
    seed = seed_of(top)
    body = puck(radius, thickness, colour, thickness / 2, 0, 56, 150)
    blisters = ramp(noise(body.points * (1, 1, 0), 0.7 + 1.6 * thickness, seed, 2), 0.4, 2.2)
    body = body.moved(z=blisters * thickness * 0.8 * toast + 0.06 * noise(body.points * (1, 1, 0), 5, seed))
    body = uneven(body, 0.03 * thickness + 0.004, 7, seed).toasted(toast * (0.08 + 1.15 * blisters**1.5))
    return body.made_of(materials.CRUST.but(gloss=0.2, bump=0.08, glow=0.7))


def _stack(top: Worktop, dish: Dish, make: Callable[[Worktop], Mesh], count: int, step: float, slip: float) -> None:
    """Flat things, each ``step`` above the last and about ``slip`` to one side, with their toppings."""
    place, (area, level), random = bench(top), floor_of(top), top.random("stack")
    for number in range(count):
        x, y = random.normal(0, slip, 2) * (number < count - 1)
        body = make(bench(top, number)).turned(number * 0.5).moved(x, y, number * step)
        place.put(body)
    place.put(*studs(place, body, dish.mix_ins, dish.base.grams))
    radius = float(body.radius.max())
    for item in dish.toppings:
        mass, use = Blend.of([item]), use_of(item)
        if in_group(item, "fat") and dish.kind != "flatbread":
            pat = box((1.3, 1.2, 0.35), rgb("f7e294"), 0.2).made_of(materials.WAX.but(gloss=0.7))
            place.put(pat.turned(0.5).moved(z=place.level(Area(1, 1)) + 0.35))
        elif in_group(item, "syrup") and dish.kind != "flatbread":
            # On a waffle, it sinks into the wells.
            _syrup(place, mass, radius, count * step - 0.55 * (dish.kind == "waffles"))
        elif use == "wash":
            sprinkle(place, item, Area(0.8 * radius, 0.8 * radius))
        else:
            decorate(place, body, [item], Area(0.68 * radius, 0.68 * radius), "dollop")
    stand(top, place.meshes, area.x, area.y, level, (0.74 if step > 1 else 0.92) * area.radius / radius)
    frame(top, 30 if count * step > 4 else 46, 0.85)


def _syrup(top: Worktop, syrup: Blend, radius: float, height: float) -> None:
    """A pool on top, which runs down the stack to a puddle."""
    colour = blend(syrup.colour, rgb("a85a14"), 0.5 * (syrup.murk < 3))
    skin = puck(radius - 0.12, height + 0.12, colour, 0.6, 0.15, 56, 220)
    run = drips(skin.scaled(1.6), 1.1 * height, 3)
    on_top = np.minimum(0.5 * radius + 1.1 * run + 0.4 * noise(skin.points, 4) - skin.radius, 1)
    covered = np.minimum(on_top, skin.z - height + 0.9 * run + 0.1)
    top.put(iced(skin, colour, covered, 0.08).where(covered > -0.1).made_of(SYRUP))
    puddle = uneven(puck(radius + 0.5, 0.14, colour, 0.07, 0, 24, 120), 0.07, 6, 2)
    top.meshes.append(puddle.moved(0.4, -0.5, 0.03).made_of(SYRUP))


def pancakes(top: Worktop, dish: Dish) -> None:
    make = _waffle if dish.kind == "waffles" else _pancake
    if _is_plated(top) or (top.setting.is_last and dish.later):
        count, step, slip = (3, 1.45, 0.7) if dish.kind == "waffles" else (5, 1.1, 0.25)
        _stack(top, dish, lambda place: make(place, dish), count, step, slip)
        return

    def one(place: Worktop) -> Thing:
        body = make(place, dish)
        place.put(body, *studs(place, body, dish.mix_ins, dish.base.grams, 1.3))
        decorate(place, body, dish.toppings, Area(4.5, 4.5), "dollop")
        return place.meshes

    set_out(top, one, 1 if top.setting.vessel == "waffle iron" else 3 if not top.vessel.longer else 6, 6.5)


def flatbreads(top: Worktop, dish: Dish) -> None:
    """And crepes."""
    thickness = 0.6 if dish.called("naan|pita|pitta|flat ?bread") else 0.22

    def make(place: Worktop) -> Mesh:
        body = flatbread(place, dish.colour, dish.crust_toast, 8.5, thickness)
        body = body.toasted(0.2 * dish.crust_toast * (dish.kind == "crepes"))
        return body.scaled(1, 0.78, 1) if dish.called("naan") else body

    is_stack = _is_plated(top) and dish.is_cooked
    _stack(top, dish, make, 4 if is_stack else 1, thickness + 0.28, 0.9)


def _half_moon(dish: Dish, radius: float, plumpness: float, seed: float) -> Mesh:
    """A disc that is folded along the x axis."""
    disc = puck(radius, 0.5, dish.colour, 0.25, plumpness, 48, 160)
    y, z = np.minimum(disc.y, 0.9 * np.tanh(disc.y)), disc.z * ramp(disc.y, 3, -1.5)
    half = uneven(disc.at(np.column_stack([disc.x, y, z])), 0.02, 3, seed).moved(y=3.5)
    browning = 0.5 * ramp(noise(half.points, 2.4, seed, 4), -0.3, 2)
    return half.toasted(browning).made_of(materials.CREAM.but(bump=0.14))


def omelette(top: Worktop, dish: Dish) -> None:
    """Its filling shows between the two halves."""
    place, (area, level), seed = bench(top), floor_of(top), seed_of(top)
    place.put(_half_moon(dish, 9, 0, seed))
    for item in dish.layers:
        sprinkle(place, item, Area(6.5, 2, y=-3.2), 0.8)
    upper = _half_moon(dish, 8.5, 2.2, seed + 1).moved(z=0.55)
    place.put(upper, *studs(place, upper, dish.mix_ins, dish.base.grams))
    decorate(place, upper, dish.later, Area(5.5, 2.6, y=0.3), "dollop")
    stand(top, place.meshes, area.x, area.y, level, area.radius / 8.8, 0.3)
    frame(top, 46)


def minced(top: Worktop, dish: Dish, body: Mesh, scale: float = 0.6) -> Thing:
    """Give a shape the look of minced meat or grated vegetables, raw or fried."""
    seed = seed_of(top)
    has_meat = any(food.is_meat for food in dish.mix_ins) and dish.kind != "fritters"
    colour = meat_colour(dish.body) if has_meat else blend(dish.colour, rgb("e6c27a"), 0.5 * dish.toast)
    grain = noise(body.points, 0.7, seed, 2)
    body = body.painted(colour).roughened(0.09, 2.2, seed).roughened(0.04 if has_meat else 0.07, 0.7, seed, 1)
    exposed = ramp(body.z / body.z.max(), 0.5, 1)
    seared = ramp(noise(body.points, 2, seed, 2) + 0.6 * grain + 2 * exposed, -0.8, 3.2)
    body = body.shaded(1 + 0.07 * grain).toasted(dish.toast * (0.1 + 0.62 * seared) * min(1, 0.45 + 1.6 * colour[1]))
    material = materials.COOKED_MEAT if dish.is_cooked else materials.RAW_MEAT.but(bump=0.2, gloss=0.55)
    body = body.made_of(dish.body.seasoned(material))
    coats = [item for item in dish.coats if use_of(item) != "wash"]
    if coats:
        body = Coat.of(Blend.of(coats), 0.3 * dish.base.grams).on(body, dish.is_cooked)
    flecks = [food for food in dish.mix_ins if not food.is_meat and food.food.group not in ("bread", "cheese")]
    return [body, *studs(top, body, flecks, (3 if has_meat else 1) * dish.base.grams, scale)]


def _patty(top: Worktop, dish: Dish) -> Thing:
    is_fritter = dish.kind == "fritters"
    body = puck(4.2, 1.1 if is_fritter else 1.7, dish.colour, 0.7, 0.3, 40, 120)
    return minced(top, dish, uneven(body, 0.06 if is_fritter else 0.02, 1.8, seed_of(top)), 1.0 if is_fritter else 0.6)


def patties(top: Worktop, dish: Dish) -> None:
    dish = _in_sauce(top, dish)
    count = dish.count(6 if top.vessel.longer or (dish.kind == "fritters" and top.is_served) else 4)
    serve(top, lambda place: _patty(place, dish), count, 4.4)
    _sauce_and_garnish(top, dish)


def _in_sauce(top: Worktop, dish: Dish) -> Dish:
    """Plenty of sauce pools round them, as well as coating them."""
    others = (item for item in top.setting.items if item.entity.position != "beside")
    candidates = (*dish.base.parts, *dish.coats, *dish.layers, *others)
    sauces = [
        item
        for item in candidates
        if item.grams > 200 and (item.mixture or in_group(item, "sauce")) and use_of(item) == "glaze"
    ]
    if not sauces or top.setting.vessel in (*OPEN_VESSELS, "baking sheet"):
        return dish
    if not top.meshes:
        fill(top, Blend.of(sauces))
    base = Item(dish.base.entity, tuple(part for part in dish.base.parts if part not in sauces))
    layers, later = (tuple(item for item in items if item not in sauces) for items in (dish.layers, dish.later))
    return replace(dish, base=base, coats=(sauces[0],), layers=layers, later=later)


def meatballs(top: Worktop, dish: Dish) -> None:
    dish = _in_sauce(top, dish)
    round_one = ball((2.3, 2.3, 2.15), dish.colour, 30).moved(z=1.7)
    room = 2.75 if top.vessel.is_flat and not top.is_served else 2.4
    serve(top, lambda place: minced(place, dish, round_one), dish.count(12), room, lean=0)
    _sauce_and_garnish(top, dish)


def _sauce_and_garnish(top: Worktop, dish: Dish) -> None:
    for item in (*dish.layers, *dish.later):
        if item.entity.position != "inside":
            toppings.put_on(top, [item])
