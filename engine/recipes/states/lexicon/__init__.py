"""The foods, vessels, mixtures and state words that the tracker, the captions and the painter share."""

from engine.recipes.states.lexicon.foods import Food, Mention, all_foods, find_food, find_foods
from engine.recipes.states.lexicon.ingredients import Ingredient, read_ingredient
from engine.recipes.states.lexicon.mixtures import MIXTURES, Mixture, find_mixture, find_mixtures
from engine.recipes.states.lexicon.state_words import DONENESS, FORMS, POSITIONS, Facets, read_state
from engine.recipes.states.lexicon.vessels import VESSELS, Vessel, find_vessel, find_vessels

__all__ = [
    "DONENESS",
    "FORMS",
    "MIXTURES",
    "POSITIONS",
    "VESSELS",
    "Facets",
    "Food",
    "Ingredient",
    "Mention",
    "Mixture",
    "Vessel",
    "all_foods",
    "find_food",
    "find_foods",
    "find_mixture",
    "find_mixtures",
    "find_vessel",
    "find_vessels",
    "read_ingredient",
    "read_state",
]
