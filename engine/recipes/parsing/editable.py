"""Read back ``Recipe.to_text()``, with the user's corrections and without any guessing."""

import re
from typing import Any

from engine.recipes.recipe import INGREDIENTS_HEADING, LABELS, NOTES_HEADING, STEPS_HEADING, Recipe

_MARKER = re.compile(r"\A(?:\d{1,3}[.)]|[-*•])(?:\s|\Z)")
_FIELD_OF_LABEL = {label: name for name, label in LABELS.items()}
_FIELD_OF_HEADING = {INGREDIENTS_HEADING: "ingredients", STEPS_HEADING: "steps", NOTES_HEADING: "notes"}


def read_editable(text: str) -> Recipe | None:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if INGREDIENTS_HEADING not in lines or STEPS_HEADING not in lines:
        return None
    fields: dict[str, Any] = dict.fromkeys(LABELS, "") | {"ingredients": [], "steps": [], "notes": []}
    section, group, groups = "", "", []
    for index, line in enumerate(lines):
        label, colon, value = line.partition(":")
        if line in _FIELD_OF_HEADING:
            section = _FIELD_OF_HEADING[line]
        elif not section and colon and label in _FIELD_OF_LABEL:
            fields[_FIELD_OF_LABEL[label]] += f" {value}"
        elif not section:
            fields["description" if index else "title"] += f" {line}"
        elif section == "ingredients" and line[0] + line[-1] == "[]":
            group = line[1:-1]
        else:
            fields[section].append(_MARKER.sub("", line))
            groups += [group] * (section == "ingredients")
    return Recipe(**fields, ingredient_groups=groups)
