"""Dishes with a shape of their own."""

import numpy as np
import pytest

from engine.recipes.scene.dishes import DRAWERS
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.gathering import gathered
from engine.recipes.scene.dishes.kinds import kind_of
from engine.recipes.scene.dishes.shaping import slab
from engine.recipes.scene.dishes.slicing import Layer, Whole, outline_of, wedge
from engine.recipes.scene.layout import arrange
from engine.recipes.scene.look import Look
from engine.recipes.scene.setting import Setting
from engine.recipes.scene.stage import Area
from engine.recipes.scene.vessels import WARES
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Entity, Item
from engine.recipes.states.lexicon.mixtures import MIXTURES

pytestmark = pytest.mark.slow  # The first run on a machine compiles the renderer.


def item(name, *parts, grams=None, position="mixed", **facets):
    return Item(Entity(name, "", "", position=position, grams=grams, **facets), parts)


DOUGH = (item("flour", grams=300), item("butter", grams=150), item("sugar", grams=150), item("egg", grams=50))


def worktop(vessel, *items, title="", is_last=False):
    return Worktop(Setting(vessel, items, title, is_last=is_last), WARES[vessel], Look(), 1)


def drawn(vessel, *items, **setting):
    top = worktop(vessel, *items, **setting)
    arrange(top)
    return top


def points_of(top):
    return np.concatenate([mesh.points for mesh in top.meshes])


def has_dark_vertices(top):
    return any((mesh.colour.max(1) < 0.12).any() for mesh in top.meshes)


def test_every_shaped_mixture_has_a_drawer():
    assert {mixture.name for mixture in MIXTURES if mixture.kind in ("shaped", "assembled")} <= DRAWERS.keys()


@pytest.mark.parametrize("kind", sorted(DRAWERS))
@pytest.mark.parametrize(("vessel", "doneness", "is_last"), [("baking dish", "", False), ("plate", "baked", True)])
def test_each_dish_is_of_a_good_size_and_stays_in_its_vessel(kind, vessel, doneness, is_last):
    filling = item("filling", item("ground beef", grams=300), item("tomato sauce", grams=200), position="inside")
    dish = item(kind, *DOUGH, filling, doneness=doneness)
    top = drawn(vessel, dish, item("parsley", position="top"), is_last=is_last)
    x, y, z = points_of(top).T
    assert np.isfinite([x, y, z]).all()
    assert np.ptp(x) > 9
    assert np.quantile(top.vessel.area(top.vessel.rim).reach(x, y), 0.98) < 1.1


@pytest.mark.parametrize(
    ("name", "doneness", "vessel", "title", "kind"),
    [
        ("batter", "", "bowl", "fudgy brownies", None),
        ("batter", "baked", "baking dish", "fudgy brownies", "brownies"),
        ("batter", "baked", "muffin tin", "", "muffins"),
        ("dough", "baked", "baking sheet", "pizza", "crust"),
        ("batter", "baked", "cake pan", "lemon cake with crushed cookies", "cake"),
        ("dough", "", "pie dish", "", "crust"),
        ("dough", "baked", "baking sheet", "ginger cookies", "cookies"),
        ("dumplings", "frozen", "bag", "", "dumplings"),
    ],
)
def test_the_vessel_and_the_title_name_what_a_step_does_not(name, doneness, vessel, title, kind):
    dish = item(name, *DOUGH, doneness=doneness)
    assert kind_of(worktop(vessel, dish, title=title), dish) == kind


def test_a_filled_tortilla_is_the_dish_of_the_title():
    tortillas = item("tortillas", item("chicken", position="inside"))
    assert kind_of(worktop("plate", tortillas, title="chicken tacos"), tortillas) == "tacos"


def test_a_filling_is_found_however_deep_it_lies():
    custard = item("custard", item("egg", grams=200), position="inside")
    tart = item("tart", item("crust", item("pie crust"), custard))
    dish = Dish.of(worktop("pie dish", tart), "tart", tart, [])
    assert [filling.name for filling in dish.fillings] == ["custard"]


def test_cookies_show_their_chips_and_spread_as_they_bake():
    chips = item("chocolate chips", grams=200)
    raw = drawn("baking sheet", item("cookies", *DOUGH, chips, form="shaped"))
    baked = drawn("baking sheet", item("cookies", *DOUGH, chips, doneness="baked"))
    assert has_dark_vertices(baked)
    assert not has_dark_vertices(drawn("baking sheet", item("cookies", *DOUGH, doneness="baked")))
    assert points_of(baked)[:, 2].max() < 0.7 * points_of(raw)[:, 2].max()


@pytest.mark.parametrize("count", [2, 5, 9])
def test_counted_things_are_counted(count):
    assert len(drawn("baking sheet", item("buns", *DOUGH, count=count)).meshes) == count


def test_dough_doubles_as_it_rises():
    kneaded, risen = (points_of(drawn("bowl", item("dough", *DOUGH, form=form))) for form in ("kneaded", "risen"))
    assert 1.8 < np.ptp(risen, axis=0).prod() / np.ptp(kneaded, axis=0).prod() < 2.6


def test_a_cut_shows_the_layers_in_order_and_leaves_a_gap():
    area, dark, pale = Area(9, 9), np.full(3, 0.05), np.full(3, 0.9)
    body = slab(area, 4, pale)
    whole = Whole([body], area, [Layer(dark, 1), Layer(pale, 3)], outline_of([body]))
    rest = whole.without(wedge(0, 1))
    assert outline_of(rest).height([5, -5], [0, 0]) == pytest.approx([0, 4], abs=0.05)
    assert outline_of(whole.piece(wedge(0, 1))).height([5, -5], [0, 0]) == pytest.approx([4, 0], abs=0.05)
    dark_heights = np.concatenate([mesh.z[mesh.colour[:, 0] < 0.3] for mesh in rest])
    assert dark_heights.max() == pytest.approx(1, abs=0.3)


def test_a_topping_is_not_taken_for_the_dish_of_the_title():
    cream = item("cream mixture", item("cream cheese", grams=700), position="top")
    top = worktop(
        "plate", item("meringue", item("egg white", grams=90)), cream, title="cheesecake pavlova", is_last=True
    )
    assert kind_of(top, cream) is None


def test_muffins_rise_over_the_rim_only_once_they_are_baked():
    raw, baked = (drawn("muffin tin", item("muffins", *DOUGH, doneness=doneness)) for doneness in ("", "baked"))
    assert points_of(raw)[:, 2].max() < raw.vessel.rim + 0.3 < points_of(baked)[:, 2].max() - 2


@pytest.mark.parametrize(
    ("title", "is_last", "kind"),
    [
        ("crispy beef tacos (the best)", True, "tacos"),
        ("crispy beef tacos", False, None),
        ("taco salad", True, None),
        ("burrito bowls", True, None),
        ("chocolate cake", True, None),
    ],
)
def test_the_makings_of_the_titles_dish_become_it_at_the_last_step(title, is_last, kind):
    loose = item("mixture", item("corn tortillas", grams=200), item("ground beef", grams=450))
    whole = gathered(worktop("plate", loose, title=title, is_last=is_last))
    assert (whole and whole[0].name) == kind
