"""Gather what is in the last vessel into the dish of the title, where no step has said that it became one."""

from engine.recipes.scene.dishes import kinds
from engine.recipes.scene.dishes.dish import in_group, is_bread
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Entity, Item, walk
from engine.recipes.states.lexicon.vessels import MIXING_VESSELS

_ON_BREAD = (*kinds.WRAPPED, *kinds.PIES, "sandwich", "burger", "dumplings", "turnovers")
_OF_FLOUR = (*kinds.CUT_FROM_A_TIN, *kinds.SMALL_BAKES, *kinds.GRIDDLED, "layer cake", "flatbread")
_LAYERED = ("casserole", "lasagna", "crumble")
"""All that is in their dish is part of them, even what went in before they were named."""
_OF_ANYTHING = (*_LAYERED, "balls", "bars", "cheesecake", "skewers", "fritters")
_OF_EGG = ("frittata", "omelette", "quiche", "meringue")
_NOT_FOR_SERVING = (*MIXING_VESSELS, "saucepan", "pot", "small bowl", "jar", "glass", "mug", "colander")


def _is_batter(item: Item) -> bool:
    return bool(item.mixture and item.mixture.name in ("batter", "dough"))


def _can_make(kind: str, items: list[Item], vessel: str) -> bool:
    if kind in ("balls", *kinds.MINCED) and any(map(is_bread, items)):  # They are served in it.
        return False
    within = list(walk(items))
    has_flour = any(_is_batter(item) or (in_group(item, "flour") and item.grams > 50) for item in within)
    return (
        kind in _OF_ANYTHING
        or (kind in _OF_FLOUR and has_flour)
        or (kind in _ON_BREAD and any(map(is_bread, within)))
        or (kind in (*kinds.PIES, "dumplings", "turnovers", "pizza") and (has_flour or vessel == "pie dish"))
        or (kind in _OF_EGG and any(in_group(item, "egg") for item in within))
        or (kind in kinds.MINCED and any(item.food and item.food.shape == "mince" for item in within))
    )


def gathered(top: Worktop) -> tuple[Item, list[Item]] | None:
    """The dish and what lies on it. None unless this is the last step and the vessel holds the makings of it."""
    setting = top.setting
    kind = kinds.titled(setting) if setting.is_last and setting.vessel not in _NOT_FOR_SERVING else None
    items = [item for item in setting.items if item.entity.position != "beside"]
    is_named = any(item.mixture and kinds.kind_of(top, item) not in (None, "dough") for item in items)
    is_named &= kind not in _LAYERED or any(item.mixture and item.is_solid for item in items[:1])
    if kind is None or is_named or not items or not _can_make(kind, items, setting.vessel):
        return None
    body: list[Item] = []
    later, heaviest = [], max(items, key=lambda item: item.grams)
    for item in items:
        if item.mixture and not is_bread(item) and any(map(is_bread, item.parts)):
            body += item.parts
        elif item.entity.position != "top" or item is heaviest or is_bread(item) or _is_batter(item):
            body.append(item.but(position="mixed"))
        else:
            later.append(item)
    cooked = [item.entity.doneness for item in (*items, *body) if item.entity.doneness in (*TOAST, "cooked")]
    entity = Entity(kind, "", "", form=heaviest.entity.form, doneness=cooked[0] if cooked else "")
    return Item(entity, tuple(body)), later
