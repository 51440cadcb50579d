"""Pizzas, from a bare base to slices."""

from collections.abc import Sequence

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import MELTED_CHEESE, Dish
from engine.recipes.scene.dishes.doughs import spread_over
from engine.recipes.scene.dishes.finishes import decorate, sprinkle, use_of
from engine.recipes.scene.dishes.shaping import (
    bench,
    floor_of,
    frame,
    seed_of,
    stand,
    turned_on_lathe,
    uneven,
)
from engine.recipes.scene.dishes.slicing import (
    Layer,
    Whole,
    outline_of,
)
from engine.recipes.scene.render.mesh import Mesh, blend
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Entity, Item

_PLAIN = [Item(Entity(name, "", "", doneness="baked", grams=120)) for name in ("tomato sauce", "mozzarella")]
"""For a recipe that leaves the toppings to the cook."""
_WHOLE, _WITHIN_RIM = Area(12, 12), Area(10.3, 10.3)
_SLICES = 8


def _base(dish: Dish, seed: float) -> Mesh:
    """Its rim puffs and blisters as it bakes."""
    puff = 1.7 if dish.is_cooked else 1.1
    corners = [(0, 0.5), (6, 0.5), (9.6, 0.5), (10.2, 0.6), (10.6, puff), (11.9, puff), (12.2, 0.3), (11.8, 0)]
    base = turned_on_lathe(corners, dish.bread_colour, 90, 200)
    rim, blisters = ramp(base.z, 0.5, puff - 0.2), noise(base.points, 2, seed, 2)
    base = uneven(base.moved(z=0.13 * rim * blisters * dish.toast), 0.012, 7, seed)
    base = base.toasted(dish.toast * (0.15 + rim * (0.32 + 0.9 * ramp(blisters, 0.5, 2.4))))
    return base.made_of(materials.CRUST if dish.is_cooked else materials.DOUGH)


def _top(top: Worktop, dish: Dish, base: Mesh, items: Sequence[Item]) -> None:
    cover = 0.42 / max(len(items) - 2, 1) ** 0.8
    for item in items:
        mass, use = Blend.of([item]), use_of(item)
        if use == "cheese" and dish.is_cooked and item.entity.doneness and item.grams > 20:
            colour = blend(mass.colour, MELTED_CHEESE, 0.6)
            masses.melted_cheese(top, colour, _WITHIN_RIM, 0.55, 0.62 if item.grams < 100 else 0.8)
        elif mass.name == "meat mixture" or (use in ("glaze", "frosting") and len(top.meshes) == 1):
            spread_over(top, [item], _WITHIN_RIM)
        elif mass.pieces:
            sprinkle(top, item, _WITHIN_RIM.inset(0.3), 0.6 if use == "cheese" else cover)
        elif use != "powder":
            decorate(top, base, [item], _WITHIN_RIM.inset(1), "dollop")


def pizza(top: Worktop, dish: Dish) -> None:
    place, base = bench(top), _base(dish, seed_of(top))
    place.put(base)
    items = [*dish.layers, *dish.later] if dish.kind == "crust" else [*dish.fillings, *dish.later] or _PLAIN
    _top(place, dish, base, items)
    thing = place.meshes
    if dish.is_cooked and (dish.is_cut or top.setting.is_last):
        whole = Whole(thing, _WHOLE, [Layer(dish.bread_colour, 0.6)], outline_of([base]))
        thing = whole.fanned([1.9, *[0.3] * (_SLICES - 1)])
    area, level = floor_of(top)
    stand(top, thing, area.x, area.y, level, area.radius / 12.8)
    frame(top, 52, 1)
