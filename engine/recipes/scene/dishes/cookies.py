"""Small bakes that stand in rows: cookies, scones, muffins, meringues and sweet balls."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.finishes import GLAZE, decorate, iced, piped, sprinkle, studs, use_of
from engine.recipes.scene.dishes.shaping import (
    Thing,
    bench,
    floor_of,
    frame,
    pile_up,
    seed_of,
    serve,
    set_out,
    stand,
    turned_on_lathe,
    uneven,
)
from engine.recipes.scene.render.mesh import Mesh, blend, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball, lathe, puck
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.lexicon.vessels import FLAT_PLATES

MOST_TOPPINGS = 3
"""On one small thing."""
COOKIE = rgb("e0b67c")
BAKED = materials.CRUST.but(gloss=0.22, bump=0.17, scale=0.5, cracks=0.7)
_CUT_OUT = "shortbread|cut.?out|sugar cookie|gingerbread|cracker|linzer|sabl|butter cookie|macaron"


def finished(
    top: Worktop, dish: Dish, body: Mesh, radius: float, frosting: str = "spread", scale: float = 1.0
) -> Thing:
    """One small thing, with the pieces that are in its dough and whatever is on it."""
    top.put(body)
    top.put(*studs(top, body, dish.mix_ins, dish.base.grams, scale))
    shown = [item for item in dish.toppings if use_of(item) != "wash"][-MOST_TOPPINGS:]
    decorate(top, body, shown, Area(radius, radius), frosting)
    return top.meshes


def lump(top: Worktop, dish: Dish, radius: float, rough: float) -> Mesh:
    """A ball that has settled a little."""
    body = ball((radius, radius, 0.92 * radius), dish.colour, 30).roughened(rough, 0.8 * radius, seed_of(top), 3)
    return body.moved(z=0.75 * radius).made_of(dish.body.seasoned(materials.DOUGH.but(bump=0.07 + rough)))


def _drop_cookie(top: Worktop, dish: Dish) -> Mesh:
    """Craggy in the middle, and rippled and browner where it has spread."""
    seed, colour = seed_of(top), np.minimum(dish.colour, blend(dish.colour, COOKIE, 0.55 * dish.is_cooked))
    body = puck(3.7, 0.7, colour, 0.35, 0.4, 52, 140)
    out, up = body.radius / 3.7, ramp(body.z, 0.2, 0.7)
    ripples = np.cos(19 * out + 1.8 * noise(body.points, 2.6, seed)) * ramp(out, 0.4, 0.8)
    crags = np.abs(noise(body.points, 2.3, seed + 1, 2)) ** 0.7 - 0.8
    body = uneven(body.moved(z=up * (0.045 * ripples + (0.24 if dish.mix_ins else 0.1) * crags)), 0.03, 3, seed)
    body = body.shaded(1 - 0.16 * ramp(crags, -0.45, -0.8))
    browning = 0.04 + 0.55 * ramp(out, 0.6, 1.03) + 0.16 * crags + 0.06 * ripples
    return body.toasted(dish.crust_toast * browning).made_of(
        BAKED.but(cracks=0.6 * dish.is_cooked, bump=0.24, scale=0.4)
    )


def _cut_cookie(top: Worktop, dish: Dish) -> Mesh:
    body = puck(3.5, 0.8, dish.colour, 0.22, 0.08, 32, 150)
    out = body.radius / 3.5
    if dish.called("christmas|gingerbread|star|cut.?out|holiday"):
        points = np.abs((5 * body.angle / np.pi) % 2 - 1)
        edge = 1.12 / (1 + 0.85 * np.sqrt(points**2 + 0.006))
    else:
        edge = 1 + 0.035 * np.abs(np.cos(9 * body.angle)) * out**4 * (dish.form != "sliced")
    body = body.scaled(edge, edge, 1).toasted(dish.crust_toast * (0.08 + 0.35 * ramp(out, 0.75, 1.05)))
    return body.roughened(0.02, 2, seed_of(top)).made_of(BAKED.but(cracks=0, bump=0.1))


def _is_cut_out(dish: Dish) -> bool:
    return dish.called(_CUT_OUT) or dish.form in ("sliced", "rolled")


def _is_ball(dish: Dish) -> bool:
    is_flat = dish.is_cooked or dish.form == "flattened"
    return not _is_cut_out(dish) and (dish.called("snowball|wedding|macaroon") or not is_flat)


def _cookie(top: Worktop, dish: Dish) -> Thing:
    if _is_ball(dish):
        body = lump(top, dish, 2.2 + 0.7 * dish.is_cooked, 0.1).toasted(0.3 * dish.crust_toast)
        return finished(top, dish, body, 1.5, "dip", 0.85)
    body = _cut_cookie(top, dish) if _is_cut_out(dish) else _drop_cookie(top, dish)
    if dish.called("peanut butter cookie") and not dish.mix_ins:
        tines = np.maximum(np.cos(7 * body.x) * (np.abs(body.x) < 1.6), np.cos(7 * body.y) * (np.abs(body.y) < 1.6))
        pressed = ramp(tines, 0.1, 0.8) * ramp(body.radius, 3, 2.5)
        body = body.moved(z=-0.16 * pressed).toasted(-0.15 * pressed)
    centres = [item for item in (*dish.layers, *dish.later) if use_of(item) in ("glaze", "frosting", "pieces")]
    is_filled = any(item.entity.position == "inside" for item in centres) and not dish.called("stuffed|sandwich")
    if is_filled or dish.called("thumbprint|linzer|jam"):
        body = body.moved(z=-0.55 * ramp(body.radius, 1.9, 1.1) * ramp(body.z, 0.3, 0.7))
        if centres:
            top.put(puck(1.6, 0.8, Blend.of(centres[:1]).colour, 0.3, 0.15).made_of(materials.SAUCE.but(bump=0.04)))
            sprinkle(top, centres[0], Area(1.5, 1.5), 0.8)
            dish = replace(dish, layers=(), later=tuple(item for item in dish.later if item is not centres[0]))
    elif dish.called("sandwich|whoopie|macaron|s.?more|alfajor") and centres and dish.is_cooked:
        top.put(body, puck(3.25, 0.9, Blend.of(centres[:1]).colour, 0.45).moved(z=0.7).made_of(materials.CREAM))
        body, dish = body.moved(z=1.5), replace(dish, layers=(), later=())
    return finished(top, dish, body, 2.7)


def cookies(top: Worktop, dish: Dish) -> None:
    if _is_ball(dish):
        serve(top, lambda place: _cookie(place, dish), dish.count(12), 3.7 if top.vessel.longer > 2 else 2.6, 0)
    elif top.setting.is_last and top.vessel.is_flat:
        pile_up(top, lambda place: _cookie(place, dish), 3.9)
    else:
        serve(top, lambda place: _cookie(place, dish), dish.count(12), 3.8 if dish.is_cooked else 4.5)


def balls(top: Worktop, dish: Dish) -> None:
    def make(place: Worktop) -> Thing:
        body = lump(place, dish, 2.3, 0.07 if dish.mix_ins else 0.03)
        shells = [item for item in dish.coats if use_of(item) in ("glaze", "frosting")]
        if shells:
            body = body.painted(Blend.of(shells).colour).made_of(GLAZE.but(gloss=0.65))
            place.put(body)
            decorate(place, body, [item for item in dish.toppings if item not in shells], Area(1.6, 1.6), "dollop")
            return place.meshes
        return finished(place, dish, body.toasted(0.7 * dish.toast), 1.6, "dip", 0.6)

    serve(top, make, dish.count(12), 2.45 if top.is_served else 2.9, 0)


def scones(top: Worktop, dish: Dish) -> None:
    is_wedge = dish.form == "wedges" or (dish.called("scone") and dish.form == "sliced")

    def make(place: Worktop) -> Thing:
        seed, height = seed_of(place), 2.9 if dish.is_cooked else 1.7
        body = puck(3.3, height, dish.colour, 0.55, 0.35, 32, 110)
        side, crown = ramp(body.radius, 2.9, 3.25), ramp(body.z, 0.75 * height, height)
        flakes = 1 + (0.01 + 0.022 * dish.toast) * side * noise(body.points, (4, 4, 0.5), seed, 2)
        if is_wedge:
            flakes = flakes * 0.8 / np.cos(0.88 * ((body.angle + np.pi / 3) % (2 * np.pi / 3) - np.pi / 3))
        body = body.scaled(flakes * (1.12 if is_wedge else 1), flakes * (0.85 if is_wedge else 1), 1)
        lumps = noise(body.points, 1.8, seed, 3)
        body = body.moved(z=0.09 * crown * lumps).roughened(0.07, 3, seed)
        body = body.toasted(dish.crust_toast * (0.08 + crown * (0.5 + 0.14 * lumps) + 0.4 * ramp(body.z, 0.7, 0)))
        return finished(place, dish, body.made_of(BAKED.but(cracks=0.4 * dish.toast)), 2.5, "dollop", 0.85)

    set_out(top, make, dish.count(5 if top.setting.vessel in FLAT_PLATES else 6), 3.7, snug=1.0)
    frame(top, 42)


def _muffin(top: Worktop, dish: Dish) -> Thing:
    seed = seed_of(top)
    is_frosted = any(use_of(item) == "frosting" for item in dish.toppings)
    rise, spread = (0.9, 3.5) if is_frosted or dish.called("cupcake") else (2.3, 3.95)
    corners = [(0, 3.2 + rise), (1.3, 3.2 + rise), (0.8 * spread, 3.3 + 0.5 * rise), (spread + 0.2, 3.2), (3.2, 2.9)]
    cap = turned_on_lathe(corners, dish.colour)
    lumps = (np.abs(noise(cap.points, 2.2, seed, 3)) - 0.7) * rise / 2.3
    cap = uneven(cap.moved(z=0.19 * lumps), 0.018, 2.5, seed)
    cap = cap.toasted(dish.crust_toast * (0.26 + 0.35 * ramp(cap.radius, 2, spread) + 0.16 * lumps))
    case = lathe([(3.42, 3.15), (3.0, 1.6), (2.55, 0.0)], rgb("f3e9d6"), 144)
    pleats = 1 + 0.022 * np.cos(36 * case.angle)
    case = case.scaled(pleats, pleats, 1).painted(dish.colour * (0.8, 0.58, 0.32), 0.75 * ramp(case.z, 3.3, 1.5))
    top.put(case.shaded(1 + 4 * (pleats - 1)).made_of(materials.PAPER))
    return finished(top, dish, cap.made_of(BAKED), 2.7, "piped", 0.9)


def muffins(top: Worktop, dish: Dish) -> None:
    if len(top.vessel.cups) > 1:
        thing = _muffin(bench(top), dish)
        stand(top, thing, 0, 0, top.vessel.rim - 2.2, top.vessel.radius / 3.55)
        top.elevation = 42
        return
    count = 4 if top.setting.vessel == "plate" else 5 if top.setting.vessel == "platter" else 6
    set_out(top, lambda place: _muffin(place, dish), dish.count(count, 6), 4.1, snug=1.0)
    frame(top, 32, 0.7)


def meringues(top: Worktop, dish: Dish) -> None:
    """Piped kisses, or one pavlova."""
    if not (dish.called("pavlova") or dish.later):
        kiss = piped(2.6, 3.2, dish.colour, 2.2).toasted(0.06 * dish.toast).made_of(materials.WAX)
        serve(top, lambda _: [kiss], 12, 3.0, 0)
        return
    place, (area, level) = bench(top), floor_of(top)
    nest = turned_on_lathe(
        [(0, 3.6), (5.5, 3.6), (7.6, 5.2), (9.2, 2.6), (9, 0)], blend(dish.colour, rgb("fbf5e6"), 0.8), 60, 200
    )
    ribs = np.abs(np.sin(8 * nest.angle + 0.35 * nest.z + 0.3 * noise(nest.points, 4))) * ramp(nest.radius, 5.5, 8)
    nest = nest.scaled(1.05 - 0.1 * ribs, 1.05 - 0.1 * ribs, 1).toasted(0.06 * dish.toast * (1 - ribs))
    place.put(nest.made_of(materials.WAX.but(cracks=0.4 * dish.toast)))
    creams = [item for item in dish.toppings if use_of(item) == "frosting"][:1]
    for cream in creams:
        place.put(iced(nest, Blend.of([cream]).colour, 6.4 - nest.radius, 1.3 + 0.3 * noise(nest.points, 3)))
    decorate(place, nest, [item for item in dish.toppings if item not in creams], Area(5.8, 5.8), "dollop")
    stand(top, place.meshes, area.x, area.y, level, area.radius / 10)
    frame(top, 38)
