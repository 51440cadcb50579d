"""Read a recipe from text that people wrote for people."""

from engine.errors import InputError
from engine.recipes.parsing.lines import read_lines
from engine.recipes.parsing.lists import ingredients_of, steps_of
from engine.recipes.parsing.markup import LINK, plain_characters
from engine.recipes.parsing.reflow import reflow
from engine.recipes.parsing.sections import sort_lines
from engine.recipes.parsing.title import title_and_description
from engine.recipes.parsing.wrappers import unwrap
from engine.recipes.recipe import Recipe

MAX_PLAIN_CHARACTERS = 200_000
MAX_WORDS_ROUND_A_LINK = 30


def read_plain(text: str) -> Recipe:
    _check_length(text)
    raw_lines, fields = unwrap(plain_characters(text))
    found = sort_lines(reflow(read_lines(raw_lines)))
    ingredients, steps = ingredients_of(found.ingredients), steps_of(found.method)
    is_mostly_link = LINK.search(text) and len(LINK.sub("", text).split()) <= MAX_WORDS_ROUND_A_LINK
    if is_mostly_link and not ingredients and sum(not LINK.search(step) for step in steps) < 2:
        raise InputError("That is a link, and we never fetch pages. Open it, then copy the recipe and paste it here.")
    return Recipe(*title_and_description(found.front, fields), ingredients, steps)


def read_method(text: str) -> list[str]:
    """The steps of a text that is known to hold nothing else."""
    _check_length(text)
    lines = reflow(read_lines(["Method", *plain_characters(text).split("\n")]))
    return steps_of([line for line in lines if not line.heading])


def _check_length(text: str) -> None:
    if len(text) > MAX_PLAIN_CHARACTERS:
        raise InputError(
            f"The text is too long: {len(text):,} characters, and the limit for plain text is "
            f"{MAX_PLAIN_CHARACTERS:,}. Paste only the recipe."
        )
