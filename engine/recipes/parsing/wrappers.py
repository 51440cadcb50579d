"""Take a recipe out of what carried it: an e-mail, a chat or printed pages."""

import re
from bisect import bisect
from collections import Counter

from engine.recipes.parsing.phrases import has_work, heading_of, is_remark, is_small_talk
from engine.recipes.parsing.wording import ends_sentence, has_amount, is_instruction

_MAIL_HEADER = re.compile(
    r"\**(from|to|cc|bcc|date|sent|subject|reply-to|message-id|mime-version|content-[\w-]+):\**(.*)"
    r"|on .{5,150} wrote:|\W*+(?:begin )?(?:forwarded|original) message\W*",
    re.I,
)
_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:\s?[ap]\.?m\.?)?"
_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4}"
_STAMP = rf"(?:{_DATE},? )?{_TIME}(?:,? {_DATE})?"
_MESSAGE = re.compile(rf"(?:\[{_STAMP}\]|{_DATE},? {_TIME}(?: -)?|{_TIME}(?= \w+:)) ?(?:([^:]{{1,30}}):(?: |$))?", re.I)
_BYLINE = re.compile(
    rf"((?:[^\W\d][\w.'-]*+ ?){{0,3}}?)[\s,—-]{{0,4}}[\[(]?(?:(?:today|yesterday),? (?:at )?)?{_STAMP}[\])]?:?", re.I
)
_SPEAKER = re.compile(r"((?:[A-Z][\w.'-]{1,15} ?){1,2}): ")
_CHAT_NOTICE = re.compile(
    r"<?\w+ omitted>?|<attached.*|delivered|read|seen|(?:liked|loved) [“\"].*|.*end-to-end encrypted.*|enjoy\W*"
    r"|this message was deleted\.?|\d+ repl(?:y|ies)|(?:you|chatgpt) said:",
    re.I,
)
_PAGE_NUMBER = re.compile(
    r"(?:.{0,80}[|·•–—-] ?)?(?:page|seite|p[aá]gina) \d+(?: ?(?:of|/|von|de|sur) ?\d+)?(?: ?[|·•–—-].{0,80})?"
    r"|.{0,80}\bpage \d+ of \d+|[-–—] ?\d{1,3} ?[-–—]|\d{1,3} of \d{1,3}|https?://\S+ \d+/\d+"
    r"|\d{1,3} ?\| [^|]{1,60}|\(?continued(?: on .{1,20}| overleaf)?\)?",
    re.I,
)


def unwrap(text: str) -> tuple[list[str], str]:
    """The lines of the recipe, and the subject of the e-mail that it came in."""
    subject = ""
    text = re.sub(r"^(?: {0,3}>(?!\d))++ ?", "", text, flags=re.M)
    lines = _without_page_edges(text)
    headers = [_MAIL_HEADER.fullmatch(line.strip()) for line in lines]
    if any(header and (header[1] or "from").lower() in ("from", "subject") for header in headers):
        for header in filter(None, headers):
            if (header[1] or "").lower() == "subject":
                subject = re.sub(r"^(?:\s*+(?:re|fwd?|aw|wg|recipe):)+", "", header[2], flags=re.I).strip()
        lines = ["" if header else line for line, header in zip(lines, headers, strict=True)]
    # An e-mail's "--" starts its signature, so it ends the recipe as a sign-off does.
    return ["Regards" if line.rstrip() == "--" else line for line in _without_chat(lines)], subject


def _without_page_edges(text: str) -> list[str]:
    """Drop page numbers, and the headers and footers that are repeated beside page breaks."""
    lines = text.replace("\f", "\n\f\n").split("\n")
    breaks = {at for at, line in enumerate(lines) if _PAGE_NUMBER.fullmatch(line.strip()) and not is_instruction(line)}
    breaks |= {at for at, line in enumerate(lines) if line == "\f"}
    filled = [at for at, line in enumerate(lines) if line.strip() and at not in breaks]
    turns = [bisect(filled, at) for at in (-1, *breaks, len(lines))] if breaks else []
    edges = {at: _header_form(lines[at]) for turn in turns for at in filled[max(0, turn - 2) : turn + 2]}
    counts = Counter(edges.values())
    repeated = {at for at, form in edges.items() if form and counts[form] > 1}
    # A running header is often the title, so its first showing stays unless it plainly names the book.
    if repeated and not re.search(r"[|\d]|cookbook|recipes|chapter", lines[filled[0]], re.I):
        repeated.discard(filled[0])
    return [line for at, line in enumerate(lines) if at not in breaks and at not in repeated]


def _header_form(line: str) -> str:
    """The line with its numbers masked, or "" if it cannot be a header."""
    text = line.strip().lower()
    is_content = ends_sentence(text) or heading_of(text) or re.match(r"step\b|\d+[.)]|[-•*]|\d+$", text)
    return (
        ""
        if is_content or has_amount(text) or (line[:1].islower() and is_instruction(text))
        else re.sub(r"\d+", "0", text)
    )


def _without_chat(lines: list[str]) -> list[str]:
    """Keep what the cook said in a chat, without the names, times and small talk."""
    labels = [label[1] for label in map(_SPEAKER.match, lines) if label and label[1].lower() != "step"]
    named = Counter(name for name in labels if not (heading_of(name) or is_remark(f"{name}:") or is_instruction(name)))
    untimed = len(named) < named.total() - 1 and named.total() > sum(map(bool, lines)) / 2 and len(named) <= 3
    messages: list[tuple[str, str]] = []
    speaker, is_chat = "", False
    for line in lines:
        start = _MESSAGE.match(line) or (_SPEAKER.match(line) if untimed else None)
        if not start and len(line) < 80 and not is_instruction(line):
            start = _BYLINE.fullmatch(line.strip())
            line = "" if start else line
        if start:
            speaker, is_chat = (start[1] or speaker).strip(), True
        messages.append((speaker, line[start.end() :] if start else line))
    if not is_chat:
        return lines
    cooks = {name for name, text in messages if has_amount(text) or has_work(text)}
    spoken = (text for name, text in messages if (name in cooks or not cooks) and text.strip() not in cooks)
    said = [text for text in spoken if not _CHAT_NOTICE.fullmatch(text.strip())]
    return [text for text in said if has_work(text) or not is_small_talk(text) or re.search(r"recipe|need|\d|:", text)]
