import numpy as np
import pytest

from engine.errors import InputError
from engine.recipes.scene.cards import draw_card
from engine.recipes.scene.labels import temperature_in, time_in
from engine.recipes.scene.look import Look


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Preheat the oven to 350 degrees F (175 degrees C).", ("350°F", "175°C")),
        ("Heat the oven to 200C/180C fan/gas 6.", ("200°C",)),
        ("Set the oven to 400°.", ("400°",)),
        ("Set a grill to medium-high heat.", ("Medium-high", "heat")),
        ("Make 24 cookies from 12 cups, in 20 minutes.", None),
    ],
)
def test_a_temperature_is_read(text, lines):
    label = temperature_in(text)
    assert (label and label.lines) == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Rest for 10 to 15 minutes.", ("10-15 min",)),
        ("Chill for 2 hours.", ("2 h",)),
        ("Leave overnight.", ("Overnight",)),
        ("Wait 1 1/2 hours.", None),
        ("Add 2 minced cloves.", None),
    ],
)
def test_a_time_is_read_or_left_out_but_never_misread(text, lines):
    label = time_in(text)
    assert (label and label.lines) == lines


@pytest.mark.slow
def test_each_kind_of_step_gets_its_own_card():
    texts = ["Heat the oven to 180C.", "Heat the oven to 220C.", "Wait 5 minutes.", "Grease a loaf pan.", ""]
    cards = [draw_card(text, Look(), 128) for text in texts]
    assert len({card.tobytes() for card in cards}) == len(texts)
    assert all(np.asarray(card).std() > 10 for card in cards)


def test_an_unknown_look_is_refused():
    with pytest.raises(InputError, match="Choose from: marble"):
        Look(table="glass")
