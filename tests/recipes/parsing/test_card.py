"""The author, servings, times, notes and ingredient groups survive every way in, and the way out."""

import json
from dataclasses import replace

import pytest

from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import Recipe
from engine.recipes.schema_org import card_properties, iso_duration, readable_duration

CRUMBLE = Recipe(
    "Pear Crumble",
    "Good with custard.",
    ["4 pears", "120 g flour", "80 g butter"],
    ["Slice the pears.", "Rub the butter into the flour.", "Bake for 35 minutes."],
    ingredient_groups=["", "For the topping", "For the topping"],
    notes=["It keeps for three days."],
    author="Jo Marsh",
    servings="4",
    prep_time="15 minutes",
    cook_time="1 hour 5 minutes",
)
CARD = {
    "description": "Good with custard.",
    "author": {"@type": "Person", "name": "Jo Marsh"},
    "recipeYield": "4",
    "prepTime": "PT15M",
    "cookTime": "PT1H5M",
    "recipeIngredient": ["4 pears", "For the topping:", "120 g flour", "80 g butter"],
    "hasPart": [{"@type": "HowToTip", "text": "It keeps for three days."}],
}
LISTS = """
Ingredients
4 pears
{label}
120 g flour
80 g butter

Method
1. Slice the pears.
2. Rub the butter into the flour.
3. Bake for 35 minutes.

{note}It keeps for three days.
"""


def as_json(**properties):
    return json.dumps({"@type": "Recipe", "name": CRUMBLE.title, "recipeInstructions": CRUMBLE.steps} | properties)


def test_json_ld_goes_in_and_out_unchanged():
    nutrition = {"@type": "NutritionInformation", "calories": "300 kcal", "saturatedFatContent": "9 g"}
    more = {"totalTime": "P1DT2H", "recipeCategory": "Dessert", "recipeCuisine": "British", "keywords": "pear, autumn"}
    card = CARD | more | {"nutrition": nutrition, "isBasedOn": "https://example.com/crumble"}
    assert parse_recipe(as_json(**CARD)) == CRUMBLE
    assert card_properties(parse_recipe(as_json(**card))) == card


@pytest.mark.parametrize(
    "notes",
    [
        [{"@type": "HowToTip", "text": "It keeps for three days."}],
        [{"@type": "HowToSection", "name": "Recipe Notes", "itemListElement": ["It keeps for three days."]}],
        ["Notes:", "It keeps for three days."],
    ],
)
def test_notes_among_the_steps_are_notes(notes):
    assert parse_recipe(as_json(**CARD | {"hasPart": [], "recipeInstructions": CRUMBLE.steps + notes})) == CRUMBLE


def test_an_author_may_be_a_record_elsewhere():
    graph = [{"@type": "Person", "@id": "#jo", "name": "Jo Marsh"}, json.loads(as_json(author={"@id": "#jo"}))]
    assert parse_recipe(json.dumps({"@graph": graph})).author == "Jo Marsh"


@pytest.mark.parametrize(
    ("facts", "label", "note"),
    [
        ("By Jo Marsh\nServes 4\nPrep time: 15 minutes\nCook time: 1 hour 5 minutes", "For the topping", "Notes\n"),
        ("Author: Jo Marsh\nPrep: 15 minutes | Cook: 1 hour 5 minutes | Serves 4", "[For the topping]", "Tips:\n- "),
        (
            "Recipe by Jo Marsh\n**Prep Time:**\n15 minutes\n**Cook Time:**\n1 hour 5 minutes\n**Servings:** 4",
            "### For the topping",
            "## Notes\n",
        ),
    ],
)
def test_plain_text_keeps_its_card(facts, label, note):
    assert parse_recipe(f"Pear Crumble\nGood with custard.\n{facts}\n{LISTS.format(label=label, note=note)}") == CRUMBLE


def test_a_closing_remark_is_a_note():
    assert parse_recipe(LISTS.format(label="", note="Note: ")).notes == ["Note: It keeps for three days."]


def test_front_matter_and_text_fill_in_for_each_other():
    matter = "title: Pear Crumble\nauthor: Jo Marsh\nservings: 4\nprep_time: 15\ncookTime: PT1H5M"
    text = f"---\n{matter}\n---\nGood with custard.\n{LISTS.format(label='For the topping:', note='Notes\n')}"
    assert parse_recipe(text) == CRUMBLE


@pytest.mark.parametrize(
    ("iso", "words"), [("PT1H30M", "1 hour 30 minutes"), ("PT90M", "90 minutes"), ("P2D", "2 days"), ("all day",) * 2]
)
def test_durations(iso, words):
    assert (readable_duration(iso), iso_duration(words)) == (words, iso)


def test_groups_stay_with_their_ingredients_when_blank_ones_go():
    recipe = replace(CRUMBLE, ingredients=["", "120 g flour", "80 g butter"])
    assert recipe.grouped_ingredients() == [("For the topping", ["120 g flour", "80 g butter"])]


def test_an_amount_of_zero_is_no_amount():
    salt = {"food": {"name": "salt"}, "unit": {"name": "g"}, "amount": 0.0}
    assert parse_recipe(as_json(recipeIngredient=[salt])).ingredients == ["salt"]
