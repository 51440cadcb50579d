"""The colour of a food or a mixture, and a plain word for it. Captions and pictures share these, so they agree."""

import colorsys
from collections.abc import Iterable, Iterator

from engine.recipes.states.items import Item
from engine.recipes.states.lexicon import Food, find_foods

type Colour = tuple[float, ...]
"""Linear RGB, from 0 to 1."""

GAMMA = 2.2
UNKNOWN = Food("", (), "other", "round", "chopped", 3, 60, "#c29a5e", "#dcbf8a", "#bd8c4c", 0.3, 0.6, False)
"""Stands in for a food that the lexicon lacks."""

HUE_EXPONENT, LIGHTNESS_EXPONENT, DRY_EXPONENT = 0.05, -0.4, 0.3
"""Of the power means that mix colours. Set by eye, so that an egg leaves a dough pale but cocoa darkens it."""
BLEEDING = 0.12
"""The share of a cooked piece's colour that runs into the liquid around it."""
_COOKED = {"hot": 0.3, "melted": 0.5, "softened": 0.6, "simmering": 0.75, "cooked": 0.85, "thickened": 0.9}
_COOKED |= {"baked": 1.0, "golden": 1.0, "browned": 1.0, "charred": 1.0}
ANIMAL_GROUPS = ("meat", "poultry", "fish", "shellfish")
_SMOOTH_FORMS = ("pureed", "mashed", "juiced", "melted", "creamed", "whipped", "beaten")
_BLENDED_MIXTURES = ("smoothie", "puree", "paste", "ganache", "mash", "jam", "caramel", "roux")
_BUILT_ON_CHOCOLATE = ("brownies", "mousse", "frosting", "glaze", "custard", "drink", "sauce")
_WHEN_BEATEN = {"egg": 0.4, "egg yolk": 0.5, "sugar": 3}
"""In baking, sugar beats in air, which makes eggs and butter paler."""
_STEWED = ("sauce", "curry", "stew", "soup", "gravy")
_DRY_MIXTURES = ("flour mixture", "spice mix", "crumbs", "granola")


def linear(code: str) -> Colour:
    return tuple((level / 255) ** GAMMA for level in bytes.fromhex(code.removeprefix("#")))


def cooked_share(item: Item) -> float:
    """From 0 for raw to 1. Meat changes colour as soon as it is heated."""
    share = _COOKED.get(item.entity.doneness, 0.0)
    return 1.0 if share and item.food and item.food.group in ANIMAL_GROUPS else share


def blends_in(item: Item, whole: Item | None = None) -> bool:
    """Whether a single food loses its pieces when it is stirred into ``whole``."""
    food, made = item.food or UNKNOWN, whole.mixture.name if whole and whole.mixture else ""
    if item.food is None and whole and whole.mixture and whole.mixture.kind in ("smooth", "shaped"):
        return not item.entity.form
    if food.group == "egg" and item.entity.form in ("peeled", "halved", "sliced", "chopped", "diced", "wedges"):
        return False
    if food.dissolves or food.shape in ("liquid", "paste") or item.entity.form in _SMOOTH_FORMS:
        return True
    if (item.entity.form or food.form) == "juiced" or (item.entity.form == "ground" and food.group != "meat"):
        return food.group not in ANIMAL_GROUPS
    if food.group == "sweet" and food.shape == "block" and made in _BUILT_ON_CHOCOLATE:
        return True
    if food.name == "tomato" and item.entity.form not in ("halved", "sliced", "wedges"):
        is_stewed = made in _STEWED or item.grams > 350 or item.entity.doneness == "thickened"
        if item.entity.form == "crumbled" or (is_stewed and cooked_share(item) > 0.7):
            return True
    if food.name.endswith("ice cream") or food.name.endswith("dough"):
        return item.entity.position == "mixed"
    if food.group == "cheese" and item.entity.position == "mixed" and cooked_share(item):
        return (item.entity.form or food.form) in ("shredded", "grated")
    if item.entity.doneness == "melted":
        return food.group in ("sweet", "cheese")
    return made in _BLENDED_MIXTURES or bool(whole and whole.entity.form in ("pureed", "mashed", "ground"))


def stirred_foods(items: Iterable[Item], whole: Item | None = None) -> Iterator[tuple[Item, bool]]:
    """Each food or solid dish within ``items``, and whether it blends in. Layers on a mixture are left out."""
    for item in items:
        if item.mixture and not item.is_solid:
            yield from stirred_foods(body_of(item), item)
        else:
            yield item, not item.mixture and blends_in(item, whole)


def body_of(mixture: Item) -> list[Item]:
    """Its parts, without what lies on it, in it or beside it."""
    return [part for part in mixture.parts if part.entity.position in ("mixed", "")] or list(mixture.parts)


