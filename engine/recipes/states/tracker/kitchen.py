"""What the tracker decides for one action, and the state of the kitchen that its decisions lead to."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from engine.recipes.states.items import Item
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.lexicon import find_mixture
from engine.recipes.states.notation import DISCARDED, FRESH, PARTLY, POSITION_WORDS, Change, Source
from engine.recipes.states.tracker.reading import Reading
from engine.recipes.states.words import stems

MAX_PLACES = 10
"""How many of the latest places the tracker chooses among."""
# Said of an action that also makes a mixture, these describe the mixture and not what went into it.
_MIXTURE_FORMS = {"mashed", "pureed", "ground", "flattened", "beaten", "whipped", "creamed", "kneaded", "risen"}
_MIXTURE_FORMS |= {"rolled", "shaped", "spread"}


@dataclass(frozen=True)
class Move:
    """Supplies, mixtures and the contents of places go to ``place``. Each has a share: FRESH, PARTLY or "" for all."""

    place: str
    supplies: dict[int, str] = field(default_factory=dict)
    sources: tuple[Source, ...] = ()
    form: str = ""
    doneness: str = ""
    position: str = ""
    mixture: str = ""


@dataclass(frozen=True)
class Kitchen:
    reading: Reading
    ledger: Ledger
    used: dict[int, int] = field(default_factory=dict)
    """The latest action to take each supply."""
    visits: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The first and the latest action at each place, the most recently visited place last."""
    changes: tuple[Change, ...] = ()
    """Those of the move that led here."""

    @classmethod
    def before(cls, reading: Reading) -> Self:
        return cls(reading, Ledger(reading.recipe))

    @cached_property
    def places(self) -> list[str]:
        """The most recently visited first. A place that has been emptied can be used again."""
        return list(reversed(self.visits))[:MAX_PLACES]

    @cached_property
    def mixtures(self) -> list[tuple[str, Item]]:
        return [(place, item) for place in self.places for item in self.ledger.places.get(place, ()) if item.mixture]

    @cached_property
    def sources(self) -> list[Source]:
        """What a move can take, other than supplies: the contents of each place, then each mixture."""
        return [*(Source(place=place) for place in self.places), *(Source(i.name, at) for at, i in self.mixtures)]

    def after(self, move: Move, action: int) -> Self | None:
        """None if the move is impossible, because it would leave its place empty or has nothing to discard."""
        ledger, changes = self.ledger.copy(), self._changes(move, action)
        for change in changes:
            ledger.apply(change)
        if not (changes if move.place == DISCARDED else move.place in ledger.places):
            return None
        visits = dict(self.visits)
        if move.place != DISCARDED:
            visits[move.place] = (visits.pop(move.place, (action, action))[0], action)
        used = self.used | dict.fromkeys(move.supplies, action)
        return replace(self, ledger=ledger, used=used, visits=visits, changes=tuple(changes))

    def corrected(self, ledger: Ledger, action: int) -> Self:
        """This kitchen with an author's ledger in place of its own."""
        names = {stems(entity.name) for entity in ledger.entities}
        keys = [stems(ledger.current(supply.name)) for supply in self.reading.supplies]
        used = {index: self.used.get(index, action) for index, key in enumerate(keys) if key in names}
        visits = {ledger.current_place(place): visit for place, visit in self.visits.items()}
        for place in sorted(ledger.places, key=lambda place: place == ledger.vessel):
            if place not in visits or place == ledger.vessel:
                visits[place] = (visits.pop(place, (action, action))[0], action)
        return replace(self, ledger=ledger, used=used, visits=visits)

    def _changes(self, move: Move, action: int) -> list[Change]:
        arriving = (*move.sources, *(self._source(index, share, move.place) for index, share in move.supplies.items()))
        everything = (Source(place=move.place),)
        if move.place == DISCARDED:
            return [Change(DISCARDED, arriving)] if arriving else []
        position = move.position if arriving or move.position in ("mixed", "coating") else ""
        if not move.mixture and arriving and position == "mixed" and move.form in _MIXTURE_FORMS:
            stirring = Change(move.place, arriving, state=_state("", "", position))
            return [stirring, Change(move.place, everything, state=_state(move.form, move.doneness, ""))]
        if not move.mixture:
            state = _state(move.form, move.doneness, position)
            return [Change(move.place, arriving or everything, state=state)]
        own_form = move.form if move.form in _MIXTURE_FORMS or not arriving else ""
        name, state = self._called(move.mixture, action), _state(own_form, move.doneness, "")
        brought = _state("" if own_form else move.form, "", "" if position == "mixed" else position)
        first = [Change(move.place, arriving, state=brought)] if arriving else []
        return [*first, Change(move.place, everything, name, state)]

    def _source(self, index: int, share: str, place: str) -> Source:
        name = self.reading.supplies[index].name
        is_there = self.ledger.find(name, place) is not None
        # A list can have two lines of sugar, and the second is not the first one moved.
        is_fresh = index not in self.used or share == FRESH
        return Source(name, share=(FRESH if is_there else "") if is_fresh else PARTLY if share else "")

    def _called(self, mixture: str, action: int) -> str:
        """The recipe's own word for a kind of mixture, such as "cupcakes" for muffins."""
        known = find_mixture(mixture)
        names = sorted((known.name, *known.aliases) if known else (), key=len, reverse=True)
        recipe, step = self.reading.recipe, self.reading.actions[action].step
        supplies = {stems(supply.name) for supply in self.reading.supplies}
        for text in (self.reading.actions[action].text, recipe.title or "", *recipe.steps[step : step + 4]):
            for name in names:
                if f" {' '.join(stems(name))} " in f" {' '.join(stems(text))} " and stems(name) not in supplies:
                    return name
        return mixture


def _state(form: str, doneness: str, position: str) -> str | None:
    return ", ".join(filter(None, (form, doneness, POSITION_WORDS.get(position)))) or None
