"""What cooking does to the items in one vessel: cutting and heating, stirring, coating, and making a mixture."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.recipes.states.items import ATTACHED, Entity, Item
from engine.recipes.states.lexicon import Facets, find_mixture
from engine.recipes.states.notation import EXACTLY, POSITION_WORDS
from engine.recipes.states.words import stems

# Cooking cannot be undone: browned meat that then simmers or chills is still browned.
_COOKED_SO_FAR = {"melted": 1, "softened": 1, "simmering": 2, "cooked": 2, "thickened": 2, "baked": 3, "golden": 3}
_COOKED_SO_FAR |= {"browned": 4, "charred": 5}
_RAW = re.compile(r"\b(?:raw|uncooked|unbaked)\b")
# A diced potato that is then drained is still diced.
_LEAVES_THE_CUT = ("peeled", "drained", "soaked", "spread")
# These cling to the solid foods that are stirred with them. Any other mixture takes such foods in.
_CLINGING = {"sauce", "gravy", "broth", "dressing", "marinade", "glaze", "syrup", "caramel", "paste", "roux", "crumbs"}
_CLINGING |= {"spice mix", "flour mixture", "egg mixture", "butter mixture", "cream mixture", "puree"}
_MELTING = ("fat", "cheese", "sweet", "sugar")
_BLENDED = ("pureed", "mashed", "ground")
_MADE_BY_BLENDING = {"smoothie": "pureed", "puree": "pureed", "paste": "pureed", "ganache": "melted", "mash": "mashed"}
_FILM_GRAMS = 3
_HOSTS = {
    "coating": ("meat", "poultry", "fish", "shellfish", "tofu"),
    "inside": ("bread", "pastry", "pasta"),
}


def described(item: Item, words: str, facets: Facets) -> Item:
    """``item`` in a new state. Its parts cook with it."""
    old = item.entity
    form = old.form if old.form and facets.form in _LEAVES_THE_CUT else facets.form or old.form
    # Where a food lies is not a state of the food: browned beef that is put on top is still "browned".
    own = ", ".join(word for word in words.rstrip(EXACTLY).split(", ") if word not in POSITION_WORDS.values())
    changed = item.but(state=own or old.state, form=form, count=facets.count or old.count)
    if item.mixture and facets.form in _BLENDED:
        changed = Item(changed.entity, tuple(part.but(form=form) for part in item.parts))
    exactly = words.endswith(EXACTLY) and (facets.doneness != "" or _RAW.search(words) is not None)
    return _cooked(changed, facets.doneness, exactly) if facets.doneness or exactly else changed


def _cooked(item: Item, doneness: str, exactly: bool) -> Item:
    further = exactly or _COOKED_SO_FAR.get(doneness, 0) >= _COOKED_SO_FAR.get(item.entity.doneness, 0)
    entity = replace(item.entity, doneness=doneness) if further else item.entity
    if doneness == "melted" and item.food and item.food.group in _MELTING and not item.mixture:
        entity = replace(entity, form="melted")  # It stays melted whatever is done to it next.
    return Item(entity, tuple(_cooked(part, doneness, exactly) for part in item.parts))


def joined(items: Sequence[Item]) -> tuple[Item, ...]:
    """Two portions of one thing in one position are one item, in its latest state and its latest layer."""
    found: dict[tuple[tuple[str, ...], str], Item] = {}
    for item in items:
        if earlier := found.pop((item.key, item.entity.position), None):
            first, second = earlier.entity, item.entity
            total = replace(second, grams=_sum(first.grams, second.grams), count=_sum(first.count, second.count))
            item = Item(total, joined([*earlier.parts, *item.parts]))
        found[item.key, item.entity.position] = item
    return tuple(found.values())


def _sum(first: float | None, second: float | None) -> float | None:
    return (first or 0) + (second or 0) or None


def halved(item: Item) -> Item:
    entity = item.entity
    half = replace(entity, grams=entity.grams and entity.grams / 2, count=entity.count and max(entity.count / 2, 1))
    return Item(half, tuple(map(halved, item.parts)))


def fried_in(item: Item, around: Sequence[Item]) -> Item:
    """Cooked food that is lifted out of a pan takes a film of the pan's fat with it."""
    fats = [each for each in around if each.food and each.food.group in ("oil", "fat") and not each.parts]
    if not (item.is_solid and item.entity.doneness):
        return item
    film = [fat.but(position="coating", count=None, grams=_FILM_GRAMS) for fat in fats]
    return Item(item.entity, _without_name([*item.parts, *film], item.name))


