"""Where the two jobs meet: planning over the steps of a pasted recipe."""

from typing import Any

from engine.planning import planner
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import Recipe


class Planner(planner.Planner):
    """Gives the steps between a start and a goal. Make one with ``Planner.load()``."""

    def _own_steps(self, steps: Any) -> list[str]:
        recipe = parse_recipe(steps) if isinstance(steps, str) else steps
        return super()._own_steps(recipe.steps if isinstance(recipe, Recipe) else recipe)
