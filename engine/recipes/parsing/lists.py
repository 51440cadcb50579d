"""Turn the lines of a section into its ingredients or its steps."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from engine.recipes.parsing.lines import Line, read_lines, read_listed
from engine.recipes.parsing.markup import checked_plain_text, plain_characters
from engine.recipes.parsing.phrases import Heading, has_work, heading_of, is_plea, is_remark, is_small_talk
from engine.recipes.parsing.reflow import reflow
from engine.recipes.parsing.wording import ends_sentence, has_amount, is_instruction, is_phrase, sentences
from engine.recipes.recipe import MAX_STEP_CHARACTERS

PART_NAME = re.compile(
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
    if line.text.endswith(":") or (PART_NAME.fullmatch(line.text) and not is_instruction(line.text)):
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


def read_method(text: str, notes: list[str]) -> list[str]:
    """The steps of a text that is known to be a method. Its notes are added to ``notes``."""
    lines = section_lines("Method", text)
    end = next((index for index, line in enumerate(lines) if index > 1 and line.heading is Heading.NOTES), len(lines))
    notes += [line.text for line in lines[end + 1 :]]
    return steps_of([line for line in lines[:end] if not line.heading], notes)


def section_lines(heading: str, text: str) -> list[Line]:
    """The lines of a text that is known to belong under ``heading``."""
    return reflow(read_lines([heading, *checked_plain_text(text).split("\n")]))


def ingredients_of(lines: list[Line]) -> list[str]:
    """The ingredients, with a label such as "For the sauce:" before each group."""
    is_marked = sum(line.is_marked for line in lines) > len(lines) / 3
    items: list[str] = []
    for line in (line for line in lines if line.text and not line.heading and not is_remark(line.text)):
        if is_subheading(line):
            items.append(f"{line.text.rstrip(': ')}:")
        elif line.is_marked or (has_amount(line.text) and not (is_marked and line.indent)):
            items.append(line.text)
        elif items and is_marked and not line.after_gap and (line.indent or line.text[:1].islower()):
            items[-1] += f" {line.text}"
        elif not is_small_talk(line.text) and (not is_marked or line.text.isupper()):
            items.append(line.text)
    texts = [text for text in items if not text.endswith(":")]
    if len(texts) == 1 or (not is_marked and all(text.count(",") > 1 for text in texts)):
        return [item for text in items for item in split_list(text)]
    return items


def ingredient_fields(items: list[str]) -> dict[str, list[str]]:
    """Sort a list into the ingredients, and the labels that name their groups."""
    is_shouted = sum(item.isupper() for item in items) > len(items) / 2
    ingredients, groups, group = [], [], ""
    for item, following in pairwise([*filter(None, map(str.strip, items)), ""]):
        is_loud = item.isupper() and not is_shouted and len(item) > 3
        is_label = following and (is_loud or re.fullmatch(r"\[.*\]|for the [^,\d]{1,40}", item, re.I))
        if (is_label or item.endswith(":")) and not has_amount(re.sub(r"(?i)\b(?:for|to|optional)\b", "", item)):
            group = item.strip("[]: ")
        else:
            # WP Recipe Maker puts a second pair of brackets round an ingredient's note.
            ingredients.append(re.sub(r"\(\(([^()]*)\)\)", r"(\1)", item).replace("(, ", "("))
            groups.append(group)
    return {"ingredients": ingredients, "ingredient_groups": groups}


def listed_steps(texts: list[str], notes: list[str]) -> list[str]:
    """The steps of a ready-made list, without its numbers and part labels. Its notes are added to ``notes``."""
    texts = [text for text in (" ".join(plain_characters(text).split()) for text in texts) if text]
    lines = read_listed([text[:MAX_STEP_CHARACTERS] for text in texts])
    is_punctuated = sum(map(ends_sentence, texts)) > len(texts) / 2
    steps: list[str] = []
    for index, (text, (line, following)) in enumerate(zip(texts, pairwise([*lines, Line("")]), strict=True)):
        if steps and (heading_of(text) is Heading.NOTES or all(map(is_remark, texts[index:]))):
            notes += texts[index + (not is_remark(text) or text.endswith(":")) :]
            break
        if not _names_a_part(line, following, is_punctuated):
            is_numbered = line.number is not None and line.number <= index + 1 and len(text) <= MAX_STEP_CHARACTERS
            lead_in = [steps.pop()] if steps and steps[-1].endswith(":") and line.number is None else []
            steps += filter(None, [" ".join([*lead_in, line.text if is_numbered else text])])
    return steps


def steps_of(lines: list[Line], notes: list[str]) -> list[str]:
    """The steps in a method's lines. A remark after the last one is added to ``notes``."""
    counts = Counter(line.text for line in lines if not line.is_marked and is_phrase(line.text) and line.text.istitle())
    lines = [line for line in lines if counts[line.text] < 2]  # A repeated name is the credit under each photo.
    end = _method_end(lines)
    notes[:0] = [line.text for line in lines[end:] if is_remark(line.text)]
    lines = [
        line for line in lines[:end] if line.number is not None or not (is_plea(line.text) and _is_chat(line.text))
    ]
    is_numbered = any(line.number is not None for line in lines)
    texts = [text for step in _grouped(lines, is_numbered) if (text := _step_text(step))]
    told = sentences(texts[-1]) if texts else []
    while len(told) > 1 and is_small_talk(told[-1]):
        told.pop()
    texts[-1:] = [" ".join(told)] if told else []
    longest = MAX_STEP_CHARACTERS if len(texts) > 1 else 0  # A method in one paragraph is always split.
    return [step for text in texts for step in ([text] if is_numbered or len(text) <= longest else _split_prose(text))]


