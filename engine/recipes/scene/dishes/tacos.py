"""Tortillas that are folded round a filling: tacos and quesadillas."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, toppings
from engine.recipes.scene.dishes.dish import Dish, in_group
from engine.recipes.scene.dishes.fillings import mass_of, stack_fillings, visible
from engine.recipes.scene.dishes.finishes import shower, use_of
from engine.recipes.scene.dishes.fried import flatbread
from engine.recipes.scene.dishes.shaping import Thing, bench, floor_of, frame, in_row, stand
from engine.recipes.scene.dishes.slicing import FAR, Layer, Whole, filling_colour, outline_of, rectangle
from engine.recipes.scene.render.mesh import Mesh, rgb
from engine.recipes.scene.render.noise import ramp
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

CORN = rgb("fbd990")


def _cover(item: Item) -> float:
    """How much of the main filling another one hides."""
    if in_group(item, "herb") or "onion" in item.name:
        return 0.1
    return 0.5 if in_group(item, "leafy") or (item.mixture and item.grams > 200) else 0.25


def heap_fillings(top: Worktop, dish: Dish, area: Area, scale: float) -> None:
    """The heaviest filling in a ridge, with the others strewn over it so that each still shows."""
    items = visible([*dish.fillings, *dish.later])
    if not items:
        return
    main = max(items, key=lambda item: mass_of(item).solids + 0.3 * item.grams)
    mass = mass_of(main)
    masses.mound(
        top, replace(mass, colour=filling_colour(mass), consistency="rough", doneness=""), area.scaled(0.92), 0.9
    )
    shower(top, mass, area, 1.9, scale)
    others = [item for item in items if item is not main]
    for item in sorted(others, key=lambda item: (use_of(item) in ("glaze", "frosting"), -_cover(item))):
        mass = mass_of(item)
        if mass.solids > 0.3 * mass.mass:
            shower(top, mass, replace(area, half_y=0.85 * area.half_y), _cover(item), scale)
        elif mass.melted:
            masses.drizzle(top, mass, area.scaled(0.85), 0.17)


def _folded(flat: Mesh) -> Mesh:
    """Bent into a U about the x axis, without stretching."""
    across, step = np.linspace(-8, 8, 161, retstep=True)
    slope = 1.2 * np.tanh(across / 2.3)
    curve = step * np.cumsum(np.exp(1j * slope))  # As y + iz.
    curve -= curve[len(curve) // 2]
    bent = np.interp(flat.y, across, curve) + 1j * flat.z * np.exp(1j * np.interp(flat.y, across, slope))
    return flat.at(np.column_stack([flat.x, bent.real, bent.imag]))


def _taco(top: Worktop, dish: Dish) -> Thing:
    is_flour = dish.bread is not None and ("flour" in dish.bread.name or dish.bread.name == "tortillas")
    tortilla = flatbread(top, dish.bread_colour if is_flour else CORN, 0.55 + 0.25 * dish.toast, 7.0, 0.2)
    heap_fillings(top, dish, Area(6.3, 2.7, 2.4), 0.75)
    raised = [mesh.moved(z=0.2 + 2.9 * np.sqrt(ramp(np.abs(mesh.x), 7.4, 1.5))) for mesh in top.meshes]
    return [_folded(tortilla.toasted(0.2 * dish.toast)), *raised]


def tacos(top: Worktop, dish: Dish) -> None:
    count, yaw = (4, 1.3) if top.vessel.longer else (3, 1.05)
    in_row(top, [_taco(bench(top, number), dish) for number in range(dish.count(count, 4))], yaw, 0.84)
    frame(top, 44, 0.75)


def quesadilla(top: Worktop, dish: Dish) -> None:
    (floor, level), area = floor_of(top), Area(9, 9)
    meshes, layers = stack_fillings(top, visible(dish.fillings)[:3], area.scaled(0.93), 0.25)
    height, skin = 0.3 + sum(layer.height for layer in layers), Layer(dish.bread_colour, 0.25)
    lid = flatbread(top, dish.bread_colour, max(dish.toast, 0.35), 9, 0.25).toasted(0.25 * dish.toast)
    thing = [lid, *meshes, lid.moved(z=height + 0.3)]
    whole = Whole(thing, area, [skin, *layers, skin], outline_of(thing[-1:]))
    if top.is_served or dish.is_cut:
        thing = whole.fanned([1.6] * 5)
    else:
        thing = [mesh.moved(y=2.5).turned(0.3) for mesh in whole.piece(rectangle(-FAR, -FAR, FAR, 1.5))]
    stand(
        top, [mesh.scaled(1, 1, min(1, 1.6 / height)) for mesh in thing], floor.x, floor.y, level, floor.radius / 10.4
    )
    top.tops = [floor.scaled(0.5)]
    toppings.put_on(top, dish.later)
    frame(top, 40)
