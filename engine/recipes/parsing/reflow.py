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
    rf"(?<![^\s.!])(?<!\d\.)(?:{STEP_WORD} ?(\d{{1,3}})(?: ?[-–.:)]|(?= (?-i:[A-Z])))|\(?(\d{{1,3}})(?:\.?\)|\.(?!\d)| -(?= \D))) ?",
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
    """The usual length of the lines that plainly stop in mid-sentence, if there are any."""
    lengths = [
        len(line.text)
        for line, following in pairwise(lines)
        if 20 < len(line.text) < 140
        and _may_run_on(line, following)
        and (
            _is_cut_short(line.text)
            or (following.text[0].islower() and "." in following.text and not is_instruction(following.text))
        )
    ]
    return median(lengths) if lengths else None


def _may_run_on(line: Line, following: Line) -> bool:
    if line.heading or line.level or following.is_marked or following.level or not following.text:
        return False
    return dangles(line.text) or not (following.heading or ends_sentence(line.text) or line.text.endswith(":"))


def _is_cut_short(text: str) -> bool:
    return dangles(text) or bool(re.search(r"\w[-‐]$|\([^()]*$|\bgas mark$", text[-60:]))


def _join_wrapped(lines: list[Line]) -> list[Line]:
    width = _wrap_width(lines)
    in_paragraphs = 0 < sum(line.after_gap for line in lines) < 0.8 * (len(lines) - 1)
    groups = [[line] for line in lines[:1]]
    section, spaced = None, _sections_with_gaps(lines)
    for index, (previous, line) in enumerate(pairwise(lines)):
        section = previous.heading or section
        first = groups[-1][0]
        is_prose = section is Heading.STEPS or is_instruction(first.text) and (index > 0 or first.text[-1:].islower())
        is_prose = is_prose or (
            not has_amount(first.text) and (first.number or (index and section is not Heading.INGREDIENTS))
        )
        next_word = line.text.partition(" ")[0]
        is_full = width and 0.8 * width <= len(previous.text) + len(next_word) + 1 and len(previous.text) < 1.5 * width
        if _may_run_on(previous, line):
            starts_anew = is_instruction(line.text) and line.text[0].isupper() and not line.text.isupper()
            starts_anew = starts_anew or (
                has_amount(line.text) and not (is_instruction(first.text) or section is Heading.STEPS)
            )
            wraps = (
                is_prose
                and is_full
                and not starts_anew
                and not (line.after_gap and in_paragraphs and not line.text[0].islower())
            )
            joins = _is_cut_short(previous.text) or wraps
        else:
            # A full stop that falls at the margin ends a sentence but not the paragraph.
            is_bare = not (line.is_marked or line.heading or line.level or line.after_gap or previous.heading)
            joins = bool(is_bare and is_prose and is_full and in_paragraphs and spaced[index])
        if joins:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [replace(group[0], text=_joined(group)) for group in groups]


def _sections_with_gaps(lines: list[Line]) -> list[bool]:
    """For each line, whether blank lines divide the instructions of its section."""
    sections: list[list[Line]] = [[]]
    for line in lines:
        if line.heading:
            sections.append([])
        sections[-1].append(line)
    spaced = []
    for section in sections:
        has_gaps = any(ends_sentence(line.text) and following.after_gap for line, following in pairwise(section))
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
        is_amount = (
            _TAKES_A_NUMBER.search(before) or dangles(before) or re.search(r"\([^()]*$|\b(?:in|from|see)$", before)
        )
        if not is_amount:
            candidates.setdefault(int(mark[1] or mark[2]), []).append(mark)
    chosen: list[re.Match[str]] = []
    while later := [mark for mark in candidates.get(number, []) if not chosen or mark.start() >= chosen[-1].end()]:
        chosen.append(max(later, key=_follows_sentence))
        number += 1
    return chosen


def _follows_sentence(mark: re.Match[str]) -> bool:
    return ends_sentence(mark.string[max(0, mark.start() - 4) : mark.start()].rstrip())
