"""A recipe, whatever form it arrived in."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from engine.errors import InputError

MAX_STEPS = 200
MAX_INGREDIENTS = 200
MAX_STEP_CHARACTERS = 3000

TITLE_LABEL = "Title:"
DESCRIPTION_LABEL = "Description:"
# No pasted recipe has these headings, so the parser knows to take the lines under them as they stand.
INGREDIENTS_HEADING = "Ingredients (one per line):"
STEPS_HEADING = "Steps (one per line):"

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def check_count(name: str, count: int) -> None:
    limit = {"steps": MAX_STEPS, "ingredients": MAX_INGREDIENTS}[name]
    if count > limit:
        raise InputError(
            f"The recipe has {count} {name}, and the limit is {limit}. Give one recipe at a time, or split it."
        )


@dataclass(frozen=True)
class Recipe:
    """Every text is kept as one line with single spaces, and blank items are left out."""

    title: str | None
    description: str
    ingredients: list[str]
    steps: list[str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", one_line(self.title or "") or None)
        object.__setattr__(self, "description", one_line(self.description))
        for name in ("steps", "ingredients"):
            items = [line for line in map(one_line, getattr(self, name)) if line]
            check_count(name, len(items))
            object.__setattr__(self, name, items)
        if not self.steps:
            found = "ingredients but no steps" if self.ingredients else "no steps"
            raise InputError(f'The recipe has {found}. Add the method under a line that says "Steps", one step a line.')
        for number, step in enumerate(self.steps, 1):
            if len(step) > MAX_STEP_CHARACTERS:
                raise InputError(
                    f"Step {number} is too long: {len(step)} characters, and the limit is {MAX_STEP_CHARACTERS}. "
                    "Split it into shorter steps."
                )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_text(self) -> str:
        """Plain text for the user to correct, which ``parse_recipe`` reads back to an equal recipe."""
        fields = ((TITLE_LABEL, self.title), (DESCRIPTION_LABEL, self.description))
        blocks = [
            [f"{label} {value}" for label, value in fields if value],
            [INGREDIENTS_HEADING, *(f"- {ingredient}" for ingredient in self.ingredients)],
            [STEPS_HEADING, *(f"{number}. {step}" for number, step in enumerate(self.steps, 1))],
        ]
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
