"""Read a recipe from text that people wrote for people."""

import re

lazy import yaml

from engine.errors import InputError
from engine.recipes.parsing.card import card_facts
from engine.recipes.parsing.lines import read_lines
from engine.recipes.parsing.lists import ingredients_of, steps_of
from engine.recipes.parsing.markup import LINK, checked_plain_text
from engine.recipes.parsing.reflow import reflow
from engine.recipes.parsing.sections import second_recipe_start, sort_lines
from engine.recipes.parsing.structured import Record, record_fields, without_blanks
from engine.recipes.parsing.title import title_and_description
from engine.recipes.parsing.wording import ends_sentence, is_instruction
from engine.recipes.parsing.wrappers import unwrap

MAX_WORDS_ROUND_A_LINK = 30

_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*+\n(\w+ ?[:=].{0,50000}?)\n\1[ \t]*+(?:\n|\Z)", re.S)


def plain_fields(text: str) -> Record:
    text, given = checked_plain_text(text), {}
    if matter := _FRONT_MATTER.match(text):
        text, given = text[matter.end() :], record_fields(_front_matter(matter[2]))
    raw_lines, subject = unwrap(text)
    lines, doubt = reflow(read_lines(raw_lines)), ""
    if second := second_recipe_start(lines):
        lines, name = lines[:second], lines[second].text
        text, doubt = text.partition(name)[0], f'"{name}" looks like a second recipe, so it was left out.'
    found = sort_lines(lines)
    ingredients, steps = ingredients_of(found.ingredients), steps_of(found.method, found.notes)
    is_mostly_link = LINK.search(text) and len(LINK.sub("", text).split()) <= MAX_WORDS_ROUND_A_LINK
    if is_mostly_link and not (ingredients or given) and sum(not LINK.search(step) for step in steps) < 2:
        raise InputError("That is a link, and we never fetch pages. Open it, then copy the recipe and paste it here.")
    title, description = title_and_description(found.front, given.get("title") or subject)
    read = without_blanks(title=title, description=description, ingredients=ingredients, steps=steps, notes=found.notes)
    strays = [
        line for line in found.front + found.ingredients if ends_sentence(line.text) and is_instruction(line.text)
    ]
    if len(strays) > 1 and not doubt:
        doubt = f'Some instructions were not taken as steps, such as "{strays[0].text[:80]}"'
    return card_facts(text) | read | given | {"doubt": doubt}


def _front_matter(text: str) -> Record:
    # An alias can repeat a list so often that reading it would never end.
    has_alias = re.search(r"(?<![\w&])&[\w-]", text) and re.search(r"\*[\w-]", text)
    try:
        record = None if has_alias else yaml.load(text, yaml.BaseLoader)  # It builds only strings and lists.
    except yaml.YAMLError:
        record = None
    if isinstance(record, dict):
        return record
    return {name: value.strip(" \"'") for name, value in re.findall(r"^(\w+) ?[:=] *+([^\[\n].*)", text, re.M)}
