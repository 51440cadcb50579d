import pytest

from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Entity, Ledger
from engine.recipes.states.notation import read_note
from engine.recipes.states.words import stems


def after(*notes):
    ledger = Ledger()
    return [ledger.record("", note) for note in notes][-1]


def places(state):
    return {entity.name: entity.location for entity in state.entities}


def test_things_carry_over_until_they_change():
    state = after("board: onion (diced), garlic (minced)\n> Cut.", "pan: onions (softened)\n> Soft onion in a pan.")
    assert state.entities == (
        Entity("garlic", "minced", "board", form="minced"),
        Entity("onion", "softened", "pan", form="diced", doneness="softened"),
    )
    assert (state.vessel, state.caption) == ("pan", "Soft onion in a pan.")


def test_a_mixture_remembers_its_parts_and_takes_them_along():
    state = after(
        "bowl: flour + eggs = batter (smooth)",
        "bowl: batter + berries = batter (speckled)",
        "tin: batter = cake (baked)",
        "plate: cake (sliced)",
    )
    assert state.entities[0] == Entity("cake", "sliced", "plate", form="sliced", doneness="baked")
    assert [(e.name, e.location, e.part_of) for e in state.entities[1:]] == [
        (name, "plate", "cake") for name in ("flour", "eggs", "berries")
    ]


def test_what_was_set_aside_comes_back():
    state = after("plate: chicken (browned)\npan: onion (soft)", "pan: [pan] + chicken + stock = stew (simmering)")
    assert places(state) == dict.fromkeys(["stew", "onion", "chicken", "stock"], "pan")


def test_a_part_can_be_lifted_out_and_a_second_portion_leaves_the_first():
    state = after("pot: chicken + salt = soup (hot)", "board: chicken (shredded), more salt (sprinkled)")
    assert [(e.state, e.location, e.part_of) for e in state.entities if e.name == "chicken"] == [
        ("shredded", "board", None)
    ]
    assert [entity.location for entity in state.entities if entity.name == "salt"] == ["pot", "board"]


def test_what_is_thrown_away_is_gone():
    assert places(after("pot: water (boiling), pasta (cooked)", "discarded: water\ncolander: [pot]")) == {
        "pasta": "colander"
    }


def test_a_step_with_nothing_to_see_is_marked():
    state = after("pan: oil (hot)\n> Hot oil in a pan.", "> nothing to see")
    assert (state.visible, state.vessel, places(state)) == (False, None, {"oil": "pan"})


@pytest.mark.parametrize("pair", ["olive olives", "leaf leaves", "cookie cookies", "berry berries", "tomato tomatoes"])
def test_a_singular_and_its_plural_are_one_name(pair):
    assert len(set(stems(pair))) == 1


def tree(items):
    return [(item.name, tree(item.parts)) if item.parts else item.name for item in items]


def test_the_ingredient_line_gives_the_form_the_count_and_the_weight():
    ledger = Ledger(Recipe(None, "", ["4 eggs", "200 g onions, diced", "50 g sugar", "100 g sugar"], ["Mix."]))
    eggs, onions, sugar, more = ledger.record("", "bowl: eggs, onions, sugar\njug: more sugar").entities
    assert (eggs.count, onions.form, onions.grams, sugar.grams, more.grams) == (4, "diced", 200, 50, 100)


def test_a_coating_moves_with_its_food_and_most_of_the_oil_stays_behind():
    state = after("board: chicken + paprika (coating)\npan: oil (hot)\npan: [board] (golden)\nplate: chicken\n> Done.")
    assert tree(state.in_view()) == [("chicken", ["paprika", "oil"])]
    assert [entity.name for entity in state.entities if entity.location == "pan"] == ["oil"]


def test_browned_food_stays_browned_when_it_simmers():
    state = after("pot: beef (browned)", "pot: stock\npot: [pot] (simmering)")
    assert [entity.doneness for entity in state.entities] == ["browned", "simmering"]


def test_taking_part_of_a_mixture_leaves_the_rest():
    ledger = Ledger(Recipe(None, "", ["400 g tomatoes"], ["Cook."]))
    state = ledger.record("", "pan: tomatoes + basil = sauce\ndish: some [pan]")
    assert [(e.location, e.grams) for e in state.entities if e.name == "tomatoes"] == [("pan", 200), ("dish", 200)]


def test_draining_pours_off_the_water_and_keeps_the_cut():
    [potatoes] = after("pot: water, potatoes (diced)", "colander: [pot] (drained)").entities
    assert (potatoes.name, potatoes.location, potatoes.form) == ("potatoes", "colander", "diced")


def test_an_assembled_dish_keeps_its_mixtures_and_a_batter_dissolves_them():
    made = "bowl: flour + butter = dough\npan: apples + sugar = filling"
    pie = after(made, "dish: [bowl]\ndish: [pan] (on top)\ndish: [dish] = pie\n> A pie.")
    assert tree(pie.in_view()) == [("pie", [("dough", ["flour", "butter"]), ("filling", ["apples", "sugar"])])]
    batter = after(made, "bowl: [bowl] + [pan] = batter\n> Batter.")
    assert tree(batter.in_view()) == [("batter", ["flour", "butter", "apples", "sugar"])]


def test_what_is_stirred_in_joins_a_dough_but_lettuce_does_not_join_its_dressing():
    dough = after("bowl: flour + eggs = dough", "bowl: raisins (mixed in)\n> Dough.")
    salad = after("bowl: oil + vinegar = dressing", "bowl: lettuce (mixed in)\n> Salad.")
    assert tree(dough.in_view()) == [("dough", ["flour", "eggs", "raisins"])]
    assert tree(salad.in_view()) == [("dressing", ["oil", "vinegar"]), "lettuce"]


def test_a_note_keeps_its_moments_and_doubts():
    note = "pan: beef (browned)\n~ Browned beef in a pan.\nplate: beef\n? Is it used?\n> Beef on a plate."
    state = after(note)
    [moment] = state.moments
    assert (moment.caption, moment.vessel, moment.entities[0].location) == ("Browned beef in a pan.", "pan", "pan")
    assert (state.doubts, str(read_note(note))) == (("Is it used?",), note)


def test_cooking_a_whole_pan_sets_its_eggs_and_leaves_its_oil_alone():
    state = after("pan: oil, onion, eggs (cracked)", "pan: [pan] (cooked)")
    assert [entity.doneness for entity in state.entities] == ["", "cooked", "cooked"]