def _grouped(lines: list[Line], is_numbered: bool) -> list[list[Line]]:
    """The lines of each step. Numbers start steps, or else bullets do, or else every line does."""
    orders = [line for line in lines if has_work(line.text) and not is_subheading(line)]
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


def _method_end(lines: list[Line]) -> int:
    """Where the steps give way to a sign-off, a note or a plea to subscribe."""
    content = [index for index, line in enumerate(lines) if not (is_remark(line.text) or _is_chat(line.text))]
    bulleted = [index for index in content if lines[index].bullet]
    marked = [index for index, line in enumerate(lines) if line.number is not None]
    marked = marked or (bulleted if len(bulleted) > len(lines) / 2 else [])
    orders = [
        index for index in content if is_instruction(lines[index].text) and not _FAREWELL.match(lines[index].text)
    ]
    first, last = (marked or [0])[0] + 1, (marked or orders or [0])[-1] + 1
    has_paragraphs = any(
        line.after_gap and not line.is_marked and not is_subheading(line) for line in lines[first:last]
    )
    for index, (previous, line) in enumerate(pairwise(lines[last - 1 :]), last):
        is_apart = line.after_gap and not (line.indent or line.bullet or has_paragraphs)
        is_idle = not (has_work(line.text) or _DONENESS.search(line.text) or is_subheading(line))
        is_farewell = (marked or is_apart) and _FAREWELL.match(line.text)
        is_over = index not in content or is_farewell or (is_apart and is_idle and (marked or is_phrase(line.text)))
        if is_over and previous.text and not previous.text.endswith(":"):
            return index
    return len(lines)


def _is_chat(text: str) -> bool:
    is_friendly = any(map(is_small_talk, sentences(text))) and not re.search(r"\d", text)
    return is_friendly and not has_work(re.sub(r"(?i)\benjoy\W*", "", text))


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


def _split_prose(text: str) -> list[str]:
    """One step for each instruction. A sentence that only comments stays with the one before it."""
    told = told if len(told := sentences(text)) > 1 else _THEN.split(text)
    has_orders = sum(map(is_instruction, told)) > len(told) / 3
    steps: list[str] = []
    for sentence in told:
        is_comment = re.match(r"(?:do not|don['’]t|be careful|make sure|it|this|they|these)\b", sentence, re.I)
        steps.append(f"{steps.pop()} {sentence}" if steps and has_orders and is_comment else sentence)
    return steps
