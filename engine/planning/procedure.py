"""A procedure: a named list of steps, and the states that they leave behind."""

from dataclasses import dataclass
from functools import cached_property

from engine.planning.words import action_stems

OWN_STEPS = "own/steps"


@dataclass(frozen=True)
class Procedure:
    id: str
    name: str
    steps: tuple[str, ...]
    states: tuple[str, ...] = ()
    """What can be seen after each step, if that is known."""
    ingredients: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    source: str = ""
    """Where it came from, as a sentence for the user."""

    @cached_property
    def step_stems(self) -> list[frozenset[str]]:
        return [action_stems(step) for step in self.steps]
