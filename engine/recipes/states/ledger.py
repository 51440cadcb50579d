"""What is where after each step. A writer says only what changes; everything else carries over here."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Any

from engine.recipes.recipe import Recipe
from engine.recipes.states import effects
from engine.recipes.states.items import ATTACHED, JUST_ADDED, Entity, Item, flattened, items_in
from engine.recipes.states.lexicon import Facets, read_ingredient, read_state
from engine.recipes.states.notation import DISCARDED, FRESH, PARTLY, Change, Source, read_note
from engine.recipes.states.words import stems, with_name_replaced

__all__ = ["NO_CAPTION", "Entity", "Ledger", "Moment", "StepState", "replay"]

NO_CAPTION = "Nothing to see in this step."
_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ", "tenth ")


@dataclass(frozen=True)
class Moment:
    """How one vessel looked partway through a step."""

    caption: str
    vessel: str
    entities: tuple[Entity, ...]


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
    moments: tuple[Moment, ...] = ()
    """Earlier moments of a long step that are also worth a picture."""
    doubts: tuple[str, ...] = ()
    """Why the author should look at this step, in sentences."""

    def in_view(self) -> tuple[Item, ...]:
        """What is in the step's vessel, from the bottom up."""
        return items_in(self.entities, self.vessel)

    def foods_in_view(self) -> tuple[str, ...]:
        """What is in the step's vessel and in its caption, such as "softened onion". Salt is there, but unseen."""
        said = set(stems(self.caption))
        here = (e for e in self.entities if e.location == self.vessel and said.intersection(stems(e.name)[-1:]))
        return tuple(dict.fromkeys(e.name if e.state == JUST_ADDED else f"{e.state} {e.name}" for e in here))

    def to_dict(self) -> dict[str, Any]:
        moments = [{**vars(moment), "entities": list(map(asdict, moment.entities))} for moment in self.moments]
        return {
            **vars(self),
            "entities": list(map(asdict, self.entities)),
            "moments": moments,
            "doubts": [*self.doubts],
        }


