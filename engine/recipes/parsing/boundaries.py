"""Find where ingredients and steps begin when no heading says so."""

import re

from engine.recipes.parsing.lines import Line
from engine.recipes.parsing.lists import split_list
from engine.recipes.parsing.phrases import is_remark, is_small_talk
from engine.recipes.parsing.wording import (
    content_words,
    ends_sentence,
    has_amount,
    has_instruction,
    is_instruction,
    is_phrase,
    sentences,
)


def method_start(lines: list[Line]) -> int:
    """Where a list of ingredients gives way to steps that have no heading."""
    start = next((index for index in range(1, len(lines)) if _is_step(lines, index)), len(lines))
    if start < len(lines) and not _layout_changes(lines[start - 1], lines[start]):
        # An ingredient can hold an order ("Parsley. Chop it fine."), so trust the layout where it agrees.
        end = _run_end(lines, start)
        run = lines[start:end]
        is_list = lines[start].bullet or sum(is_instruction(line.text) for line in run) < len(run) / 3
        if end < len(lines) and is_list and _is_step(lines, end):
            start = end
    first_order = start
    while start > 1 and _is_sentence(lines[start - 1]):
        if start < len(lines) and _layout_changes(lines[start - 1], lines[start]) and not lines[start - 1].after_gap:
            break
        start -= 1
    if first_order < len(lines):
        return start
    # Steps in the passive or in another language: sentences that name the ingredients.
    names = content_words(" ".join(line.text for line in lines[:start]))
    told = [sentence for line in lines[start:] for sentence in sentences(line.text)]
    return start if len(told) > 1 and names & content_words(" ".join(told)) else len(lines)


def _is_step(lines: list[Line], index: int) -> bool:
    previous, line = lines[index - 1 : index + 1]
    if has_amount(line.text) or is_small_talk(line.text) or is_remark(line.text):
        return False
    leads_orders = any(is_instruction(item.text) for item in lines[index + 1 : index + 2])
    if line.number == 1 and (leads_orders or not is_phrase(line.text) or not line.text or line.level):
        return True
    # "Roast peppers" or "Top rump" among measured things is one of them.
    is_among_items = any(has_amount(item.text) for item in lines[index + 1 : index + 3]) and not (
        ends_sentence(line.text) or line.text.endswith(":") or len(line.text.split()) > 4 or " the " in line.text
    )
    ends_list = previous.bullet and line.bullet and not line.after_gap and len(line.text.split()) < 3
    ends_list = ends_list and not (leads_orders and lines[index + 1].bullet)
    return has_instruction(line.text) and not is_among_items and not ends_list


def _is_sentence(line: Line) -> bool:
    is_long = len(line.text.split()) > (3 if ends_sentence(line.text) else 9)
    return is_long and not line.bullet and not has_amount(line.text)


def measured_list_start(lines: list[Line], skip: int) -> int | None:
    has_order = False
    for index in range(skip, len(lines)):
        line, following = lines[index], lines[index + 1 : index + 3]
        if _starts_measured_list(line, following, has_order):
            start = index
            while start > skip and _is_item(lines[start - 1]) and not _layout_changes(lines[start - 1], lines[start]):
                start -= 1
            is_title_after_greeting = not skip and 0 < start < index and not lines[start].bullet
            return start + is_title_after_greeting
        if is_instruction(line.text):
            if line.is_marked or any(is_instruction(item.text) for item in following):
                break
            has_order = True
    return None


def _starts_measured_list(line: Line, following: list[Line], after_order: bool) -> bool:
    if line.text.count(",") > 1 and sum(map(has_amount, split_list(line.text))) > 1:
        return not has_instruction(line.text)
    can_stand_alone = not (after_order or ends_sentence(line.text))
    has_company = any(has_amount(item.text) for item in following)
    return has_amount(line.text) and not is_instruction(line.text) and (has_company or can_stand_alone)


def _is_item(line: Line) -> bool:
    is_fragment = not (ends_sentence(line.text) or is_instruction(line.text) or is_small_talk(line.text))
    return line.bullet or is_fragment


def opens_with_unmeasured_list(lines: list[Line]) -> bool:
    """Without amounts, phrases are ingredients only if they are set apart from the steps, or named in them."""
    first_order = next((index for index, line in enumerate(lines) if is_instruction(line.text)), 0)
    later_words = content_words(" ".join(line.text for line in lines[first_order:]))
    named = sum(bool(words := content_words(line.text)) and words <= later_words for line in lines[:first_order])
    first_sentence = next((index for index, line in enumerate(lines) if ends_sentence(line.text)), 0)
    for end in (_run_end(lines, 0), first_sentence, first_order if named > first_order / 2 else 0):
        run = lines[:end]
        phrases, orders = sum(is_phrase(line.text) for line in run), sum(is_instruction(line.text) for line in run)
        if phrases > max(1, len(run) / 2) and orders <= (len(run) // 5 if end < len(lines) else 0):
            return not run[0].number
    return False


def procedure_start(lines: list[Line], skip: int) -> int:
    """Where the steps start in a text without ingredients: at its end if it is not a procedure."""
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
    return start if is_procedure else len(lines)


def _opens_method(line: Line) -> bool:
    if line.number is not None:
        return True
    return any(is_instruction(sentence) and not is_small_talk(sentence) for sentence in sentences(line.text)[:2])


def _has_object(text: str) -> bool:
    return ends_sentence(text) or bool(re.search(r"\b(?:the|an?|it|for|until|then)\b", text, re.I))


def _run_end(lines: list[Line], start: int) -> int:
    changes = (index for index in range(start + 1, len(lines)) if _layout_changes(lines[index - 1], lines[index]))
    return next(changes, len(lines))


def _layout_changes(line: Line, following: Line) -> bool:
    marks = (line.bullet, line.number is None) != (following.bullet, following.number is None)
    return marks or (following.after_gap and not line.after_gap) or bool(line.level)
