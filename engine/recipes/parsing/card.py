"""Find the facts of a recipe card in plain text: its author, servings, times, course and cuisine."""

import re

_DURATION = r"(?:\d[\d½/.– -]{0,8}(?:to \d+ )?(?:hours?|hrs?|h|minutes?|mins?|m|days?)\b,? ?(?:and )?){1,3}|overnight"
_REST_OF_FIELD = r"[^|·•\n]{1,100}"
_PATTERNS = {
    "author": r"(?:author:? |(?:recipe |written )?by:? )((?-i:[A-Z][\w'’.-]*+ ?){1,4})(?=[|·•]|$)",
    "servings": r"(?:ingredients \(?)?(?:serves|servings?|yields?|makes|portions?)\b[:\s]{1,4}"
    r"((?:about )?\d[\d–-]*+(?: (?!prep|cook|total)[\w–-]++){0,4})|(\d+ (?:servings|portions))$",
    "prep_time": rf"pr[eé]p(?:aration)?(?: time\b| ?:)[:\s]{{0,4}}({_DURATION})",
    "cook_time": rf"(?:cook(?:ing)?|bak(?:e|ing)|cuisson)(?: time\b| ?:)[:\s]{{0,4}}({_DURATION})",
    "total_time": rf"(?:total time|total:|time:|ready in)[:\s]{{0,4}}({_DURATION})",
    "course": rf"(?:course|category) ?: ?({_REST_OF_FIELD})",
    "cuisine": rf"cuisine ?: ?({_REST_OF_FIELD})",
    "keywords": rf"(?:keywords?|tags) ?: ?({_REST_OF_FIELD})",
    "source": rf"source ?: ?({_REST_OF_FIELD})",
}
# A fact starts its line, or follows another fact on it.
_START = r"(?:^[^\w\n]{0,6}|[|·•] ?|(?:\d|\bmins?|\bminutes|\bhours?|\bhrs?),? )"


def card_facts(text: str) -> dict[str, str]:
    text = re.sub(r"[^\S\n]+", " ", text.replace("*", ""))
    found = {name: re.search(f"{_START}(?:{pattern})", text, re.I | re.M) for name, pattern in _PATTERNS.items()}
    return {name: "".join(fact.groups("")).strip(" ,") for name, fact in found.items() if fact}
