"""Find where the ingredients and the steps begin when no heading says so."""

import re
from itertools import accumulate, pairwise

from engine.recipes.parsing.lines import Line
from engine.recipes.parsing.lists import split_list
from engine.recipes.parsing.phrases import is_remark, is_small_talk
from engine.recipes.parsing.wording import content_words, ends_sentence, has_amount, is_instruction, sentences

# How well each kind of line fits the introduction, the ingredients and the method. Set by hand, and checked on
# published recipes laid out without headings.
_FIT = {
    "chat": (1, -1, 0),
    "measured": (-3, 3, -2),
    "numbered": (-5, -2, 3),
    "order": (-2, -3, 2),
    "short order": (-1, -0.3, 0.8),  # "Roast peppers" and "Parsley. Chop it." can be ingredients.
    "named food": (-0.5, 1, -0.5),
    "name": (0.3, -1.3, 0),  # A title-case line in a paragraph of its own.
    "phrase": (-0.3, 0, -0.1),
    "sentence": (0.3, -1, 0.2),
}
_NEW_LAYOUT = 1.2  # The score for starting a part at a blank line, or where the bullets or numbers change.
_OPENING = 0.8  # The same, for starting one on the first line.
_LIST_COST = 1.3  # A little more than either, so that layout alone never makes a list of ingredients.


def split_points(lines: list[Line], start: int, has_intro: bool, has_method: bool) -> tuple[int, int]:
    """Where the ingredients and the method start, at or after ``start``: the pair that fits the lines best."""
    foods = content_words(" ".join(line.text for line in lines if is_instruction(line.text)))
    kinds, end = [_kind(*pair, foods) for pair in pairwise([*lines, Line("")])], len(lines)
    intro, listed, method = ([0, *accumulate(_FIT[kind][part] for kind in kinds)] for part in range(3))
    layout = [0, *(_NEW_LAYOUT * _layout_changes(*pair) for pair in pairwise(lines)), 0]
    layout[start] = _OPENING
    first, best = start, (float("-inf"), end, end)
    for second in range(start if has_intro else min(start + 1, end), end + 1):
        if has_intro:
            first = max(first, second, key=lambda index: intro[index] - listed[index] + layout[index])
        with_list = intro[first] + layout[first] + listed[second] - listed[first] - _LIST_COST
        rest = layout[second] + method[end] - method[second] if has_method or second == end else float("-inf")
        best = max(best, (with_list + rest, first, second), *[(intro[second] + rest, second, second)] * has_intro)
        if has_method and second < end and _opens_method(lines[second], kinds, second):
            break  # Any later list belongs to one of the method's steps or parts.
    _, first, second = best
    is_method = _is_method(lines[second:], lines[first:second], end)
    return (first, second) if is_method else (first if first < second else end, end)


def _kind(line: Line, following: Line, foods: set[str]) -> str:
    text, words = line.text, content_words(line.text)
    is_order = any(is_instruction(part) and not is_small_talk(part) for part in sentences(text)[:2])
    is_list = not is_order and text.count(",") > 1 and sum(map(has_amount, split_list(text))) > 1
    if (has_amount(text) or is_list or re.match(r"\w+, \d\S* \w+\.?$", text)) and not (line.number and is_order):
        return "measured"
    if line.number is not None and (is_order or ends_sentence(text) or len(text) > 50 or not text or line.level):
        return "numbered"
    if is_order and not is_remark(text):
        is_full = len(text.split()) > 4 or (is_instruction(text) and re.search(r" the |\d|[.!]$", text))
        return "order" if is_full else "short order"
    if is_small_talk(text) or is_remark(text) or re.match(r"(?:this|these|my|our|i|we|it)\b", text, re.I):
        return "chat"
    if len(text.split()) > (3 if ends_sentence(text) else 15) and not line.bullet:
        return "sentence"
    is_used_later = (words and words <= foods) or (words & foods and not text.istitle())
    is_name = line.after_gap and following.after_gap and text.istitle() and not line.is_marked
    return "name" if is_name else "named food" if line.bullet or is_used_later else "phrase"


def _opens_method(line: Line, kinds: list[str], index: int) -> bool:
    follows_list = kinds[index - 1 : index] == ["measured"] and ends_sentence(line.text)
    leads_more = line.text.endswith(":") or kinds[index + 1 : index + 2] in (["order"], ["short order"])
    return kinds[index] in ("order", "numbered") and not line.bullet and (follows_list or leads_more)


def _is_method(lines: list[Line], ingredients: list[Line], line_count: int) -> bool:
    told = [sentence for line in lines for sentence in sentences(line.text)]
    orders = sum(map(is_instruction, told))
    if ingredients:  # Steps in the passive or in another language give no orders, but they name the ingredients.
        names = content_words(" ".join(line.text for line in ingredients))
        return orders > 0 or (len(told) > 1 and bool(names & content_words(" ".join(told))))
    if line_count == len(told) == 1:  # "Roast Chicken" is a name.
        has_object = ends_sentence(told[0]) or re.search(r"\b(?:the|an?|it|for|until|then)\b", told[0], re.I)
        return bool(orders and has_object and not told[0].istitle())
    is_numbered = sum(_kind(line, line, set()) == "numbered" for line in lines) > 1
    return is_numbered or (orders >= max(1, len(told) / 4) and (orders > 1 or len(told) < 3))


def _layout_changes(line: Line, following: Line) -> bool:
    marks = (line.bullet, line.number is None) != (following.bullet, following.number is None)
    return marks or (following.after_gap and not line.after_gap) or bool(line.level)
