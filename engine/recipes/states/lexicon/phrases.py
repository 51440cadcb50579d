"""Find the phrases of a table in a text, whatever their case, accents, hyphens or plural."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’](?=[^\W\d_]))*|&")
_WITHIN_PHRASE = re.compile(r"(?:[^\S\n]|[-‐‑'’®™])*")
_AFTER_HEAD = re.compile(r"[,;(]|\s(?:with|in|for|from|on|or|plus)\s", re.IGNORECASE)
# These name a food or a mixture too, but not where they open a clause: "toast the nuts, then wrap them".
_NOT_FOODS = re.compile(
    r"(?:^|[.,;:!] ?|\b(?:and|then|to|or|\w+ly) )(?P<verb>"
    r"butter|crumble|dip|dredge|flour|glaze|grease|ice|juice|mash|mince|oil|pur[eé]e|roll|rub|scramble|seed|skewer|"
    r"spray|toast|wrap|zest)(?= (?:the|an?|each|it|them|your|out|up|over|until|\w+ly)\b)"
    r"|\b(?:plastic|cling) (?P<film>wrap)",
    re.IGNORECASE,
)
_PLURAL = re.compile(r"(?<=ch|sh|ss)es?$|(?<=[ox])es$|(?<=\w[^s])s$")
_FINAL_I = re.compile(r"(?<=\w\w)ie?$")
# "Greens" and "sprinkles" are foods, but "green" and "sprinkle" are not.
_IRREGULAR = {"leaves": "leaf", "loaves": "loaf", "halves": "half", "&": "and"} | {
    word: word for word in ("greens", "sprinkles", "bitters", "grits", "whites")
}


class Match[T](NamedTuple):
    start: int
    end: int
    value: T


@lru_cache(maxsize=8192)
def word_key(word: str) -> str:
    """One spelling for a word's singular and plural, which need not be a word itself."""
    word = word.lower()
    if not (word.isascii() and word.isalpha()) and word != "&":
        word = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word)))
    return _IRREGULAR.get(word) or _FINAL_I.sub("y", _PLURAL.sub("", word))


def phrase_key(phrase: str) -> tuple[str, ...]:
    return tuple(map(word_key, WORD.findall(phrase)))


class Phrases[T]:
    """A table of phrases and their meanings. It is indexed on first use, which keeps imports quick."""

    def __init__(self, entries: Iterable[tuple[T, Iterable[str]]]) -> None:
        self._entries = entries

    @cached_property
    def _table(self) -> dict[tuple[str, ...], T]:
        return {phrase_key(phrase): value for value, phrases in self._entries for phrase in phrases}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._table))

    def exact(self, phrase: str) -> T | None:
        return self._table.get(phrase_key(phrase))

    def find(self, text: str) -> list[Match[T]]:
        """The longest matches, in order. None overlaps another or spans punctuation.

        The search runs backwards, because a name ends in its noun: "dark chocolate chips" are chocolate chips.
        """
        words = list(WORD.finditer(text))
        keys = tuple(word_key(word[0]) for word in words)
        run_starts: list[int] = []
        for index, word in enumerate(words):
            joined = index and _WITHIN_PHRASE.fullmatch(text, words[index - 1].end(), word.start())
            run_starts.append(run_starts[-1] if joined else index)
        matches, end = [], len(words)
        while end:
            for start in range(max(run_starts[end - 1], end - self._longest), end):
                if (value := self._table.get(keys[start:end])) is not None:
                    matches.append(Match(words[start].start(), words[end - 1].end(), value))
                    break
            end = start
        return matches[::-1]

    def find_nouns(self, text: str) -> list[Match[T]]:
        """As ``find``, for sentences, in which some names are used as verbs."""
        others = {word.span("verb" if word["verb"] else "film") for word in _NOT_FOODS.finditer(text)}
        return [match for match in self.find(text) if (match.start, match.end) not in others]

    def head(self, name: str) -> T | None:
        """What a name is about: its last match before any remark, so that "tuna in olive oil" is tuna."""
        matches = self.find(name)
        if not matches:
            return None
        head = matches[0]
        for match in matches[1:]:
            if _AFTER_HEAD.search(name, head.end, match.start):
                break
            head = match
        return head.value
