import pytest

from engine.recipes.states.colours import colour_word
from engine.recipes.states.items import Entity, Item

CAKE = {"flour": 250, "sugar": 200, "eggs": 100, "milk": 200, "vanilla": 5}


def mixture(name, amounts, **facets):
    parts = (Item(Entity(food, "", "", position="mixed", grams=grams, **facets)) for food, grams in amounts.items())
    return Item(Entity(name, "", ""), tuple(parts))


@pytest.mark.parametrize(
    ("name", "amounts", "words"),
    [
        ("batter", CAKE, ("pale yellow", "cream-coloured")),
        ("batter", CAKE | {"cocoa": 60}, ("dark brown",)),
        ("batter", CAKE | {"chocolate chips": 200}, ("pale yellow", "cream-coloured")),
        ("sauce", {"tomato sauce": 400, "olive oil": 20}, ("red",)),
        ("sauce", {"coconut milk": 400, "turmeric": 5}, ("yellow", "golden")),
        ("smoothie", {"spinach": 100, "banana": 120, "water": 200}, ("green",)),
        ("whipped cream", {"cream": 300, "powdered sugar": 30}, ("white", "cream-coloured")),
        ("salad", {"tomato": 200, "cucumber": 200}, ("",)),
    ],
)
def test_a_mixture_takes_its_colour_from_what_blends_into_it(name, amounts, words):
    assert colour_word(mixture(name, amounts)) in words


def test_chocolate_colours_a_batter_once_it_has_melted():
    assert colour_word(mixture("batter", CAKE | {"chocolate": 200}, doneness="melted")) == "dark brown"
