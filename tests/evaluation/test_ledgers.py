from engine.data.recipes.records import own_recipes
from engine.evaluation.states.ledgers import count_right, evaluate_writer, names_too_early
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Entity, Ledger

RECIPE = Recipe(
    "Eggs",
    "",
    ["2 tbsp olive oil", "1 onion", "2 cloves garlic", "4 eggs"],
    ["Fry the onion in the oil.", "Add the garlic.", "Crack in the eggs."],
)


def after(*notes):
    ledger = Ledger()
    return [ledger.record("", note) for note in notes][-1]


def test_scoring_matches_each_entity_once_and_needs_the_same_vessel():
    true = [Entity("olive oil", "hot", "pan"), Entity("onion", "diced", "second bowl")]
    written = [Entity("oil", "warm", "pan"), Entity("oil", "hot", "pan"), Entity("onions", "diced", "bowl")]
    assert (count_right(written, true, "location"), count_right(written, true, "state")) == (1, 2)


def test_a_caption_that_runs_ahead_is_counted():
    true = [after("pan: onion (soft)"), after("pan: onion (soft), garlic (minced)")]
    assert names_too_early(RECIPE, "Onion and garlic in a pan.", 0, true)
    assert not names_too_early(RECIPE, "Onion and garlic in a pan.", 1, true)


def test_the_labels_score_full_marks_against_themselves():
    [example] = own_recipes()[:1]
    ledger = Ledger()
    states = [ledger.record("", note) for note in example.notes]
    result = evaluate_writer(lambda recipe: states, [example])
    assert (result["f1"], result["state_f1"]) == (100, 100)
