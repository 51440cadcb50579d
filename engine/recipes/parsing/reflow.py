"""Undo line breaks that a page put inside a sentence, and add those missing between numbered steps."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

from engine.recipes.parsing.lines import STEP_WORD, Line
from engine.recipes.parsing.phrases import Heading
from engine.recipes.parsing.wording import dangles, ends_sentence, has_amount, is_instruction

_TAKES_A_NUMBER = re.compile(r"\b(?:mark|gas|steps?|speed|number|no\.|level|setting|thermostat|stufe)$", re.I)
_INNER_NUMBER = re.compile(
    rf"(?<![^\s.!])(?<!\d\.)(?:{STEP_WORD} ?(\d{{1,3}})(?: ?[-–.:)]|(?= (?-i:[A-Z])))"
    rf"|\(?(\d{{1,3}})(?:\.?\)|\.(?!\d)| -(?= \D))) ?",
    re.I,
)
# After these a hyphen belongs to the word, and was not put there by the typesetter.
_HYPHENATED = re.compile(
    r"(?:\d|\b(?:medium|all|extra|non|self|half|well|low|bite|stir|deep|pan|semi|one|two))-$", re.I
)


def reflow(lines: list[Line]) -> list[Line]:
    return _split_inner_numbers(_join_wrapped(_restore_false_numbers(lines)))


def _restore_false_numbers(lines: list[Line]) -> list[Line]:
    """A wrap can put the 5 of "gas mark 5." or the 180 of "to 180." at the start of a line."""
    restored = lines[:1]
    last = (lines[0].number or 0) if lines else 0
    for previous, line in pairwise(lines):
        if line.number is not None and not previous.heading and re.fullmatch(r"\(?\d+[.):]+ ?", line.marker):
            in_sequence = line.number in (1, last, last + 1)
            is_open = previous.text and not ends_sentence(previous.text) and not previous.text.endswith(":")
            expects_number = _TAKES_A_NUMBER.search(previous.text[-12:]) or dangles(previous.text)
            if previous.text.lower().endswith("gas mark") or (
                is_open and not in_sequence and (expects_number or line.number > last + 20 or not line.text)
            ):
                line = replace(line, text=(line.marker + line.text).strip(), number=None, marker="")
        last = line.number or last
        restored.append(line)
    return restored


def _wrap_width(lines: list[Line]) -> float | None:
    """The usual length of the lines that plainly stop in mid-sentence, if few lines are much longer."""
    lengths = [len(line.text) for line, following in pairwise(lines) if _is_plainly_wrapped(line, following)]
    if not lengths:
        return None
    width = median(lengths)
    return width if sum(len(line.text) > 1.5 * width for line in lines) <= len(lengths) / 2 else None


def _is_plainly_wrapped(line: Line, following: Line) -> bool:
    if not (20 < len(line.text) < 140 and _may_run_on(line, following)):
        return False
    is_tail = following.text[0].islower() and not is_instruction(following.text)
    is_head = len(line.text) > 40 and line.text[0].isupper() and is_instruction(line.text)
    return _is_cut_short(line.text) or (is_tail and ("." in following.text or is_head))


def _may_run_on(line: Line, following: Line) -> bool:
    if line.heading or line.level or following.is_marked or following.level or not following.text:
        return False
    return dangles(line.text) or not (following.heading or ends_sentence(line.text) or line.text.endswith(":"))


def _is_cut_short(text: str) -> bool:
    return dangles(text) or bool(re.search(r"\w[-‐]$|\([^()]*$|\bgas mark$", text[-60:]))


def _join_wrapped(lines: list[Line]) -> list[Line]:
    width = _wrap_width(lines)
    has_method = any(line.heading is Heading.STEPS for line in lines)
    groups = [[line] for line in lines[:1]]
    section, spaced = None, _in_paragraphs(lines)
    for index, (previous, line) in enumerate(pairwise(lines)):
        section = previous.heading or section
        first = groups[-1][0]
        is_order = section is Heading.STEPS or is_instruction(first.text)
        if section is Heading.INGREDIENTS:
            is_prose = not has_method and (is_order or first.number is not None) and not has_amount(first.text)
        else:
            may_be_title = index == 0 and has_amount(line.text)
            is_prose = (is_order and not may_be_title) or (index > 0 and not has_amount(first.text))
        needed = len(previous.text) + 1 + len(line.text.partition(" ")[0])
        at_margin = is_prose and width is not None and needed >= 0.8 * width and len(previous.text) < 1.5 * width
        is_bare = not (line.is_marked or line.heading or line.level or previous.heading)
        # Where blank lines divide the paragraphs, even a full stop at the margin does not end one.
        joins = at_margin and is_bare and is_order and spaced[index] and not line.after_gap
        if _may_run_on(previous, line):
            is_new_order = is_instruction(line.text) and line.text[0].isupper() and not line.text.isupper()
            is_new = (
                is_new_order or (has_amount(line.text) and not is_order) or (line.after_gap and line.text[0].isupper())
            )
            is_cut_short = _is_cut_short(previous.text) and not (line.after_gap and line.text[0].isupper())
            joins = joins or is_cut_short or (at_margin and not is_new)
        if joins:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [replace(group[0], text=_joined(group)) for group in groups]


def _in_paragraphs(lines: list[Line]) -> list[bool]:
    """For each line, whether blank lines divide the instructions of its section."""
    sections: list[list[Line]] = [[]]
    for line in lines:
        if line.heading:
            sections.append([])
        sections[-1].append(line)
    spaced = []
    for section in sections:
        orders = [line for line in section if is_instruction(line.text)]
        has_gaps = any(line.after_gap for line in orders[1:])
        spaced += [has_gaps] * len(section)
    return spaced


def _joined(group: list[Line]) -> str:
    parts = []
    for line, following in pairwise(group):
        if not re.search(r"\w[-‐]$", line.text[-2:]):
            parts.append(f"{line.text} ")
        elif _HYPHENATED.search(line.text[-12:]) or (following.text[:1].isupper() and not line.text.isupper()):
            parts.append(line.text)
        else:
            parts.append(line.text[:-1])
    return "".join(parts) + group[-1].text


def _split_inner_numbers(lines: list[Line]) -> list[Line]:
    upcoming: list[int | None] = [None]
    for line in reversed(lines[1:]):
        upcoming.append(line.number or upcoming[-1])
    split: list[Line] = []
    last = 0
    for line in lines:
        last, next_number = line.number or last, upcoming.pop()
        marks = _inner_numbers(line.text, last + 1) if next_number != last + 1 else []
        # One number alone is a step only where it follows a full stop in a list that has begun.
        if len(marks) == 1 and not (last and (len(lines) == 1 or _follows_sentence(marks[0]))):
            marks = []
        ends = [*(mark.start() for mark in marks), len(line.text)]
        split.append(replace(line, text=line.text[: ends[0]].strip()))
        for mark, end in zip(marks, ends[1:], strict=True):
            last += 1
            split.append(Line(line.text[mark.end() : end].strip(), number=last, marker=mark[0]))
    return split


def _inner_numbers(text: str, number: int) -> list[re.Match[str]]:
    candidates: dict[int, list[re.Match[str]]] = {}
    for mark in _INNER_NUMBER.finditer(text):
        before = text[max(0, mark.start() - 40) : mark.start()].rstrip()
        is_amount = _TAKES_A_NUMBER.search(before) or dangles(before) or re.search(r"\([^()]*$|\b(?:from|see)$", before)
        if not is_amount:
            candidates.setdefault(int(mark[1] or mark[2]), []).append(mark)
    chosen: list[re.Match[str]] = []
    while later := [mark for mark in candidates.get(number, []) if not chosen or mark.start() >= chosen[-1].end()]:
        chosen.append(max(later, key=_follows_sentence))
        number += 1
    return chosen


def _follows_sentence(mark: re.Match[str]) -> bool:
    return ends_sentence(mark.string[max(0, mark.start() - 4) : mark.start()].rstrip())
