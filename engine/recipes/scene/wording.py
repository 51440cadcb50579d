"""Read a setting from a caption, for when there is no ledger or the author has rewritten the caption."""

import re
from dataclasses import replace

from engine.recipes.scene.setting import Setting
from engine.recipes.states.colours import ANIMAL_GROUPS, blends_in
from engine.recipes.states.items import Entity, Item, walk
from engine.recipes.states.lexicon import Food, Mixture, find_foods, find_mixtures, find_vessels, read_state
from engine.recipes.states.lexicon.amounts import find_amounts
from engine.recipes.states.lexicon.vessels import FLAT_PLATES, PANS, POTS

LONGEST_CAPTION = 600
"""Characters. The rest is not read."""
_JOINS = {
    "top": r"(?:topped|sprinkled|drizzled|garnished|dusted|finished|frosted|spread) with|under",
    "coating": r"(?:coated|rubbed|seasoned|brushed|marinating|dredged) (?:in|with)",
    "inside": r"(?:filled|stuffed) with",
    "beside": r"served with|beside|alongside",
}
_BREAK = re.compile(rf"\b({'|'.join(_JOINS.values())}|and|with|in|into|on|over|to)\b|[,;.:]")
# What a mixture is taken to be made of, where the caption does not say.
_USUAL_PARTS = {
    "flour 250, butter 110, sugar 100, egg 60": "dough cookies scones crust crumbs bars balls turnovers",
    "apple 600, sugar 80": "crumble tart pie",
    "flour 200, milk 240, egg 100, butter 40": "batter pancakes crepes waffles doughnuts fritters",
    "flour 250, sugar 200, egg 150, butter 150": "muffins cake loaf layer-cake",
    "flour 450, water 300": "bread buns swirl-rolls flatbread dumplings",
    "flour 250": "flour-mixture",
    "paprika 12, cumin 8": "spice-mix",
    "egg 220, milk 40": "egg-mixture omelette frittata scrambled-eggs quiche custard",
    "cream 350, sugar 80": "cream-mixture frosting whipped-cream meringue ice-cream mousse parfait smoothie",
    "cream cheese 450": "cheesecake dip",
    "butter 150, sugar 150": "butter-mixture roux",
    "chocolate 250, cream 150": "ganache brownies",
    "ground beef 500": "meat-mixture meatballs meatloaf patties filling burger tacos",
    "potato 700, butter 50": "mash puree casserole",
    "brown sugar 150, butter 60": "caramel glaze syrup",
    "oil 70, mustard 15": "dressing marinade",
    "stock 800": "broth soup drink",
    "beef stock 450, flour 30": "gravy stew",
    "tomato sauce 450": "salsa lasagna pizza",
    "sauce 250, stock 150": "sauce paste",
    "coconut milk 400, curry powder 20": "curry",
    "jam 400": "jam",
    "lettuce 200, tomato 120": "salad sandwich wraps rolls",
    "rice 250, cream 120": "risotto",
    "oat 200, milk 200": "porridge granola",
}
_USUAL = {name.replace("-", " "): parts for parts, names in _USUAL_PARTS.items() for name in names.split()}
# A colour word adds the first of these to a dough or a batter, and makes any other mixture of the second.
_COLOURS = {
    r"dark brown|chocolate(?! ch[iu])": ("cocoa 60", "chocolate sauce 400"),
    r"\b(red|tomato)\b": ("tomato paste 120", "tomato sauce 500"),
    r"\bgreen\b": ("matcha 15", "pesto 200, stock 300"),
    r"\borange\b": ("pumpkin puree 300", "pumpkin puree 300, stock 200"),
    r"\bpink\b": ("jam 70", "cream 400, jam 60"),
    r"\byellow\b": ("egg yolk 15", "cream 400, egg yolk 70"),
    r"\b(white|ivory|creamy|cream-coloured)\b": ("milk 10", "cream 500"),
}
_SMALL_GROUPS = {"spice": 4, "herb": 8, "leavening": 5, "seed": 15, "oil": 25, "fat": 45, "liquid": 500}