def mixed_colour(items: Iterable[Item], whole: Item | None = None) -> Colour:
    """Of the foods stirred together, by their weight and their tint."""
    foods = list(stirred_foods(items, whole))
    mass = [item.food for item, blends in foods if blends and item.food]
    is_dry = all(food.shape in ("powder", "crystal") for food in mass)
    is_dry |= bool(whole and whole.mixture and whole.mixture.name in _DRY_MIXTURES)
    groups = {item.food.group for item, blends in foods if blends and item.food and item.grams > 50}
    is_baking = "flour" in groups or ("sugar" in groups and bool(groups & {"fat", "egg"}))
    pigments = [_pigment(item, blends, is_dry, is_baking) for item, blends in foods]
    total = sum(weight for weight, _ in pigments)
    if not total:
        return linear(UNKNOWN.flesh)

    def mean(channel: int, exponent: float) -> float:
        powers = sum(weight * max(colour[channel], 0.004) ** exponent for weight, colour in pigments)
        return (powers / total) ** (1 / exponent)

    if is_dry:
        return tuple(mean(channel, DRY_EXPONENT) for channel in range(3))
    hue = [mean(channel, HUE_EXPONENT) for channel in range(3)]
    darkening = mean(hue.index(max(hue)), LIGHTNESS_EXPONENT) / max(hue)
    # What darkens a mixture also deepens its hue: a chocolate batter is brown, and not grey.
    depths = (1 + strength * (1 - darkening) ** 2 for strength in (2.2, 3.0, 1.8))
    return tuple(max(hue) * darkening * (level / max(hue)) ** depth for level, depth in zip(hue, depths, strict=True))


def _pigment(item: Item, blends: bool, is_dry: bool, is_baking: bool) -> tuple[float, Colour]:
    """How much one food counts in a mixture's colour, and the colour that it brings."""
    food, cooked = item.food or UNKNOWN, cooked_share(item)
    weight = item.grams * max(food.tint, 0.1)
    if not blends:
        bleeds = not is_baking and food.group not in ("sweet", "nut", "seed", "herb", "leafy")
        bleeds &= linear(food.cooked)[0] > linear(food.cooked)[1]  # Greens keep their colour to themselves.
        return weight * (BLEEDING * cooked * bleeds + 1e-4), colour_of(item)
    if is_dry:
        return weight * (0.4 if food.group == "spice" else 1), _flesh(item, 0)
    weight *= _WHEN_BEATEN.get(food.name, 1) if is_baking else 3 if food.group in ("leafy", "herb") else 1
    if food.shape == "powder" and food.tint > 4:  # Cocoa and spices darken when wet.
        return weight, _flesh(item, 1)
    # Pale foods boil without browning. They brown only on a crust, which the painter adds.
    is_pale = food.group in ("flour", "sugar", "fat", "egg", "dairy", "cheese") or min(linear(food.flesh)) > 0.35
    return weight, _flesh(item, cooked * (0.2 if is_pale else 1))


def colour_of(item: Item) -> Colour:
    """Of a food's cut face, or of a mixture's inside, before any crust browns."""
    if item.mixture:
        return mixed_colour(body_of(item), item)
    return _flesh(item, cooked_share(item))


def _flesh(item: Item, cooked: float) -> Colour:
    food = item.food or UNKNOWN
    colour = _between(linear(food.flesh), linear(food.cooked), cooked)
    if food.shape in ("paste", "liquid", "powder", "loaf") or food.group == "dairy":
        # "Chocolate pudding" and "strawberry yogurt" take the colour of their flavour.
        flavours = [found.food for found in find_foods(item.name)[:-1] if found.food.group in ("sweet", "fruit")]
        if flavours and flavours[0].tint >= 3:
            return _between(colour, linear(flavours[0].cooked), 0.7 if flavours[0].group == "sweet" else 0.4)
    return colour


def _between(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(a ** (1 - share) * b**share for a, b in zip(first, second, strict=True))


def colour_word(item: Item) -> str:
    """Such as "pale yellow" or "dark brown". Empty for a mixture of pieces alone, which has no one colour."""
    if item.mixture and not any(blends for _, blends in stirred_foods(body_of(item), item)):
        return ""
    hue, saturation, value = colorsys.rgb_to_hsv(*(level ** (1 / GAMMA) for level in colour_of(item)))
    hue *= 360
    if saturation < 0.12:
        return "white" if value > 0.85 else "grey" if value > 0.3 else "black"
    if 68 <= hue < 175:
        return "pale green" if saturation < 0.35 else "dark green" if value < 0.42 else "green"
    if 175 <= hue < 335:
        return "blue" if hue < 250 else "pink" if value > 0.75 and hue > 300 else "purple"
    if value < 0.45:
        return "dark red" if hue >= 335 else "dark brown"
    if hue < 14 or hue >= 335:
        return "pink" if saturation < 0.58 else "red"
    if value < 0.7:
        return "reddish brown" if hue < 20 else "brown" if hue < 52 else "olive green"
    if saturation < 0.24:
        return "cream-coloured"
    if hue < 36:
        return "orange" if saturation > 0.62 else "pink" if hue < 20 else "light brown"
    return "pale yellow" if saturation < 0.48 else "golden" if hue < 42 else "yellow"
