"""Have the tracker say what each step of a recipe leaves behind."""

from functools import cached_property, lru_cache

from engine.errors import InputError, ModelError
from engine.planning.procedure import Procedure
from engine.recipes.recipe import Recipe
lazy from engine.recipes.writers import Writer, load_writer

REMEMBERED_RECIPES = 32


class RecipeStates:
    def __init__(self) -> None:
        self.after = lru_cache(REMEMBERED_RECIPES)(self._after)

    @cached_property
    def _writer(self) -> Writer:
        return load_writer(None)

    def _after(self, procedure: Procedure) -> tuple[str, ...]:
        """A caption for each step, or none at all if the tracker cannot read them, as in another language."""
        try:
            states = list(self._writer.write(Recipe(None, "", list(procedure.ingredients), list(procedure.steps))))
        except ModelError:
            raise
        except InputError:
            return ()
        if len(states) != len(procedure.steps) or not any(state.visible for state in states):
            return ()
        # A step with nothing to see, such as heating the oven, is best known by its own words.
        return tuple(state.caption if state.visible else state.text for state in states)
