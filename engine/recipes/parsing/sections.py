"""Sort lines into the front matter, the ingredients and the method, with or without headings."""

import re
from dataclasses import dataclass, field, replace

from engine.recipes.parsing.lines import Line
from engine.recipes.parsing.lists import is_subheading, split_list
from engine.recipes.parsing.phrases import Heading, is_small_talk
from engine.recipes.parsing.title import leads_as_title
from engine.recipes.parsing.wording import (
    content_words,
    ends_sentence,
    has_amount,
    has_instruction,
    is_instruction,
    is_phrase,
    sentences,
)


@dataclass
class Sections:
    front: list[Line] = field(default_factory=list)
    ingredients: list[Line] = field(default_factory=list)
    method: list[Line] = field(default_factory=list)


@dataclass
class _Block:
    head: Line
    lines: list[Line]


def sort_lines(lines: list[Line]) -> Sections:
    blocks = _blocks(lines)
    card = _card_start(blocks)
    found = Sections(front=[*blocks[0].lines])
    for block in blocks[1:card]:
        found.front += block.lines[-3:]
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
            start = len(block.lines) if index < last_steps else _method_start(block.lines)
            found.ingredients += block.lines[:start]
            _add_method(found, block.lines[start:])
        elif found.method:
            _add_method(found, _resumed(block.lines, found.method))
        elif index > last_steps and kind is Heading.EQUIPMENT:
            _add_method(found, block.lines[_method_start(block.lines) :])
        if not found.method and not found.ingredients and kind is not Heading.EQUIPMENT:
            found.front += block.lines[-3:]
    return found if found.method else _with_method_from_elsewhere(found, blocks)


def _blocks(lines: list[Line]) -> list[_Block]:
    blocks = [_Block(Line(""), [])]
    has_ingredients = any(line.heading is Heading.INGREDIENTS for line in lines)
    for index, line in enumerate(lines):
        is_title = index == 0 and re.match(r"how to \w+ (?!it\b)|\d[ -]ingredient", line.text, re.I)
        is_step = line.heading is Heading.END and line.bullet
        is_step = is_step or (line.heading is Heading.INGREDIENTS and has_ingredients and has_amount(line.text))
        if line.heading and not is_title and not is_step:
            blocks.append(_Block(line, []))
        else:
            blocks[-1].lines.append(replace(line, heading=None))
    return blocks


def _card_start(blocks: list[_Block]) -> int:
    """Blogs talk through a recipe and then give it again on a card. Find the card, or else the first heading."""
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
        if block.head.heading in (Heading.INGREDIENTS, Heading.STEPS):
            told.update(*(content_words(line.text) for line in block.lines))
        has_card_sign = has_card_sign or any(line.after_card_fact for line in block.lines[1:])
        has_card_sign = has_card_sign or block.head.text.lower().startswith("how to make")
    return start


def _add_method(found: Sections, lines: list[Line]) -> None:
    """Add lines to the method, but for the ingredients of each part that come between its steps."""
    in_ingredients = False
    for index, line in enumerate(lines):
        is_item = line.number is None and not is_instruction(line.text) and not ends_sentence(line.text)
        if index and is_subheading(lines[index - 1]) and not is_instruction(lines[index - 1].text):
            in_ingredients = is_item and any(has_amount(item.text) for item in lines[index : index + 2])
        else:
            in_ingredients = in_ingredients and is_item and not is_subheading(line)
        (found.ingredients if in_ingredients else found.method).append(line)


def _resumed(lines: list[Line], method: list[Line]) -> list[Line]:
    """The steps that carry on after a note."""
    last = next((line.number for line in method[:-20:-1] if line.number), 0)
    for index, line in enumerate(lines):
        if line.number:
            return lines[index:] if last and line.number == last + 1 else []
    return []


def _method_start(lines: list[Line]) -> int:
    """Where a list of ingredients gives way to steps that have no heading."""
    for index, line in enumerate(lines):
        if index and _is_step(line, lines[index - 1], lines[index + 1 : index + 3]):
            while index > 1 and _is_sentence(lines[index - 1]):
                index -= 1
            return index
    # Steps in the passive or in another language: sentences that name the ingredients.
    start = len(lines)
    while start > 1 and _is_sentence(lines[start - 1]):
        start -= 1
    names = content_words(" ".join(line.text for line in lines[:start]))
    told = [sentence for line in lines[start:] for sentence in sentences(line.text)]
    return start if len(told) > 1 and names & content_words(" ".join(told)) else len(lines)


def _is_sentence(line: Line) -> bool:
    is_long = len(line.text.split()) > (3 if ends_sentence(line.text) else 9)
    return is_long and not line.bullet and not has_amount(line.text)


