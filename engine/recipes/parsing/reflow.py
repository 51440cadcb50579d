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


def _wrap_width(lines: list[Line]) -> float:
    """The usual length of the lines that stop in mid-sentence, or 0 if many are longer: then nothing was wrapped."""
    lengths = [len(line.text) for line, following in pairwise(lines) if _is_plainly_wrapped(line, following)]
    width = median(lengths or [0])
    return width if sum(len(line.text) > 1.5 * width for line in lines) <= len(lengths) / 2 else 0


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
    # Where blank lines divide the paragraphs, even a full stop at the margin does not end one.
    pairs = list(pairwise(lines))
    has_paragraphs = any(ends_sentence(end.text) and new.after_gap and is_instruction(new.text) for end, new in pairs)
    groups, section = [[line] for line in lines[:1]], None
    for previous, line in pairs:
        section = previous.heading or section
        first = groups[-1][0]
        is_order = section is Heading.STEPS or is_instruction(first.text)
        is_item = not is_order and (section is Heading.INGREDIENTS or has_amount(first.text) or first is lines[0])
        needed = len(previous.text) + 1 + len(line.text.partition(" ")[0])
        at_margin = needed >= (1 if is_item else 0.8) * width and len(previous.text) < 1.5 * width
        is_apart = line.after_gap and line.text[:1].isupper()
        if _may_run_on(previous, line):
            is_capital = line.text[0].isupper() and not line.text.isupper()
            is_new = (is_capital and (is_item or is_instruction(line.text))) or (has_amount(line.text) and not is_order)
            joins = not is_apart and (_is_cut_short(previous.text) or (at_margin and not is_new))
        else:
            is_bare = not (line.is_marked or line.heading or line.level or previous.heading or line.after_gap)
            joins = at_margin and is_bare and is_order and has_paragraphs
        if not joins:
            groups.append([])
        groups[-1].append(line)
    return [replace(group[0], text=_joined(group)) for group in groups]


def _joined(group: list[Line]) -> str:
    parts = []
    for line, following in pairwise(group):
        keeps_hyphen = _HYPHENATED.search(line.text[-12:]) or (following.text[:1].isupper() and not line.text.isupper())
        broken_word = line.text if keeps_hyphen else line.text[:-1]
        parts.append(broken_word if re.search(r"\w[-‐]$", line.text[-2:]) else f"{line.text} ")
    return "".join(parts) + group[-1].text


def _split_inner_numbers(lines: list[Line]) -> list[Line]:
    upcoming = [line.number for line in reversed(lines) if line.number]
    split: list[Line] = []
    last = 0
    for line in lines:
        last = upcoming.pop() if line.number else last
        marks = _inner_numbers(line.text, last + 1) if upcoming[-1:] != [last + 1] else []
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
