import json
import time
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.files import read_text
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import MAX_INGREDIENTS, MAX_STEP_CHARACTERS, MAX_STEPS, Recipe
from tests.support.samples import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "recipes"
FILES = json.loads(read_text(FIXTURES / "expected.json"))["files"]
PASTES = tomllib.loads(read_text(FIXTURES / "pastes.toml"))

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("name", [name for name, case in FILES.items() if case["expect"] == "parse"])
def test_file(name):
    expected = FILES[name]
    recipe = parse_recipe(read_text(FIXTURES / name))
    fewest, most = expected.get("n_steps_range", [expected["n_steps"]] * 2)
    endings = expected["last_step_starts"]
    assert (recipe.title or "").lower() == (expected["title"] or "").lower()
    assert len(recipe.ingredients) == expected["n_ingredients"]
    assert fewest <= len(recipe.steps) <= most
    assert recipe.steps[0].startswith(expected["first_step_starts"])
    assert recipe.steps[-1].startswith(tuple(endings) if isinstance(endings, list) else endings)
    for text in expected.get("steps_contain", []):
        assert text in "\n".join(recipe.steps)
    for text in expected.get("steps_lack", []):
        assert text not in "\n".join(recipe.steps)
    for spellings in expected.get("ingredients_contain_any", []):
        assert any(spelling in "\n".join(recipe.ingredients) for spelling in spellings)


@pytest.mark.parametrize("name", PASTES)
def test_paste(name):
    expected = PASTES[name]
    recipe = parse_recipe(expected["text"])
    assert recipe.steps == expected["steps"]
    assert len(recipe.ingredients) == expected["ingredients"]
    assert recipe.title == expected.get("title")


@pytest.mark.parametrize("separator", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize(
    "steps",
    [
        ["cut the bone off the cutlet", "season the cutlet", "fry it", "serve"],
        ["Get things out", "Start loose", "Jack up", "Unscrew wheel", "Tight wheel", "Put things back"],
        ["Unbox printer", "Plug in cable", "Load paper"],
        ["butter bread", "salt water", "add cheese", "cook for 5 minutes", "enjoy"],
        ["Boil Water", "Add Pasta", "Drain"],
        ["Whisk the eggs.", "Fry them. Do not stir.", "Enjoy!"],
        ["Boil the egg for 7 minutes."],
    ],
)
def test_a_plain_list_gives_exactly_its_steps(steps, separator):
    assert parse_recipe(separator.join(steps)) == Recipe(None, "", [], steps)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "must be text"),
        (b"Boil the egg.", "must be text"),
        (" \n\ufeff", "empty"),
        ("Roast Chicken", "no steps"),
        ("milk\neggs\nflour\nbrown sugar", "no steps"),
        ("Pancakes\n2 eggs\n1 cup milk\nPinch of salt", "ingredients but no steps"),
        (read_text(FIXTURES / "19_ingredients_only.txt"), "ingredients but no steps"),
        ("We went to the coast in May. The weather was fine, and the food was better.", "no steps"),
        (read_text(FIXTURES / "20_url_only.txt"), "link"),
        ("Make this one for me please: www.example.com/soup", "link"),
        ('{"@type": "Recipe", "recipeInstructions": ["Boil', "cut off"),
        ('{"@type": "Person", "name": "Jo"}', "no recipe"),
        ('{"steps": ["Boil"]}\n{"steps": ["Fry"]}', "one recipe at a time"),
        ("<html><body><h1>Not found</h1><p>That page is gone.</p></body></html>", "No recipe"),
        pytest.param("[" * 100_000, "not valid", id="deep JSON"),
        pytest.param("<div>" * 1000, "nested too deeply", id="deep page"),
        pytest.param("a" * 5_000_001, "too long", id="huge"),
        pytest.param("Stir the pot.\n" * (MAX_STEPS + 1), "201 steps", id="many steps"),
    ],
)
def test_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_recipe(text)


@pytest.mark.parametrize(
    ("ingredients", "steps", "cause"),
    [
        ([], [" "], "no steps"),
        (["salt"] * (MAX_INGREDIENTS + 1), ["Stir"], "201 ingredients"),
        ([], ["Stir", "a" * (MAX_STEP_CHARACTERS + 1)], "Step 2 is too long"),
    ],
)
def test_recipe_holds_its_limits(ingredients, steps, cause):
    with pytest.raises(InputError, match=cause):
        Recipe(None, "", ingredients, steps)


def test_corrections_to_the_text_form_are_taken_as_they_stand():
    text = Recipe("Tea", "Hot.", ["tea"], ["Boil water."]).to_text() + "Notes\n7. Pour. Wait."
    assert parse_recipe(text).to_dict() == {
        "title": "Tea",
        "description": "Hot.",
        "ingredients": ["tea"],
        "steps": ["Boil water.", "Notes", "Pour. Wait."],
    }


@pytest.mark.parametrize("start", ["", "Method\n1. Stir ", "<html>"])
@pytest.mark.parametrize("unit", ["a", " ", "1", "1. ", "*a ", "[a](", "<a ", "<!--", "#a ", "🍅", "us ", "a, ", "&#"])
def test_repetitive_text_does_not_blow_up(start, unit):
    began = time.process_time()
    try:
        parse_recipe(start + unit * (30_000 // len(unit)) + "!x")
    except InputError as error:
        assert str(error)
    assert time.process_time() - began < 2


known_lines = sorted({line for paste in PASTES.values() for line in paste["text"].split("\n")})
fragments = st.sampled_from([*known_lines, "", "1.", "-", "#", "Steps (one per line):", "Title:"]) | st.text(max_size=8)
json_values = st.recursive(
    st.none() | st.integers() | fragments,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["steps", "ingredients", "name", "text", "@type", "item"]), inner)
    ),
    max_leaves=8,
)


@quick
@given(st.lists(fragments, max_size=15).map("\n".join) | json_values.map(json.dumps))
def test_any_text_gives_steps_or_an_input_error(text):
    try:
        assert parse_recipe(text).steps
    except InputError as error:
        assert str(error)


@quick
@given(st.none() | fragments, fragments, st.lists(fragments, max_size=4), st.lists(fragments, max_size=4))
def test_text_form_reads_back_equal(title, description, ingredients, steps):
    recipe = Recipe(title, description, ingredients, [*steps, "Stir."])
    assert parse_recipe(recipe.to_text()) == recipe
