"""A plan as the page shows it, with a rendered picture of each state on the way."""

from contextlib import suppress
from dataclasses import replace
from tempfile import TemporaryDirectory

from PIL import Image

from demo.models import Models
from demo.rendering import render
from engine.cooking import as_recipe, is_cooking, places_in_recipe
from engine.errors import InputError
from engine.planning.result import Plan
from engine.recipes.painters import SCENE
from engine.recipes.writers import BUILTIN as BUILTIN_WRITER

MAX_PICTURED_STEPS = 30


def plan_html(plan: Plan, pictures: dict[int, Image.Image] | None = None, drawing: bool = False) -> str:
    recipe = as_recipe(plan).to_text() if plan.is_own or is_cooking(plan) else None
    return render("plan", plan=plan, cooking=is_cooking(plan), recipe=recipe, pictures=pictures or {}, drawing=drawing)


def can_be_pictured(plan: Plan, models: Models) -> bool:
    """Only the shipped tracker is quick enough, and sure to send the recipe nowhere."""
    is_food = is_cooking(plan) or (plan.is_own and any(step.after for step in plan.steps))
    return is_food and models.offer.writer == BUILTIN_WRITER and places_in_recipe(plan)[-1] < MAX_PICTURED_STEPS


def state_pictures(plan: Plan, models: Models) -> dict[int, Image.Image]:
    """By the step's place in the plan. A plan is still of use if they cannot be drawn."""
    places, recipe, pictures = places_in_recipe(plan), as_recipe(plan), {}
    with TemporaryDirectory() as folder, suppress(InputError):
        for update in models.illustrator(SCENE).illustrate(
            replace(recipe, steps=recipe.steps[: places[-1] + 1]), folder
        ):
            if update.image and update.step.visible and update.number - 1 in places:
                pictures[places.index(update.number - 1)] = update.image.copy()
    return pictures
