"""Give headings, lists and bullets their own lines where a post ran them together."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from engine.recipes.parsing.markup import EMOJI
from engine.recipes.parsing.phrases import INGREDIENT_WORDS, STEP_WORDS, Heading, heading_of, is_plea
from engine.recipes.parsing.wording import dangles, ends_sentence, has_amount, is_instruction, sentences

_INNER_HEADING = re.compile(
    rf"(?<!\S)({INGREDIENT_WORDS}|{STEP_WORDS}|(?:what )?you(?:['’]ll| will)? need)( ?\([^()]{{1,30}}\))? ?:", re.I
)
_LEADS_A_NOUN = re.compile(r"\b(?:the|all|dry|wet|these|following|remaining|other|\d+\.|step \d+:?)$", re.I)
_INNER_EMOJI = re.compile(rf"(?<!{EMOJI}) ?(?={EMOJI})")


def separate(raw_lines: list[str]) -> Iterator[str]:
    is_run_together = sum(bool(raw.strip()) for raw in raw_lines) <= 3
    has_headings = {heading_of(raw.strip()) for raw in raw_lines} >= {Heading.INGREDIENTS, Heading.STEPS}
    for raw in raw_lines:
        parts = [raw] if has_headings else _cut(raw, _heading_starts(raw, is_run_together))
        if is_run_together:
            parts = [piece for part in parts for piece in _cut(part, _measured_list_edges(part))]
        for part in parts:
            emoji = [sign.start() for sign in _INNER_EMOJI.finditer(part)]
            starts = [sign.start() for sign in re.finditer(r"[•▢▪✅✔🔸🔹]", part)]
            if is_run_together or (len(part) > 40 and len(re.findall(rf"{EMOJI} ?\d", part)) > 1):
                starts = sorted({*starts, *emoji})
            starts = [start for start in starts if not dangles(part[max(0, start - 12) : start].rstrip())]
            pleas = [start for start in emoji if is_plea(part[start : start + 26])]
            yield from _cut(part, starts if len(starts) > 1 else pleas[:1])


def _heading_starts(raw: str, is_run_together: bool) -> Iterator[int]:
    for heading in _INNER_HEADING.finditer(raw):
        before = raw[max(0, heading.start() - 20) : heading.start()].rstrip()
        stands_out = heading[1][0].isupper() and (is_run_together or len(before) > 15)
        if not _LEADS_A_NOUN.search(before) and (ends_sentence(before) or stands_out or is_run_together):
            yield heading.start()


def _measured_list_edges(text: str) -> list[int]:
    """Where "2 eggs, 1 cup milk, salt." starts and ends, if it comes before any instruction."""
    start = 0
    for sentence in sentences(text):
        if is_instruction(sentence):
            break
        label, colon, items = sentence.rpartition(": ")
        if items.count(",") > 1 and sum(has_amount(item.strip()) for item in items.split(",")) > 1:
            return [start, start + len(label + colon), start + len(sentence)]
        start += len(sentence) + 1
    return []


def _cut(text: str, starts: Iterable[int]) -> list[str]:
    edges = [0, *starts, len(text)]
    return [text[start:end] for start, end in pairwise(edges) if text[start:end].strip()] or [""]
