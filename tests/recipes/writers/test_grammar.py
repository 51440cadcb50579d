import pytest

from engine.data.recipes.records import own_recipes
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.words import without_measures
from engine.recipes.writers.grammar import Grammar, not_yet_used

RECIPE = Recipe(
    "Eggs",
    "",
    ["2 tbsp olive oil", "1 onion", "2 cloves garlic", "4 eggs"],
    ["Fry the onion in the oil.", "Add the garlic.", "Crack in the eggs."],
)


def after(*notes):
    ledger = Ledger()
    return [ledger.record("", note) for note in notes][-1]


@pytest.mark.parametrize(
    ("line", "allowed"),
    [
        ("pan: olive oil (hot), onions (softened)\n", True),
        ("pan: oil + onion = base (soft)\n", True),
        ("pan: on", True),
        ("pan: garlic", False),
        ("pan: bacon", False),
        ("cutting board: onion", False),
        ("plate: onion", False),
        ("pan: [bowl]", False),
        ("pan: oil + onion\n", False),
        ("> Soft onion in a pan.\n", True),
        ("> Soft onion and garlic", False),
        ("> A fried egg", False),
        ("> Soft onion and garlicky", False),
    ],
)
def test_the_grammar_allows_only_what_the_first_step_has(line, allowed):
    assert Grammar(RECIPE, 0, Ledger()).can_become(line) == allowed


def test_olives_do_not_bring_in_the_olive_oil():
    salad = Recipe(None, "", ["olives", "olive oil"], ["Put the olives in a bowl.", "Pour on the oil."])
    assert not_yet_used(salad, 0) == ["olive oil"]


def test_a_caption_shows_only_its_own_vessel():
    ledger = Ledger()
    ledger.record("", "plate: onion (fried)\npan: garlic (minced)")
    grammar = Grammar(RECIPE, 1, ledger)
    assert grammar.can_become("> Minced garlic in a pan.\n")
    assert not grammar.can_become("> Minced garlic and onions")


def test_the_grammar_allows_the_corpus():
    verdicts = []
    for example in own_recipes()[::60]:
        ledger = Ledger()
        for index, note in enumerate(example.notes):
            for line in note.splitlines():
                verdicts.append(Grammar(example.recipe, index, ledger).can_become(f"{line}\n"))
                ledger.record("", line)
    assert sum(verdicts) > 0.98 * len(verdicts) > 100


def test_measures_are_left_out_of_the_prompt():
    assert without_measures("1 1/2 cups (250 g) flour, sifted") == "flour, sifted"
