"""Read a recipe from text that people wrote for people."""

import re

from engine.errors import InputError
from engine.recipes.parsing.lines import Line, read_lines
from engine.recipes.parsing.lists import ingredients_of, steps_of
from engine.recipes.parsing.markup import LINK, plain_characters
from engine.recipes.parsing.reflow import reflow
from engine.recipes.parsing.sections import sort_lines
from engine.recipes.parsing.title import title_and_description
from engine.recipes.parsing.wrappers import unwrap
from engine.recipes.recipe import Recipe

MAX_PLAIN_CHARACTERS = 200_000
MAX_LINES = 8000
MAX_WORDS_ROUND_A_LINK = 30


def read_plain(text: str) -> Recipe:
    raw_lines, fields = unwrap(_prepared(text))
    found = sort_lines(reflow(read_lines(raw_lines)))
    ingredients, steps = ingredients_of(found.ingredients), steps_of(found.method)
    is_mostly_link = LINK.search(text) and len(LINK.sub("", text).split()) <= MAX_WORDS_ROUND_A_LINK
    if is_mostly_link and not ingredients and sum(not LINK.search(step) for step in steps) < 2:
        raise InputError("That is a link, and we never fetch pages. Open it, then copy the recipe and paste it here.")
    return Recipe(*title_and_description(found.front, fields), ingredients, steps)


def read_method(text: str) -> list[str]:
    """The steps of a text that is known to hold nothing else."""
    return steps_of(_section_lines("Method", text))


def read_ingredients(text: str) -> list[str]:
    """The ingredients of a text that is known to hold nothing else."""
    return ingredients_of(_section_lines("Ingredients", text))


def _section_lines(heading: str, text: str) -> list[Line]:
    return [line for line in reflow(read_lines([heading, *_prepared(text).split("\n")])) if not line.heading]


def _prepared(text: str) -> str:
    if len(text) > MAX_PLAIN_CHARACTERS:
        raise InputError(
            f"The text is too long: {len(text):,} characters, and the limit for plain text is "
            f"{MAX_PLAIN_CHARACTERS:,}. Paste only the recipe."
        )
    text = re.sub(r"\n(?:[^\S\n\f]*+\n)++", "\n\n", plain_characters(text))
    if text.count("\n") + text.count("\f") > MAX_LINES:
        raise InputError(f"The text is too long: it has more than {MAX_LINES:,} lines. Paste only the recipe.")
    return text