def setting_from_words(caption: str, known: Setting | None = None) -> Setting:
    """``known`` is what the ledger says. It supplies the amounts, the parts of mixtures and a missing vessel."""
    caption = caption[:LONGEST_CAPTION].lower()
    have = list(walk(known.items)) if known else []
    items: list[Item] = []
    position = "mixed"
    pieces = _BREAK.split(caption)
    for join, phrase in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        position = next((name for name, words in _JOINS.items() if re.fullmatch(words, join or "")), position)
        items += _read_phrase(phrase, position, have)
    vessels = find_vessels(caption)
    setting = known or Setting("plate" if any(item.is_solid and item.mixture for item in items) else "bowl", ())
    setting = replace(setting, vessel=vessels[-1].name if vessels else setting.vessel, repeats=0)
    is_hot = setting.vessel in (*POTS, *PANS, *FLAT_PLATES) and not re.search(r"\b(raw|beaten|uncooked)\b", caption)
    if is_hot and not known and not any(item.entity.doneness for item in items):
        items = [
            item.but(doneness="cooked") if item.food and item.food.group in ANIMAL_GROUPS else item for item in items
        ]
    return replace(setting, items=_nested(items) or setting.items, title=f"{caption}, {setting.title}")


def _read_phrase(phrase: str, position: str, have: list[Item]) -> list[Item]:
    facets, mixtures = read_state(phrase), find_mixtures(phrase)
    counts = [amount.number for amount in find_amounts(phrase) if amount.is_count]
    stated = {"form": facets.form, "doneness": facets.doneness, "count": counts[0] if counts else None}
    said = {facet: value for facet, value in stated.items() if value}
    named = [(phrase[found.start : found.end], found.food) for found in find_foods(phrase)]
    # "Soy sauce" is one food, but "cookies" are a mixture even though the lexicon has them as a food too.
    is_bottled = named and named[-1][1].group in ("sauce", "liquid", "syrup") and " " in named[-1][0]
    if not mixtures or is_bottled:
        return [_food(name, food, position, have).but(**said) for name, food in named]
    flavours = [_food(name, food, "mixed", have) for name, food in named if not find_mixtures(name)]
    return [_mixture(mixtures[-1], phrase, flavours, have).but(position=position, **said)]


def _mixture(mixture: Mixture, phrase: str, flavours: list[Item], have: list[Item]) -> Item:
    tracked = next((item for item in have if item.mixture == mixture), None)
    parts = list(tracked.parts) if tracked else _parts(_USUAL.get(mixture.name, "vegetable 300"))
    is_firm = mixture.kind in ("shaped", "assembled")
    if colour := next((recipe for words, recipe in _COLOURS.items() if re.search(words, phrase)), None):
        is_floury = is_firm or any(part.food and part.food.group == "flour" and part.grams > 100 for part in parts)
        pieces = [part for part in parts if not blends_in(part)]
        parts = [*parts, *_parts(colour[0])] if is_floury else [*pieces, *_parts(colour[1])]
        flavours = [flavour for flavour in flavours if flavour.name not in ("chocolate", "tomato", "orange")]
    is_done = mixture.name == "scrambled eggs" or (is_firm and not re.search("raw|unbaked|shaped", phrase))
    entity = tracked.entity if tracked else Entity(mixture.name, "", "", doneness="baked" if is_done else "")
    return Item(entity, (*parts, *flavours))


def _food(name: str, food: Food, position: str, have: list[Item]) -> Item:
    tracked = next((item for item in have if not item.mixture and item.food == food), None)
    is_plural = name.endswith("s") and food.grams > 40
    grams = _SMALL_GROUPS.get(food.group) or (2 * food.grams if food.shape in ("clove", "chilli", "stalk") else 260)
    grams = max(grams, 3 * food.grams) if is_plural else grams
    fresh = Item(Entity(name, "", "", grams=None if position == "top" else grams))
    return (tracked or fresh).but(position="" if food.group == "egg" and position == "mixed" else position)


def _parts(amounts: str) -> list[Item]:
    pairs = (part.rpartition(" ") for part in amounts.split(", "))
    return [Item(Entity(name, "", "", position="mixed", grams=float(grams))) for name, _, grams in pairs]


def _nested(items: list[Item]) -> tuple[Item, ...]:
    """Foods join the first mixture, and coatings the first food. What is cooked together is equally done."""
    if not items:
        return ()
    host = next((item for item in items if item.mixture and item.entity.position == "mixed"), None)
    joining = ("mixed", "coating", "inside") if host else ("coating", "inside")
    host = host or items[0]
    parts = [item for item in items if item is not host and item.entity.position in joining]
    doneness = next((item.entity.doneness for item in items if item.entity.doneness), "")
    own = {part.name: part for part in (*host.parts, *parts)}
    whole = Item(
        host.entity, tuple(part if part.entity.doneness else part.but(doneness=doneness) for part in own.values())
    )
    rest = [item for item in items if item is not host and item not in parts]
    together = [whole, *rest]
    return tuple(i if i.entity.doneness or i.entity.position != "mixed" else i.but(doneness=doneness) for i in together)
