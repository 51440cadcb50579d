"""Decide which dish an item is. A recipe often bakes "the batter" and names the result only in its title."""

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
_MIXING_VESSELS = ("blender", "food processor", "jug", "shaker", "bag", "mortar")


def titled(top: Worktop) -> str | None:
    """The shaped dish that the title names."""
    named = [mixture.name for mixture in find_mixtures(top.setting.title) if mixture.kind in ("shaped", "assembled")]
    return named[-1] if named else None


def kind_of(top: Worktop, item: Item) -> str | None:
    if item.mixture is None:
        return None
    name, vessel = item.mixture.name, top.setting.vessel
    is_baked = item.entity.doneness in TOAST
    if name in ("batter", "dough") and is_baked:
        return titled(top) or _BAKED_IN.get(vessel, "cake" if name == "batter" else "bread")
    if name == "dough":
        return "crust" if vessel == "pie dish" else name
    if name == "meringue":
        return name if top.vessel.is_flat else None
    if name == "ice cream":
        return name if top.is_served and top.setting.vessel not in ("loaf pan", *_MIXING_VESSELS) else None
    if not item.is_solid or vessel in _MIXING_VESSELS:
        return None
    words = f"{item.name} {top.setting.title}"
    if name in ("bread", "flatbread") and "focaccia" in words:
        return "bread"
    if name == "bread" and "corn" in words:
        return "bars"
    return name
