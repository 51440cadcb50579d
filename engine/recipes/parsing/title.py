"""Pick the title and the description from the lines above the recipe."""

import re
from collections import Counter

from engine.recipes.parsing.lines import Line
from engine.recipes.parsing.lists import is_subheading
from engine.recipes.parsing.phrases import is_small_talk
from engine.recipes.parsing.wording import ends_sentence, has_amount, is_instruction, is_phrase, sentences

MAX_DESCRIPTION_CHARACTERS = 600

_LABEL = re.compile(r"(?:title|recipe(?: name)?|name) ?: ", re.I)
_ANNOUNCEMENT = re.compile(
    r"\brecipe for (?:an? |the |my )?([^.,:!?]{3,60}?)(?:[.,:!]| that | which |$)"
    r"|\bhere(?:['’]s| is) (?:an?|the|my|that) (?:(?:simple|classic|easy|delicious),? )*"
    r"([^.,:!?]{3,60}?) recipe\b(?! for)",
    re.I,
)
# A number that is part of a name: "15-Minute Noodles", "3 Ingredient Pancakes".
_NUMBERED_NAME = re.compile(
    r"\d+-(?!inch|ounce|pound|quart|cup|gram|lit[er])[a-z]{3}|(?:\d+|one|two|three|five)[ -]"
    r"(?:ingredient|min|minute|hour|layer|step|way|pot|pan|bowl|up)\b(?! of)",
    re.I,
)
_DISH = re.compile(
    r"^(?:how to|easy|best|simple|classic|homemade|quick|\w{3,}ed|\w{3,}ing|\w+['’]s) "
    r"|\b(?:recipe|soup|salad|cake|pie|curry|stew|cookies|pancakes)$",
    re.I,
)


def leads_as_title(lines: list[Line]) -> bool:
    """Whether the first line of a text with no headings is its name, and not its first step or ingredient."""
    if len(lines) < 2 or lines[0].number is not None or not _could_be_title(lines[0].text):
        return False
    first, second = lines[:2]
    if first.level or _LABEL.match(first.text) or first.text.endswith(":") or second.after_card_fact:
        return True
    if _NUMBERED_NAME.match(first.text) or (is_instruction(first.text) and re.search(r"\d", first.text)):
        return bool(_NUMBERED_NAME.match(first.text))
    is_set_apart = second.after_gap and len(lines) > 2 and not lines[2].after_gap
    stands_out = _is_capitalised(first.text) and not any(_is_capitalised(line.text) for line in lines[1:3])
    if has_amount(first.text) or (first.bullet and second.bullet):
        return is_set_apart or (stands_out and first.text[0].isalpha() and not first.bullet)
    leads_list = second.is_marked or (has_amount(second.text) and not is_instruction(second.text))
    is_name = " " not in first.text or bool(_DISH.search(first.text)) or ends_sentence(second.text)
    is_name = (is_name and is_phrase(first.text)) or first.text.lower().startswith("how to ")
    return is_set_apart or stands_out or leads_list or is_name


def title_and_description(front: list[Line], subject: str) -> tuple[str | None, str]:
    """An e-mail's ``subject`` is the title, unless a line of the text stands out as one."""
    counts = Counter(line.text.lower() for line in front)

    def prominence(index: int) -> int:
        line = front[index]
        before_facts = index + 1 < len(front) and front[index + 1].after_card_fact
        is_named, is_repeated = line.level == 1 or bool(_LABEL.match(line.text)), counts[line.text.lower()] > 1
        return 5 * is_named + 3 * is_repeated + 2 * before_facts + 2 * _is_capitalised(line.text) + bool(line.level)

    names = [(index, line) for index, line in enumerate(front) if line.number is None and _could_be_title(line.text)]
    candidates = [index for index, line in names if not index or line.level or not is_subheading(line)]
    best = max(candidates, key=prominence, default=None)
    if best is not None and (prominence(best) > 1 or not subject):
        title = _LABEL.sub("", front[best].text, count=1).rstrip(":")
        front = front[best + 1 :]
    else:
        title = subject or _title_in_prose(front)
    prose = (line.text for line in front if not line.is_marked and (ends_sentence(line.text) or len(line.text) > 60))
    description = next((text for text in prose if not is_small_talk(text) and text.rstrip(".!") != title), "")
    if len(description) > MAX_DESCRIPTION_CHARACTERS:
        description = " ".join(sentences(description[:MAX_DESCRIPTION_CHARACTERS])[:-1])
    return title, re.sub(r"^description: ", "", description, flags=re.I)


def _title_in_prose(front: list[Line]) -> str:
    if announced := _ANNOUNCEMENT.search(".".join(line.text for line in front)):
        return announced[1] or announced[2]
    opening = sentences(front[0].text)[0].rstrip(".!") if front else ""
    is_statement = re.search(r"\b(?:i|we|you|is|are|was|this)\b", opening, re.I)
    return opening if _could_be_title(opening) and len(opening.split()) < 10 and not is_statement else ""


def _could_be_title(text: str) -> bool:
    is_sentence = text.endswith((".", ",")) or (len(sentences(text)) > 1 and not _is_capitalised(text))
    return 0 < len(text) <= 100 and len(text.split()) <= 14 and not is_sentence and not is_small_talk(text)


def _is_capitalised(text: str) -> bool:
    words = re.findall(r"[^\W\d]{3,}", text)
    return len(words) > 1 and all(word[0].isupper() or word in ("and", "with", "the", "for") for word in words)
