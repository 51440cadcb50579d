"""A recipe, whatever form it arrived in."""

import re
from dataclasses import KW_ONLY, asdict, dataclass, field
from itertools import groupby, zip_longest
from typing import Any

from engine.errors import InputError

MAX_STEPS = 200
MAX_INGREDIENTS = 200
MAX_NOTES = 200
MAX_STEP_CHARACTERS = 3000

# The one-line facts of a recipe card: each field's name, and the label that a reader sees.
FACT_LABELS = {
    "author": "Author",
    "servings": "Servings",
    "prep_time": "Prep time",
    "cook_time": "Cook time",
    "total_time": "Total time",
    "course": "Course",
    "cuisine": "Cuisine",
    "keywords": "Keywords",
    "nutrition": "Nutrition",
    "source": "Source",
}
LABELS = {"title": "Title", "description": "Description", **FACT_LABELS}
# No pasted recipe has these headings, so the parser knows to take the lines under them as they stand.
INGREDIENTS_HEADING = "Ingredients (one per line):"
STEPS_HEADING = "Steps (one per line):"
NOTES_HEADING = "Notes (one per line):"

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def check_count(name: str, count: int) -> None:
    limit = {"steps": MAX_STEPS, "ingredients": MAX_INGREDIENTS, "notes": MAX_NOTES}[name]
    if count > limit:
        raise InputError(
            f"The recipe has {count} {name}, and the limit is {limit}. Give one recipe at a time, or split it."
        )


@dataclass(frozen=True)
class Recipe:
    """Every text is kept as one line with single spaces, and blank items are left out.

    ``ingredient_groups`` is empty, or gives the group of each ingredient, such as "For the sauce".
    ``doubt`` says why the parser's reading is a guess that the user should check. It is neither saved nor compared.
    """

    title: str | None
    description: str
    ingredients: list[str]
    steps: list[str]
    _: KW_ONLY
    ingredient_groups: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    author: str = ""
    servings: str = ""
    prep_time: str = ""
    cook_time: str = ""
    total_time: str = ""
    course: str = ""
    cuisine: str = ""
    keywords: str = ""
    nutrition: str = ""
    source: str = ""
    doubt: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        tidy: dict[str, Any] = {name: one_line(getattr(self, name) or "") for name in LABELS}
        tidy["title"] = tidy["title"] or None
        # A group lasts until the next one begins, as it does on a printed card.
        group, kept = "", []
        for item, name in zip_longest(self.ingredients, self.ingredient_groups, fillvalue=""):
            group = one_line(name) or group
            kept += [group] if one_line(item) else []
        tidy["ingredient_groups"] = kept if any(kept) else []
        for name in ("steps", "ingredients", "notes"):
            tidy[name] = [line for line in map(one_line, getattr(self, name)) if line]
            check_count(name, len(tidy[name]))
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        if not self.steps:
            found = "ingredients but no steps" if self.ingredients else "no steps"
            raise InputError(f'The recipe has {found}. Add the method under a line that says "Steps", one step a line.')
        for number, step in enumerate(self.steps, 1):
            if len(step) > MAX_STEP_CHARACTERS:
                raise InputError(
                    f"Step {number} is too long: {len(step)} characters, and the limit is {MAX_STEP_CHARACTERS}. "
                    "Split it into shorter steps."
                )

    def facts(self) -> dict[str, str]:
        """The card's facts that this recipe has, by label: ``{"Servings": "4", "Prep time": "15 minutes"}``."""
        return {label: getattr(self, name) for name, label in FACT_LABELS.items() if getattr(self, name)}

    def grouped_ingredients(self) -> list[tuple[str, list[str]]]:
        """Each group's name and ingredients. Those that come before any group have the name ""."""
        listed = zip_longest(self.ingredient_groups, self.ingredients, fillvalue="")
        return [(group, [item for _, item in items]) for group, items in groupby(listed, lambda pair: pair[0])]

    def to_dict(self) -> dict[str, Any]:
        """The keyword arguments that make an equal recipe. Optional fields that are empty are left out."""
        required = ("title", "description", "ingredients", "steps")
        return {name: value for name, value in asdict(self).items() if name in required or (value and name != "doubt")}

    def to_text(self) -> str:
        """Plain text for the user to correct, which ``parse_recipe`` reads back to an equal recipe."""
        ingredients = []
        for group, items in self.grouped_ingredients():
            ingredients += [f"[{group}]"] * bool(group) + [f"- {item}" for item in items]
        blocks = [
            [f"{label}: {getattr(self, name)}" for name, label in LABELS.items() if getattr(self, name)],
            [INGREDIENTS_HEADING, *ingredients],
            [STEPS_HEADING, *(f"{number}. {step}" for number, step in enumerate(self.steps, 1))],
            [NOTES_HEADING, *(f"- {note}" for note in self.notes)] if self.notes else [],
        ]
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
