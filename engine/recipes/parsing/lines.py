"""Turn raw lines into ``Line``s that know their number, bullet or heading, and drop the clutter."""

import re
from dataclasses import dataclass, replace

from engine.recipes.parsing.markup import EMOJI, without_markdown
from engine.recipes.parsing.phrases import BUTTON_OR_STEP, Heading, heading_of, is_card_fact, is_credit, is_furniture
from engine.recipes.parsing.run_on import separate
from engine.recipes.parsing.wording import ends_sentence, has_amount, is_instruction

BOLD = 7
STEP_WORD = r"(?:step|[eé]tape|schritt|paso|passo|passaggio|stap)"
_NUMBER_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBER = re.compile(
    rf"{STEP_WORD} ?#?(\d{{1,3}}|(?:{'|'.join(_NUMBER_WORDS)})\b)(?: ?(?:of|/) ?\d+)?(?: ?[-–—.:)]+)? ?"
    r"|[(\[#]?(\d{1,3})(?:\.?[)\]] ?|\.(?: |$|(?=[^\W\d]))|、|\.?[ºª] |(?::| ?[-–—]|/) (?!\d)|-(?=(?-i:[A-Z][a-z])))"
    r"|(\d{1,2})\.\d\.? (?=(?-i:[A-Z][a-z]{2}))",
    re.I,
)
_BARE_NUMBER = re.compile(r"(\d{1,2}) (?=[A-Z])(?=.*(?:[.!]$| the )|(?:\S+ ){4})")  # "2 Add the salt"
_BULLET = re.compile(rf"(?:[-–—*+o] |[-–—](?=[^\W\d])|\[[ xX]?\] ?|(?:[•·‣⁃∙\uf000-\uf8ff]|{EMOJI}) ?|:[a-z_]+: )++")
_TRAILING = re.compile(rf"\A(?:{EMOJI}| |(?=\d*+[^\W\d])\w++#(?= |$))++")
_LETTER = re.compile(r"\(?[a-z]\) ")
_LEADING = re.compile(rf"\A(?:{EMOJI}|[ .–—-])+")
_EMPHASIS = re.compile(r"(\*\*|__|\*)[^*_]+\1:?")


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


def read_lines(raw_lines: list[str]) -> list[Line]:
    raw_lines = list(separate(raw_lines))
    parsed = read_listed(raw_lines)
    is_bare_list = not any(heading_of(line.text) for line in parsed)
    lines: list[Line] = []
    gap = fact = among_steps = has_capitals = False
    for line, raw in zip(parsed, raw_lines, strict=True):
        may_drop = line.number is None and not (is_bare_list and BUTTON_OR_STEP.fullmatch(line.text))
        if not raw.strip():
            gap = True
        elif may_drop and is_card_fact(line.text):
            fact = True
        elif may_drop and is_credit(line.text, among_steps):
            last = lines[-1] if among_steps and len(lines) > 1 and ends_sentence(lines[-2].text) else None
            if last and not (last.is_marked or last.heading or is_instruction(last.text) or ends_sentence(last.text)):
                lines.pop()  # The photo's caption.
        elif not (may_drop and is_furniture(line.text) and not (line.bullet and re.search(r"\w", line.text))):
            line = replace(line, after_gap=gap, after_card_fact=fact)
            # Among capitalised headings, "ingredients: ..." is the tail of a wrapped sentence.
            parts = [line] if has_capitals and among_steps and line.text[:1].islower() else _split_heading(line)
            has_capitals = has_capitals or any(part.heading and part.text[:1].isupper() for part in parts)
            among_steps = any(part.heading is Heading.STEPS or is_instruction(part.text) for part in parts) or (
                among_steps and not any(part.heading for part in parts)
            )
            lines += parts
            gap = fact = False
    if len(lines) > 2 and all(line.after_gap for line in lines[1:]):  # Double spacing marks no paragraphs.
        lines = [replace(line, after_gap=False) for line in lines]
    return _attach_lone_numbers(lines)


def read_listed(raw_lines: list[str]) -> list[Line]:
    """Read each line. The numbers of "15-Minute Noodles" and "2 Add salt" are step numbers only in a sequence."""
    lines = [_read_line(raw) for raw in raw_lines]
    numbered = [(line, line.number) for line in lines if line.number is not None]
    for index, (line, number) in enumerate(numbered):
        follows = index > 0 and numbered[index - 1][1] == number - 1
        leads = index + 1 < len(numbered) and numbered[index + 1][1] == number + 1
        if re.fullmatch(r"\d+[- ]", line.marker) and not (follows or leads):
            line.text, line.number, line.marker = line.marker + line.text, None, ""
    return lines


def _read_line(raw: str) -> Line:
    indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
    text = " ".join(raw.split())
    if text.startswith("|") or (text.count(" | ") and text.endswith("|")):
        text = _table_row(text)
    level = 0
    if hashes := re.match(r"(#{1,6}) |(#{2,6})", text):
        level, text = len(hashes[1] or hashes[2]), text[hashes.end() :].rstrip("# ")
    # Reversed, so that the search for trailing emoji and hashtags is anchored.
    text = _TRAILING.sub("", text[::-1])[::-1] or text * (not text.startswith("#"))
    bullet = _BULLET.match(text)
    text = text[bullet.end() :] if bullet else text
    if label := re.fullmatch(r"(?:\[|[-=]{2,} ?)([^\W\d][^\[\]:=]{1,40}?)(?::?\]| ?[-=]{2,})", text):
        text = f"{label[1]}:"
    if not level and _EMPHASIS.fullmatch(_NUMBER.sub("", text, count=1) if _NUMBER.match(text) else text):
        level = BOLD
    line = Line(without_markdown(text), bullet=bool(bullet), indent=indent, level=level)
    if number := _NUMBER.match(line.text):
        digits = (number[1] or number[2] or number[3]).lower()
        line.number = _NUMBER_WORDS.index(digits) + 1 if digits in _NUMBER_WORDS else int(digits)
        line.marker, line.text = number[0], _LEADING.sub("", line.text[number.end() :])
    elif letter := _LETTER.match(line.text):
        line.bullet, line.text = True, line.text[letter.end() :]
    elif (number := _BARE_NUMBER.match(line.text)) and is_instruction(line.text[number.end() :]):
        line.number, line.marker, line.text = int(number[1]), number[0], line.text[number.end() :]
    return line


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


def _split_heading(line: Line) -> list[Line]:
    if line.number is not None:
        return [line]
    label, colon, rest = line.text.partition(":")
    if not (colon and rest.strip()) and (heading := heading_of(line.text)):
        return [replace(line, heading=heading)]
    if not colon and (need := re.match(r"(?:so |ok |first )*you(?:['’]ll| will)? need (?!to )(?=.*,)", label, re.I)):
        label, rest = "You need", label[need.end() :]
    heading = heading_of(label) if rest else None
    if heading is Heading.EQUIPMENT:
        return []
    if heading not in (Heading.INGREDIENTS, Heading.STEPS):  # "Tip: ..." may have more steps after it.
        return [line]
    content = [] if is_card_fact(rest.strip()) or is_furniture(rest) else [_read_line(rest.strip())]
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
