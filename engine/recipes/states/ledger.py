"""What is where after each step. A writer says only what changes; everything else carries over here."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from engine.recipes.states.notation import DISCARDED, FRESH, Change, read_note
from engine.recipes.states.words import stems

NO_CAPTION = "Nothing to see in this step."
JUST_ADDED = "added"


@dataclass(frozen=True)
class Entity:
    name: str
    state: str
    location: str
    part_of: str | None = None
    """The mixture that it has gone into, which is an entity at the same location."""


@dataclass(frozen=True)
class StepState:
    """A step, and how things stand at its end."""

    text: str
    caption: str
    entities: tuple[Entity, ...]
    vessel: str | None
    visible: bool
    note: str
    """What the writer wrote, in the notation."""

    def foods_in_view(self) -> tuple[str, ...]:
        """What is in the step's vessel and in its caption, such as "softened onion". Salt is there, but unseen."""
        said = set(stems(self.caption))
        here = (e for e in self.entities if e.location == self.vessel and said.intersection(stems(e.name)[-1:]))
        return tuple(dict.fromkeys(e.name if e.state == JUST_ADDED else f"{e.state} {e.name}" for e in here))

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "entities": [asdict(entity) for entity in self.entities]}


class Ledger:
    def __init__(self) -> None:
        self.entities: list[Entity] = []
        self.vessel: str | None = None

    def record(self, text: str, note: str) -> StepState:
        read = read_note(note)
        for change in read.changes:
            self.apply(change)
        visible = read.caption is not None
        vessel = self.vessel if visible else None
        return StepState(text, read.caption or NO_CAPTION, tuple(self.entities), vessel, visible, note)

    def apply(self, change: Change) -> None:
        taken = [entity for source in dict.fromkeys(change.sources) for entity in self._take(source, change)]
        if change.place == DISCARDED:
            return
        if change.mixture:
            taken = _mixed(taken, change.mixture, change.state or "mixed")
        elif change.state and taken and not change.sources[0].startswith("["):
            taken[0] = replace(taken[0], state=change.state)
        moved = [replace(entity, location=change.place) for entity in taken]
        # Two portions of one thing in one place are one entity, in its latest state.
        merged = {(stems(e.name), e.location, e.part_of): e for e in self.entities + moved}
        self.entities = list(merged.values())
        self.vessel = change.place

    def _take(self, source: str, change: Change) -> list[Entity]:
        """Remove what ``source`` names from the ledger, a mixture before its parts."""
        if source.startswith("["):
            taken = [entity for entity in self.entities if entity.location == source.strip("[]")]
        elif found := None if source.startswith(FRESH) else self._find(source, change):
            parts = [e for e in self.entities if e.part_of == found.name and e.location == found.location]
            taken = [found] if found.part_of else [found, *parts]
        else:
            return [Entity(source.removeprefix(FRESH), JUST_ADDED, change.place)]
        self.entities = [entity for entity in self.entities if entity not in taken]
        if len(taken) == 1 and taken[0].location != change.place:
            return [replace(taken[0], part_of=None)]
        return taken

    def _find(self, name: str, change: Change) -> Entity | None:
        """The latest entity of this name. In the same place, "oil" also finds "olive oil"."""
        wanted = stems(name)
        # What is already in one mixture does not leave it for another: that is a second portion.
        free = [e for e in reversed(self.entities) if not (e.part_of and change.mixture)]
        same = [e for e in free if stems(e.name) == wanted]
        longer = [e for e in free if not e.part_of and stems(e.name)[-len(wanted) :] == wanted]
        found = same or [e for e in longer if e.location == change.place]
        return min(found, key=lambda e: (e.part_of is not None, e.location != change.place), default=None)

    def summary(self) -> str:
        """The whole ledger as lines of the notation."""
        places: dict[str, list[str]] = {}
        for entity in self.entities:
            if not entity.part_of:
                places.setdefault(entity.location, []).append(f"{entity.name} ({entity.state})")
        return "\n".join(f"{place}: {', '.join(items)}" for place, items in places.items())


def _mixed(entities: list[Entity], name: str, state: str) -> list[Entity]:
    """A mixture, then its ingredients. Earlier mixtures dissolve into theirs."""
    dissolved = {stems(entity.part_of) for entity in entities if entity.part_of} | {stems(name)}
    parts = [e for e in entities if stems(e.name) not in dissolved or (e.part_of and stems(e.name) != stems(name))]
    return [Entity(name, state, ""), *(replace(part, part_of=name) for part in parts)]
