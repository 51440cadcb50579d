import pytest

from engine.cooking.own_steps import own_procedure
from engine.recipes.recipe import Recipe


@pytest.mark.parametrize(
    "steps",
    [
        ("Open the app", "Subscribe to the newsletter", "Leave a review"),
        ("Cast on 40 stitches", "Knit 20 rows", "Bind off"),
        ("2 Eier kochen.", "Eier pellen."),
        ("200 g Mehl sieben", "100 ml Milch zugeben", "Rühren"),
        ("切洋葱", "炒香"),
    ],
)
@pytest.mark.parametrize("marker", ["", "- ", "{}. "])
def test_plain_lines_are_steps_in_any_language(steps, marker):
    text = "\n".join(marker.format(number) + step for number, step in enumerate(steps, 1))
    assert own_procedure(text).steps == own_procedure(f"Steps:\n{text}").steps == steps


def test_a_paragraph_has_a_step_a_sentence():
    assert own_procedure("Boil the eggs. Peel them.").steps == ("Boil the eggs.", "Peel them.")


def test_ingredients_need_no_heading():
    own = own_procedure("200 g flour\n100 ml milk\nWhisk the flour and milk.\nFry the batter until golden.")
    assert (len(own.ingredients), len(own.steps)) == (2, 2)


def test_a_recipe_keeps_its_ingredients_apart():
    recipe = Recipe("Eggs", "", ["2 eggs", "1 tsp salt"], ["Boil the eggs.", "Peel and salt them."])
    own = own_procedure(recipe.to_text())
    assert own == own_procedure(recipe)
    assert (list(own.ingredients), list(own.steps)) == (recipe.ingredients, recipe.steps)
