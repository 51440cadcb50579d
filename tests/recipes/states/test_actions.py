import pytest

from engine import InputError
from engine.recipes.states.actions import check_english, split_actions


@pytest.mark.parametrize(
    "actions",
    [
        ["In a large bowl, whisk the flour, sugar and salt."],
        ["Heat the oil,", "add the onion", "and cook until soft.", "Drain;", "set aside."],
        ["Mix the butter and brown sugar", "then stir in the cream and salt until smooth."],
        ["Add the milk (warm it, then stir well)", "and whisk."],
        ["Preheat the oven to Gas 4.", "Grease a tin."],
    ],
)
def test_a_step_splits_before_each_cooking_verb(actions):
    assert split_actions(" ".join(actions)) == actions


@pytest.mark.parametrize(
    "steps",
    [
        ["Pressure cook toor dal.", "Temper jeera, hing.", "Pour over."],
        ["Char jalapeños.", "Blend.", "Salt."],
        ["Boil eggs.", "Peel."],
    ],
)
def test_terse_english_with_foreign_names_is_english(steps):
    assert check_english(steps) is None


@pytest.mark.parametrize(
    "steps",
    [
        ["Eier kochen.", "Eier pellen."],
        ["Coupez les oignons et faites-les revenir dans le beurre."],
        ["Mezclar la salsa con la pasta.", "Servir."],
        ["把洋葱切碎，用油炒香。"],
    ],
)
def test_another_language_is_refused(steps):
    with pytest.raises(InputError, match="English"):
        check_english(steps)
