"""A dish as its drawer needs it: what it is made of, what is in it and on it, and how far it has cooked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.recipes.scene.blends import Blend
from engine.recipes.scene.portion import TOAST, Portion
from engine.recipes.scene.render.mesh import blend, rgb
from engine.recipes.scene.render.noise import Array, ramp
from engine.recipes.scene.toppings import is_unseen
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Entity, Item, walk
from engine.recipes.states.lexicon import find_food, find_foods

PASTRY, GINGERBREAD, CHOCOLATE = rgb("f0ddb0"), rgb("a8764a"), rgb("543222")
BISCUIT, DARK_BISCUIT, MELTED_CHEESE, EGG = rgb("c48f4c"), rgb("33221c"), rgb("f8e0a0"), rgb("f5d468")
FLAVOUR_GAIN = 2.5
"""Chosen by eye, on pumpkin pies and fruit muffins."""
_DOUGHS = {
    *("dough", "crust", "cake", "bread", "buns", "flatbread", "scones", "crepes", "pancakes", "loaf"),
    *("cookies", "brownies", "waffles", "muffins", "tart", "pie", "layer cake", "swirl rolls"),
}
_ALWAYS_COOKED = ("cake", "layer cake", "muffins", "loaf", "brownies", "pancakes", "waffles", "crepes", "frittata")
_UNHEATED = ("cheesecake", "tacos", "wraps", "sandwich", "burger", "parfait", "ice cream", "skewers", "dumplings")
_WHOLE_FOODS = ("slice", "bun", "flatbread", "loaf", "sheet", "ring", "round", "curved")


def warmed(colour: Array) -> Array:
    """Wet flour is cream where the dry powder is white, and it turns greys to browns."""
    greyness = colour.min() / colour.max()
    return colour * (1 - np.array([0.02, 0.08, 0.25]) * min(1.3 * greyness, 1)) * (1, 0.96, 1)


def is_bread(item: Item) -> bool:
    """Whether it is bread, pastry or cake, which holds or carries other food."""
    if item.mixture:
        return item.mixture.name in _DOUGHS
    food = item.food
    if food is None or item.entity.form in ("chunks", "diced", "ground", "crumbled"):
        return False
    return (food.group in ("bread", "pastry") and food.shape in _WHOLE_FOODS) or food.name == "sponge cake"


def in_group(item: Item, *groups: str) -> bool:
    return bool(item.food and not item.mixture and item.food.group in groups)


def mixture_of(items: Sequence[Item]) -> Item:
    """Several foods as one layer."""
    if len(items) == 1:
        return items[0]
    entity = Entity("filling", "", "", doneness=items[0].entity.doneness)
    return Item(entity, tuple(item.but(position="mixed") for item in items))


def _is_seen(item: Item) -> bool:
    """A name that the lexicon lacks, such as "toppings", says nothing of what to draw."""
    return not is_unseen(item) and bool(item.food or item.mixture)


def _with_fruit(item: Item) -> Item:
    """A canned pie filling is whole fruit in a thick syrup of its own colour."""
    fruit = find_food(item.name.removesuffix("pie filling")) if item.name.endswith("pie filling") else None
    if fruit is None or item.parts or fruit.group != "fruit":
        return item
    half = item.but(name=fruit.name, grams=item.grams / 2, count=None, position="mixed", doneness="cooked")
    return Item(
        replace(item.entity, name="filling"), (half.but(form="pureed"), half.but(form="sliced" * (fruit.size > 4)))
    )


def _played_up(item: Item, named: set[str]) -> Item:
    """With more of the flavours that the title names, so that a pumpkin pie is plainly pumpkin."""
    is_flavour = in_group(item, "fruit", "vegetable", "nut", "sweet", "seed") and item.entity.position == "mixed"
    if is_flavour and item.food and item.food.name in named:
        return item.but(grams=FLAVOUR_GAIN * item.grams)
    return Item(item.entity, tuple(_played_up(part, named) for part in item.parts))


def _opened(item: Item) -> tuple[Item, list[Item]]:
    """An item without what lies in it or on it, and those things from the bottom up."""
    body, added = [], []
    for part in item.parts:
        is_stuffed = any(each.entity.position == "inside" for each in part.parts)
        is_holder = is_bread(part) or is_stuffed or bool(part.mixture and part.mixture.kind == "assembled")
        bare, held = _opened(part) if is_holder else (_with_fruit(part), [])
        if part.entity.position in ("mixed", "") or (part is item.parts[0] and item.mixture and is_bread(part)):
            body.append(bare.but(position="mixed"))
        else:
            added.append(bare)
        added += held
    return Item(item.entity, tuple(body)), added


def _ingredients(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if item.mixture and item.is_solid:
            yield from _ingredients(part for part in item.parts if part.entity.position in ("mixed", ""))
        else:
            yield item


def made_of(item: Item) -> Blend:
    """The crumb, dough or filling of an item, even where it is a dish made from another dish."""
    parts = list(_ingredients([item]))
    return Blend.of(parts, item) if item.mixture and item.is_solid and parts else Blend.inside(item)


@dataclass(frozen=True)
class Dish:
    kind: str
    """The name of a mixture in the lexicon."""
    base: Item
    layers: tuple[Item, ...]
    """What was put in it or on it while it was being made, from the bottom up."""
    coats: tuple[Item, ...]
    later: tuple[Item, ...]
    """What was put on it once it was made."""
    words: str
    """Its name and the recipe's title."""
    is_cooked: bool

    @classmethod
    def of(cls, top: Worktop, kind: str, item: Item, later: Sequence[Item]) -> Self:
        base, added = _opened(_played_up(item, {found.food.name for found in find_foods(top.setting.title)}))
        added = [part for part in added if _is_seen(part)]
        heated = any(each.entity.doneness in (*TOAST, "cooked") for each in (item, *filter(is_bread, base.parts)))
        is_finished = top.setting.is_last and kind not in ("dough", "crust", "balls", *_UNHEATED)
        return cls(
            kind,
            base,
            tuple(part for part in added if part.entity.position != "coating"),
            tuple(part for part in added if part.entity.position == "coating"),
            tuple(_with_fruit(each) for each in later if _is_seen(each)),
            f"{item.name} {top.setting.title}",
            heated or is_finished or kind in _ALWAYS_COOKED or top.setting.vessel == "rack",
        )

    @cached_property
    def body(self) -> Blend:
        return made_of(self.base)

    @cached_property
    def colour(self) -> Array:
        """Of its dough or crumb."""
        melted = self.body.melted
        own = Blend.of(melted, self.base).colour if self.mix_ins and melted else self.body.colour
        red, green, blue = own
        is_brown = 0.75 * red > green > max(blue, 0.2 * red)  # As against a pale or a dyed dough.
        has_cocoa = any(word in item.name for item in melted for word in ("cocoa", "cacao", "choc"))
        if self.kind == "brownies" and not self.called("blondie"):
            return blend(own, CHOCOLATE, 1 - 0.1 * has_cocoa)
        if self.kind in ("frittata", "omelette"):
            return blend(own, EGG, 0.7)
        if not self.body.grams_of("flour"):
            return own
        if self.is_cooked and self.has("banana") and green > 0.4:  # Banana darkens as it bakes.
            own = blend(own, GINGERBREAD, 0.5)
        if is_brown and has_cocoa:
            own = blend(own, CHOCOLATE, ramp(red, 0.75, 0.3) * (0.9 if self.is_cooked else 0.7))
        elif is_brown:  # Molasses, spice and pumpkin all come to much the same brown in a dough.
            own = blend(own, GINGERBREAD, max(float(ramp(red, 0.62, 0.25)), 0.5 * (blue < 0.12 * red)))
        return warmed(own)

    @cached_property
    def mix_ins(self) -> list[Portion]:
        """The pieces in its dough, most plentiful first."""
        pieces = [food for food in self.body.pieces if not is_bread(food.item) and food.food.name != "ice"]
        return sorted(pieces, key=lambda food: -food.item.grams)[:4]

    @cached_property
    def bread(self) -> Item | None:
        """The bread, wrapper or pastry that holds it."""
        return next((item for item in (self.base, *self.base.parts, *self.layers) if self._holds(item)), None)

    def _holds(self, item: Item) -> bool:
        return is_bread(item) and not (item is self.base and item.mixture)

    @cached_property
    def bread_colour(self) -> Array:
        if self.bread is None:
            return PASTRY
        return (
            warmed(made_of(self.bread).colour) if self.bread.mixture else Portion.of(self.bread.but(doneness="")).flesh
        )

    @property
    def biscuit_colour(self) -> Array:
        """Of a base of crushed biscuits."""
        is_dark = self.has("oreo", "chocolate cookie", "chocolate wafer", "chocolate sandwich")
        return DARK_BISCUIT if is_dark else BISCUIT

    @cached_property
    def fillings(self) -> list[Item]:
        """All that its bread or pastry holds, from the bottom up."""
        loose = [
            part for part in self.base.parts if not (is_bread(part) or is_unseen(part) or part.name.endswith("flour"))
        ]
        is_dough = self.bread is None and self.body.grams_of("flour") > 0.3 * self.base.grams and self.layers
        own = [mixture_of(loose)] if sum(item.grams for item in loose) > 40 and not is_dough else []
        return own + [item for item in self.layers if not is_bread(item)]

    @property
    def toppings(self) -> list[Item]:
        """All that shows on its outside, from the bottom up. More batter on top just bakes in."""
        layers = (item for item in self.layers if item.entity.position != "inside" and "batter" not in item.name)
        return [*self.coats, *layers, *self.later]

    @property
    def form(self) -> str:
        return self.base.entity.form

    @property
    def is_cut(self) -> bool:
        return self.form in ("sliced", "wedges", "chunks", "diced", "strips")

    @property
    def toast(self) -> float:
        """From 0 for raw to about 1 for well baked."""
        return min(TOAST.get(self.base.entity.doneness, 0.55) / 0.55, 1.25) if self.is_cooked else 0.0

    @property
    def crust_toast(self) -> float:
        """A dark dough shows little browning."""
        return self.toast * float(np.clip(2.2 * max(self.colour[1], 0.6 * self.colour[0]) - 0.1, 0.15, 1))

    def count(self, usual: int, most: int = 12) -> int:
        counted = self.base.entity.count
        return round(counted) if counted and 1 <= counted <= most else usual

    def called(self, pattern: str) -> bool:
        """Whether a word of its name, or of the title, starts with one of the alternatives."""
        return bool(re.search(rf"\b(?:{pattern})", self.words))

    def has(self, *words: str) -> bool:
        """Whether it is made with an ingredient of such a name."""
        return any(word in item.name for item in walk([self.base]) for word in words)
