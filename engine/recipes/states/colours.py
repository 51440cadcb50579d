"""The colour of a food or a mixture, and a plain word for it. Captions and pictures share these, so they agree."""

import colorsys
from collections.abc import Iterable, Iterator

from engine.recipes.states.items import Item
from engine.recipes.states.lexicon import Food

type Colour = tuple[float, ...]
"""Linear RGB, from 0 to 1."""

GAMMA = 2.2
UNKNOWN = Food("", (), "other", "round", "chopped", 3, 60, "#c29a5e", "#dcbf8a", "#bd8c4c", 0.3, 0.6, False)
"""Stands in for a food that the lexicon lacks."""

HUE_EXPONENT, LIGHTNESS_EXPONENT = 0.05, -0.4
"""Of the power means that mix colours. Set by eye, so that an egg leaves a dough pale but cocoa darkens it."""
BLEEDING = 0.12
"""The share of a cooked piece's colour that runs into the liquid around it."""
_COOKED = {"hot": 0.3, "melted": 0.5, "softened": 0.6, "simmering": 0.75, "cooked": 0.85, "thickened": 0.9}
_COOKED |= {"baked": 1.0, "golden": 1.0, "browned": 1.0, "charred": 1.0}
ANIMAL_GROUPS = ("meat", "poultry", "fish", "shellfish")
_SMOOTH_FORMS = ("pureed", "mashed", "juiced", "melted", "creamed", "whipped", "beaten")
_BLENDED_MIXTURES = ("smoothie", "puree", "paste", "ganache", "mash", "jam", "caramel", "roux")
_BUILT_ON_CHOCOLATE = ("brownies", "mousse", "frosting", "glaze", "custard", "drink", "sauce")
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
    if food.group == "egg" and item.entity.form in ("peeled", "halved", "sliced", "chopped", "diced", "wedges"):
        return False
    if food.dissolves or food.shape in ("liquid", "paste") or item.entity.form in _SMOOTH_FORMS:
        return True
    if (item.entity.form or food.form) == "juiced" or (item.entity.form == "ground" and food.group != "meat"):
        return food.group not in ANIMAL_GROUPS
    if food.group == "sweet" and food.shape == "block" and made in _BUILT_ON_CHOCOLATE:
        return True
    if food.name == "tomato" and (
        item.entity.doneness == "thickened" or (made in _STEWED and cooked_share(item) > 0.7)
    ):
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
    is_dry = bool(whole and whole.mixture and whole.mixture.name in _DRY_MIXTURES)
    is_dry |= all(item.food and item.food.shape in ("powder", "crystal") for item, blends in foods if blends)
    has_flour = any(item.food and item.food.group == "flour" for item, _ in foods)
    weighted = []
    for item, blends in foods:
        food = item.food or UNKNOWN
        runs = BLEEDING * cooked_share(item) if food.group not in ("sweet", "nut", "seed", "herb") else 0
        weight = item.grams * max(food.tint, 0.1) * (1 if blends else runs + 1e-4)
        weight *= 3 if blends and food.group in ("leafy", "herb") else 1  # Blended leaves dye whatever they are in.
        weight *= 0.4 if food.group == "egg" and has_flour else 1
        # Cocoa and spices darken when wet, but flour and sugar brown only on a baked crust.
        darkens = food.shape == "powder" and food.tint > 4 and not is_dry
        is_pale = food.group in ("flour", "sugar", "fat", "egg", "dairy", "cheese")
        is_pale |= blends and min(linear(food.flesh)) > 0.35  # Potatoes and the like boil without browning.
        share = 1 if darkens else 0.2 * cooked_share(item) if is_pale else cooked_share(item)
        weighted.append((weight**0.9 if is_dry else weight, colour_of(item) if item.mixture else _flesh(food, share)))
    total = sum(weight for weight, _ in weighted)
    if not total:
        return linear(UNKNOWN.flesh)

    def mean(channel: int, exponent: float) -> float:
        return (sum(weight * max(colour[channel], 0.004) ** exponent for weight, colour in weighted) / total) ** (
            1 / exponent
        )

    hue = [mean(channel, HUE_EXPONENT) for channel in range(3)]
    brightest = hue.index(max(hue))
    darkening = 1 if is_dry else mean(brightest, LIGHTNESS_EXPONENT) / hue[brightest]
    # What darkens a mixture also deepens its hue: a chocolate batter is brown, and not grey.
    depths = (1 + strength * (1 - darkening) ** 2 for strength in (2.2, 3.0, 1.8))
    return tuple(max(hue) * darkening * (level / max(hue)) ** depth for level, depth in zip(hue, depths, strict=True))


def colour_of(item: Item) -> Colour:
    """Of a food's cut face, or of a mixture's inside, before any crust browns."""
    if item.mixture:
        return mixed_colour(body_of(item), item)
    return _flesh(item.food or UNKNOWN, cooked_share(item))


def _flesh(food: Food, cooked: float) -> Colour:
    return tuple(
        raw ** (1 - cooked) * done**cooked for raw, done in zip(linear(food.flesh), linear(food.cooked), strict=True)
    )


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