class Ledger:
    """The recipe gives each food its amount, and the form that its ingredient line asks for."""

    def __init__(self, recipe: Recipe | None = None) -> None:
        self.places: dict[str, tuple[Item, ...]] = {}
        self.vessel: str | None = None
        self._unused = tuple(food for line in (recipe.ingredients if recipe else ()) for food in read_ingredient(line))
        self._visited = frozenset[str]()
        self._renamed_foods: dict[str, str] = {}
        self._renamed_places: dict[str, str] = {}

    def copy(self) -> Ledger:
        twin = copy(self)
        twin.places = dict(self.places)
        return twin

    @property
    def entities(self) -> list[Entity]:
        return [entity for place, items in self.places.items() for entity in flattened(items, place)]

    def record(self, text: str, note: str) -> StepState:
        read, moments = read_note(note), []
        for number, change in enumerate(read.changes, 1):
            self.apply(change)
            for after, caption in read.moments:
                if after == number and self.vessel in self.places:
                    here = tuple(flattened(self.places[self.vessel], self.vessel))
                    moments.append(Moment(self.current(caption), self.vessel, here))
        visible = read.caption is not None
        caption, vessel = (self.current(read.caption), self.vessel) if read.caption else (NO_CAPTION, None)
        return StepState(text, caption, tuple(self.entities), vessel, visible, note, tuple(moments), read.doubts)

    def apply(self, change: Change) -> None:
        sources = tuple(replace(source, place=self.current_place(source.place)) for source in change.sources)
        change = replace(change, place=self.current_place(change.place), sources=sources)
        if not sources[0].name and sources[0].renamed:
            self._rename_place(sources[0].place, sources[0].renamed)
            return
        words, facets = change.state or "", read_state(change.state or "")
        if facets.form == "drained":
            self._pour_off_water([change.place, *(source.place for source in change.sources)])
        leaves_its_spot = bool(change.mixture or facets.position) or change.place == DISCARDED
        arriving: list[Item] = []
        for source in dict.fromkeys(change.sources):
            arriving += self._gather(source, change, facets, leaves_its_spot)
        if change.place == DISCARDED:
            return
        if change.mixture and arriving:
            mixture = effects.made_into(arriving, self.current(change.mixture))
            arriving = [effects.described(mixture, words or "mixed", facets)]
        there = self.places.get(change.place, ())
        if facets.position in ATTACHED:
            self._put(change.place, effects.attached(there, arriving, facets.position))
        elif facets.position == "mixed" and not change.mixture:
            self._put(change.place, effects.stirred([*there, *arriving]))
        else:
            placed = [item.but(position=facets.position) for item in arriving] if facets.position else arriving
            self._put(change.place, effects.joined([*there, *placed]))
        self.vessel, self._visited = change.place, self._visited | {change.place}

    def find(self, name: str, near: str = "") -> tuple[str, Item] | None:
        """The latest item of this name and its place. In the place ``near``, "oil" also finds "olive oil"."""
        wanted = stems(self.current(name))
        same = [
            (place, item, item is not top)
            for place, items in self.places.items()
            for top in items
            for item in top.walk()
            if item.key == wanted
        ]
        longer = [(near, item, False) for item in self.places.get(near, ()) if item.key[-len(wanted) :] == wanted]
        best = min(reversed(same or longer), key=lambda found: (found[2], found[0] != near), default=None)
        return best and (best[0], best[1])

    def current(self, text: str) -> str:
        """``text`` with the author's new names for foods, since later steps' notes and captions have the old ones."""
        for old, new in self._renamed_foods.items():
            text = with_name_replaced(text, old, new)
        return text

    def current_place(self, place: str) -> str:
        return self._renamed_places.get(place, place)

    def new_place(self, vessel: str) -> str:
        """A name that no place has had yet: "bowl", then "second bowl"."""
        numbered = (
            f"{_ORDINALS[number]}{vessel}" if number < len(_ORDINALS) else f"{vessel} {number + 1}"
            for number in count()
        )
        return next(name for name in numbered if name not in self._visited)

    def summary(self) -> str:
        """The whole ledger as lines of the notation."""
        return "\n".join(
            f"{place}: {', '.join(f'{item.name} ({item.entity.state})' for item in items)}"
            for place, items in self.places.items()
        )

    def _gather(self, source: Source, change: Change, facets: Facets, leaves_its_spot: bool) -> list[Item]:
        """What ``source`` brings to the change's place. What is there already, and stays put, is changed in place."""
        place, picked = self._pick(source, change)
        changed = [self._renamed_as(item, source.renamed) for item in picked]
        if change.state and not change.mixture:
            # "Cook until golden" is about the onion or the eggs, and not about the oil or the salt around it.
            subjects = [item for item in changed if item.is_solid or item.parts or item.group == "egg"]
            everything = source.name or not subjects or facets.doneness in ("simmering", "thickened", "melted")
            changed = [
                effects.described(item, change.state, facets) if everything or item in subjects else item
                for item in changed
            ]
        if place is None:
            return changed
        if source.name and place != change.place:
            changed = [effects.fried_in(item, self.places[place]) for item in changed]
        if source.share == PARTLY and place != change.place:
            self._swap(place, picked, map(effects.halved, picked))
            changed = list(map(effects.halved, changed))
        elif place == change.place and not (
            leaves_its_spot and (change.place == DISCARDED or self._tops(place, picked))
        ):
            self._swap(place, picked, changed)
            return []
        else:
            self._swap(place, picked, [None] * len(picked))
        return [item.but(position="") for item in changed] if source.name else changed

    def _pick(self, source: Source, change: Change) -> tuple[str | None, Sequence[Item]]:
        """The items that ``source`` names, and where they are. A fresh portion is nowhere yet."""
        if not source.name:
            return source.place, self.places.get(source.place, ())
        found = None if source.share == FRESH else self.find(source.name, source.place or change.place)
        if found is None:
            return None, [self._fresh(source.name)]
        place, item = found
        whole = next(top for top in self.places[place] if any(part is item for part in top.walk()))
        if item is whole or change.place == DISCARDED or (place == change.place and not change.mixture):
            return place, [item]
        # What is in one mixture does not leave it for another, and what has dissolved cannot be taken out.
        if change.mixture or not (item.is_solid or item.mixture):
            return None, [self._fresh(source.name)]
        is_bound = whole.mixture is not None and whole.mixture.kind != "pieces"
        return place, [whole if is_bound and item.entity.position == "mixed" else item]

    def _fresh(self, name: str) -> Item:
        """A new portion, with the amount and form of the first ingredient line of that name that is still unused."""
        key = stems(self.current(name))
        lines = [(stems(self.current(line.name)), line) for line in self._unused]
        fits = [line for own, line in lines if own == key] or [line for own, line in lines if own[-len(key) :] == key]
        entity = Entity(self.current(name), JUST_ADDED, "")
        if not fits:
            return Item(entity)
        self._unused = tuple(line for line in self._unused if line is not fits[0])
        return Item(replace(entity, form=fits[0].form, count=fits[0].count, grams=fits[0].grams))

    def _tops(self, place: str, items: Sequence[Item]) -> bool:
        return all(any(item is top for top in self.places[place]) for item in items)

    def _swap(self, place: str, old: Sequence[Item], new: Iterable[Item | None]) -> None:
        """Replace each old item, however deep it lies, with the new one. None removes it."""
        swaps = {id(before): after for before, after in zip(old, new, strict=True)}

        def swapped(items: Sequence[Item]) -> tuple[Item, ...]:
            kept = (swaps.get(id(i), Item(i.entity, swapped(i.parts)) if i.parts else i) for i in items)
            return tuple(item for item in kept if item)

        self._put(place, swapped(self.places.get(place, ())))

    def _put(self, place: str, items: tuple[Item, ...]) -> None:
        if items:
            self.places[place] = items
        else:
            self.places.pop(place, None)

    def _pour_off_water(self, places: Sequence[str]) -> None:
        for place in places:
            items = self.places.get(place, ())
            self._put(place, tuple(item for item in items if item.parts or item.key[-1:] != ("water",)))

    def _rename_place(self, old: str, new: str) -> None:
        self._put(new, (*self.places.pop(old, ()), *self.places.get(new, ())))
        earlier = {first: new if latest == old else latest for first, latest in self._renamed_places.items()}
        self._renamed_places = {first: latest for first, latest in (earlier | {old: new}).items() if first != latest}
        self.vessel, self._visited = new, self._visited | {new}

    def _renamed_as(self, item: Item, name: str) -> Item:
        if not name:
            return item
        self._renamed_foods = self._renamed_foods | dict.fromkeys((item.name, item.short_name), name)
        return item.but(name=name)


def replay(recipe: Recipe, notes: Sequence[str]) -> tuple[Ledger, list[StepState]]:
    """The ledger after the steps that have ``notes``, and the state after each."""
    ledger = Ledger(recipe)
    return ledger, [ledger.record(step, note) for step, note in zip(recipe.steps, notes, strict=False)]
