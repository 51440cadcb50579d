from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger
from engine.recipes.writers.grammar import Grammar
from engine.recipes.writers.mentions import Mentions, find_mentions

RECIPE = Recipe(
    None,
    "",
    ["2 tbsp olive oil", "10 black olives", "1 red pepper", "1 onion", "salt and black pepper", "2 tsp cumin"],
    ["Fry the onion in some oil in a large frying pan.", "Add the olives to the onions, and season.", "Add the cumin."],
)


def test_a_step_names_its_own_foods_and_vessel():
    assert find_mentions(RECIPE, 0, Ledger()) == Mentions(["onion", "oil"], [], ["skillet"])


def test_seasoning_implies_only_what_no_step_names():
    ledger = Ledger()
    ledger.record("", "frying pan: olive oil (hot), onion (soft), red pepper (soft)")
    assert find_mentions(RECIPE, 1, ledger) == Mentions(["olives", "onion"], ["salt", "black pepper"], [])


def test_what_a_step_excepts_cannot_be_named():
    recipe = Recipe(
        None, "", ["2 eggs", "flour"], ["Mix all the ingredients, except the eggs, in a bowl.", "Add eggs."]
    )
    grammar = Grammar(recipe, 0, Ledger())
    assert grammar.can_become("bowl: flour (mixed)\n") and not grammar.can_become("bowl: eggs (mixed)\n")
