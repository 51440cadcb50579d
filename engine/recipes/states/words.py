"""Compare the names of foods, whatever their number or letter case."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W\d_]+")
_ENDING = re.compile(r"(?<=\w\w)(ies?|ves?|es|(?<!s)s|y|e|fe?)$")
_MEASURE = re.compile(
    r"\b[\d.,/–-]*\d\s*(k?g|gr|ml|cl|dl|l|oz|lbs?|cm)?\b\.?|[¼-¾⅐-⅞]|"
    r"\b(cups?|tbsps?|tbs|tsps?|tablespoons?|teaspoons?|ounces?|pounds?|grams?|lit(re|er)s?|pinch|dash|handful)\b\.?"
    r"( of\b)?",
    re.IGNORECASE,
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stem(word: str) -> str:
    return _ENDING.sub("", word)


@lru_cache(maxsize=16384)
def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


def stems_with_spans(text: str) -> list[tuple[str, tuple[int, int]]]:
    return [(stem(match[0].lower()), match.span()) for match in _WORD.finditer(text)]


def with_name_replaced(text: str, old: str, new: str) -> str:
    """``text`` with ``new`` for each ``old``. Where ``new`` stands already, as "red onion" for "onion", it is left."""

    def replacement(match: re.Match[str]) -> str:
        return match[0] if match["new"] else new.capitalize() if match[0][0].isupper() else new

    return re.sub(rf"\b(?:(?P<new>{re.escape(new)})|{re.escape(old)}(?:e?s)?)\b", replacement, text, flags=re.I)


def without_measures(ingredient: str) -> str:
    """``2 cups (250 g) flour, sifted`` becomes ``flour, sifted``."""
    return " ".join(_MEASURE.sub(" ", re.sub(r"\([^()]*\)", " ", ingredient)).split()).strip(",-/: ")


def food_words(ingredient: str) -> list[str]:
    """The words that name an ingredient, ending in its noun: those before any comma or remark."""
    return words(re.split(r"[,;]| (?:for|to|or|such|plus|as|if|at) ", without_measures(ingredient).lower())[0])
