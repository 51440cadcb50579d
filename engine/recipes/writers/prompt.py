"""A recipe and its notes as the text that a writer reads, in training and in use."""

from engine.recipes.recipe import Recipe
from engine.recipes.states.words import without_measures
from engine.recipes.writers.mentions import Mentions

MAX_HEADER_CHARACTERS = 1500


def header(recipe: Recipe) -> str:
    ingredients = "; ".join(without_measures(ingredient).lower() for ingredient in recipe.ingredients)
    return f"Recipe: {(recipe.title or '')[:100]}\nIngredients: {ingredients}"[:MAX_HEADER_CHARACTERS] + "\n"


def question(step: str, mentions: Mentions | None = None) -> str:
    if mentions is None:
        return f"Step: {step}\n"
    parts = {"Uses": mentions.named, "Maybe": mentions.implied, "In": mentions.vessels}
    hints = " ".join(f"{label}: {', '.join(names)}." for label, names in parts.items() if names)
    return f"Step: {step}\n{hints}\n" if hints else f"Step: {step}\n"


def answer(note: str) -> str:
    return f"{note}\n"


# For models with no adapter.
INSTRUCTIONS = """\
After each recipe step, write what it changes and then what a photo would show, exactly as in this example. \
A line gives a place and what is now in it; [pan] is everything in the pan, and = names a mixture.

Recipe: Mushroom Pie
Ingredients: butter; chicken thighs; onion; mushrooms; flour; milk; puff pastry
Step: Preheat the oven to 400 F.
> nothing to see
Step: Dice the onion and slice the mushrooms.
cutting board: onion (diced), mushrooms (sliced)
> Diced onion and sliced mushrooms on a cutting board.
Step: Melt the butter in a large skillet and brown the chicken. Set it aside.
skillet: butter (melted)
plate: chicken thighs (browned)
> Browned chicken pieces on a plate.
Step: Add the vegetables and cook until soft.
skillet: onion (softened), mushrooms (softened)
> Softened onion and sliced mushrooms in a skillet.
Step: Stir in the flour, then the milk. Return the meat and simmer until thick.
skillet: [skillet] + flour + milk + chicken thighs = filling (thickened)
> Chicken and mushrooms in a thick creamy white sauce in a skillet.
Step: Tip everything into a pie dish, cover with pastry and bake for 25 minutes.
pie dish: filling + puff pastry = pie (baked)
> A golden brown puff pastry pie in a pie dish.

"""
