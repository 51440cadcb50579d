import pytest

from engine.data.recipes.actions import labelled_states, own_labelled_actions
from engine.recipes.recipe import Recipe
from engine.recipes.states.captions import captioned
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.lexicon import find_foods, find_vessels
from engine.recipes.states.notation import read_note

INGREDIENTS = ["4 eggs", "1 onion, diced", "2 cloves garlic, minced", "500 ml stock", "250 g flour", "1 tsp salt"]


def note_after(*steps):
    ledger = Ledger(Recipe(None, "", INGREDIENTS, ["Cook."]))
    for step in steps[:-1]:
        ledger.record("", step)
    return captioned(ledger, read_note(steps[-1]).changes)


@pytest.mark.parametrize(
    ("steps", "caption"),
    [
        (["second bowl: eggs (cracked)"], "Four eggs in a bowl."),
        (["pot: oil, onion (softened)", "pot: garlic"], "Minced garlic added to softened diced onion in a pot."),
        (["pot: onion", "pot: stock\npot: [pot] (simmering)"], "Diced onion simmering in stock in a pot."),
        (["bowl: flour + salt = flour mixture"], "Flour and salt mixed together in a bowl."),
        (["plate: steak (browned)", "plate: parsley (on top)"], "Browned steak on a plate, topped with parsley."),
        (["cutting board: chicken + flour (coating)"], "Chicken coated in flour on a cutting board."),
        (
            ["bowl: flour + eggs + raisins = dough", "baking sheet: [bowl] = cookies (baked)"],
            "Baked cookies with raisins on a baking sheet.",
        ),
    ],
)
def test_a_caption_says_what_changed_and_what_can_be_seen(steps, caption):
    assert note_after(*steps).caption == caption


def test_a_cream_sauce_is_not_called_orange_and_a_tomato_sauce_is_red():
    cream, tomato = (note_after(f"pan: {food} + salt = sauce").caption.lower() for food in ("cream", "passata"))
    assert "orange" not in cream and "red" not in cream and "red sauce" in tomato


def test_a_long_step_offers_the_other_vessels_that_it_worked_in():
    note = note_after("skillet: onion (golden)\nbowl: salt\nplate: [skillet]")
    assert (note.moments, note.caption) == (
        ((1, "Golden diced onion in a skillet."),),
        "Golden diced onion on a plate.",
    )


def test_no_caption_names_a_food_or_a_vessel_that_is_not_in_view():
    states = [state for example in own_labelled_actions()[::4] for state in labelled_states(example) if state.visible]
    assert len(states) > 200
    for state in states:
        names = " ; ".join(entity.name for entity in state.entities if entity.location == state.vessel)
        elsewhere = " ; ".join(entity.name for entity in state.entities if entity.location != state.vessel)
        absent = {found.food for found in find_foods(elsewhere)} - {found.food for found in find_foods(names)}
        assert not absent & {found.food for found in find_foods(state.caption)}, state.caption
        assert find_vessels(state.vessel)[0] in find_vessels(state.caption)
