"""Turn the lines of a section into its ingredients or its steps."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from engine.recipes.parsing.lines import Line
from engine.recipes.parsing.phrases import is_plea, is_remark, is_small_talk
from engine.recipes.parsing.wording import (
    ends_sentence,
    has_amount,
    has_instruction,
    is_instruction,
    is_phrase,
    sentences,
)
from engine.recipes.recipe import MAX_STEP_CHARACTERS

_PART_NAME = re.compile(
    r"(?:for (?:the )?|to (?:make|serve|finish|assemble|garnish)\b|pour l[ae]s? |für d\w+ |para (?:el|la|o|a) "
    r"|per (?:il|la) |voor (?:de|het) )[^,.:\d]{0,40}:?"
    r"|dressing|sauce|toppings?|filling|dough|crust|base|marinade|frosting|icing|batter|salad|assembly",
    re.I,
)
_ITEM_BREAK = re.compile(r"\([^()]*\)|(;|,(?!\d)|、| [|·+/] | [-–] )")
_ITEM_DETAIL = re.compile(
    r"(?:\w+ly )?(?:\w+ed|beaten|ground|cut|torn|optional)(?: (?:and|or|into|in) .*| \w+ly)?"
    r"|(?:to taste|to serve|for|plus|or|at room|room temp)\b.*",
    re.I,
)
_DONENESS = re.compile(r"\b(?:minutes?|hours?|until|should|ready|done|when|once)\b", re.I)
_FAREWELL = re.compile(r"enjoy\b", re.I)
_THEN = re.compile(r"(?:[,;] (?:and )?| and )(?=(?:then|next|finally|after that)\b)|; ", re.I)


def is_subheading(line: Line) -> bool:
    if line.number is not None or len(line.text) > 60 or ends_sentence(line.text):
        return False
    if line.text.endswith(":") or (_PART_NAME.fullmatch(line.text) and not is_instruction(line.text)):
        return True
    return bool(line.level) and not line.bullet and not has_amount(line.text)


def split_list(text: str) -> list[str]:
    """Split "2 leeks, sliced, 1 egg and salt" into its items."""
    breaks = [found for found in _ITEM_BREAK.finditer(text) if found[1]]
    breaks = [found for found in breaks if found[1] != ","] if text.count(";") or text.count(" | ") else breaks
    edges = [0, *(edge for found in breaks for edge in found.span()), len(text)]
    parts = [text[start:end].strip(" .") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    items: list[list[str]] = []
    for part in [*parts[:-1], *re.split(r" and (?=\d|an? |some )", parts[-1])]:
        if items and _ITEM_DETAIL.fullmatch(part):
            items[-1].append(part)
        elif part:
            items.append([part.removeprefix("and ")])
    return [", ".join(item) for item in items]


def ingredients_of(lines: list[Line]) -> list[str]:
    is_marked = sum(line.is_marked for line in lines) > len(lines) / 3
    is_shouted = sum(line.text.isupper() for line in lines) > len(lines) / 2
    items: list[list[str]] = []
    for line in lines:
        is_label = line.text.isupper() and not is_shouted and not line.is_marked and len(line.text) > 3
        if is_subheading(line) or is_remark(line.text) or (is_label and not has_amount(line.text)):
            continue
        if line.is_marked or (has_amount(line.text) and not (is_marked and line.indent)):
            items.append([line.text])
        elif items and is_marked and not line.after_gap and (line.indent or line.text[:1].islower()):
            items[-1].append(line.text)
        elif not is_marked and not is_small_talk(line.text):
            items.append([line.text])
    texts = [" ".join(item) for item in items if item[0]]
    if len(texts) == 1 or (not is_marked and all(text.count(",") > 1 for text in texts)):
        return [item for text in texts for item in split_list(text)]
    return texts


def steps_of(lines: list[Line]) -> list[str]:
    lines = _without_ending(_without_captions(lines))
    is_numbered = any(line.number is not None for line in lines)
    texts = [text for step in _grouped(lines, is_numbered) if (text := _step_text(step))]
    is_one_paragraph = len(texts) == 1
    steps = []
    for text in texts:
        is_prose = not is_numbered and (is_one_paragraph or len(text) > MAX_STEP_CHARACTERS)
        steps += _split_paragraph(text) if is_prose else [text]
    return steps


def _grouped(lines: list[Line], is_numbered: bool) -> list[list[Line]]:
    """The lines of each step. Numbers start steps, or else bullets do, or else every line does."""
    orders = [line for line in lines if has_instruction(line.text) and not is_subheading(line)]
    is_bulleted = not is_numbered and sum(line.bullet for line in orders) > len(orders) / 2
    is_punctuated = sum(ends_sentence(line.text) for line in lines) > len(lines) / 2
    steps: list[list[Line]] = []
    is_open = False  # whether unmarked lines belong to the last step
    for line, following in pairwise([*lines, Line("")]):
        is_awaited = bool(steps) and (not steps[-1][-1].text or steps[-1][-1].text.endswith(":"))
        is_nested = is_open and line.indent > steps[-1][0].indent + 1
        is_bullet_step = is_bulleted and line.bullet and not (is_awaited and not steps[-1][0].bullet)
        is_detail = is_remark(line.text) or (line.bullet and not is_instruction(line.text))
        if (line.number is not None or is_bullet_step) and not is_nested:
            steps.append([line])
            is_open = True
        elif not (is_awaited or is_nested) and _names_a_part(line, following, is_punctuated):
            is_open = False
        elif steps and (is_open or is_awaited or is_detail):
            steps[-1].append(line)
        elif steps or not (is_numbered or is_bulleted) or not is_small_talk(line.text):
            is_lead_in = is_subheading(line) and following.text and not (following.level and not following.bullet)
            steps.append([replace(line, text=line.text.rstrip(":") + ":") if is_lead_in else line])
    return steps


def _names_a_part(line: Line, following: Line, is_punctuated: bool) -> bool:
    """Whether the line only labels the steps under it, and says nothing that they need."""
    if not following.text and following.number is None:
        return False
    if is_instruction(line.text) and not re.match(r"(?:make|prepare|assemble)\b", line.text, re.I):
        return following.number == 1 and is_subheading(line) and not re.search(r"\d", line.text)
    if is_subheading(line):
        return True
    if line.bullet or ends_sentence(line.text) or re.search(r"\d", line.text):
        return False
    if following.number == 1:
        return len(line.text.split()) < 6
    is_label = is_phrase(line.text) and len(line.text.split()) < 4 and line.text[:1].isupper()
    return is_label and is_punctuated and not following.text[:1].islower()


def _without_captions(lines: list[Line]) -> list[Line]:
    """Drop the credit that is repeated under each photo."""
    counts = Counter(line.text for line in lines)
    return [
        line
        for line in lines
        if line.is_marked or counts[line.text] < 2 or not (is_phrase(line.text) and line.text.istitle())
    ]


def _without_ending(lines: list[Line]) -> list[Line]:
    """Drop what follows the last step: a sign-off, an offer, a note or a plea to subscribe."""
    numbered = [index for index, line in enumerate(lines) if line.number is not None]
    bulleted = [index for index, line in enumerate(lines) if line.bullet and not _is_aside(line.text)]
    marked = numbered or (bulleted if len(bulleted) > len(lines) / 2 else [])
    orders = [index for index, line in enumerate(lines) if is_instruction(line.text) and not _is_aside(line.text)]
    orders = [index for index in orders if not _FAREWELL.match(lines[index].text)]
    end = (marked or orders or [0])[-1] + 1
    first = (marked or [0])[0] + 1
    has_paragraphs = any(line.after_gap and not line.is_marked and not is_subheading(line) for line in lines[first:end])
    for previous, line in pairwise(lines[end - 1 :]):
        is_apart = line.after_gap and not (line.indent or line.bullet or has_paragraphs)
        has_work = has_instruction(line.text) or _DONENESS.search(line.text) or is_subheading(line)
        is_farewell = (marked or is_apart) and _FAREWELL.match(line.text)
        is_awaited = not previous.text or previous.text.endswith(":")
        if not is_awaited and (
            _is_aside(line.text) or is_farewell or (is_apart and not has_work and (marked or is_phrase(line.text)))
        ):
            break
        end += 1
    kept = [line for line in lines[:end] if line.number is not None or not (is_plea(line.text) and _is_chat(line.text))]
    if not kept:
        return []
    told = sentences(kept[-1].text)
    while len(told) > 1 and is_small_talk(told[-1]):
        told.pop()
    return [*kept[:-1], replace(kept[-1], text=" ".join(told))]


def _is_aside(text: str) -> bool:
    return is_remark(text) or _is_chat(text)


def _is_chat(text: str) -> bool:
    told = sentences(text)
    has_work = any(is_instruction(part) and not is_small_talk(part) and len(part.split()) > 1 for part in told)
    return any(map(is_small_talk, told)) and not has_work and not re.search(r"\d", text)


def _step_text(step: list[Line]) -> str:
    lines = [line for line in step if line.text]
    parts = []
    for index, line in enumerate(lines[:-1]):
        following = lines[index + 1]
        if ends_sentence(line.text) or line.text[-1] in ":,;" or (following.text[0].islower() and not following.bullet):
            parts.append(line.text)
        elif index == 0 and (line.level or following.bullet or len(line.text.split()) < 6):
            parts.append(f"{line.text}:")
        else:
            parts.append(line.text + ("." if is_instruction(line.text) else "," if line.bullet else ""))
    return " ".join([*parts, *(line.text for line in lines[-1:])])


def _split_paragraph(text: str) -> list[str]:
    """One step for each order. A sentence that only comments stays with the order before it."""
    told = sentences(text)
    if len(told) == 1:
        told = _THEN.split(text)
    has_orders = sum(map(is_instruction, told)) > len(told) / 3
    steps: list[list[str]] = []
    for sentence in told:
        is_comment = re.match(r"(?:do not|don['’]t|be careful|make sure|it|this|they|these)\b", sentence, re.I)
        if steps and has_orders and is_comment:
            steps[-1].append(sentence)
        else:
            steps.append([sentence])
    return [" ".join(step) for step in steps]
