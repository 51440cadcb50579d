"""Keep together on the plate what was cooked together. The ledger lists a stir-fry on rice as so many toppings."""

from collections.abc import Sequence

from engine.recipes.states.colours import ANIMAL_GROUPS, stirred_foods
from engine.recipes.states.items import Entity, Item, walk
from engine.recipes.states.ledger import StepState
from engine.recipes.states.lexicon.vessels import PLATES

_STIRRING = ("toss", "stir", "mix", "combine", "fold")
_SIDE_DISH_GRAMS = 80


def plated(items: Sequence[Item], states: Sequence[StepState], vessel: str) -> tuple[Item, ...]:
    """``states`` end with the pictured one."""
    here = states[-1].vessel
    origins = {e.name: e.location for state in states[:-1] for e in state.entities if e.location != here}
    heated = {origins.get(item.name) for item in items if item.is_solid and item.entity.doneness}
    groups: dict[object, list[Item]] = {}
    for item in items:
        position = item.entity.position
        is_cooked = item.entity.doneness not in ("", "chilled")
        origin = origins.get(item.name) or ("cooked" if is_cooked else None)
        is_garnish = position in ("top", "beside") and not is_cooked and (item.is_solid or origin not in heated)
        is_alone = origin in (None, "cutting board") or is_garnish or (item.is_solid and item.mixture)
        groups.setdefault(id(item) if is_alone else (origin, "" if position == "mixed" else position), []).append(item)
    courses = [group for group in groups.values() if _is_course(group)]
    since_plating = " ".join(state.text.lower() for state in states if state.vessel == here)
    if vessel not in PLATES or len(courses) < 2 or any(word in since_plating for word in _STIRRING):
        courses = []
    main = max(courses, key=lambda group: _rank(group, vessel), default=None)
    wholes: dict[int, Item | None] = {}
    for group in groups.values():
        position = group[0].entity.position
        if main is not None and group is not main and any(group is course for course in courses):
            position = "top" if vessel == "serving bowl" or _is_sauce(group) else "beside"
        if position in ("top", "beside") and (vessel in PLATES or vessel == "bowl"):
            wholes |= dict.fromkeys(map(id, group)) | {id(group[0]): _as_one(group, position)}
    kept = [whole for item in items if (whole := wholes.get(id(item), item))]
    return tuple(sorted(kept, key=lambda item: item.entity.position in ("top", "beside")) if courses else kept)


def _is_course(group: Sequence[Item]) -> bool:
    is_ready = any(item.entity.doneness or item.mixture for item in group)
    return is_ready and group[0].entity.position in ("", "mixed") and sum(i.grams for i in group) > _SIDE_DISH_GRAMS


def _grams(group: Sequence[Item], *food_groups: str) -> float:
    return sum(item.grams for item in walk(group) if item.food and not item.mixture and item.food.group in food_groups)


def _rank(group: Sequence[Item], vessel: str) -> tuple[bool, bool, float]:
    """Rice or pasta lines a bowl. On a plate, the meat is the main thing, unless it is a sauce for the pasta."""
    is_starch = _grams(group, "grain", "pasta") > _SIDE_DISH_GRAMS
    is_main = is_starch if vessel == "serving bowl" else _grams(group, *ANIMAL_GROUPS, "tofu") > _SIDE_DISH_GRAMS
    return not _is_sauce(group), is_main, sum(item.grams for item in group)


def _is_sauce(group: Sequence[Item]) -> bool:
    made = {item.mixture.name for item in group if item.mixture}
    runny = sum(item.grams for item, blends in stirred_foods(group) if blends)
    is_mostly_runny = runny > 0.5 * sum(item.grams for item in group) and not _grams(group, "grain", "pasta")
    return is_mostly_runny and not made & {"mash", "puree", "porridge", "scrambled eggs"}


def _as_one(group: Sequence[Item], position: str) -> Item:
    solids = [item for item in group if item.is_solid or item.mixture]
    is_one = len(solids) == 1 and solids[0].grams > (0.9 if _is_sauce(group) else 0.25) * sum(i.grams for i in group)
    if len(group) == 1 or is_one:
        return (solids or group)[0].but(position=position)
    return Item(Entity("mixture", "", "", position=position), tuple(item.but(position="mixed") for item in group))
