"""Read back ``Recipe.to_text()``, with the user's corrections and without any guessing."""

import re

from engine.recipes.recipe import DESCRIPTION_LABEL, INGREDIENTS_HEADING, STEPS_HEADING, TITLE_LABEL, Recipe

_MARKER = re.compile(r"\A(?:\d{1,3}[.)]|[-*•])(?:\s|\Z)")


def read_editable(text: str) -> Recipe | None:
    if STEPS_HEADING not in text:
        return None
    front: list[str] = []
    lists: dict[str, list[str]] = {}
    current = front
    for line in filter(None, map(str.strip, text.splitlines())):
        if line in (INGREDIENTS_HEADING, STEPS_HEADING):
            current = lists.setdefault(line, [])
        else:
            current.append(_MARKER.sub("", line))
    if len(lists) < 2:
        return None
    has_title = bool(front) and not front[0].startswith(DESCRIPTION_LABEL)
    title = front.pop(0).removeprefix(TITLE_LABEL) if has_title else None
    return Recipe(
        title, " ".join(front).removeprefix(DESCRIPTION_LABEL), lists[INGREDIENTS_HEADING], lists[STEPS_HEADING]
    )
