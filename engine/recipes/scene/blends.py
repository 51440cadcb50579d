"""What stirred foods come to: a mass with a colour and a consistency, and the pieces that still show in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.recipes.scene.portion import TOAST, Portion, assorted, natural
from engine.recipes.scene.render.mesh import Material, blend
from engine.recipes.scene.render.noise import Array
from engine.recipes.states.colours import body_of, mixed_colour, stirred_foods
from engine.recipes.states.items import Item

_CONSISTENCIES = {
    "powder": "flour mixture|spice mix",
    "crumbs": "crumbs|scrambled eggs|granola",
    "batter": "batter|ganache|caramel|custard|smoothie|glaze|roux",
    "whipped": "frosting|whipped cream|meringue|mousse|ice cream",
    "soft": "butter mixture|dip|mash|puree|paste",
    "rough": "meat mixture|porridge",
    "sauce": "jam|curry|stew",
    "dough": "dough",
}
CONSISTENCY = {name: consistency for consistency, names in _CONSISTENCIES.items() for name in names.split("|")}
_BY_FORM = {"whipped": "whipped", "creamed": "soft", "mashed": "soft", "kneaded": "dough", "risen": "dough"}
STARCHES = ("grain", "pasta")
OPAQUE = 9.0
WATER, OIL = (0.78, 0.85, 0.88), (0.95, 0.56, 0.05)
"""Seen against a dark pan, the lexicon's pale colours for these would look muddy."""


@dataclass(frozen=True)
class Blend:
    name: str
    """The mixture's name in the lexicon, or "" for foods that are merely together."""
    colour: Array
    consistency: str
    """liquid, batter, sauce, soft, whipped, rough, dough, crumbs or powder."""
    murk: float
    """From 0.05 for water to OPAQUE."""
    melted: tuple[Item, ...]
    """The foods that make up the mass."""
    pieces: tuple[Portion, ...]
    specks: tuple[Portion, ...]
    """Pepper, dried herbs and the like."""
    dishes: tuple[Item, ...]
    """Such as the meatballs in a sauce."""
    doneness: str
    form: str

    @classmethod
    def of(cls, items: Sequence[Item], whole: Item | None = None) -> Self:
        """``whole`` is the dish that ``items`` are the body of."""
        foods = list(stirred_foods(items, whole))
        foods = _with_curds(foods, whole)
        melted = tuple(item for item, blends in foods if blends)
        solid = [
            Portion.of(each) for item, blends in foods if not blends and not item.mixture for each in assorted(item)
        ]
        if len(foods) > 3:  # A lemon among many foods was squeezed in, however the recipe cuts it.
            solid = [food for food in solid if not (food.food.name in ("lemon", "lime") and food.form != "sliced")]
        specks = tuple(food for food in solid if food.food.size < 0.35 and food.food.group in ("spice", "herb"))
        mixtures = [whole] if whole else [item for item in items if item.mixture and not item.is_solid]
        main = max(mixtures or melted or items, key=lambda item: item.grams)
        is_most = main.grams > 0.5 * sum(item.grams for item in melted)
        name, form = main.mixture.name if main.mixture and is_most else "", main.entity.form if is_most else ""
        murk = _murk(melted)
        name = main.mixture.name if main.mixture and not name and main.mixture.kind == "pieces" else name
        eggs = [item for item in melted if item.food and item.food.name == "egg" and item.entity.doneness == "cooked"]
        is_set = sum(item.grams for item in eggs) > 0.6 * sum(item.grams for item in melted) > 0
        name = "scrambled eggs" if is_set and not whole and name in ("", "egg mixture") else name
        colour = natural(np.array(mixed_colour(items, whole)))
        juice = sum(
            item.grams for item in melted if item.food and (item.food.shape == "citrus" or "juice" in item.food.name)
        )
        if juice > 100 and murk < 0.5:  # As in lemonade, whose pulp clouds the water.
            colour, murk = colour ** (0.7, 1.1, 2.2), 0.5
        elif melted and murk < 0.12:
            colour = blend(colour, WATER, 0.8)
        elif _grams(melted, "oil") > 0.8 * sum(item.grams for item in melted) > 0:
            colour = blend(colour, OIL, 0.75)
        return cls(
            name,
            colour,
            _consistency(name, form, melted, murk),
            murk,
            melted,
            tuple(food for food in solid if all(food is not speck for speck in specks)),
            specks,
            tuple(item for item, _ in foods if item.mixture),
            main.entity.doneness,
            form,
        )

    @classmethod
    def inside(cls, dish: Item) -> Self:
        """What a dish or a single food is made of, without its toppings and fillings."""
        return cls.of(body_of(dish), dish) if dish.mixture else cls.of([Item(dish.entity)])

    @property
    def mass(self) -> float:
        """In grams, without the pieces."""
        return sum(item.grams for item in self.melted)

    @property
    def solids(self) -> float:
        return sum(food.item.grams for food in self.pieces) + sum(dish.grams for dish in self.dishes)

    @property
    def free_liquid(self) -> float:
        """As a share of the whole weight. Rice and pasta drink a thin liquid as they cook, and some of a thick one."""
        starches = [food for food in self.pieces if food.food.group in STARCHES]
        thirst = 2.6 if self.murk < 5 or any(food.food.group == "grain" for food in starches) else 1.2
        drunk = thirst * sum(food.item.grams * food.cooked for food in starches)
        return max(self.mass - drunk, 0.1 * self.mass) / (self.mass + self.solids + 1e-6)

    @property
    def toast(self) -> float:
        return TOAST.get(self.doneness, 0.0)

    def grams_of(self, *groups: str) -> float:
        return _grams(self.melted, *groups)

    def seasoned(self, material: Material) -> Material:
        if not self.specks:
            return material
        most = max(self.specks, key=lambda food: food.item.grams)
        share = sum(food.item.grams for food in self.specks) / (self.mass + self.solids + 150)
        return material.speckled(0.7 * most.skin, min(0.24 + 12 * share, 0.5), 0.11 if most.food.size == 0 else 0.22)


