"""Fillings that are rolled up: wraps, burritos, enchiladas, spring rolls and sushi."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.fillings import mass_of, visible
from engine.recipes.scene.dishes.finishes import shower, use_of
from engine.recipes.scene.dishes.fried import flatbread
from engine.recipes.scene.dishes.shaping import (
    Thing,
    bench,
    floor_of,
    frame,
    in_row,
    seed_of,
    set_out,
    stand,
    turned_on_lathe,
)
from engine.recipes.scene.dishes.slicing import filling_colour
from engine.recipes.scene.dishes.tacos import heap_fillings
from engine.recipes.scene.render.mesh import Mesh, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import puck
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

NORI, RICE, CABBAGE = rgb("1f2a1c"), rgb("f6f2e6"), rgb("7da04c")
_SUSHI = "sushi|maki|kimbap|gimbap"
_UNDER_SAUCE = "enchilada|cannelloni|manicotti"


def _inside_and_outside(dish: Dish) -> tuple[list[Item], list[Item]]:
    """What is rolled up in it, and what lies over it."""
    items, later = visible(dish.fillings), list(dish.later)
    if not items and later:  # The heaviest thing that is said to be on an empty wrapper is its filling.
        items = [later.pop(later.index(max(later, key=lambda item: item.grams)))]
    is_said = any(item.entity.position == "inside" for item in items)
    is_sauced = dish.called(_UNDER_SAUCE) and dish.is_cooked
    over = [item for item in items[1:] if item.entity.position == "top"]
    over = [item for item in over if is_said or (is_sauced and use_of(item) in ("glaze", "cheese"))]
    return [item for item in items if item not in over], [*over, *later]


def _cut_end(top: Worktop, dish: Dish, fillings: Sequence[Item], radius: float) -> Thing:
    """The heaviest filling all over, and each of the others in a patch of its own."""
    core = radius
    if dish.called(_SUSHI):
        top.put(puck(radius, 0.2, RICE).made_of(materials.CRUMB_COATING))
        fillings, core = [item for item in fillings if "rice" not in item.name], 0.55 * radius
    else:
        top.put(
            puck(radius, 0.2, filling_colour(Blend.of(fillings) if fillings else dish.body)).made_of(materials.SAUCE)
        )
    for number, item in enumerate(sorted(fillings, key=lambda item: -item.grams)[:5]):
        mass, (x, y) = mass_of(item), 0.5 * core * np.array([np.cos(2.4 * number), np.sin(2.4 * number)])
        area = Area(0.48 * core, 0.48 * core, x=x, y=y) if number else Area(1.1 * core, 1.1 * core)
        if mass.mass > mass.solids:
            masses.mound(top, replace(mass, consistency="rough", doneness=""), area.scaled(0.8), 0.4, 0.12)
        shower(top, mass, area, 1.4 * mass.solids / (mass.mass + mass.solids + 1), 0.75)
    shares = [np.minimum(1, 0.98 * radius / (mesh.radius + 1e-6)) for mesh in top.meshes]
    return [mesh.scaled(share, share, 0.55) for mesh, share in zip(top.meshes, shares, strict=True)]


def _wrapper(dish: Dish, length: float, radius: float, is_open: bool, seed: float) -> Mesh:
    """A tube that stands on its closed end, with the seam where it overlaps."""
    is_leaf = dish.called("cabbage|lettuce|grape lea|dolma")
    colour = NORI if dish.called(_SUSHI) else CABBAGE if is_leaf else dish.bread_colour
    corners = [(0, length), (radius, length), (radius, length - radius), (radius, radius), (radius, 0), (0, 0)]
    body = turned_on_lathe(corners[is_open:], colour, 80, 64)
    from_seam = (body.angle - 2.4 - 0.1 * body.z + 0.1 * noise(body.points, 4, seed)) / (2 * np.pi) % 1
    girth = 1 + 0.08 * from_seam + 0.015 * noise(body.points, (2, 2, 6), seed, 2)
    body = body.scaled(girth, girth, 1).shaded(1 - 0.3 * ramp(from_seam, 0.05, 0))
    is_steamed = is_leaf or dish.base.entity.doneness == "cooked" or dish.called(f"summer|fresh|{_SUSHI}")
    toast = 0 if is_steamed else dish.toast * (0.55 if dish.kind == "wraps" else 1)
    spots = ramp(noise(body.points, 1.3, seed, 2), 0.5, 2.2) * (not is_leaf)
    body = body.toasted(toast * (0.4 + 0.5 * spots) + 0.55 * spots * (dish.kind == "wraps"))
    return body.made_of(materials.CRUST.but(gloss=0.25 + 0.25 * toast))


def _roll(top: Worktop, dish: Dish, length: float, radius: float, shown: Sequence[Item] | None = None) -> Thing:
    """On end. Its upper end is cut open to show the fillings ``shown``, if they are given."""
    body = _wrapper(dish, length, radius, shown is not None, seed_of(top))
    end = [] if shown is None else _cut_end(top, dish, shown, radius)
    return [body, *(mesh.moved(z=length - 0.35) for mesh in end)]


def _laid_down(roll: Thing, slant: float = 0.0) -> Thing:
    """Along x. A ``slant`` turns its cut end upwards."""
    length, radius = roll[0].z.max(), roll[0].x.max()
    leaning = [mesh.moved(z=slant * mesh.x * ramp(mesh.z, 0.3 * length, 0.95 * length) - length / 2) for mesh in roll]
    return [mesh.turned(pitch=np.pi / 2).scaled(1, 1, 0.9).moved(z=0.84 * radius) for mesh in leaning]


def wraps(top: Worktop, dish: Dish) -> None:
    area, level = floor_of(top)
    if not (top.is_served or dish.form or dish.is_cooked):  # Not yet rolled up.
        place = bench(top)
        place.put(flatbread(place, dish.bread_colour, 0.6, 10, 0.2))
        heap_fillings(place, dish, Area(7, 3.8), 1.0)
        stand(top, place.meshes, area.x, area.y, level, area.radius / 10.2, 0.3)
    elif top.setting.vessel != "baking dish" and (top.is_served or dish.is_cut or dish.form == "halved"):
        fillings, scale = visible([*dish.fillings, *dish.later]), area.radius / 10
        for number, (x, y) in enumerate([(-3.1, -1.4), (2.8, 1.9)]):
            half = _laid_down(_roll(bench(top, number), dish, 12.5, 3.2, fillings), 0.55)
            stand(top, half, area.x + x * scale, area.y + y * scale, level, scale, -1.1 + 0.1 * number)
        frame(top, 36, 0.85)
    else:
        in_row(top, [_laid_down(_roll(bench(top, number), dish, 15, 2.9)) for number in range(3)], 1.2)
        toppings.put_on(top, dish.later)


def rolls(top: Worktop, dish: Dish) -> None:
    inside, outside = _inside_and_outside(dish)
    if dish.called(f"{_SUSHI}|pinwheel") and (dish.is_cut or top.is_served):
        set_out(top, lambda place: _roll(place, dish, 2.6, 2.3, inside), 8, 2.5)
        frame(top, 44)
        return
    is_sealed = dish.called("spring|egg roll|lumpia")
    ends = [None, inside if top.is_served else None, None] if is_sealed else [inside] * 3
    things = [_laid_down(_roll(bench(top, number), dish, 15, 1.8, shown)) for number, shown in enumerate(ends)]
    if not top.vessel.is_flat:  # They stand on their sauce, and so are not lost at the bottom of the dish.
        top.support(masses.patch(top.area, RICE).moved(z=top.vessel.floor + 0.2 * top.vessel.depth))
    is_oblong, count = top.area.squareness > 3, 7 if top.vessel.longer else 4
    in_row(top, [things[number % 3] for number in range(count)], -np.pi / 2 + 0.45 * (not is_oblong), 1.0, 1.4)
    band = replace(top.area.scaled(0.58), half_x=(0.9 if is_oblong else 0.58) * top.area.half_x)
    for item in outside:
        if use_of(item) == "glaze" and (dish.called(_UNDER_SAUCE) or item.grams > 200):
            masses.mound(top, replace(Blend.of([item]), doneness=""), band.scaled(1.15), 0.2, 0.04)
            band = replace(band, half_y=0.85 * band.half_y)
        else:
            toppings.put_on(top, [item], [band])
    frame(top, 42)
