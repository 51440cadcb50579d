"""What the model reads before it writes a step's caption and image tokens, in training and in use."""

from dataclasses import dataclass
from typing import Literal

from engine.recipes.recipe import Recipe

Style = Literal["short", "paper"]
MAX_SHORT_CHARACTERS = 240


@dataclass(frozen=True)
class Variant:
    step_by_step: bool
    """Earlier steps' image tokens are in the context."""
    caption: bool
    """The caption comes before the image tokens: the paper's explicit state modelling."""

    @property
    def name(self) -> str:
        return ("step-by-step" if self.step_by_step else "single-step") + ("+caption" if self.caption else "")


VARIANTS = {
    variant.name: variant
    for variant in (Variant(by_step, caption) for by_step in (False, True) for caption in (False, True))
}
_PAPER = {
    "single-step": "Generate an image for the step <{}>.",
    "single-step+caption": "For the step <{}> generate an image caption and an image.",
    "step-by-step": "Generate an image for this step.",
    "step-by-step+caption": "Generate an image caption and image for this step.",
}


def header(recipe: Recipe, style: Style) -> str:
    title = f"Recipe: {(recipe.title or '')[:100]}\n"
    if style == "short":
        return title
    return f"{title}Description: {recipe.description}\nIngredients: {'; '.join(recipe.ingredients)}\n"


def step(recipe: Recipe, index: int, style: Style) -> str:
    return f"Step: {recipe.steps[index][: MAX_SHORT_CHARACTERS if style == 'short' else None]}\n"


def steps_alone(recipe: Recipe, index: int, style: Style) -> str:
    """A single-step context. The paper's has the whole method, and ours this step and the one before."""
    shown = range(max(0, index - 1), index + 1) if style == "short" else range(len(recipe.steps))
    return "".join(step(recipe, at, style) for at in shown)


def request(recipe: Recipe, index: int, variant: Variant, style: Style) -> str:
    if style == "short":
        return ">" if variant.caption else "Picture:"
    return _PAPER[variant.name].format(recipe.steps[index])
