import pytest

from engine.data.recipes.records import own_recipes
from engine.evaluation.states.ledgers import count_right, evaluate_writer, names_too_early
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Entity, Ledger
from engine.recipes.states.words import stems, without_measures
from engine.recipes.writers.grammar import Grammar, not_yet_used
from engine.recipes.writers.pronouns import with_pronoun_resolved

RECIPE = Recipe(
    "Eggs",
    "",
    ["2 tbsp olive oil", "1 onion", "2 cloves garlic", "4 eggs"],
    ["Fry the onion in the oil.", "Add the garlic.", "Crack in the eggs."],
)


def after(*notes):
    ledger = Ledger()
    return [ledger.record("", note) for note in notes][-1]


def places(state):
    return {entity.name: entity.location for entity in state.entities}


def test_things_carry_over_until_they_change():
    state = after("board: onion (diced), garlic (minced)\n> Cut.", "pan: onions (softened)\n> Soft onion in a pan.")
    assert state.entities == (Entity("garlic", "minced", "board"), Entity("onion", "softened", "pan"))
    assert (state.vessel, state.caption) == ("pan", "Soft onion in a pan.")


def test_a_mixture_remembers_its_parts_and_takes_them_along():
    state = after(
        "bowl: flour + eggs = batter (smooth)",
        "bowl: batter + berries = batter (speckled)",
        "tin: batter = cake (baked)",
        "plate: cake (sliced)",
    )
    assert state.entities[0] == Entity("cake", "sliced", "plate")
    assert [(e.name, e.location, e.part_of) for e in state.entities[1:]] == [
        (name, "plate", "cake") for name in ("flour", "eggs", "berries")
    ]


def test_what_was_set_aside_comes_back():
    state = after("plate: chicken (browned)\npan: onion (soft)", "pan: [pan] + chicken + stock = stew (simmering)")
    assert places(state) == dict.fromkeys(["stew", "onion", "chicken", "stock"], "pan")


def test_a_part_can_be_lifted_out_and_a_second_portion_leaves_the_first():
    state = after("pot: chicken + salt = soup (hot)", "board: chicken (shredded), more salt (sprinkled)")
    assert Entity("chicken", "shredded", "board") in state.entities
    assert [entity.location for entity in state.entities if entity.name == "salt"] == ["pot", "board"]


def test_what_is_thrown_away_is_gone():
    assert places(after("pot: water (boiling), pasta (cooked)", "discarded: water\ncolander: [pot]")) == {
        "pasta": "colander"
    }


def test_a_step_with_nothing_to_see_is_marked():
    state = after("pan: oil (hot)\n> Hot oil in a pan.", "> nothing to see")
    assert (state.visible, state.vessel, places(state)) == (False, None, {"oil": "pan"})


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


@pytest.mark.parametrize(
    ("step", "read_as"),
    [
        ("Heat the oil and fry it until soft.", "Heat the oil and fry the onion until soft."),
        ("Beat the eggs and fry them.", "Beat the eggs and fry them."),
        ("Heat the oil until it shimmers.", "Heat the oil until it shimmers."),
    ],
)
def test_a_pronoun_after_cutting_means_what_was_cut(step, read_as):
    ledger = Ledger()
    ledger.record("", "cutting board: onion (diced)")
    assert with_pronoun_resolved(Recipe(None, "", RECIPE.ingredients, [step]), 0, ledger) == read_as


def test_measures_are_left_out_of_the_prompt():
    assert without_measures("1 1/2 cups (250 g) flour, sifted") == "flour, sifted"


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


@pytest.mark.parametrize("pair", ["olive olives", "leaf leaves", "cookie cookies", "berry berries", "tomato tomatoes"])
def test_a_singular_and_its_plural_are_one_name(pair):
    assert len(set(stems(pair))) == 1
