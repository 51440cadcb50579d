"""Take a recipe out of what carried it: an e-mail, a chat or printed pages."""

import re
from collections import Counter

from engine.recipes.parsing.phrases import heading_of, is_remark, is_small_talk
from engine.recipes.parsing.wording import ends_sentence, has_amount, has_instruction, is_instruction, sentences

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
    # The signature marker of e-mail says what a sign-off says.
    return ["Regards" if line.rstrip() == "--" else line for line in _without_chat(lines)], subject


def _without_page_edges(text: str) -> list[str]:
    pages: list[list[str]] = [[]]
    for line in text.replace("\f", "\n\f\n").split("\n"):
        if line == "\f" or (_PAGE_NUMBER.fullmatch(line.strip()) and not is_instruction(line)):
            pages.append([])
        else:
            pages[-1].append(line)
    if len(pages) == 1:
        return pages[0]
    edges = []
    for page in pages:
        filled = [index for index, line in enumerate(page) if line.strip()]
        edges.append({index: _edge_key(page[index]) for index in filled[:2] + filled[-2:]})
    pages_with = Counter(key for edge in edges for key in set(edge.values()) if key)
    opening = next((line for page in pages for line in page if line.strip()), "")
    # A running head is often the title, so its first showing stays unless it is plainly the book's.
    keep_opening = not re.search(r"[|\d]|cookbook|recipes|chapter", opening, re.I)
    lines = []
    for page, edge in zip(pages, edges, strict=True):
        for index, line in enumerate(page):
            if pages_with[edge.get(index, "")] < 2:
                lines.append(line)
            elif keep_opening and line == opening:
                lines.append(line)
                keep_opening = False
    return lines


def _edge_key(line: str) -> str:
    text = line.strip().lower()
    is_content = ends_sentence(text) or heading_of(text) or re.match(r"step\b|\d+[.)]|[-•*]|\d+$", text)
    return "" if is_content or (line[:1].islower() and is_instruction(text)) else re.sub(r"\d+", "0", text)


def _without_chat(lines: list[str]) -> list[str]:
    named = Counter(name[1] for line in lines if (name := _SPEAKER.match(line)) and _is_name(name[1]))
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
    cooks = {name for name, text in messages if has_amount(text) or has_instruction(text)}
    spoken = (text for name, text in messages if (name in cooks or not cooks) and text.strip() not in cooks)
    return [text for text in spoken if not _CHAT_NOTICE.fullmatch(text.strip()) and not _is_chatter(text)]


def _is_name(label: str) -> bool:
    return not (heading_of(label) or is_remark(f"{label}:") or is_instruction(label) or label.lower() == "step")


def _is_chatter(message: str) -> bool:
    is_useful = any(is_instruction(part) and not is_small_talk(part) for part in sentences(message))
    return is_small_talk(message) and not is_useful and not re.search(r"recipe|need|\d|:", message)
