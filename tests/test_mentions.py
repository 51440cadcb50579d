from engine.recipes.grammar import Grammar
from engine.recipes.ledger import Ledger
from engine.recipes.mentions import Mentions, find_mentions, left_out
from engine.recipes.recipe import Recipe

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
