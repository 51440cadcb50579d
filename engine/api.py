"""Where the two jobs meet: planning over the steps of a pasted recipe, with their states written on request."""

from typing import Any

from engine.errors import InputError
from engine.planning import planner
from engine.planning.vocabulary import Step
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import Recipe

MAX_DESCRIBED_STEPS = 50


class Planner(planner.Planner):
    """Gives the steps between a start and a goal. Make one with ``Planner.load()``."""

    def _own_steps(self, steps: Any) -> list[str]:
        recipe = parse_recipe(steps) if isinstance(steps, str) else steps
        return super()._own_steps(recipe.steps if isinstance(recipe, Recipe) else recipe)

    def _describe(self, steps: list[str]) -> list[Step]:
        from engine.data.planning.state_sentences import own_sentences

        if len(steps) > MAX_DESCRIBED_STEPS:
            raise InputError(f"State sentences are written for up to {MAX_DESCRIBED_STEPS} steps, not {len(steps)}.")
        return own_sentences(steps)
