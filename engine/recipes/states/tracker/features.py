"""One decision as the network sees it: a row for the action, and one for each thing that the action could point to."""

import zlib
from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from engine.recipes.states.items import Item, walk
from engine.recipes.states.lexicon import find_vessel
from engine.recipes.states.tracker.kitchen import Kitchen
from engine.recipes.states.tracker.reading import NO_SPAN, Action, Span
from engine.recipes.states.words import stems

FEATURE_BUCKETS = 8192
SPANS = 5
NOWHERE = -1
_REMARKS = ("divided", "garnish", "serv", "optional", "topping", "plus", "taste", "greas", "dust", "fry")


class Kind(IntEnum):
    ACTION = 0
    PLACE = 1
    MIXTURE = 2
    SUPPLY = 3


@dataclass(frozen=True)
class Row:
    kind: Kind
    place: int
    """The row of the place that it is in, or NOWHERE."""
    features: list[int]
    """Facts about it, hashed to FEATURE_BUCKETS."""
    spans: tuple[Span, ...]
    """SPANS stretches of the text whose encodings describe it."""


@cache
def _bucket(kind: Kind, fact: str) -> int:
    """Bucket 0 is padding."""
    return 1 + zlib.crc32(f"{kind.name} {fact}".encode()) % (FEATURE_BUCKETS - 1)


def _row(kind: Kind, place: int, facts: list[str], *spans: Span) -> Row:
    features = [_bucket(kind, fact) for fact in dict.fromkeys(["", *facts])]
    return Row(kind, place, features, (*spans, *[NO_SPAN] * (SPANS - len(spans))))


def _roughly(count: int) -> int:
    """0, 1, 2 and 3 as they are, and larger counts in steps that double."""
    return count if count < 4 else min(count.bit_length() + 1, 7)


def rows(kitchen: Kitchen, index: int, repeat: int) -> list[Row]:
    """The action, then the kitchen's places, its mixtures, and the supplies. ``repeat`` counts the action's moves."""
    reading, ledger = kitchen.reading, kitchen.ledger
    action = reading.actions[index]
    keys = [stems(ledger.current(supply.name)) for supply in reading.supplies]
    supply_of = {key: at for at, key in enumerate(keys) if at in kitchen.used}
    held = {
        item.key: (row, item, top)
        for row, place in reversed(list(enumerate(kitchen.places, 1)))
        for top in ledger.places.get(place, ())
        for item in top.walk()
    }
    return [
        _action_row(kitchen, index, repeat),
        *(_place_row(kitchen, index, row, place, supply_of) for row, place in enumerate(kitchen.places, 1)),
        *(_mixture_row(kitchen, action, place, item) for place, item in kitchen.mixtures),
        *(
            _supply_row(kitchen, index, at, held.get(key) if at in kitchen.used else None)
            for at, key in enumerate(keys)
        ),
    ]


def _action_row(kitchen: Kitchen, index: int, repeat: int) -> Row:
    reading = kitchen.reading
    action = reading.actions[index]
    before = reading.actions[index - 1] if index else None
    after = reading.actions[index + 1] if index + 1 < len(reading.actions) else None
    listed = [at for at, supply in enumerate(reading.supplies) if supply.line]
    facts = [
        f"repeat {repeat}",
        f"begins step {not before or before.step != action.step}",
        f"ends step {not after or after.step != action.step}",
        f"begins sentence {action.text[:1].isupper()}",
        f"left {_roughly(len(reading.actions) - index - 1)}",
        f"unused {_roughly(sum(at not in kitchen.used for at in listed))}",
        f"filled {_roughly(len(kitchen.ledger.places))}",
        f"names {_roughly(sum(mention.best for mention in action.mentions.values()))}",
        f"has list {bool(listed)}",
        *(f"vessel {name}" for name in action.vessels),
        *(f"earlier vessel {name}" for name in (before.vessels if before else ())),
        *(f"later vessel {name}" for later in reading.actions[index + 1 : index + 4] for name in later.vessels),
        *(f"mixture {name}" for name in action.mixtures),
        *(f"later mixture {name}" for later in reading.actions[index + 1 : index + 6] for name in later.mixtures),
        *(f"title {name}" for name in reading.title_mixtures),
    ]
    opening = (action.span[0], min(action.span[1], action.span[0] + 8))
    neighbours = (each.span if each else NO_SPAN for each in (before, after))
    return _row(Kind.ACTION, NOWHERE, facts, action.span, opening, *neighbours, reading.title)


