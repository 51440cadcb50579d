"""Dishes with a shape of their own, such as cookies, pies and tacos."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from engine.recipes.scene.dishes import (
    breads,
    cakes,
    casseroles,
    cookies,
    coupes,
    doughs,
    fried,
    loaves,
    parcels,
    pies,
    pizzas,
    sandwiches,
    tacos,
    wraps,
)
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.gathering import gathered
from engine.recipes.scene.dishes.kinds import CUT_FROM_A_TIN, PIES, kind_of
from engine.recipes.scene.dishes.shaping import is_in_tin, leave_crumbs
from engine.recipes.scene.filling import fill
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.stage import Area
from engine.recipes.scene.toppings import put_on
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon.vessels import FLAT_PLATES

type Drawer = Callable[[Worktop, Item, Sequence[Item]], None]
"""Draws a dish, and then the items that have been put on it."""

_KINDS: dict[Callable[[Worktop, Dish], None], str] = {
    doughs.dough: "dough",
    breads.bread: "bread",
    breads.buns: "buns",
    breads.swirl_rolls: "swirl rolls",
    breads.doughnuts: "doughnuts",
    cakes.cake: "cake|layer cake|cheesecake|brownies|bars",
    cakes.frittata: "frittata",
    loaves.loaf: "loaf|meatloaf",
    casseroles.casserole: "casserole|crumble",
    casseroles.lasagna: "lasagna",
    coupes.parfait: "parfait",
    coupes.ice_cream: "ice cream",
    cookies.cookies: "cookies",
    cookies.balls: "balls",
    cookies.scones: "scones",
    cookies.muffins: "muffins",
    cookies.meringues: "meringue",
    fried.pancakes: "pancakes|waffles",
    fried.flatbreads: "flatbread|crepes",
    fried.omelette: "omelette",
    fried.patties: "patties|fritters",
    fried.meatballs: "meatballs",
    pies.crust: "crust",
    pies.pie: "tart|quiche|pie",
    pizzas.pizza: "pizza",
    sandwiches.sandwich: "sandwich|burger",
    tacos.tacos: "tacos",
    wraps.wraps: "wraps",
    wraps.rolls: "rolls",
    tacos.quesadilla: "quesadilla",
    parcels.parcels: "dumplings|turnovers",
    parcels.skewers: "skewers",
}
_CUT = (*CUT_FROM_A_TIN, *PIES)
_POURED = ("cake", "muffins", "loaf", "brownies")
_OUT_OF_THE_OVEN = (*TOAST, "cooked", "chilled", "frozen", "hot")
_CRUMBLY = ("cake", "layer cake", "cookies", "brownies", "bars", "loaf", "bread", "muffins", "scones")
DRAWERS = {kind: draw for draw, kinds in _KINDS.items() for kind in kinds.split("|")}


def drawer_of(top: Worktop, item: Item) -> Drawer | None:
    """None for food that has no shape of its own here, such as a batter in a bowl."""
    if (whole := gathered(top)) and item.entity.position != "beside":
        return lambda top, *_: _draw(whole[0].name, top, *whole)
    kind = kind_of(top, item)
    return partial(_draw, kind) if kind else None


def _draw(kind: str, top: Worktop, item: Item, later: Sequence[Item]) -> None:
    scoops = [each for each in later if each.name.endswith("ice cream") and top.vessel.is_flat and kind in _CUT]
    dish = Dish.of(top, kind, item, [each for each in later if each not in scoops])
    top.has_whole_things = kind != "dough" or bool(dish.form)
    has_sides = any(each.entity.position == "beside" for each in top.setting.items[1:])
    if has_sides and not top.area.x and top.setting.vessel in FLAT_PLATES:  # They stand at the back.
        top.area = replace(top.area.scaled(0.84), x=-0.1 * top.area.half_x, y=-0.22 * top.area.half_y)
    is_unbaked = not (
        top.setting.is_last or any(each.entity.doneness in _OUT_OF_THE_OVEN for each in (item, *dish.base.parts))
    )
    if kind in _POURED and is_unbaked and is_in_tin(top):
        _draw_shapeless(top, dish, "batter")
    elif dish.form in ("crumbled", "ground") and kind in (*_CRUMBLY, "dough"):
        _draw_shapeless(top, dish, "crumbs")
    else:
        DRAWERS[kind](top, dish)
        # Ice cream goes on after the knife has been through.
        put_on(top, scoops, [Area(5, 5, x=top.area.x + 0.3 * top.area.radius, y=top.area.y + 0.25 * top.area.radius)])
        if kind in _CRUMBLY:
            leave_crumbs(top, dish.colour**1.1)


def _draw_shapeless(top: Worktop, dish: Dish, consistency: str) -> None:
    """Before it has taken its shape, or after it has lost it."""
    fill(top, replace(dish.body, name=consistency, consistency=consistency, dishes=()))
    put_on(top, [*dish.layers, *dish.later])
