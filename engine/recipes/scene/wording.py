"""Read a setting from a caption, for when there is no ledger or the author has rewritten the caption."""

import re
from dataclasses import replace

from engine.recipes.scene.setting import Setting
from engine.recipes.states.colours import UNKNOWN
from engine.recipes.states.items import Entity, Item, walk
from engine.recipes.states.lexicon import Food, find_foods, find_mixtures, find_vessels, read_state
from engine.recipes.states.lexicon.amounts import find_amounts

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
    "tomato sauce 450": "sauce curry salsa paste jam lasagna pizza",
    "lettuce 200, tomato 120": "salad sandwich wraps rolls",
    "rice 250, cream 120": "risotto",
    "oat 200, milk 200": "porridge granola",
}
_USUAL = {name.replace("-", " "): parts for parts, names in _USUAL_PARTS.items() for name in names.split()}
_COLOURINGS = {
    r"dark brown|chocolate(?! ch[iu])": ("cocoa", 60),
    r"\bred\b": ("tomato paste", 250),
    r"\bgreen\b": ("pesto", 200),
    r"\bpink\b": ("jam", 70),
    r"\byellow\b": ("egg yolk", 15),
}
_SMALL_GROUPS = {"spice": 4, "herb": 8, "leavening": 5, "seed": 15, "oil": 25, "fat": 45}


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
    return replace(setting, items=_nested(items) or setting.items, title=f"{setting.title} {caption}")


def _read_phrase(phrase: str, position: str, have: list[Item]) -> list[Item]:
    facets, foods, mixtures = read_state(phrase), find_foods(phrase), find_mixtures(phrase)
    said = {name: value for name in ("form", "doneness") if (value := getattr(facets, name))}
    said |= {"count": amount.number for amount in find_amounts(phrase) if amount.is_count and amount.number > 1}
    named = [(phrase[found.start : found.end], found.food) for found in foods]
    # "Tomato sauce" is one food, but "cookies" are a mixture even though the lexicon has them as a food too.
    if mixtures and not (named and named[-1][1].group in ("sauce", "liquid", "syrup") and " " in named[-1][0]):
        mixture = mixtures[-1]
        tracked = next((item for item in have if item.mixture == mixture), None)
        flavours = [_food(name, food, "mixed", have) for name, food in named if not find_mixtures(name)]
        parts = [*(tracked.parts if tracked else _usual_parts(mixture.name)), *flavours]
        parts += [_part(*colouring) for words, colouring in _COLOURINGS.items() if re.search(words, phrase)]
        if mixture.name == "scrambled eggs" or (
            mixture.kind in ("shaped", "assembled") and not re.search("raw|unbaked|shaped", phrase)
        ):
            said = {"doneness": tracked.entity.doneness if tracked else "baked"} | said
        entity = tracked.entity if tracked else Entity(mixture.name, "", "")
        return [Item(entity, tuple(parts)).but(position=position, **said)]
    return [_food(name, food, position, have).but(**said) for name, food in named]


def _food(name: str, food: Food, position: str, have: list[Item]) -> Item:
    tracked = next((item for item in have if not item.mixture and (item.food or UNKNOWN).name == food.name), None)
    grams = (
        None if position == "top" else _SMALL_GROUPS.get(food.group, 15 if food.grams < 6 and food.size > 2.5 else 260)
    )
    is_whole_egg = food.group == "egg" and position == "mixed"
    return (tracked or Item(Entity(name, "", "", grams=grams))).but(position="" if is_whole_egg else position)


def _part(name: str, grams: float) -> Item:
    return Item(Entity(name, "", "", position="mixed", grams=grams))


def _usual_parts(mixture: str) -> list[Item]:
    amounts = (part.rpartition(" ") for part in _USUAL.get(mixture, "vegetable 300").split(", "))
    return [_part(name, float(grams)) for name, _, grams in amounts]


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
