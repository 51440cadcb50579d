import pytest

from engine import InputError, Recipe
from engine.recipes.states.corrections import Placement, corrected_note, placed_note
from engine.recipes.states.ledger import replay

FRYING = [
    "cutting board: onion (diced)\n> Diced onion on a cutting board.",
    "plate: bacon (crisp)\nskillet: oil (hot), onion (browned)\n> Browned onion in a skillet.",
    "skillet: garlic, onion (cooked)\n> Garlic and onion in a skillet.",
]
BAKING = [
    "bowl: bananas + butter + sugar + eggs = batter (mashed)\n> Smooth batter with bananas in a bowl.",
    "bowl: [bowl] + flour = batter (thick)\n> Thick batter in a bowl.",
]


def corrected(notes, index, caption=None, changes=None, foods=None):
    recipe = Recipe(None, "", [], ["A step."] * len(notes))
    _, states = replay(recipe, notes)
    if foods:
        note = placed_note(recipe, states, index, foods({entity.name: entity for entity in states[index].entities}))
    else:
        note = corrected_note(recipe, states, index, caption, changes)
    return replay(recipe, [*notes[:index], note, *notes[index + 1 :]])[1]


def held(state):
    return {entity.name: entity.location for entity in state.entities}


def entity(state, name):
    return next(entity for entity in state.entities if entity.name == name)


@pytest.mark.parametrize("caption", ["Pale lumpy batter in a bowl", "Banana batter, ready for the flour.", "Yum!"])
def test_a_caption_that_contradicts_nothing_removes_nothing(caption):
    first, second = corrected(BAKING, 0, caption)
    assert first.caption == caption
    assert held(second) == dict.fromkeys(["batter", "bananas", "butter", "sugar", "eggs", "flour"], "bowl")


@pytest.mark.parametrize("name", ["shallot", "red onion", "leeks"])
def test_a_renamed_food_keeps_its_new_name_in_later_steps(name):
    first, second, third = corrected(FRYING, 1, f"Browned {name} in a skillet.")
    assert held(first) == {"onion": "cutting board"}
    assert held(third) == {"bacon": "plate", "oil": "skillet", name: "skillet", "garlic": "skillet"}
    assert (entity(second, name).form, third.caption) == ("diced", f"Garlic and {name} in a skillet.")


@pytest.mark.parametrize(("word", "doneness"), [("Charred", "charred"), ("Softened", "softened"), ("Raw", "")])
def test_a_new_state_replaces_the_old_and_leaves_other_places_alone(word, doneness):
    step = corrected(FRYING, 1, f"{word} onion in a skillet.")[1]
    assert (entity(step, "onion").state, entity(step, "onion").doneness) == (word.lower(), doneness)
    assert (held(step)["bacon"], step.vessel) == ("plate", "skillet")


@pytest.mark.parametrize(
    "caption", ["Browned onion and sliced leeks in a skillet.", "Leeks and browned onion in a pan."]
)
def test_a_food_that_the_caption_adds_joins_the_others(caption):
    assert held(corrected(FRYING, 1, caption)[2]).keys() == {"bacon", "oil", "onion", "leeks", "garlic"}


def test_a_food_is_removed_only_when_the_caption_says_so():
    assert "oil" not in held(corrected(FRYING, 1, "Browned onion in a skillet, with no oil.")[1])


def test_another_vessel_carries_onward():
    last = corrected(FRYING, 1, "Browned onion in a wok.")[2]
    assert (last.vessel, held(last)["garlic"], held(last)["onion"]) == ("wok", "wok", "wok")


def test_a_step_with_nothing_to_see_takes_its_foods_from_a_new_caption():
    [step] = corrected(["> nothing to see"], 0, "Melted butter in a saucepan.")
    assert (step.vessel, entity(step, "butter").doneness) == ("saucepan", "melted")


def test_the_caption_follows_corrected_changes():
    assert corrected(FRYING, 1, changes="Skillet: onion (golden)")[1].caption == "Golden diced onion in a skillet."


def test_a_line_typed_as_the_card_shows_it_corrects_that_food():
    step = corrected(FRYING, 1, changes="onion: golden")[1]
    assert held(step) == {"bacon": "plate", "oil": "skillet", "onion": "skillet"}
    assert entity(step, "onion").doneness == "golden"
    with pytest.raises(InputError, match="no garlic at this step"):
        corrected(FRYING, 1, changes="garlic: golden")


def test_an_author_chooses_a_foods_place_and_state():
    def foods(was):
        return [Placement("bacon", "skillet", "crisp", was["bacon"]), Placement("Peas (frozen)", "bowl", "thawed")]

    step = corrected(FRYING, 1, foods=foods)[1]
    assert held(step) == {"oil": "skillet", "onion": "skillet", "bacon": "skillet", "peas frozen": "bowl"}
    assert step.vessel == "skillet"
    assert "bacon" in step.caption


def test_an_unchanged_step_needs_no_new_note():
    recipe = Recipe(None, "", [], ["A step."] * 3)
    _, states = replay(recipe, FRYING)
    assert corrected_note(recipe, states, 0, states[0].caption, "cutting board: onion (diced)\n") is None
