"""Compare what a user typed with the wording of steps and dishes."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

_FILLERS = re.compile(
    "a|all|already|an|and|any|are|at|be|been|did|do|done|for|from|has|have|i|in|into|is|it|its|my|no|not|now|of|on|"
    "onto|or|out|over|s|some|that|the|them|then|this|to|up|ve|want|was|we|were|with|without"
)
# People and recipes name one action in several ways.
_SYNONYMS = (
    "cut chop dice slice mince cube",
    "mix stir whisk combine beat beaten",
    "fry saute sear",
    "bake roast oven",
    "add put place pour",
    "make made prepare",
)


def _stem(word: str) -> str:
    return snowballstemmer.stemmer("english").stemWord(word)


_CANONICAL = {_stem(word): _stem(group.split()[0]) for group in _SYNONYMS for word in group.split()}
_cached_stem = lru_cache(maxsize=50_000)(_stem)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())))


def slug(name: str) -> str:
    return "-".join(_words(name))


def stems(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning, without case or accents."""
    return frozenset(_cached_stem(word) for word in _words(text) if not _FILLERS.fullmatch(word))


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The Dice coefficient."""
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def action_stems(text: str) -> frozenset[str]:
    """The same, with one stem for each group of kitchen synonyms."""
    return frozenset(_CANONICAL.get(stem, stem) for stem in stems(text))
