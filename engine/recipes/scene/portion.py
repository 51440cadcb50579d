"""A single food as the renderer needs it: its cut, its colours now, and how far it has browned."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.recipes.scene.render.mesh import blend, rgb
from engine.recipes.scene.render.noise import Array
from engine.recipes.states.colours import ANIMAL_GROUPS, UNKNOWN, colour_of, cooked_share
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon import Food

TOAST = {"baked": 0.55, "golden": 0.6, "browned": 0.85, "charred": 1.1}
"""Browning by doneness, on the scale of ``Mesh.toast``."""
_NOT_A_CUT = ("drained", "soaked", "spread", "shaped", "risen", "kneaded", "melted", "rolled")


_ASSORTMENTS = {
    "berry": ("strawberry", "blueberry", "raspberry"),
    "vegetable": ("carrot", "bell pepper", "pea", "broccoli"),
    "fruit": ("strawberry", "mango", "blueberry", "kiwi"),
    "seafood": ("shrimp", "mussel", "squid"),
    "coleslaw mix": ("cabbage", "red cabbage"),
}


def assorted(item: Item) -> list[Item]:
    """ "Mixed berries" are three kinds of berry."""
    names = _ASSORTMENTS.get(item.food.name if item.food and not item.mixture else "", ())
    if item.name.endswith("peppers") and item.food and item.food.name == "bell pepper" and "red" not in item.name:
        names = ("bell pepper", "yellow bell pepper", "green bell pepper")
    return [item.but(name=name, grams=item.grams / len(names), count=None) for name in names] or [item]


def natural(colour: Array) -> Array:
    """Correct a colour for the renderer's light, which makes pure greens and reds garish. Set by eye."""
    red, green, blue = colour
    warmth = max(red - 5 * max(green, blue), 0) * (green > blue)
    lift = max(0.09 - red, 0) * (red > green > blue) * np.array([0.5, 0.17, 0.04])  # Chocolate would look black.
    lift[2] -= 0.14 * blue * (green > 0.45 and 0.25 < (green - blue) / (red - green + 1e-6) < 1.3)  # Beige, not pink.
    lift[1] -= (
        0.05 * green * (red > green > 0.8 * red and blue < 0.55 * red)
    )  # In shade, a pale yellow would look green.
    return (
        colour + lift + max(green - red, 0) * np.array([0.14, -0.14, -0.02]) + warmth * np.array([-0.08, 0.035, -0.006])
    )


@dataclass(frozen=True)
class Portion:
    item: Item
    food: Food
    form: str
    """Empty for whole."""
    skin: Array
    flesh: Array
    cooked: float
    toast: float

    @classmethod
    def of(cls, item: Item) -> Self:
        food, cooked, form = item.food or UNKNOWN, cooked_share(item), item.entity.form
        if not form or form in _NOT_A_CUT or (form == "peeled" and food.group != "egg"):
            is_stuffed = any(part.entity.position == "inside" for part in item.parts)
            form = "halved" if is_stuffed and food.group in ("vegetable", "fruit") else food.form
        form = "" if form == "whole" else form
        flesh = np.array(colour_of(item))
        if food.shape in ("bulb", "clove") or food.name.endswith("potato"):  # These stay pale until they brown.
            flesh = flesh if item.entity.doneness in TOAST else blend(flesh, rgb(food.flesh), 0.42)
        if food.group == "meat" and cooked and flesh[0] < 0.2:  # Shadows and sauce darken it enough.
            flesh = flesh ** (0.86, 0.85, 0.9)
        if food.group == "poultry" and not cooked:  # Raw poultry is translucent, which deepens its colour.
            flesh = flesh ** (1.25, 1.2, 1.32)
        is_one_colour = food.skin == food.flesh or item.entity.form == "peeled"
        is_one_colour |= food.group in ANIMAL_GROUPS and food.shape not in ("shell", "fish")
        if is_one_colour and (cooked or item.entity.form == "peeled"):
            skin = flesh
        elif food.shape in ("shell", "fish"):
            skin = rgb(food.skin)
        else:
            skin = blend(rgb(food.skin), np.minimum(rgb(food.skin), rgb(food.cooked)), 0.6 * cooked)
        return cls(item, food, form, natural(skin), natural(flesh), cooked, TOAST.get(item.entity.doneness, 0.0))

    @property
    def size(self) -> float:
        return self.food.size or 1.5

    @property
    def is_meat(self) -> bool:
        return self.food.group in ANIMAL_GROUPS

    @property
    def is_leafy(self) -> bool:
        return (self.food.group in ("leafy", "herb") or self.food.shape == "leaf") and self.food.shape != "stalk"

    def named(self, *words: str) -> bool:
        return any(word in f"{self.item.name} {self.food.name}" for word in words)

    def cut(self, form: str) -> Self:
        return replace(self, form=form)
