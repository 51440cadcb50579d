"""A caption is written from the ledger alone, so it cannot name a food that is not in the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.recipes.states.items import JUST_ADDED, Item, walk
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.lexicon import find_vessel
from engine.recipes.states.notation import DISCARDED, Change, Note
from engine.recipes.states.phrasing import is_liquid, is_seasoning, listed, noun_phrase

MAX_MOMENTS = 3
MAX_FOODS = 6
MAX_CHARACTERS = 190

_MAKING = {"beaten": "whisked", "creamed": "creamed", "whipped": "whipped", "kneaded": "kneaded", "mashed": "mashed"}
_MAKING |= {"pureed": "blended", "ground": "ground"}
# A dish is not said to be "with" its own dough, and "with filling" says less than what the filling is.
_BODIES = ("dough", "batter", "crust", "cake", "flour mixture", "crumbs")
_VAGUE = ("mixture", "filling", "spice mix")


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
        place: (number, caption(items, place, ledger, after))
        for number, (place, items) in views.items()
        if place != after.vessel and any(item.entity.state != JUST_ADDED or item.entity.position for item in items)
    }
    moments = tuple(sorted(telling.values()))[-MAX_MOMENTS:]
    return Note(tuple(changes), caption(after.places[after.vessel], after.vessel, ledger, after), moments, doubts)


def caption(items: Sequence[Item], place: str, before: Ledger, after: Ledger) -> str:
    """A sentence about what is in one place, which dwells on what is new there since ``before``."""
    vessel = find_vessel(place)
    name = vessel.name if vessel and place.endswith(vessel.name) else place
    article = "" if name == "ramekins" else "the " if name == "counter" else "an " if name[0] in "aeiou" else "a "
    where = f"{vessel.preposition if vessel else 'in'} {article}{name}"
    # Food that has only moved, together with the rest of its vessel, is not new.
    main = max(walk(items), key=lambda item: (not item.mixture, item.grams)).key
    emptied = (held for at, held in before.places.items() if main not in _keys(after.places.get(at, ())))
    known = _keys(before.places.get(place) or next((held for held in emptied if main in _keys(held)), ()))
    sentences = (_View(known, most).sentence(items, where) for most in range(MAX_FOODS, 1, -1))
    sentence = next((each for each in sentences if len(each) <= MAX_CHARACTERS), f"{items[0].short_name} {where}.")
    return sentence[0].upper() + sentence[1:]


def _keys(items: Sequence[Item]) -> frozenset[tuple[str, ...]]:
    return frozenset(item.key for item in walk(items))


@dataclass(frozen=True)
class _View:
    known: frozenset[tuple[str, ...]]
    """The keys of the items that were together before the step."""
    most: int
    """How many foods one list may name."""

    def sentence(self, items: Sequence[Item], where: str) -> str:
        on_top = [item for item in items[1:] if item.entity.position == "top"]
        beside = [item for item in items[1:] if item.entity.position == "beside"]
        base = [item for item in items if item not in on_top and item not in beside]
        clauses = [f"{self._base(base, self.most - 2 * bool(on_top or beside))} {where}"]
        if on_top:
            verb = "seasoned" if all(map(is_seasoning, on_top)) else "topped"
            clauses.append(f"{verb} with {self._list(_spelled_out(on_top), self.most - 1)}")
        if beside:
            clauses.append(f"with {self._list(_spelled_out(beside), self.most - 2)} alongside")
        return ", ".join(clauses) + "."

    def _base(self, items: Sequence[Item], most: int) -> str:
        added = [item for item in items if item.key not in self.known and not item.entity.position and not item.parts]
        earlier = [item for item in items if item not in added and not is_seasoning(item)]
        if earlier and added and not any(is_liquid(item) or item.entity.doneness for item in added):
            return f"{self._list(added, most - 1)} added to {self._together(earlier, most - 2, brief=True)}"
        return self._together(items, most, brief=False)

    def _together(self, items: Sequence[Item], most: int, brief: bool) -> str:
        shown = self._telling(items, most)
        if len(shown) == 1 and not brief:
            return self._with_parts(shown[0], most)
        liquids = [item for item in items if is_liquid(item)]
        rest = _spelled_out([item for item in items if item not in liquids])
        solids = [item for item in rest if item.is_solid]
        if solids and liquids:
            is_simmering = any(item.entity.doneness == "simmering" for item in items)
            # What was cooked into a sauce is part of the picture too.
            rest += [part for part in walk(liquids) if part.is_solid and part.food and part.grams > 50]
            foods, bath = self._list(rest, most - 1, not is_simmering), self._list(liquids, 2, not is_simmering)
            return f"{foods} {'simmering in' if is_simmering else 'in'} {bath}"
        is_stirred = all(item.entity.position == "mixed" and not item.entity.doneness for item in items)
        foods = self._list(_spelled_out(items), most)
        return f"{foods} mixed together" if is_stirred and len(items) > 1 and not brief else foods

    def _with_parts(self, item: Item, most: int) -> str:
        if not item.mixture:
            return f"{noun_phrase(item)} {self._attached(item.parts, most - 2)}".strip()
        if any(part.entity.position == "inside" for part in item.parts) and item.mixture.kind != "assembled":
            return f"{noun_phrase(item)} {self._attached(item.parts, most - 2)}"
        if item.mixture.kind == "smooth" and (making := self._making(item, most)):
            return making
        # Flour cannot be seen in a cake, and nor can the stock in a stew that has plenty else in it.
        parts = [p for p in _spelled_out(item.parts) if not (p.mixture and p.mixture.name in _BODIES)]
        seen = [part for part in parts if part.is_solid or part.mixture or part.entity.position in ("top", "coating")]
        if item.mixture.kind == "pieces":
            seen = [part for part in parts if part in seen or part.key not in self.known or len(seen) < 2]
        if item.mixture.name in _VAGUE:
            return f"{self._list(parts, most)} mixed together"
        seen = [part for part in seen if not is_seasoning(part) or part.key not in self.known]
        return f"{noun_phrase(item)} with {self._list(seen, most - 1, doneness=False)}" if seen else noun_phrase(item)

    def _making(self, item: Item, most: int) -> str:
        """What went into a smooth mixture in this step, which can no longer be seen but tells the step apart."""
        is_new = item.key not in self.known
        verb = _MAKING.get(item.entity.form, "mixed") if is_new and item.entity.form not in item.name else "mixed"
        parts = [part for part in item.parts if is_new or part.key not in self.known]
        if not parts or item.entity.form in ("risen", "rolled", "shaped", "flattened"):
            return ""
        foods, name = self._list(parts, most, doneness=False, whole=False), item.mixture.name if item.mixture else ""
        if is_new and name.endswith(_VAGUE):
            return f"{foods} {verb} together" if len(parts) > 1 else f"{verb} {foods}"
        return f"{foods} {verb} into {noun_phrase(item.but(form=''))}"

    def _attached(self, parts: Sequence[Item], most: int) -> str:
        filling = _spelled_out([part for part in parts if part.entity.position == "inside"])
        coating = [part for part in parts if part.entity.position == "coating"]
        coating = [part for part in coating if part.key not in self.known or not is_seasoning(part)]
        clauses = [f"filled with {self._list(filling, most, doneness=False)}"] if filling else []
        # The fat that a food was fried in goes without saying.
        if coating := [part for part in coating if not (part.entity.doneness and part.grams < 5)]:
            verb = "seasoned with" if all(map(is_seasoning, coating)) else "coated in"
            clauses.append(f"{verb} {self._list(coating, most, doneness=False)}")
        return ", ".join(clauses)

    def _list(self, items: Sequence[Item], most: int, doneness: bool = True, whole: bool = True) -> str:
        """A state that neighbours share is said once: "diced onion, carrot and celery"."""
        phrases, previous = [], None
        shown = self._telling(items, max(most, 1))
        for item in shown:
            phrase = noun_phrase(item, doneness, terse=len(shown) > 2) if whole else item.short_name
            state = phrase.removesuffix(item.short_name)
            phrases.append(item.short_name if state == previous else phrase)
            previous = state
        return listed(list(dict.fromkeys(phrases)))

    def _telling(self, items: Sequence[Item], most: int) -> list[Item]:
        """The largest items and those that are new, in their own order. Seasoning is named if little else is new."""
        by_size = sorted(items, key=lambda item: (is_seasoning(item), -item.grams))
        plain = [item for item in by_size if not is_seasoning(item)]
        new = [item for item in by_size if item.key not in self.known]
        new_plain = [item for item in new if item in plain]
        ranked = (
            [*plain[: max(most // 2, 1)], *(new_plain if len(new_plain) > 2 else new), *plain] if plain else by_size
        )
        chosen = list({item.key: item for item in ranked}.values())[:most]
        return [item for item in items if any(item is each for each in chosen)]


def _spelled_out(items: Sequence[Item]) -> list[Item]:
    """With the foods of a vaguely named mixture in its place."""
    found: list[Item] = []
    for item in items:
        is_vague = item.mixture is not None and item.mixture.kind == "pieces" and item.mixture.name in _VAGUE
        found += item.parts if is_vague else [item]
    return found
