"""A caption is written from the ledger alone, so it cannot name a food that is not in the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.recipes.states.items import Item, walk
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.lexicon import find_vessel
from engine.recipes.states.notation import DISCARDED, Change, Note
from engine.recipes.states.phrasing import is_liquid, is_seasoning, listed, noun_phrase

MAX_MOMENTS = 3
MAX_FOODS = 5
MAX_PARTS = 3
MAX_CHARACTERS = 190


def captioned(ledger: Ledger, changes: Sequence[Change], doubts: tuple[str, ...] = ()) -> Note:
    """The note of a step that makes ``changes`` to ``ledger``, which is left as it is."""
    after, views = ledger.copy(), {}
    for number, change in enumerate(changes, 1):
        after.apply(change)
        leaves = number == len(changes) or changes[number].place != change.place
        if leaves and change.place != DISCARDED and after.vessel in after.places:
            views[number] = (after.vessel, after.places[after.vessel])
    if not changes or after.vessel not in after.places:
        return Note(tuple(changes), None, doubts=doubts)
    # A moment is worth a picture if its food is cut, cooked or mixed there, and not merely waiting.
    telling = {
        place: (number, caption(items, place, ledger))
        for number, (place, items) in views.items()
        if place != after.vessel and any(item.mixture or item.entity.state != "added" for item in items)
    }
    moments = tuple(sorted(telling.values()))[-MAX_MOMENTS:]
    return Note(tuple(changes), caption(after.places[after.vessel], after.vessel, ledger), moments, doubts)


def caption(items: Sequence[Item], place: str, before: Ledger) -> str:
    """A sentence about what is in one place, which dwells on what is new there since ``before``."""
    vessel = find_vessel(place)
    name = vessel.name if vessel and place.endswith(vessel.name) else place
    article = "" if name == "ramekins" else "the " if name == "counter" else "an " if name[0] in "aeiou" else "a "
    where = f"{vessel.preposition if vessel else 'in'} {article}{name}"
    keys = {item.key for item in walk(items)}
    # Food that has only moved, together with the rest of its vessel, is not new.
    earlier = [{item.key for item in walk(held)} for held in before.places.values()]
    known = {item.key for item in walk(before.places.get(place, ()))} or max(
        earlier, key=lambda k: len(k & keys), default=set()
    )
    for fewer in range(MAX_PARTS):
        sentence = _View(frozenset(known), MAX_FOODS - fewer, MAX_PARTS - fewer).sentence(items, where)
        if len(sentence) <= MAX_CHARACTERS:
            break
    return sentence[0].upper() + sentence[1:]


@dataclass(frozen=True)
class _View:
    known: frozenset[tuple[str, ...]]
    """The keys of the items that were together before the step."""
    most_foods: int
    most_parts: int

    def sentence(self, items: Sequence[Item], where: str) -> str:
        on_top = [item for item in items[1:] if item.entity.position == "top"]
        beside = [item for item in items[1:] if item.entity.position == "beside"]
        base = [item for item in items if item not in on_top and item not in beside]
        clauses = [f"{self._base(base, whole=not on_top)} {where}"]
        if on_top:
            verb = "seasoned" if all(map(is_seasoning, on_top)) else "topped"
            clauses.append(f"{verb} with {self._several(on_top, self.most_parts + 1, detailed=False)}")
        if beside:
            clauses.append(f"with {self._several(beside, self.most_parts, detailed=False)} alongside")
        return ", ".join(clauses) + "."

    def _base(self, items: Sequence[Item], whole: bool) -> str:
        added = [item for item in items if item.key not in self.known and not item.entity.position and not item.parts]
        earlier = [item for item in items if item not in added and not is_seasoning(item)]
        if earlier and added and not all(is_liquid(item) or item.entity.doneness for item in added):
            old = self._together(earlier, self.most_parts, detailed=False)
            return f"{self._several(added, self.most_foods - 1, detailed=False)} added to {old}"
        return self._together(items, self.most_foods if whole else self.most_parts, detailed=True)

    def _together(self, items: Sequence[Item], most: int, detailed: bool) -> str:
        liquids = [item for item in items if is_liquid(item)]
        solids = [item for item in items if item.is_solid and not is_seasoning(item)]
        if solids and liquids and sum(item.grams for item in liquids) > 0.1 * sum(item.grams for item in solids):
            verb = "simmering in" if any(item.entity.doneness == "simmering" for item in liquids) else "in"
            rest = [item for item in items if item not in liquids]
            bath = listed([noun_phrase(item, bare=verb != "in") for item in self._telling(liquids, 2)])
            return f"{self._several(rest, most - 1, detailed=False)} {verb} {bath}"
        stirred = len(items) > 1 and all(item.entity.position == "mixed" and not item.entity.doneness for item in items)
        return self._several(items, most, detailed) + (" mixed together" if stirred and detailed else "")

    def _several(self, items: Sequence[Item], most: int, detailed: bool) -> str:
        shown = self._telling(items, most)
        if len(shown) == 1:
            return self._one(shown[0], self.most_parts if detailed else 0)
        # A list inside a list cannot be read, so only the last item has its parts named.
        last = next((item for item in shown if item.parts and not item.mixture and detailed), None)
        phrases, previous = [], None
        for item in (item for item in shown if item is not last):
            same = previous and (previous.form, previous.doneness) == (item.entity.form, item.entity.doneness)
            phrases.append(noun_phrase(item, bare=bool(same) and not item.mixture))
            previous = item.entity
        return listed([*phrases, *([self._one(last, 2)] if last else [])])

    def _one(self, item: Item, most: int) -> str:
        phrase = noun_phrase(item)
        if not most:
            return phrase
        layers = {position: [part for part in item.parts if part.entity.position == position] for position in _JOINING}
        body = [part for part in item.parts if part.entity.position not in _JOINING]
        is_new = item.key not in self.known
        is_soft = not item.is_solid
        # Flour cannot be seen in a cake, but it says which step this is while the batter is being made.
        named = [
            part
            for part in body
            if part.is_solid or part.mixture or (is_soft and (is_new or part.key not in self.known))
        ]
        clauses = []
        if named:
            made_of = is_soft and is_new and not any(part.is_solid for part in self._telling(named, most + 1))
            names = self._several(named, most + 1, detailed=False)
            clauses.append(f"{'of' if made_of else 'with'} {names}")
        for position, parts in layers.items():
            if parts:
                verb = "seasoned with" if all(map(is_seasoning, parts)) else _JOINING[position]
                clauses.append(f"{verb} {self._several(parts, most, detailed=False)}")
        return f"{phrase} {', '.join(clauses)}".strip()

    def _telling(self, items: Sequence[Item], most: int) -> list[Item]:
        """The largest items and those that are new, in their own order. Seasoning is named only if little else is."""
        by_size = sorted(items, key=lambda item: (is_seasoning(item), -item.grams))
        new = [item for item in by_size if item.key not in self.known]
        plain = [item for item in by_size if not is_seasoning(item)]
        new_plain = [item for item in new if item in plain]
        ranked = (
            [*plain[: max(most // 2, 1)], *(new_plain if len(new_plain) > 1 else new[: most - 1]), *plain]
            if plain
            else by_size
        )
        chosen = list({item.key: item for item in ranked}.values())[:most]
        return [item for item in items if any(item is each for each in chosen)]


_JOINING = {"inside": "filled with", "coating": "coated in", "top": "topped with", "beside": "beside"}