def _with_curds(foods: list[tuple[Item, bool]], whole: Item | None) -> list[tuple[Item, bool]]:
    """Egg that is fried with rice or noodles sets in small pieces."""
    has_starch = any(item.food and item.food.name.endswith(("rice", "noodle")) for item, _ in foods)

    def is_curd(item: Item) -> bool:
        return bool(has_starch and not whole and item.food and item.food.name == "egg" and item.entity.doneness)

    return [(item.but(form="crumbled"), False) if is_curd(item) else (item, blends) for item, blends in foods]


def _grams(items: Sequence[Item], *groups: str) -> float:
    return sum(item.grams for item in items if item.food and item.food.group in groups)


def is_runny(item: Item) -> bool:
    food = item.food
    if food is None or item.entity.form in ("mashed", "creamed", "whipped"):
        return False
    is_hot = item.entity.doneness not in ("", "chilled", "frozen", "softened")
    is_melted = item.entity.form == "melted" or (is_hot and food.group in ("fat", "oil", "sweet", "sugar"))
    return food.shape in ("liquid", "citrus") or food.group in ("egg", "syrup") or is_melted


def _murk(items: Sequence[Item]) -> float:
    def own(item: Item) -> float:
        food = item.food
        if food and (food.gloss >= 0.85 or food.group in ("sugar", "oil") or food.name == "salt"):
            return 0.05 + 0.75 * food.tint
        return 1.5 if food and food.group == "fat" else 1.6 * OPAQUE

    return min(sum(item.grams * own(item) for item in items) / (sum(item.grams for item in items) or 1), OPAQUE)


def _consistency(name: str, form: str, items: Sequence[Item], murk: float) -> str:
    total = sum(item.grams for item in items) or 1
    wet = sum(item.grams for item in items if is_runny(item))
    dry = sum(i.grams for i in items if i.food and i.food.shape in ("powder", "crystal") and not is_runny(i))
    flour, usual = _grams(items, "flour"), _BY_FORM.get(form) or CONSISTENCY.get(name)
    if usual == "powder" and dry < 0.8 * total:
        usual = "crumbs" if wet < 0.3 * total else None
    if (
        usual == "soft"
        and (wet > 0.55 * total or (name == "butter mixture" and flour > 0.25 * total))
        and name != "mash"
    ):
        usual = "rough" if wet < 0.4 * total else "batter"
    if usual:
        return usual
    if dry > 0.88 * total:
        return "powder"
    if flour > 0.25 * total:
        return "batter" if wet > 0.8 * flour else "rough" if wet > 0.15 * flour else "crumbs"
    if _grams(items, "sauce", "vegetable", "fruit", "legume") > 0.4 * total and murk > 5 and not _grams(items, "egg"):
        return "sauce"
    if wet < 0.35 * total:
        return "soft"
    is_thickened = any(item.entity.doneness == "thickened" for item in items)
    is_thickened |= _grams(items, "sweet", "cheese", "syrup") > 0.4 * total
    return "batter" if is_thickened or (murk > 6 and wet < 0.75 * total) else "liquid"
