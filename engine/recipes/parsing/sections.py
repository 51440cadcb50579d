"""Sort lines into the front matter, the ingredients and the method, with or without headings."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from engine.recipes.parsing.boundaries import split_points
from engine.recipes.parsing.lines import BOLD, Line
from engine.recipes.parsing.lists import PART_NAME, is_subheading
from engine.recipes.parsing.phrases import Heading, is_small_talk
from engine.recipes.parsing.title import leads_as_title
from engine.recipes.parsing.wording import content_words, ends_sentence, has_amount, is_instruction
from engine.recipes.recipe import MAX_NOTES

_MAIN_HEADINGS = (Heading.INGREDIENTS, Heading.STEPS)
_NOT_THE_COOKS_NOTES = re.compile(r"nutri|n[aä]hr|faq|frequently|why|video|source|contribution", re.I)


@dataclass
class Sections:
    front: list[Line] = field(default_factory=list)
    ingredients: list[Line] = field(default_factory=list)
    method: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class _Block:
    head: Line
    lines: list[Line]


def sort_lines(lines: list[Line]) -> Sections:
    blocks = _blocks(lines)
    card = _card_start(blocks)
    found = Sections(front=blocks[0].lines + [line for block in blocks[1:card] for line in block.lines[-3:]])
    blocks = blocks[card:]
    kinds = [block.head.heading for block in blocks if block.lines]
    if Heading.INGREDIENTS not in kinds:
        found = _sort_unheaded(found.front, with_method=Heading.STEPS not in kinds)
    last_steps = max((index for index, block in enumerate(blocks) if block.head.heading is Heading.STEPS), default=-1)
    has_ended = False
    for index, block in enumerate(blocks):
        kind = block.head.heading
        if kind is Heading.END:
            has_ended = bool(found.method)
        elif has_ended and (found.ingredients or kind is not Heading.INGREDIENTS):
            continue
        elif kind is Heading.STEPS:
            _add_method(found, block.lines)
        elif kind is Heading.INGREDIENTS:
            start = len(block.lines) if index < last_steps else split_points(block.lines, 0, False, True)[1]
            group = re.search(r"\bfor the .*|^(?!(?:the|main|key|recipe) )\w+(?= ingredients)", block.head.text, re.I)
            found.ingredients += [Line(f"{group[0]}:")] if group and kinds.count(kind) > 1 else []
            found.ingredients += block.lines[:start]
            _add_method(found, block.lines[start:])
        elif found.method:
            end = _note_end(block, found.method)
            if kind is Heading.NOTES and not _NOT_THE_COOKS_NOTES.search(block.head.text):
                found.notes += [line.text for line in block.lines[:end] if not is_small_talk(line.text)][:MAX_NOTES]
            _add_method(found, block.lines[end:])
        elif index > last_steps and kind is Heading.EQUIPMENT:
            _add_method(found, block.lines[split_points(block.lines, 0, False, True)[1] :])
        if not found.method and not found.ingredients and kind is not Heading.EQUIPMENT:
            found.front += block.lines[-3:]
    return found if found.method else _with_method_from_elsewhere(found, blocks)


def _blocks(lines: list[Line]) -> list[_Block]:
    blocks = [_Block(Line(""), [])]
    has_begun = False
    for index, line in enumerate(lines):
        is_title = index == 0 and re.match(r"how to \w+ (?!it\b)|.* \d+[ -]ingredients?$", line.text, re.I)
        is_item = line.heading is Heading.END and line.bullet
        if not line.heading or is_title or is_item or (line.heading is Heading.INGREDIENTS and has_amount(line.text)):
            blocks[-1].lines.append(replace(line, heading=None))
        elif line.heading is not Heading.END or has_begun:
            blocks.append(_Block(line, []))
        has_begun = has_begun or line.heading is Heading.STEPS or is_instruction(line.text)
    return blocks


def _card_start(blocks: list[_Block]) -> int:
    """Blogs talk through a recipe, then repeat it on a card. Find the card's block, or else the first headed one."""
    start, told, has_card_sign = 1, set[str](), False
    for index, block in enumerate(blocks[1:], 1):
        has_card_sign = has_card_sign or block.head.after_card_fact
        if block.head.heading is Heading.INGREDIENTS:
            names = [words for line in block.lines if (words := content_words(line.text))]
            is_retold = len(names) > 2 and sum(not told.isdisjoint(words) for words in names) >= 0.6 * len(names)
            has_method = any(later.head.heading is Heading.STEPS for later in blocks[index + 1 : index + 4])
            if has_card_sign and is_retold and has_method:
                start = index
            has_card_sign = False
        if block.head.heading in _MAIN_HEADINGS:
            told.update(*(content_words(line.text) for line in block.lines))
        has_card_sign = has_card_sign or any(line.after_card_fact for line in block.lines[1:])
        has_card_sign = has_card_sign or block.head.text.lower().startswith("how to make")
    return start