def stirred(items: Sequence[Item]) -> tuple[Item, ...]:
    """Everything is mixed in. If one item is a soft mixture, the others become its parts."""
    items = [item.but(position="mixed") for item in items]
    soft = [item for item in items if item.mixture and not item.is_solid]
    if not soft:
        return joined(items)
    host = max(soft, key=lambda item: (not _clings(item), item.grams))
    apart = [item for item in items if item is not host and _clings(host) and (item.is_solid or item.parts)]
    taken = [item for item in items if item is not host and item not in apart]
    return joined([Item(host.entity, _as_parts([*host.parts, *taken], host.name, blends=True)), *apart])


def _clings(item: Item) -> bool:
    return item.mixture is not None and item.mixture.name in _CLINGING


def attached(there: Sequence[Item], arriving: Sequence[Item], position: str) -> tuple[Item, ...]:
    """Make a coating or a filling part of the food that it is put on or in, so that they move together."""
    solids = [item for item in (*there, *arriving) if item.is_solid or (item.mixture and item.mixture.name == "dough")]
    if not solids:
        return joined([*there, *(item.but(position="top") for item in arriving)])

    def suits(item: Item) -> tuple[bool, bool, float]:
        usual = item.mixture is not None or (item.food is not None and item.food.group in _HOSTS[position])
        return position == "inside" and item in there, usual, item.grams

    host = max(solids, key=suits)

    def is_added(item: Item) -> bool:
        # Potatoes and carrots that are tossed in oil together are both coated, and neither coats the other.
        is_peer = position == "coating" and item in solids and item.grams > 0.25 * host.grams and not _is_crumb(item)
        return item is not host and not is_peer

    added = list(filter(is_added, arriving)) or list(filter(is_added, there))
    parts = _without_name([*host.parts, *(item.but(position=position) for item in added)], host.name)
    return joined([Item(host.entity, parts) if i is host else i for i in (*there, *arriving) if i not in added])


def _is_crumb(item: Item) -> bool:
    return item.food is not None and (item.food.size < 1.5 or item.entity.form in ("grated", "crumbled", "ground"))


def made_into(items: Sequence[Item], name: str) -> Item:
    """One new mixture of all the items."""
    kind = mixture.kind if (mixture := find_mixture(name)) else "pieces"
    if kind == "assembled":
        return Item(Entity(name, "", ""), _without_name(items, name))
    layers = [item for item in items if kind == "shaped" and item.entity.position in ("top", "beside", *ATTACHED)]
    body = [item for item in items if item not in layers or len(layers) == len(items)]
    parts = [*_as_parts(body, name, blends=kind != "pieces"), *(item for item in items if item not in body)]
    if mixture and mixture.name in _MADE_BY_BLENDING:
        parts = [part.but(form=_MADE_BY_BLENDING[mixture.name]) for part in parts]
    # A dough that is shaped into cookies is as raw, or as baked, as it was.
    main = max(items, key=lambda item: item.grams, default=None)
    doneness = main.entity.doneness if main and main.mixture and kind == "shaped" else ""
    return Item(Entity(name, "", "", doneness=doneness), _without_name(parts, name))


def _as_parts(items: Sequence[Item], name: str, blends: bool) -> tuple[Item, ...]:
    """Earlier mixtures dissolve into their ingredients, but meatballs stay meatballs in a stew."""
    parts: list[Item] = []
    for item in items:
        stays_inside = item.entity.position == "inside"
        dissolves = item.mixture is not None and not stays_inside and (blends or not item.is_solid)
        parts += (
            _as_parts(item.parts, name, blends) if dissolves else [item if stays_inside else item.but(position="mixed")]
        )
    return _without_name(parts, name)


def _without_name(items: Sequence[Item], name: str) -> tuple[Item, ...]:
    """Parts refer to their whole by its name, so a part of that same name merges into the whole."""
    key = stems(name)
    parts: list[Item] = []
    for item in items:
        within = _without_name(item.parts, name)
        parts += within if item.key == key else [Item(item.entity, within)]
    return joined(parts)
