"""The shipped tracker, on recipes that it has not seen. It needs no download."""

import pytest

from engine import InputError, Recipe
from engine.recipes.states.corrections import corrected_note
from engine.recipes.writers import load_writer

CREAMY_CHICKEN = Recipe(
    "Creamy Mushroom Chicken",
    "",
    ["2 chicken breasts, diced", "1 tbsp oil", "250 g mushrooms, sliced", "200 ml cream", "300 g penne", "parsley"],
    [
        "Preheat the oven to 100 C to warm the plates.",
        "Heat the oil in a large skillet and brown the chicken on all sides, then transfer it to a plate.",
        "Add the mushrooms to the same pan and fry until golden. Pour in the cream and simmer until thick.",
        "Meanwhile, boil the penne in a pot of salted water and drain.",
        "Return the chicken to the skillet, add the pasta and toss well.",
        "Serve sprinkled with parsley.",
    ],
)
BANANA_BREAD = Recipe(
    "Banana Bread",
    "",
    ["250 g flour", "1 tsp baking soda", "3 bananas", "100 g butter, melted", "150 g sugar", "2 eggs"],
    [
        "In a bowl, whisk together the flour and baking soda.",
        "In another bowl, mash the bananas and stir in the butter, sugar and eggs.",
        "Fold the dry ingredients into the wet until just combined.",
        "Scrape into a loaf pan and bake for an hour. Cool on a wire rack.",
    ],
)


@pytest.fixture(scope="module")
def tracker():
    return load_writer()


def in_view(state):
    return {item.name for top in state.in_view() for item in top.walk() if not item.mixture} - {"oil", "water", "salt"}


def test_what_is_set_aside_leaves_the_pan_and_comes_back(tracker):
    states = list(tracker.write(CREAMY_CHICKEN))
    everything = {"chicken breasts", "mushrooms", "cream", "penne"}
    expected = [set(), {"chicken breasts"}, {"mushrooms", "cream"}, {"penne"}, everything, everything | {"parsley"}]
    assert list(map(in_view, states)) == expected
    assert [state.vessel for state in (states[0], states[1], states[2], states[4])] == [None, "plate", *["skillet"] * 2]
    assert states[1].caption == "Browned diced chicken breasts on a plate."
    assert not any(state.doubts for state in states)


def test_two_bowls_are_two_places_and_the_dry_ingredients_are_the_first(tracker):
    dry, wet, batter, baked = tracker.write(BANANA_BREAD)
    assert (dry.vessel, wet.vessel, baked.vessel) == ("bowl", "second bowl", "rack")
    assert in_view(wet) == {"bananas", "butter", "sugar", "eggs"}
    assert in_view(batter) == in_view(baked) == in_view(dry) | in_view(wet)
    [loaf] = baked.in_view()
    assert (loaf.mixture.name, loaf.entity.doneness) == ("loaf", "baked")
    assert next(entity.count for entity in wet.entities if entity.name == "eggs") == 2


def test_a_recipe_needs_no_ingredient_list(tracker):
    cut, fried = tracker.write(Recipe(None, "", [], ["Dice an onion.", "Fry it in butter."]))
    assert (cut.vessel, in_view(cut), in_view(fried)) == ("cutting board", {"onion"}, {"onion", "butter"})


def test_an_ingredient_that_no_step_uses_is_marked(tracker):
    recipe = Recipe(None, "", ["2 eggs", "200 g smoked salmon"], ["Boil the eggs.", "Peel the eggs."])
    assert ["smoked salmon" in doubt for state in tracker.write(recipe) for doubt in state.doubts] == [True]


def test_a_stopped_recipe_goes_on_as_it_would_have(tracker):
    states = list(tracker.write(CREAMY_CHICKEN))
    assert list(tracker.write(CREAMY_CHICKEN, [state.note for state in states[:3]])) == states[3:]


def test_later_steps_follow_a_correction(tracker):
    states = list(tracker.write(CREAMY_CHICKEN))
    note = corrected_note(CREAMY_CHICKEN, states, 1, "Browned diced tofu on a plate.", None)
    *_, last = tracker.write(CREAMY_CHICKEN, [states[0].note, note])
    assert in_view(last) == {"tofu", "mushrooms", "cream", "penne", "parsley"}


@pytest.mark.slow
def test_a_recipe_longer_than_the_encoders_window_is_followed_to_its_end(tracker):
    steps = ["Put the rice and the stock in a pot.", *["Simmer gently for a minute, stirring as you go."] * 60]
    *_, last = tracker.write(Recipe(None, "", ["rice", "stock", "peas"], [*steps, "Stir in the peas."]))
    assert in_view(last) == {"rice", "stock", "peas"}


def test_another_language_gets_a_notice(tracker):
    with pytest.raises(InputError, match="English"):
        list(tracker.write(Recipe(None, "", [], ["Eier kochen.", "Eier pellen."])))
