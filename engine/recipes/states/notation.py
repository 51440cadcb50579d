"""The short notation in which a language model writes what one step changes.

    cutting board: onion (diced), garlic (minced)
    bowl: [bowl] + eggs + more sugar = batter (smooth)
    > Smooth pale batter in a bowl.

A line puts things in a place, and the last one names the vessel that the step is about.
``[bowl]`` is everything in the bowl, ``more sugar`` a fresh portion, and ``=`` names a mixture.
"""

import re
from dataclasses import dataclass

NOTHING_TO_SEE = "nothing to see"
DISCARDED = "discarded"
BOARD = "cutting board"
FRESH = "more "
CAPTION_MARK = "> "

_ITEM = re.compile(r"(?P<sources>[^=()]+?)(?: = (?P<mixture>[^=()+]+?))?(?: \((?P<state>[^()]+)\))?")


@dataclass(frozen=True)
class Change:
    """``sources`` go to ``place``, where they become ``mixture`` if one is named."""

    place: str
    sources: tuple[str, ...]
    mixture: str | None
    state: str | None


@dataclass(frozen=True)
class Note:
    """One step's changes, and its caption unless there is nothing to see."""

    changes: tuple[Change, ...]
    caption: str | None


def read_line(line: str) -> list[Change]:
    """The changes on one ``place: item, item`` line; none if it has another form."""
    place, _, items = line.strip().lower().partition(": ")
    matches = (_ITEM.fullmatch(item.strip()) for item in re.split(r",(?![^()]*\))", items))
    return [
        Change(place, tuple(match["sources"].split(" + ")), match["mixture"], match["state"])
        for match in matches
        if match
    ]


def read_note(text: str) -> Note:
    changes: list[Change] = []
    for line in text.strip().splitlines():
        if line.startswith(CAPTION_MARK):
            caption = line.removeprefix(CAPTION_MARK).strip()
            visible = caption.rstrip(".").lower() != NOTHING_TO_SEE
            return Note(tuple(changes), caption if visible else None)
        changes += read_line(line)
    return Note(tuple(changes), None)