def _place_row(kitchen: Kitchen, index: int, row: int, place: str, supply_of: dict[tuple[str, ...], int]) -> Row:
    reading, items = kitchen.reading, kitchen.ledger.places.get(place, ())
    action, (first, latest) = reading.actions[index], kitchen.visits[place]
    vessel = known.name if (known := find_vessel(place)) else ""
    supplies = [supply_of[item.key] for item in walk(items) if item.key in supply_of]
    named = [action.mentions[at] for at in supplies if at in action.mentions and action.mentions[at].best]
    mixtures = [item.mixture.name for item in items if item.mixture]
    main = max(items, key=lambda item: item.grams, default=None)
    next_named = [later for at in supplies for later in reading.named_in[at] if later > index]
    # The recipe may call "the pan" what the ledger calls a baking dish.
    own_words = {word for at in (first, latest) for word in reading.actions[at].vessels}
    facts = [
        f"row {row}",
        f"vessel {vessel}",
        f"holds {_roughly(len(items))}",
        f"holds foods {_roughly(len(supplies))}",
        f"age {_roughly(index - latest)}",
        f"visited once {first == latest}",
        f"same step {reading.actions[latest].step == action.step}",
        f"vessel named {vessel in action.vessels} {bool(action.vessels)} {bool(own_words & action.vessels)}",
        f"foods named {_roughly(len(named))}",
        f"all foods named {len(named) == len(supplies)}",
        f"main food named {main is not None and supply_of.get(main.key) in action.mentions}",
        f"mixture named {bool(action.mixtures.intersection(mixtures))} {bool(mixtures)}",
        f"named next {_roughly(min(next_named) - index) if next_named else None}",
        *(f"mixture {name}" for name in mixtures),
        *(f"group {item.food.group}" for item in walk(items) if item.food and not item.mixture),
        *([f"form {main.entity.form}", f"doneness {main.entity.doneness}"] if main else []),
        *([f"main {main.food.group}"] if main and main.food and not main.mixture else []),
    ]
    words = [*(word for item in items if item.mixture for word in item.key[-1:]), *stems(place)[-1:]]
    called = next((action.words[word] for word in words if word in action.words), NO_SPAN)
    heaviest = max((item for item in walk(items) if item.key in supply_of), key=lambda item: item.grams, default=None)
    food = reading.supplies[supply_of[heaviest.key]].span if heaviest else NO_SPAN
    visits = (reading.actions[at].span for at in (first, latest))
    return _row(Kind.PLACE, row, facts, *visits, called, named[0].span if named else NO_SPAN, food)


def _mixture_row(kitchen: Kitchen, action: Action, place: str, item: Item) -> Row:
    row, name = kitchen.places.index(place) + 1, item.mixture.name if item.mixture else ""
    facts = [
        f"row {row}",
        f"name {name}",
        f"named {name in action.mixtures}",
        f"alone {len(kitchen.ledger.places[place]) == 1}",
        f"position {item.entity.position}",
    ]
    return _row(Kind.MIXTURE, row, facts, action.words.get("".join(item.key[-1:]), NO_SPAN))


def _supply_row(kitchen: Kitchen, index: int, at: int, held: tuple[int, Item, Item] | None) -> Row:
    reading, used = kitchen.reading, kitchen.used
    supply, action, named_in = reading.supplies[at], reading.actions[index], reading.named_in[at]
    mention, later = action.mentions.get(at), named_in[bisect_right(named_in, index) :]
    line = reading.recipe.ingredients[supply.line - 1].lower() if supply.line else ""
    twins = [other for other, each in enumerate(reading.supplies) if each.food is supply.food and other != at]
    # Ingredients are usually listed in the order of their use.
    waiting = [other for other, each in enumerate(reading.supplies) if each.line and other not in used]
    facts = [
        f"listed {bool(supply.line)} used {at in used} named {mention is not None and mention.best}",
        f"group {supply.food.group if supply.food else None}",
        f"named later {_roughly(len(later))} used {at in used}",
        f"named next {_roughly(later[0] - index) if later else None}",
        f"named earlier {bool(named_in) and named_in[0] < index} used {at in used}",
        f"named just before {index - 1 in named_in}",
        f"twins {sum(other < at and other not in used for other in twins) > 0} {bool(twins and supply.food)}",
        f"turn {_roughly(waiting.index(at)) if at in waiting else None}",
        *(f"neighbour {step} {at + step in used} {at + step in action.mentions}" for step in (-2, -1, 1, 2)),
        *(f"remark {remark}" for remark in _REMARKS if remark in line),
    ]
    if mention:
        facts.append(f"mention {min(mention.words, 3)} {mention.has_noun} {mention.same_food} {mention.best}")
    if at in used:
        facts.append(f"age {_roughly(index - used[at])}")
    if held:
        row, item, top = held
        facts += [f"row {row}", f"loose {item is top}", f"solid {item.is_solid}", f"position {item.entity.position}"]
        facts += [f"alone {len(kitchen.ledger.places[kitchen.places[row - 1]]) == 1}", f"done {item.entity.doneness}"]
    spans = (
        supply.span,
        mention.span if mention else NO_SPAN,
        reading.actions[used[at]].span if at in used else NO_SPAN,
        reading.actions[later[0]].mentions[at].span if later else NO_SPAN,
    )
    return _row(Kind.SUPPLY, held[0] if held else NOWHERE, facts, *spans)
