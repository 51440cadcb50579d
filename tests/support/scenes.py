"""The least that a painter needs to know of a step's state."""

from engine.recipes.painters import Scene
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger


def scene_of(food):
    """The first of two steps, which puts ``food`` in a pan."""
    steps = [f"Fry the {food}.", "Serve."]
    state = Ledger().record(steps[0], f"pan: {food} (fried)\n> Fried {food} in a pan.")
    return Scene(Recipe(None, "", [food], steps), 0, state=state)
