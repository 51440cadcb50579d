from unittest.mock import Mock

import pytest

from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger
from engine.recipes.writers import _put_in
from engine.recipes.writers.grammar import Grammar
from engine.recipes.writers.mentions import Mentions, find_mentions, left_behind, left_out

RECIPE = Recipe(
    None,
    "",
    ["2 tbsp olive oil", "10 black olives", "1 red pepper", "1 onion", "salt and black pepper", "2 tsp cumin"],
    ["Fry the onion in some oil in a large frying pan.", "Add the olives to the onions, and season.", "Add the cumin."],
)


def test_a_step_names_its_own_foods_and_vessel():
    assert find_mentions(RECIPE, 0, Ledger()) == Mentions(["onion", "oil"], [], ["frying pan"])


def test_seasoning_implies_only_what_no_step_names():
    ledger = Ledger()
    ledger.record("", "frying pan: olive oil (hot), onion (soft), red pepper (soft)")
    assert find_mentions(RECIPE, 1, ledger) == Mentions(["olives", "onion"], ["salt", "black pepper"], [])


def test_what_a_note_missed_is_found_unless_the_step_hedges():
    ledger = Ledger()
    ledger.record("", "frying pan: onion (soft)")
    assert left_out(RECIPE, 0, ledger) == ["oil"]
    assert left_out(Recipe(None, "", RECIPE.ingredients, ["Fry the onion without oil."]), 0, ledger) == []


def test_what_a_step_excepts_cannot_be_named():
    recipe = Recipe(
        None, "", ["2 eggs", "flour"], ["Mix all the ingredients, except the eggs, in a bowl.", "Add eggs."]
    )
    grammar = Grammar(recipe, 0, Ledger())
    assert grammar.can_become("bowl: flour (mixed)\n") and not grammar.can_become("bowl: eggs (mixed)\n")


def test_the_remaining_ingredients_are_those_that_no_step_names():
    ingredients = ["2 dl milk", "1 egg", "1 muffin tin", "syrup"]
    recipe, ledger = Recipe(None, "", ingredients, ["Add the remaining ingredients.", "Serve with syrup."]), Ledger()
    ledger.record("", "bowl: milk (added)")
    assert left_out(recipe, 0, ledger) == ["egg"]


@pytest.mark.parametrize(
    ("step", "missed"),
    [
        ("Return the chicken to the pan with the sauce.", ["chicken"]),
        ("Stir the sauce, then add the chicken and the rice.", ["chicken", "rice"]),
        ("Add cream to the sauce while the chicken rests.", []),
        ("Add chicken stock.", []),
        ("Add the chicken if you like.", []),
    ],
)
def test_what_was_set_aside_comes_back_when_the_step_says_so(step, missed):
    ledger = Ledger()
    ledger.record("", "plate: chicken (browned)\npot: rice (cooked)")
    before = list(ledger.entities)
    ledger.record("", "pan: cream + chicken stock = sauce (simmering)")
    assert (
        left_behind(Recipe(None, "", ["chicken", "chicken stock", "rice", "cream"], [step]), 0, before, ledger)
        == missed
    )


def test_what_a_note_missed_joins_its_mixture_and_moves_with_it():
    ledger, line = Ledger(), "bowl: flour + water = dough (mixed)"
    ledger.record("", "\n".join([line, *_put_in(Mock(), ["oil"], line), "tray: dough (baked)"]))
    assert {(entity.name, entity.location) for entity in ledger.entities} == {
        (name, "tray") for name in ("dough", "flour", "water", "oil")
    }


def test_a_line_that_changes_nothing_takes_nothing_in():
    assert list(_put_in(Mock(), ["oil"], "plate: [pan (large)]")) == []
