"""Decide which dish an item is. A recipe often bakes "the batter" and names the result only in its title."""

import re

from engine.recipes.scene.dishes.cakes import ROLLED_CAKES
from engine.recipes.scene.dishes.dish import in_group, is_bread
from engine.recipes.scene.dishes.doughs import STICKS
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.setting import Setting
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon import find_mixture
from engine.recipes.states.lexicon.vessels import BAKING_TINS, MIXING_VESSELS

CUT_FROM_A_TIN = ("cake", "cheesecake", "brownies", "bars", "loaf", "bread", "frittata")
SMALL_BAKES = ("cookies", "muffins", "scones", "buns", "swirl rolls", "doughnuts")
PIES = ("pie", "tart", "quiche")
WRAPPED = ("tacos", "wraps", "rolls", "quesadilla", "pizza")
MINCED = ("meatballs", "patties", "meatloaf", "fritters")
GRIDDLED = ("pancakes", "crepes", "waffles", "fritters")
_BAKED_IN = {
    "muffin tin": "muffins",
    "loaf pan": "loaf",
    "waffle iron": "waffles",
    "griddle": "pancakes",
    "skillet": "pancakes",
    "baking sheet": "cookies",
}
_BATTERS_BY_OTHER_NAMES = ("custard", "butter mixture", "egg mixture", "cream mixture", "flour mixture")
_MADE_ON = {
    **dict.fromkeys(("pizza", *PIES), "crust"),
    **dict.fromkeys(("tacos", "wraps", "quesadilla"), "flatbread"),
    **dict.fromkeys(("burger", "sandwich", "rolls"), "buns"),
    "layer cake": "cake",
}
"""A plain dough or batter is only the start of these."""
_STANDS_FOR = {
    "cake": (*CUT_FROM_A_TIN, *SMALL_BAKES, *GRIDDLED, *PIES, "turnovers", "crumble", "meatloaf"),
    "cookies": (*SMALL_BAKES, *MINCED, "balls", "flatbread", "meringue", "dumplings", "turnovers", "bars", "bread"),
    "bars": ("brownies", "cheesecake", "crumble", "cake"),
    "rolls": ("tacos", "wraps", "quesadilla", "buns", "swirl rolls", "dumplings", "turnovers"),
    "wraps": ("tacos", "rolls", "quesadilla", "dumplings", "turnovers"),
    "sandwich": ("burger", "tacos", "wraps", "quesadilla", "pizza", "casserole", "lasagna", "bars"),
    "casserole": ("lasagna", "crumble", "rolls", "frittata", "quiche"),
}
"""Broad names that the ledger falls back on, each with the dishes that a title may know better."""
_AFTER_THE_NAME = re.compile(r"[(|,:!]| [-\u2013] | (?:with|recipe|for|from|in|on)\b")
_PART_OF_A_DISH = re.compile(r"(?:bowl|meat|seasoning|mix|topping|spice|skillet|pasta|dip|cup)s?$")


def titled(setting: Setting) -> str | None:
    """The shaped dish that the title is about: none for "taco soup" or "burrito bowls"."""
    name, gloss = _AFTER_THE_NAME.split(setting.title)[0].strip(), re.search(r"\((.*?)\)", setting.title)
    if _PART_OF_A_DISH.search(name):
        return None
    mixture = find_mixture(name) or (find_mixture(gloss[1]) if gloss else None)
    is_shaped = mixture and (mixture.kind in ("shaped", "assembled") or mixture.name == "meringue")
    return mixture.name if mixture and is_shaped else None


def kind_of(top: Worktop, item: Item) -> str | None:
    if item.mixture is None:
        return None if top.setting.vessel in MIXING_VESSELS else _kind_of_bought(top.setting, item)
    name = item.mixture.name
    if item.is_solid:
        return _kind_of_solid(top.setting, item, name)
    if top.setting.vessel in MIXING_VESSELS:
        return name if name == "dough" else None
    if name == "meringue":
        return name if top.vessel.is_flat else None
    if name == "ice cream":
        return name if top.is_served and top.setting.vessel != "loaf pan" else None
    return _kind_of_soft(top.setting, item, name)


