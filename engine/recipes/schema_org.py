"""A recipe card as the properties of schema.org's Recipe, and the ISO 8601 durations that it uses."""

import re
from typing import Any

from engine.recipes.recipe import Recipe

_ISO_DURATION = re.compile(
    r"P(?:0+Y)?(?:0+M)?(?:{0}D)?(?:T(?:{0}H)?(?:{0}M)?(?:{0}S)?)?".format(r"(\d{1,6}(?:\.\d+)?)")
)
_WRITTEN_DURATION = re.compile(
    r"(?:(\d+) ?d(?:ays?)?,? ?)?(?:(\d+) ?h(?:(?:ou)?rs?)?,? ?(?:and )?)?"
    r"(?:(\d+) ?m(?:in(?:ute)?s?)?,? ?)?(?:(\d+) ?s(?:ec(?:ond)?s?)?)?\.?",
    re.I,
)


def readable_duration(text: str) -> str:
    """Turn "PT1H30M" or a number of minutes into words. Zero gives "", and any other text stays as it is."""
    is_minutes = text.isdecimal() and len(text) < 7
    parts = _ISO_DURATION.fullmatch("PT{}H{}M".format(*divmod(int(text), 60)) if is_minutes else text.upper())
    if not parts:
        return text
    words = []
    for unit, amount in zip(("day", "hour", "minute", "second"), map(float, parts.groups("0")), strict=True):
        words += [f"{amount:g} {unit}{'s' * (amount != 1)}"] * bool(amount)
    return " ".join(words)


def iso_duration(text: str) -> str:
    """Turn "1 hr 30 mins" into "PT1H30M". A time such as "overnight" has no ISO form, and stays as it is."""
    parts = _WRITTEN_DURATION.fullmatch(text)
    if not parts or not any(parts.groups()):
        return text
    days, *clock = (amount and amount + unit for amount, unit in zip(parts.groups(""), "DHMS", strict=True))
    return f"P{days}T{''.join(clock)}".removesuffix("T")


def card_properties(recipe: Recipe) -> dict[str, Any]:
    """Everything but the name and the steps, to merge into a JSON-LD Recipe. ``parse_recipe`` reads it all back."""
    ingredients = []
    for group, items in recipe.grouped_ingredients():
        # schema.org has no groups. Sites put a label such as "For the sauce:" among the ingredients.
        ingredients += [f"{group}:"] * bool(group) + items
    properties = {
        "description": recipe.description,
        "author": recipe.author and {"@type": "Person", "name": recipe.author},
        "recipeYield": recipe.servings,
        "prepTime": iso_duration(recipe.prep_time),
        "cookTime": iso_duration(recipe.cook_time),
        "totalTime": iso_duration(recipe.total_time),
        "recipeCategory": recipe.course,
        "recipeCuisine": recipe.cuisine,
        "keywords": recipe.keywords,
        "nutrition": recipe.nutrition and _nutrition(recipe.nutrition),
        "isBasedOn": recipe.source,
        "hasPart": [{"@type": "HowToTip", "text": note} for note in recipe.notes],
    }
    return {name: value for name, value in properties.items() if value} | {"recipeIngredient": ingredients}


def readable_nutrition(properties: dict[str, Any]) -> str:
    """Turn a NutritionInformation into "calories: 200; saturated fat: 3 g"."""
    entries = []
    for name, amount in properties.items():
        if type(amount) in (str, int, float) and amount != "" and name not in ("@type", "@context", "id", "source"):
            words = re.sub(r"(?=[A-Z])|_", " ", name).lower().removesuffix(" content")
            entries.append(f"{words}: {amount}".removeprefix("description: "))
    return "; ".join(entries)


def _nutrition(text: str) -> dict[str, str]:
    """Turn "calories: 200; saturated fat: 3 g" into the properties "calories" and "saturatedFatContent"."""
    properties = {"@type": "NutritionInformation"}
    for entry in text.split("; "):
        nutrient = re.fullmatch(r"([a-z ]+): (.+)", entry)
        if not nutrient:
            return {"@type": "NutritionInformation", "description": text}
        name = re.sub(r" (\w)", lambda letter: letter[1].upper(), nutrient[1])
        properties[name if name in ("calories", "servingSize") else f"{name}Content"] = nutrient[2]
    return properties
