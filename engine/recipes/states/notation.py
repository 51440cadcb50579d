"""The short notation in which a writer says what one step changes. docs/recipes.md has the full rules.

    cutting board: onion (diced), garlic (minced)
    bowl: [bowl] + eggs + more sugar = batter (smooth)
    > Smooth pale batter in a bowl.

A line puts things in a place, and the last one names the vessel that is pictured.
``[bowl]`` is everything in the bowl, ``more sugar`` a fresh portion, and ``=`` names a mixture.
"""

import re
from dataclasses import dataclass
from typing import Self

NOTHING_TO_SEE = "nothing to see"
DISCARDED = "discarded"
BOARD = "cutting board"
FRESH = "more "
PARTLY = "some "
EXACTLY = "!"
RENAMED = " -> "
CAPTION_MARK = "> "
MOMENT_MARK = "~ "
DOUBT_MARK = "? "
POSITION_WORDS = {"mixed": "mixed in", "top": "on top", "coating": "coating", "inside": "inside", "beside": "beside"}
_REMARKS = (CAPTION_MARK, MOMENT_MARK, DOUBT_MARK)

_ITEM = re.compile(r"(?P<sources>[^=()]+?)(?: = (?P<mixture>[^=()+]+?))?(?: \((?P<state>[^()]+)\))?")
_SOURCE = re.compile(
    rf"(?P<share>{FRESH}|{PARTLY})?(?P<name>.*?) ?(?:\[(?P<place>[^\[\]]+)\])?(?:{RENAMED}(?P<renamed>.+))?"
)


@dataclass(frozen=True)
class Source:
    """A food or mixture by ``name``, looked for in ``place`` if one is given. With no name, everything in the place."""

    name: str = ""
    place: str = ""
    share: str = ""
    """FRESH for a new portion, PARTLY for a part that leaves the rest behind, or "" for all of it."""
    renamed: str = ""

    @classmethod
    def read(cls, text: str) -> Self:
        match = _SOURCE.fullmatch(text.strip())
        assert match, "every part of the pattern is optional"
        return cls(**match.groupdict(""))

    def __str__(self) -> str:
        what = f"{self.name} [{self.place}]".strip() if self.place else self.name
        return self.share + what + (RENAMED + self.renamed if self.renamed else "")


@dataclass(frozen=True)
class Change:
    """``sources`` go to ``place``, where they become ``mixture`` if one is named."""

    place: str
    sources: tuple[Source, ...]
    mixture: str | None = None
    state: str | None = None

    def __str__(self) -> str:
        mixture = f" = {self.mixture}" if self.mixture else ""
        state = f" ({self.state})" if self.state else ""
        return f"{self.place}: {' + '.join(map(str, self.sources))}{mixture}{state}"


@dataclass(frozen=True)
class Note:
    """One step's changes, and its caption unless there is nothing to see."""

    changes: tuple[Change, ...]
    caption: str | None
    moments: tuple[tuple[int, str], ...] = ()
    """Captions of earlier moments in the step, each after so many of the changes."""
    doubts: tuple[str, ...] = ()

    def __str__(self) -> str:
        lines = []
        for count, change in enumerate(self.changes, 1):
            lines += [str(change), *(MOMENT_MARK + caption for after, caption in self.moments if after == count)]
        lines += [DOUBT_MARK + doubt for doubt in self.doubts]
        return "\n".join([*lines, CAPTION_MARK + (self.caption or NOTHING_TO_SEE)])


def read_line(line: str) -> list[Change]:
    """The changes on one ``place: item, item`` line; none if it has another form."""
    place, _, items = line.strip().lower().partition(": ")
    matches = (_ITEM.fullmatch(item.strip()) for item in re.split(r",(?![^()]*\))", items))
    return [
        Change(place, tuple(map(Source.read, match["sources"].split(" + "))), match["mixture"], match["state"])
        for match in matches
        if match
    ]


def read_note(text: str) -> Note:
    changes: list[Change] = []
    caption, moments, doubts = None, [], []
    for line in text.strip().splitlines():
        if line.startswith(CAPTION_MARK):
            caption = line.removeprefix(CAPTION_MARK).strip()
            break
        if line.startswith(MOMENT_MARK):
            moments.append((len(changes), line.removeprefix(MOMENT_MARK)))
        elif line.startswith(DOUBT_MARK):
            doubts.append(line.removeprefix(DOUBT_MARK))
        else:
            changes += read_line(line)
    visible = caption is not None and caption.rstrip(".").lower() != NOTHING_TO_SEE
    return Note(tuple(changes), caption if visible else None, tuple(moments), tuple(doubts))


def change_lines(note: str) -> str:
    """Only the lines of a note that change the ledger."""
    return "\n".join(line for line in note.splitlines() if not line.startswith(_REMARKS))