def _kind_of_soft(setting: Setting, item: Item, name: str) -> str | None:
    """A batter, a dough or a mince is a dish once it has been shaped or baked."""
    title, vessel = titled(setting), setting.vessel
    is_baked, is_shaped = item.entity.doneness in TOAST, item.entity.form in ("shaped", "flattened", "sliced", "wedges")
    flour = sum(each.grams for each in item.walk() if in_group(each, "flour"))
    if is_baked and name in _BATTERS_BY_OTHER_NAMES and flour > 0.18 * item.grams and item is setting.items[0]:
        name = "batter"
    if name in ("batter", "dough") and is_baked:
        if re.search(STICKS, setting.title):
            return "dough"
        if title and setting.is_last and item is not setting.items[-1]:
            return title
        return _MADE_ON.get(title or "", title) or _BAKED_IN.get(vessel, "cake" if name == "batter" else "bread")
    if name == "batter":
        return title if title in GRIDDLED and vessel in ("skillet", "griddle", "waffle iron") else None
    if name == "dough":
        if title in SMALL_BAKES and (vessel == "baking sheet" or (is_shaped and vessel not in ("counter", "bowl"))):
            return title
        is_pressed_in = vessel in ("baking dish", "cake pan") and title in ("bars", "cheesecake", *PIES)
        return "crust" if vessel == "pie dish" or is_pressed_in else name
    is_base = name == "crumbs" and item is setting.items[0] and title in ("bars", "cheesecake", *PIES)
    if is_base and vessel in BAKING_TINS:
        return _kind_of_solid(setting, item, "crust")
    if is_shaped and item is setting.items[0] and title in (*MINCED, "balls", "meringue", "cookies"):
        return title
    if name == "meat mixture" and item.entity.form in ("shaped", "flattened"):
        return "patties" if title == "burger" or item.entity.form == "flattened" else "meatballs"
    return None


def _kind_of_solid(setting: Setting, item: Item, name: str) -> str:
    title, words = titled(setting), f"{item.name} {setting.title}"
    is_topped = item is not setting.items[-1] or any(part.entity.position == "top" for part in item.parts)
    is_finished_base = name == "crust" and title in ("bars", "cheesecake") and is_topped and setting.is_last
    if title and (is_finished_base or title in _STANDS_FOR.get(item.name, ())):
        name = title
    if name == "balls" and re.search("falafel|arancini|sausage", words):
        return "meatballs"
    has_milk = any(part.name.endswith("milk") and part.grams > 100 for part in item.walk())
    if name == "cookies" and title in (None, "cookies") and "biscuit" in words and has_milk:  # An American biscuit.
        return "scones"
    if name in ("bread", "flatbread") and "focaccia" in words:
        return "bread"
    if name == "flatbread" and setting.vessel == "counter" and not item.entity.doneness:
        return "dough"
    if name in ("swirl rolls", "rolls") and re.search(ROLLED_CAKES, words):
        return "cake"
    return "bars" if name == "bread" and "corn" in words else name


def _kind_of_bought(setting: Setting, item: Item) -> str | None:
    """Bought pastry is a dough or a crust, and bought bread is a dish once it holds something."""
    if not is_bread(item) or item.food is None or item.entity.position == "beside":
        return None
    title, items = titled(setting), setting.items
    is_filled = any(part.entity.position == "inside" for part in item.parts)
    is_topped = item is items[0] and any(each.entity.position == "top" and each.grams > 50 for each in items[1:])
    if item.food.group == "pastry":
        if title in (*PIES, "pizza", "turnovers", "dumplings", "rolls") and (is_filled or is_topped):
            return title
        if item is not items[0] or "wrapper" in item.food.name:
            return None
        if setting.vessel in ("pie dish", "cake pan"):
            return "crust"
        return "dough" if item.food.shape == "round" else None
    is_flat = item.food.shape == "flatbread"
    if title in (WRAPPED if is_flat else ("sandwich", "burger")) and (is_filled or is_topped):
        return title
    return ("wraps" if is_flat else "sandwich") if is_filled else None
