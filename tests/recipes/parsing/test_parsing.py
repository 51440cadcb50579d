import json
import re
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
FILES = {
    folder + name: case
    for folder in ("", "reported/")
    for name, case in json.loads(read_text(FIXTURES / folder / "expected.json"))["files"].items()
}
PASTES = tomllib.loads(read_text(FIXTURES / "pastes.toml"))

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def read(name):
    return parse_recipe(read_text(FIXTURES / name))


@pytest.mark.parametrize("name", [name for name, case in FILES.items() if case["expect"] == "parse"])
def test_file(name):
    expected = FILES[name]
    recipe = read(name)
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


@pytest.mark.parametrize(
    "title",
    [
        "15-Minute Noodles",
        "1-Pot Noodles",
        "5-Spice Noodles",
        "3-Ingredient Noodles",
        "3 Ingredient Noodles",
        "30 Minute Noodles",
        "7 Layer Noodles With Fresh Salsa",
        "10-minute noodles",
        "Noodles with 5 Ingredients",
    ],
)
@pytest.mark.parametrize(
    "body",
    [
        "Ingredients\n200 g noodles\n1 egg\nMethod\n1. Boil the noodles.\n2. Add the egg.",
        "200 g noodles\n1 egg\nBoil the noodles.\nAdd the egg.",
        "200 g noodles\n1 egg\n1-Boil the noodles.\n2-Add the egg.",
    ],
)
def test_a_title_keeps_its_number(title, body):
    expected = Recipe(title, "", ["200 g noodles", "1 egg"], ["Boil the noodles.", "Add the egg."])
    assert parse_recipe(f"{title}\n{body}") == parse_recipe(f"# {title}\n\n{body}") == expected


@pytest.mark.parametrize("step", ["15-Minute rest: leave the dough.", "1 TL Salz zugeben.", "2 Eier verrühren."])
def test_a_step_keeps_its_amount(step):
    steps = ["Mix the flour and water.", step, "Bake the loaf."]
    assert parse_recipe(json.dumps(steps)).steps == parse_recipe("\n".join(["Method", *steps])).steps == steps


def test_only_a_guess_has_a_doubt():
    doubted = {name for name, case in FILES.items() if case["expect"] == "parse" and read(name).doubt}
    pages = {"16_saved_page_no_schema", "reported/amount_split_a", "reported/page_head_a", "reported/page_tail_a"}
    assert doubted == {f"{page}.html" for page in pages} | {"reported/two_recipes_a.txt"}
    assert "Pear Crumble" in read("reported/two_recipes_a.txt").doubt
    assert not parse_recipe(read("reported/two_recipes_a.txt").to_text()).doubt


@pytest.mark.parametrize("part", ["For the sauce", "Sauce", "## Mint Drizzle"])
def test_a_part_with_its_own_headings_is_not_a_second_recipe(part):
    text = f"# Fish\nIngredients\n1 cod\nMethod\n1. Fry it.\n\n{part}\nIngredients\n1 lime\nMethod\n1. Squeeze it."
    recipe = parse_recipe(text)
    assert (recipe.ingredients, recipe.steps, recipe.doubt) == (["1 cod", "1 lime"], ["Fry it.", "Squeeze it."], "")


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


@pytest.mark.slow
@pytest.mark.parametrize("start", ["", "Method\n1. Stir ", "<html>"])
def test_repetitive_text_is_refused(start):
    """A pattern that backtracks would take hours over these."""
    for unit in ["a", " ", "1", "1. ", "*a ", "[a](", "<a ", "<!--", "#a ", "🍅x", "us ", "a, ", "&#", "1 min "]:
        with pytest.raises(InputError, match=r"the limit is|no steps|No recipe"):
            parse_recipe(f"{start}{'x' * MAX_STEP_CHARACTERS} {unit * (10_000 // len(unit))}!x")


known_lines = sorted({line for paste in PASTES.values() for line in paste["text"].split("\n")})
fragments = st.sampled_from(
    [*known_lines, "", "1.", "-", "#", "[a]", "Steps (one per line):", "Title:", "Author:"]
) | st.text(max_size=8)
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
def test_any_text_is_refused_or_gives_only_its_own_words(text):
    try:
        recipe = parse_recipe(text)
    except InputError:
        return
    letters = "".join(re.findall("[a-z]", text.lower()))
    assert [word for step in recipe.steps for word in re.findall("[a-z]+", step.lower()) if word not in letters] == []


texts = st.lists(fragments, max_size=4)


@quick
@given(st.none() | fragments, fragments, texts, texts, texts, texts, fragments)
def test_text_form_reads_back_equal(title, description, ingredients, steps, groups, notes, fact):
    card = {"ingredient_groups": groups, "notes": notes, "author": fact, "total_time": fact}
    recipe = Recipe(title, description, ingredients, [*steps, "Stir."], **card)
    assert parse_recipe(recipe.to_text()) == recipe == Recipe(**recipe.to_dict())


def test_instructions_outside_the_method_raise_a_doubt():
    recipe = parse_recipe("Tea\nBoil the water first.\nWarm the pot.\nIngredients\n1 tea bag\nMethod\nSteep it.")
    assert recipe.steps == ["Steep it."]
    assert "Boil the water first." in recipe.doubt


@pytest.mark.parametrize(("old", "new"), [("\n", "  \n"), (" ", "\xa0"), ("\n", "\r\n")])
def test_front_matter_survives_an_editors_spaces(old, new):
    text = read_text(FIXTURES / "reported/front_matter_recipe_a.md")
    assert parse_recipe(text.replace(old, new)) == parse_recipe(text)


def test_front_matter_aliases_are_not_expanded():
    recipe = parse_recipe("---\ntitle: Tea\nx: &many [Stir., Stir.]\nnotes: [*many, *many]\n---\nBoil the water.")
    assert recipe == Recipe("Tea", "", [], ["Boil the water."])
