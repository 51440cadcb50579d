"""Decide which dish an item is. A recipe often bakes "the batter" and names the result only in its title."""

import re

from engine.recipes.scene.dishes.cakes import ROLLED_CAKES
from engine.recipes.scene.dishes.dish import is_bread
from engine.recipes.scene.dishes.doughs import STICKS
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon import find_mixtures

_BAKED_IN = {
    "muffin tin": "muffins",
    "loaf pan": "loaf",
    "waffle iron": "waffles",
    "griddle": "pancakes",
    "skillet": "pancakes",
    "baking sheet": "cookies",
}
_MADE_ON = {
    **dict.fromkeys(("pizza", "pie", "tart", "quiche"), "crust"),
    **dict.fromkeys(("tacos", "wraps", "quesadilla"), "flatbread"),
    **dict.fromkeys(("burger", "sandwich", "rolls"), "buns"),
    "layer cake": "cake",
}
"""A plain dough or batter is only the start of these."""
_TINS = ("baking dish", "cake pan", "loaf pan", "muffin tin", "pie dish")
_WRAPPED = ("tacos", "wraps", "rolls", "quesadilla", "pizza")
_SET = ("cake", "cheesecake", "brownies", "bars", "loaf", "muffins", "cookies", "balls")
_BECOMES = {
    "batter": (*_SET, "layer cake", "pancakes", "waffles", "crepes", "fritters", "doughnuts"),
    "butter mixture": _SET,
    "flour mixture": (*_SET, "bread", "scones"),
    "cream mixture": ("cheesecake", "pie", "tart"),
    "egg mixture": ("frittata", "quiche", "omelette", "casserole"),
    "custard": ("pie", "tart", "quiche"),
    "meat mixture": ("meatloaf", "meatballs", "patties"),
    "mixture": (*_SET, "casserole", "lasagna", "crumble", "frittata", "fritters", "patties", "meatballs", "meatloaf"),
}
"""The dishes that a mixture may have turned into by the last step, though no step has said so."""
_MIXING_VESSELS = ("blender", "food processor", "jug", "shaker", "bag", "mortar")


def titled(top: Worktop) -> str | None:
    """The shaped dish that the title names."""
    head = top.setting.title.split(" with ")[0]
    named = [mixture.name for mixture in find_mixtures(head) if mixture.kind in ("shaped", "assembled")]
    return named[-1] if named else None


def kind_of(top: Worktop, item: Item) -> str | None:
    vessel = top.setting.vessel
    if vessel in _MIXING_VESSELS and not (item.mixture and (item.is_solid or item.mixture.name == "dough")):
        return None
    if item.mixture is None:
        return _kind_of_bought(top, item)
    name, title = item.mixture.name, titled(top)
    is_baked = item.entity.doneness in TOAST
    if name in ("batter", "dough") and is_baked and re.search(STICKS, top.setting.title):
        return "dough"
    if name in ("batter", "dough") and is_baked:
        return _MADE_ON.get(title or "", title) or _BAKED_IN.get(vessel, "cake" if name == "batter" else "bread")
    if name == "batter" and vessel in ("skillet", "griddle") and title in ("pancakes", "crepes", "fritters"):
        return title
    if name == "dough":
        return "crust" if vessel == "pie dish" else name
    if name == "meringue":
        return name if top.vessel.is_flat else None
    if name == "ice cream":
        return name if top.is_served and vessel != "loaf pan" else None
    if not item.is_solid:
        is_main = item is top.setting.items[0] and item.grams > 0.5 * sum(each.grams for each in top.setting.items)
        is_done = top.setting.is_last and is_main and (vessel in _TINS or top.vessel.is_flat)
        return title if is_done and title in _BECOMES.get(name, ()) else None
    words = f"{item.name} {top.setting.title}"
    if name in ("bread", "flatbread") and "focaccia" in words:
        return "bread"
    if name == "flatbread" and vessel == "counter" and not item.entity.doneness:
        return "dough"
    if name in ("swirl rolls", "rolls") and re.search(ROLLED_CAKES, words):
        return "cake"
    if name == "bread" and "corn" in words:
        return "bars"
    return name


def _kind_of_bought(top: Worktop, item: Item) -> str | None:
    """Bought pastry is a dough or a crust, and bought bread is a dish once it holds something."""
    if not is_bread(item) or item.food is None or item.entity.position == "beside":
        return None
    title, items = titled(top), top.setting.items
    is_filled = any(part.entity.position == "inside" for part in item.parts)
    is_topped = item is items[0] and any(each.entity.position == "top" and each.grams > 50 for each in items[1:])
    if item.food.group == "pastry":
        if title in ("pizza", "tart", "quiche", "pie", "turnovers", "dumplings", "rolls") and (is_filled or is_topped):
            return title
        if item is not items[0] or "wrapper" in item.food.name:
            return None
        if top.setting.vessel in ("pie dish", "cake pan"):
            return "crust"
        return "dough" if item.food.shape == "round" else None
    is_last_step = top.setting.is_last and len(items) > 1
    if item.food.shape == "flatbread" and (is_filled or is_topped or is_last_step):
        return title if title in _WRAPPED else "wraps" if is_filled else None
    if title in ("sandwich", "burger") and (is_filled or is_topped or is_last_step):
        return title
    return "sandwich" if is_filled else None