def _is_step(line: Line, previous: Line, following: list[Line]) -> bool:
    if line.number == 1 and not has_amount(line.text):
        if previous.number is None or not is_phrase(line.text):
            return not is_phrase(line.text) or not previous.number and not any(is_phrase(n.text) for n in following[:1])
    if not has_instruction(line.text) or has_amount(line.text) or is_small_talk(line.text):
        return False
    # "Mixed spice" is safe, but "Roast peppers" or "Top rump" among measured things is one of them.
    is_among_items = any(has_amount(item.text) for item in following[:2]) and not ends_sentence(line.text)
    ends_list = previous.bullet and line.bullet and not line.after_gap and len(line.text.split()) < 4
    return not is_among_items and not ends_list


def _sort_unheaded(lines: list[Line], with_method: bool) -> Sections:
    skip = int(bool(lines) and leads_as_title(lines))
    first = _ingredients_start(lines, skip, with_method)
    if first is not None:
        start = first + _method_start(lines[first:]) if with_method else len(lines)
        found = Sections(lines[:first], lines[first:start])
        _add_method(found, lines[start:])
        return found
    return _sort_steps_only(lines, skip) if with_method else Sections(lines)


def _ingredients_start(lines: list[Line], skip: int, with_method: bool) -> int | None:
    for index in range(skip, len(lines)):
        line, following = lines[index], lines[index + 1 : index + 3]
        items = split_list(line.text) if line.text.count(",") > 1 else []
        is_run_together = sum(map(has_amount, items)) > 1 and not has_instruction(line.text)
        if has_amount(line.text) and not is_instruction(line.text) or is_run_together:
            if is_run_together or not ends_sentence(line.text) or any(has_amount(item.text) for item in following):
                while (
                    index > skip
                    and is_phrase(lines[index - 1].text)
                    and not _layout_changes(*lines[index - 1 : index + 1])
                ):
                    index -= 1
                return index
        elif is_instruction(line.text) and (line.is_marked or any(is_instruction(item.text) for item in following)):
            break
    # Without amounts, only short phrases that are set apart from the steps are ingredients.
    end = next((index for index in range(skip, len(lines)) if not is_phrase(lines[index].text)), len(lines))
    if end - skip < 2 or lines[skip].number:
        return None
    is_set_apart = end == len(lines) or _layout_changes(*lines[end - 1 : end + 1]) or ends_sentence(lines[end].text)
    return skip if is_set_apart and (with_method or lines[skip].bullet or end - skip > 2) else None


def _layout_changes(line: Line, following: Line) -> bool:
    marks = (line.bullet, line.number is None) != (following.bullet, following.number is None)
    return marks or (following.after_gap and not line.after_gap) or bool(line.level)


def _sort_steps_only(lines: list[Line], skip: int) -> Sections:
    start = next((index for index, line in enumerate(lines) if index >= skip and _opens_method(line)), len(lines))
    # In a plain list, a first step with a verb that we do not know is still a step.
    while skip < start < len(lines) and not _layout_changes(lines[start - 1], lines[start]):
        above = lines[start - 1].text
        if is_small_talk(above) or above.endswith(":") or re.match(r"(?:this|these|my|our|i|we|it|an?)\b", above, re.I):
            break
        start -= 1
    told = [sentence for line in lines[start:] for sentence in sentences(line.text)]
    orders = sum(map(is_instruction, told))
    is_numbered = sum(line.number is not None and not is_phrase(line.text) for line in lines) > 1
    is_lone_phrase = len(lines) == 1 and len(told) == 1 and (told[0].istitle() or not _has_object(told[0]))
    is_procedure = is_numbered or (orders >= len(told) / 4 and (orders > 1 or len(told) < 3) and not is_lone_phrase)
    return Sections(lines[:start], [], lines[start:]) if is_procedure else Sections(lines)


def _has_object(text: str) -> bool:
    return ends_sentence(text) or bool(re.search(r"\b(?:the|an?|it|for|until|then)\b", text, re.I))


def _opens_method(line: Line) -> bool:
    if line.number is not None:
        return True
    return any(is_instruction(sentence) and not is_small_talk(sentence) for sentence in sentences(line.text)[:2])


def _with_method_from_elsewhere(found: Sections, blocks: list[_Block]) -> Sections:
    """Look for steps that came before the ingredients, or after a note, with no heading of their own."""
    before = _sort_unheaded(found.front, with_method=True)
    if len(before.method) > 1:
        return Sections(before.front, found.ingredients or before.ingredients, before.method)
    for block in blocks:
        numbered = [index for index, line in enumerate(block.lines) if line.number == 1 and is_instruction(line.text)]
        if numbered and numbered[0] > 0:
            return replace(found, method=block.lines[numbered[0] :])
    return found