def _add_method(found: Sections, lines: list[Line]) -> None:
    """Add lines to the method. A part's own ingredients, listed between steps, go to the ingredients."""
    in_ingredients = False
    for index, line in enumerate(lines):
        is_item = line.number is None and not is_instruction(line.text) and not ends_sentence(line.text)
        if index and is_subheading(lines[index - 1]) and not is_instruction(lines[index - 1].text):
            in_ingredients = is_item and any(has_amount(item.text) for item in lines[index : index + 2])
            found.ingredients += lines[index - 1 : index] if in_ingredients else []
        else:
            in_ingredients = in_ingredients and is_item and not is_subheading(line)
        (found.ingredients if in_ingredients else found.method).append(line)


def _note_end(note: _Block, method: list[Line]) -> int:
    """Where the method carries on after a note: at its next step number or its next part."""
    last = next((line.number for line in method[:-20:-1] if line.number), None)
    first_number = next((line.number for line in note.lines if line.number), None)
    for index, (line, following) in enumerate(pairwise([*note.lines, Line("")])):
        is_part = PART_NAME.fullmatch(line.text) and line.level <= note.head.level and (line.level or following.number)
        is_outer = 0 < line.level < note.head.level < BOLD
        if (last and line.number == first_number == last + 1) or (
            (is_part or is_outer) and is_instruction(following.text)
        ):
            return index
    is_one_remark = last is None and re.search(r"\b(?:tip|note)\W*$", note.head.text, re.I)
    rest = note.lines[1:]
    return 1 if is_one_remark and sum(is_instruction(line.text) for line in rest) > len(rest) / 2 else len(note.lines)


def second_recipe_start(lines: list[Line]) -> int | None:
    """Where a title of its own, new ingredients and a new method follow a whole recipe."""
    heads = [(index, line.heading) for index, line in enumerate(lines) if line.heading in _MAIN_HEADINGS]
    if [kind for _, kind in heads[:4]] != [*_MAIN_HEADINGS, *_MAIN_HEADINGS] or _card_start(_blocks(lines)) > 1:
        return None
    for index in range(heads[2][0] - 1, max(heads[1][0] + 1, heads[2][0] - 4), -1):
        line = lines[index]
        is_part = PART_NAME.fullmatch(line.text) or line.text.endswith(":") or 0 < lines[0].level < line.level
        is_name = not (line.is_marked or line.heading or ends_sentence(line.text) or len(line.text) > 70)
        if is_name and not is_part and (line.after_gap or line.level) and line.text != lines[0].text:
            return index
    return None


def _sort_unheaded(lines: list[Line], with_method: bool) -> Sections:
    first, second = split_points(lines, int(leads_as_title(lines)), True, with_method)
    found = Sections(lines[:first], lines[first:second])
    _add_method(found, lines[second:])
    return found


def _with_method_from_elsewhere(found: Sections, blocks: list[_Block]) -> Sections:
    """Look for steps that came before the ingredients, or after a note, with no heading of their own."""
    before = _sort_unheaded(found.front, with_method=True)
    if len(before.method) > 1:
        return replace(before, ingredients=found.ingredients or before.ingredients)
    tails = (block.lines[at:] for block in blocks for at, line in enumerate(block.lines) if at and line.number == 1)
    return replace(found, method=next((tail for tail in tails if is_instruction(tail[0].text)), []))
