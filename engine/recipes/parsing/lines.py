"""Turn raw lines into ``Line``s that know their number, bullet or heading, and drop the clutter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.recipes.parsing.markup import EMOJI, without_markdown
from engine.recipes.parsing.phrases import (
    INGREDIENT_WORDS,
    STEP_WORDS,
    Heading,
    heading_of,
    is_card_fact,
    is_furniture,
)
from engine.recipes.parsing.wording import dangles, ends_sentence, has_amount, is_instruction

STEP_WORD = r"(?:step|[eé]tape|schritt|paso|passo|passaggio|stap)"
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()
_NUMBER = re.compile(
    rf"{STEP_WORD} ?#?(\d{{1,3}}|(?:{'|'.join(_NUMBER_WORDS)})\b)(?: ?(?:of|/) ?\d+)?(?: ?[-–—.:)]+)? ?"
    r"|[(\[#]?(\d{1,3})(?:\.?[)\]] ?|\.(?: |$|(?=[^\W\d]))|、|(?::| ?[-–—]|/) (?!\d)|-(?=(?-i:[A-Z][a-z])))"
    r"|(\d{1,2})\.\d\.? (?=(?-i:[A-Z][a-z]{2}))",
    re.I,
)
_BULLET = re.compile(rf"(?:[-–—*+o] |[-–—](?=[^\W\d])|\[[ xX]?\] ?|(?:[•·‣⁃∙\uf000-\uf8ff]|{EMOJI}) ?|:[a-z_]+: )++")
_TRAILING = re.compile(rf"\A(?:{EMOJI}| |[\w]*+[^\W\d]\w*+#(?= |$))++")
_EMPHASIS = re.compile(r"(\*\*|__|\*)[^*_]+\1:?")
_INNER_HEADING = re.compile(
    rf"(?<!\S)({INGREDIENT_WORDS}|{STEP_WORDS}|(?:what )?you(?:['’]ll| will)? need)( ?\([^()]{{1,30}}\))? ?:", re.I
)
_INNER_EMOJI = re.compile(rf"(?<!{EMOJI}) ?(?={EMOJI})")


@dataclass
class Line:
    text: str
    number: int | None = None
    marker: str = ""  # the number as it was written
    bullet: bool = False
    indent: int = 0
    level: int = 0  # of a Markdown heading; BOLD for a line that is all bold
    heading: Heading | None = None
    after_gap: bool = False
    after_card_fact: bool = False

    @property
    def is_marked(self) -> bool:
        return self.bullet or self.number is not None


BOLD = 7


def read_lines(raw_lines: list[str]) -> list[Line]:
    lines: list[Line] = []
    gap = fact = False
    for raw in _separate(raw_lines):
        line = read_line(raw)
        if line.number is None and is_card_fact(line.text):
            fact = True
        elif not raw.strip():
            gap = True
        elif not line.is_marked and is_furniture(line.text) or line.number is None and not re.search(r"\w", line.text):
            continue
        else:
            lines += _split_heading(replace(line, after_gap=gap, after_card_fact=fact))
            gap = fact = False
    return _attach_lone_numbers(lines)


def read_line(raw: str) -> Line:
    indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
    text = " ".join(raw.split())
    if text.startswith("|") or text.count(" | ") and text.endswith("|"):
        text = _table_row(text)
    level = 0
    if hashes := re.match(r"(#{1,6}) |(#{2,6})", text):
        level, text = len(hashes[1] or hashes[2]), text[hashes.end() :].rstrip("# ")
    # Reversed, so that the search for trailing emoji and hashtags is anchored.
    text = _TRAILING.sub("", text[::-1])[::-1] or text * (not text.startswith("#"))
    bullet = _BULLET.match(text)
    text = text[bullet.end() :] if bullet else text
    if not level and _EMPHASIS.fullmatch(_NUMBER.sub("", text, count=1) if _NUMBER.match(text) else text):
        level = BOLD
    line = Line(without_markdown(text), bullet=bool(bullet), indent=indent, level=level)
    if number := _NUMBER.match(line.text):
        digits = (number[1] or number[2] or number[3]).lower()
        line.number = _NUMBER_WORDS.index(digits) + 1 if digits in _NUMBER_WORDS else int(digits)
        line.marker, line.text = number[0], line.text[number.end() :].lstrip(".-–— ")
    elif (number := re.match(r"(\d{1,2}) (?=[A-Z])", line.text)) and _is_sentence(line.text[number.end() :]):
        line.number, line.marker, line.text = int(number[1]), number[0], line.text[number.end() :]
    return line


def _is_sentence(text: str) -> bool:
    return is_instruction(text) and (ends_sentence(text) or len(text.split()) > 4 or " the " in text)


def _table_row(text: str) -> str:
    cells = [without_markdown(cell) for cell in text.strip("|").split("|") if cell.strip(" :-–—")]
    names = {cell.lower() for cell in cells}
    if names & {"amount", "quantity", "qty", "ingredient", "ingredients", "item", "menge"}:
        return "Ingredients"
    if names & {"step", "#"}:
        return "Steps"
    if len(cells) > 1 and cells[0].isdigit() and is_instruction(cells[1]):
        cells[0] += "."
    elif len(cells) > 1 and cells[1][:1].isnumeric() and not cells[0][:1].isnumeric():
        cells[:2] = cells[1::-1]
    return "- " + " ".join(cells)


def _separate(raw_lines: list[str]) -> Iterator[str]:
    """Give headings and bullets their own lines where a post ran them together."""
    is_run_together = sum(bool(raw.strip()) for raw in raw_lines) <= 3
    has_headings = {heading_of(raw.strip()) for raw in raw_lines} >= {Heading.INGREDIENTS, Heading.STEPS}
    for raw in raw_lines:
        for part in [raw] if has_headings else _cut(raw, _heading_starts(raw, is_run_together)):
            starts = [sign.start() for sign in re.finditer(r"[•▢▪✅✔🔸🔹]", part)]
            if is_run_together or (len(part) > 40 and len(re.findall(rf"{EMOJI} ?\d", part)) > 1):
                starts = sorted({*starts, *(sign.start() for sign in _INNER_EMOJI.finditer(part))})
            starts = [start for start in starts if not dangles(part[max(0, start - 12) : start].rstrip())]
            yield from _cut(part, starts) if len(starts) > 1 else [part]


def _heading_starts(raw: str, is_run_together: bool) -> Iterator[int]:
    for heading in _INNER_HEADING.finditer(raw):
        before = raw[max(0, heading.start() - 20) : heading.start()].rstrip()
        in_sentence = re.search(
            r"\b(?:the|all|dry|wet|these|following|remaining|other|\d+\.|step \d+:?)$", before, re.I
        )
        stands_out = heading[1][0].isupper() and (is_run_together or len(before) > 15)
        if not in_sentence and (ends_sentence(before) or stands_out or is_run_together):
            yield heading.start()


def _cut(text: str, starts: Iterator[int] | list[int]) -> list[str]:
    edges = [0, *starts, len(text)]
    return [text[start:end] for start, end in zip(edges, edges[1:], strict=False) if text[start:end].strip()] or [""]


def _split_heading(line: Line) -> list[Line]:
    if line.number is not None:
        return [line]
    label, colon, rest = line.text.partition(":")
    if not (colon and rest.strip()) and (heading := heading_of(line.text)):
        return [replace(line, heading=heading)]
    if not colon and (need := re.match(r"(?:so |ok |first )*you(?:['’]ll| will)? need (?!to )(?=.*,)", label, re.I)):
        label, rest = "You need", label[need.end() :]
    heading = heading_of(label) if rest else None
    # "Tip: ..." is one remark, and may have steps after it. "Tips: ..." opens a section.
    if (
        heading is None
        or heading is Heading.END
        or (heading is Heading.NOTES and not re.search(r"s$|nutri", label, re.I))
    ):
        return [line]
    content = [] if is_card_fact(rest.strip()) or is_furniture(rest) else [read_line(rest.strip())]
    return [replace(line, text=label, heading=heading), *content]


def _attach_lone_numbers(lines: list[Line]) -> list[Line]:
    """A number alone on its line is an amount, a step number or a page number."""
    bare = {line.text for line in lines if line.number is None and line.text.isdecimal()}
    are_step_numbers = {"1", "2"} <= bare and not any(line.number == 2 for line in lines)
    kept: list[Line] = []
    section, amount = None, ""
    for line, following in zip(lines, [*lines[1:], Line("")], strict=False):
        section = line.heading or section
        if line.number is None and re.fullmatch(r"[\d¼-¾⅐-⅞/ ]{1,5}", line.text):
            is_amount = section is Heading.INGREDIENTS and not is_instruction(following.text)
            if is_amount and not (following.heading or following.is_marked or following.text[:1].isdigit()):
                amount = f"{line.text} "
            elif are_step_numbers and line.text.isdecimal() and not (is_amount and has_amount(following.text)):
                kept.append(replace(line, text="", number=int(line.text)))
        else:
            kept.append(replace(line, text=amount + line.text))
            amount = ""
    return kept
