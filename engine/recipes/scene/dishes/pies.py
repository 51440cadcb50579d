"""Empty crusts, open tarts, quiches and covered pies."""

from collections.abc import Sequence
from dataclasses import replace

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.crusts import is_crumb_crust, lattice, lid, pastry_colour, shell, spread_filling
from engine.recipes.scene.dishes.dish import Dish, in_group, is_bread, mixture_of
from engine.recipes.scene.dishes.finishes import decorate, garnish, use_of
from engine.recipes.scene.dishes.pizzas import pizza
from engine.recipes.scene.dishes.shaping import (
    bench,
    fit_in,
    frame,
    is_in_tin,
    seed_of,
    set_out,
    slab,
    tin_area,
)
from engine.recipes.scene.dishes.slicing import (
    Layer,
    Whole,
    leave_in_tin,
    outline_of,
    serve_round,
)
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item, walk

_OPEN = "pumpkin|pecan|cream|custard|lime|lemon|chess|chocolate|meringue|sweet potato|banoffee|peanut|fudge|coconut"
"""Pies that have no lid unless the recipe gives them one."""
_LATTICED = "lattice|apple|cherry|berry|blueberry|blackberry|peach|rhubarb|strawberry"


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


def _contents(dish: Dish) -> tuple[list[Item], list[Item], list[Item]]:
    """The fillings, any cream or meringue that is heaped on them, and the garnishes."""
    own = dish.layers if dish.kind == "crust" else dish.fillings
    added = [item for item in (*own, *dish.later) if not is_bread(item)]
    least = max([60, *(0.22 * item.grams for item in added)])
    thick = [item for item in added if item.grams > least and use_of(item) not in ("powder", "cheese")]
    heaped = [item for item in thick[1:] if Blend.of([item]).consistency == "whipped"][-1:]
    fillings = [item for item in thick if item not in heaped]
    garnishes = [item for item in added if item not in thick and item.entity.position != "inside"]
    return [_set_in_egg(fillings)] if dish.kind == "quiche" and fillings else fillings, heaped, garnishes


def _filled(top: Worktop, dish: Dish, area: Area, height: float) -> Whole:
    place, (fillings, heaped, garnishes) = bench(top), _contents(dish)
    has_top_crust = any(map(is_bread, dish.layers)) or (dish.is_cooked and not dish.called(_OPEN))
    is_covered, is_latticed = dish.kind == "pie" and has_top_crust, dish.called(_LATTICED)
    pastry = Layer(pastry_colour(dish) * (0.9, 0.75, 0.5), 0.55, materials.CRUMB_COATING)
    total, inner = sum(item.grams for item in fillings), area.inset(min(0.8, 0.1 * area.radius))
    layers = [pastry, *(Layer.of(item, (height - 0.8) * item.grams / total) for item in fillings)]
    solids = [shell(place, dish, area, height)]
    place.put(*solids)
    if fillings and (is_latticed or not is_covered):
        solids.append(spread_filling(place, fillings[-1], inner, height - 0.3 - 0.4 * is_covered))
    for item in heaped:
        solids.append(spread_filling(place, item, inner.inset(0.5), height - 0.2, 0.22 * area.radius))
        layers.append(Layer.of(item, 0.2 * area.radius))
    if is_covered:
        place.put((lattice if is_latticed else lid)(dish, inner, seed_of(top)).moved(z=height + 0.1))
        garnishes = [item for item in garnishes if item in dish.later]
    if is_covered and not is_latticed:
        solids.append(place.meshes[-1])
        layers.append(replace(pastry, height=0.4))
    garnish(place, solids[-1], garnishes, inner.inset(0.5), is_bare=False)
    return Whole(place.meshes, area.inset(0.1), layers, outline_of(solids), replace(pastry, height=0.8))


def _pressed_in(top: Worktop, dish: Dish) -> None:
    """A base over the floor of a tin, with whatever has been spread on it."""
    place, area, level = bench(top), tin_area(top), 1.4
    body = slab(area, 1.2, pastry_colour(dish), 0.2)
    reach, lumps = area.reach(body.x, body.y), noise(body.points, 2.5, seed_of(top), 3)
    body = body.moved(z=0.05 * lumps + 0.5 * ramp(reach, 0.88, 1))
    material = materials.CRUMB_COATING.but(bump=0.5 if is_crumb_crust(dish) else 0.2, mottle=0.07)
    place.put(body.toasted(dish.crust_toast * (0.25 + 0.3 * ramp(reach, 0.6, 1))).made_of(material))
    for item in (*dish.layers, *dish.later):
        if item.grams > 150 and use_of(item) not in ("crumbs", "powder", "wash"):
            level = min(level + 0.9, top.vessel.depth - 0.4)
            body = spread_filling(place, item, area, level)
        else:
            decorate(place, body, [item], area.inset(0.6), "dollop")
    fit_in(top, place.meshes)


def pie(top: Worktop, dish: Dish) -> None:
    if is_in_tin(top):
        height = min(top.vessel.depth, 4.2)
        whole, lift = _filled(top, dish, tin_area(top), height), top.vessel.depth - height
        if len(whole.layers) == 1:  # An empty case is never cut.
            fit_in(top, whole.meshes, lift)
        else:
            leave_in_tin(top, whole, dish.is_cut, lift)
    elif dish.called("tartlet|tarts|mini |bites|cups"):
        tartlet = _filled(top, dish, Area(4.5, 4.5), 1.8).meshes
        set_out(top, lambda _: tartlet, 5, 4.7)
        frame(top, 44)
    else:
        is_shallow = dish.called("galette|tart") and not dish.called("pie")
        whole = _filled(top, dish, Area(10, 10), 2.2 if is_shallow else 3.2)
        serve_round(top, whole, dish.is_cut, is_empty=len(whole.layers) == 1)


def crust(top: Worktop, dish: Dish) -> None:
    """The start of a pizza, of bars or a cheesecake, or of a pie."""
    if dish.called("pizza|flatbread"):
        pizza(top, dish)
    elif top.setting.vessel in ("baking dish", "cake pan", "loaf pan") and not dish.called("pie$|tart|quiche"):
        _pressed_in(top, dish)
    else:
        pie(top, dish)
