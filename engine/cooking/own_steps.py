"""Read a user's own steps: plain lines in any language, or a recipe."""

import re
from collections.abc import Sequence

from engine.errors import InputError
from engine.planning.procedure import OWN_STEPS, Procedure
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import MAX_STEP_CHARACTERS, MAX_STEPS, Recipe

NAME, SOURCE = "Your own steps", "These are your own steps."

_PAGE_OR_DATA = re.compile(
    r'<(?:html|body|script|div|ol|ul|li|p)\b[^>]*>|"(?:@type|recipeInstructions|steps)"\s*:', re.I
)
_INGREDIENTS_HEADING = re.compile(r"^\W*(?:ingredients?\W*(?:\(.*\)|for .*)?\W*$|ingredients?\s*:)", re.I | re.M)
_AMOUNT = re.compile(r"^[-*•\s]*(?:\d[\d/.,]*(?<![.,])|[¼½¾⅓⅔])\s*(?:[gl]|kg|ml|oz|lbs?|cups?|tb?sp)\b", re.I | re.M)
_ENGLISH = re.compile(r"\b(?:the|and|until|with|into)\b", re.I)
_STEPS_HEADING = re.compile(r"\W*(?:steps|method|instructions|directions)(?: \(.*\))?\W*", re.I)
_MARKER = re.compile(r"^(?:[-*•]|(?:step )?\d{1,3}[.)]|step \d{1,3}:)\s+", re.I)


def own_procedure(given: object) -> Procedure:
    if isinstance(given, str):
        given = parse_recipe(given) if _is_recipe(given) else _plain_lines(given)
    if isinstance(given, Recipe):
        other_names = (given.title,) if given.title else ()
        return Procedure(OWN_STEPS, NAME, tuple(given.steps), (), tuple(given.ingredients), other_names, SOURCE)
    if not isinstance(given, Sequence) or not all(isinstance(step, str) for step in given):
        raise InputError("Give your own steps as a list of strings, a recipe, or its text.")
    steps = tuple(step.strip() for step in given if step.strip())
    if not 1 <= len(steps) <= MAX_STEPS:
        raise InputError(f"Give from 1 to {MAX_STEPS} steps of your own, not {len(steps)}.")
    if max(map(len, steps)) > MAX_STEP_CHARACTERS:
        raise InputError(f"A step may have up to {MAX_STEP_CHARACTERS} characters. Put each on a line of its own.")
    return Procedure(OWN_STEPS, NAME, steps, source=SOURCE)


def _is_recipe(text: str) -> bool:
    """Only a page, structured data or a text with an ingredient list goes to the parser, which drops chatter."""
    return bool(_PAGE_OR_DATA.search(text) or _INGREDIENTS_HEADING.search(text) or _has_unheaded_ingredients(text))


def _has_unheaded_ingredients(text: str) -> bool:
    """Short amounts, then English sentences. Other languages often begin a step with its amount."""
    lines = [line for line in text.splitlines() if line.strip()]
    amounts = [at for at, line in enumerate(lines) if _AMOUNT.match(line) and not _ENGLISH.search(line)]
    return len(amounts) > 1 and any(map(_ENGLISH.search, lines[amounts[-1] + 1 :]))


def _plain_lines(text: str) -> list[str]:
    """Every line is a step, without its bullet or number. A heading such as "Steps" is not."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and not _STEPS_HEADING.fullmatch(line)]
    if len(lines) == 1 and not _MARKER.match(lines[0]):
        return re.split(r"(?<=[^\W\d]{3}[.!])\s+(?=[^\Wa-z\d])", lines[0])  # One paragraph: a step a sentence.
    return [_MARKER.sub("", line) for line in lines]
