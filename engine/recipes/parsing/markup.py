"""Remove what copying leaves in text: odd characters, entities, tags and Markdown."""

import html
import re
import unicodedata

from engine.errors import InputError

MAX_PLAIN_CHARACTERS = 200_000
MAX_LINES = 8000

EMOJI = r"[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
LINK = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.@-])[\w.-]{1,60}\.(?:com|org|net|co\.uk|be|ly)\b(?:/\S*)?", re.I)
BLOCK_TAGS = re.compile(r"p|div|li|[uod]l|[bht]r|h[1-6]|table|d[td]|section|article|main|header|blockquote|pre", re.I)

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|\xad\n|[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff\ufffc]")
_LINE_BREAK = re.compile(r"\r\n?|[\v\x85\u2028\u2029]")
# Only ligatures, wide forms and "fancy" letters: NFKC on everything would run the 1 and the ½ of 1½ together.
_STYLED = re.compile(r"[\ufb00-\ufb06\uff01-\uff5e\U0001d400-\U0001d7ff]+")
_PICTURED_NUMBER = re.compile(r"(?:\d\u20e3)+|[①-⑳❶-➓🔟]")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});", re.I)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b[^<>]*+>.*?(?:</\1>|$)", re.I | re.M | re.S)
_TAG = re.compile(
    rf"</?({BLOCK_TAGS.pattern}|[abiu]|em|strong|span|img|su[bp]|font|small|t[dh]|tbody|figure|iframe|ins|time|label)"
    r"(?:\s++[\w-]++=[^<>]*+|\s*+/?)>",
    re.I,
)
_MARKDOWN = [
    (re.compile(r"!\[[^\[\]]*\]\([^()]*\)|\[\^\w+\]"), ""),
    (re.compile(r"\[([^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*+(?: \"[^\"()]*\")?\)"), r"\1"),
    (re.compile(r"\*\*+|__+|`+"), ""),
    (re.compile(r"(?<![\w*\\])([*_])(?=\S)([^*_]+)(?<=\S)\1(?![\w*])"), r"\2"),
    (re.compile(r"\\([*_.#()\[\]!+~-]|$)"), r"\1"),
]


def plain_characters(text: str) -> str:
    """The text without HTML, in ordinary characters. Line breaks, indents and form feeds stay."""
    text = _HIDDEN.sub("", _unescape(text))
    text = _unescape(_TAG.sub(lambda tag: "\n" if BLOCK_TAGS.fullmatch(tag[1]) else "", text))
    text = _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text))
    text = _STYLED.sub(lambda styled: unicodedata.normalize("NFKC", styled[0]), text)
    text = _PICTURED_NUMBER.sub(_number_on_new_line, text)
    return re.sub(r"\w[\u0300-\u036f]{1,3}", lambda letter: unicodedata.normalize("NFC", letter[0]), text)


def checked_plain_text(text: str) -> str:
    """``plain_characters``, for a text that is short enough for the rules that read prose."""
    if len(text) <= MAX_PLAIN_CHARACTERS:
        text = re.sub(r"\n(?:[^\S\n\f]*+\n)++", "\n\n", plain_characters(text).replace("\xa0", " "))
    if len(text) > MAX_PLAIN_CHARACTERS or text.count("\n") + text.count("\f") > MAX_LINES:
        limits = f"{MAX_PLAIN_CHARACTERS:,} characters and {MAX_LINES:,} lines"
        raise InputError(f"The text is too long: the limit for plain text is {limits}. Paste only the recipe.")
    return text


def without_markdown(line: str) -> str:
    for pattern, replacement in _MARKDOWN:
        line = pattern.sub(replacement, line)
    return " ".join(line.split())


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _number_on_new_line(picture: re.Match[str]) -> str:
    digits = (f"{unicodedata.numeric(sign, 10):.0f}" for sign in picture[0] if sign != "\u20e3")
    starts_line = picture.string[picture.start() - 1 : picture.start()] in ("", "\n")
    return ("" if starts_line else "\n") + "".join(digits) + ". "
