"""Where the two jobs meet: recipes as procedures, and plans as recipes."""

from engine.planning.food import is_food
from engine.planning.procedure import Procedure
from engine.planning.result import Plan
from engine.recipes.recipe import Recipe


def is_cooking(plan: Plan) -> bool:
    return is_food(plan.task.id)


def as_recipe(plan: Plan) -> Recipe:
    """The whole recipe that a plan is a part of, less any forbidden step. Without one, the plan's own steps."""
    if not (whole := _whole_recipe(plan)):
        return Recipe(plan.task.name, "", [], [_sentence(step.name) for step in plan.steps])
    title = whole.other_names[0] if plan.is_own and whole.other_names else whole.name
    steps = [_sentence(whole.steps[at]) for at in _kept(plan, whole)]
    return Recipe(title, "" if plan.is_own else plan.source, list(whole.ingredients), steps)


def places_in_recipe(plan: Plan) -> list[int]:
    """Where each of the plan's steps stands in ``as_recipe(plan)``."""
    if not (whole := _whole_recipe(plan)):
        return list(range(len(plan.steps)))
    return [_kept(plan, whole).index(step.id) for step in plan.steps]


def _whole_recipe(plan: Plan) -> Procedure | None:
    """A bare list of the user's may be unordered, or hold several procedures."""
    return plan.recipe if plan.recipe and (plan.recipe.ingredients or not plan.is_own) else None


def _kept(plan: Plan, whole: Procedure) -> list[int]:
    return [at for at, step in enumerate(whole.steps) if step not in plan.excluded]


def _sentence(step: str) -> str:
    return f"{step}." if step[-1].isalnum() else step
