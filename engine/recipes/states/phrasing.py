"""How a caption words one item: "four eggs", "golden diced onion", "smooth pale batter"."""

from collections.abc import Sequence

from engine.recipes.states.items import Item, walk

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTED_GROUPS = ("egg",)
_SAVOURY_SOLIDS = ("vegetable", "meat", "poultry", "nut")
_PIECES = ("wedges", "chunks", "strips")
# The forms that can be seen in something that has no pieces.
_SOFT_FORMS = {"cracked", "beaten", "whipped", "creamed", "kneaded", "risen", "rolled", "shaped", "pureed", "mashed"}
_FORM_WORDS = {"rolled": "rolled-out", "spread": "", "juiced": "squeezed", "soaked": "", "cracked": ""}
_MASS_MIXTURES = ("ice cream", "dough", "pastry", "bread")


def listed(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def is_seasoning(item: Item) -> bool:
    """Salt, spices, raising agents, oil and small splashes change a picture little."""
    if item.mixture:
        return item.mixture.name == "spice mix"
    return item.food is not None and (
        item.food.group in ("spice", "leavening", "oil") or (not item.is_solid and item.grams < 12)
    )


def is_liquid(item: Item) -> bool:
    """Whether solid foods can be said to lie in it."""
    if item.mixture:
        return item.mixture.name in ("sauce", "gravy", "broth", "marinade", "syrup", "soup", "dressing")
    if item.food and item.food.group == "oil":
        return item.grams > 150
    return (
        item.food is not None
        and item.food.group in ("liquid", "sauce")
        and item.food.shape == "liquid"
        and item.grams >= 100
    )


def noun_phrase(item: Item, bare: bool = False) -> str:
    """``bare`` leaves out the state, for the second of two foods that share it."""
    if bare:
        return item.name
    entity, group = item.entity, item.food.group if item.food and not item.mixture else ""
    form = entity.form if item.is_solid or entity.form in _SOFT_FORMS else ""
    if item.mixture and item.is_solid and form in (*_SOFT_FORMS, *_PIECES):
        form = "sliced" if form in _PIECES else form if form in ("risen", "shaped") and not entity.doneness else ""
    name = f"{form} of {item.name}" if form in _PIECES else item.name
    adjectives = [_doneness(item, group), "" if form in _PIECES else _FORM_WORDS.get(form, form)]
    if group in _COUNTED_GROUPS and form in ("", "cracked") and entity.count in range(2, 11) and name.endswith("s"):
        adjectives.insert(0, _NUMBERS[int(entity.count or 0) - 2])
    return " ".join([*(word for word in adjectives if word and word[:4] not in item.name), name])


def _doneness(item: Item, group: str) -> str:
    doneness = item.entity.doneness
    if not doneness:
        is_raw = item.mixture and item.is_solid and any(p.food and p.food.group == "flour" for p in walk(item.parts))
        return "uncooked" if is_raw and not any(part.entity.doneness == "baked" for part in walk(item.parts)) else ""
    if doneness in ("simmering", "thickened"):
        return "" if item.is_solid or is_seasoning(item) else doneness
    if doneness == "melted":
        return doneness if group in ("fat", "cheese", "sweet", "sugar") else ""
    if doneness == "hot":
        return doneness if group in ("oil", "liquid") else "melted" if group == "fat" else ""
    if doneness == "chilled":
        return doneness if item.mixture else ""
    if not (item.is_solid or item.mixture):
        return {"fat": "melted", "egg": "cooked"}.get(group, "") if doneness != "frozen" else ""
    if group == "cheese":
        return "melted" if doneness in ("baked", "cooked") else doneness
    if doneness == "softened":
        return "wilted" if group == "leafy" else doneness if group in ("vegetable", "fruit") else ""
    return "" if group == "herb" else "roasted" if doneness == "baked" and group in _SAVOURY_SOLIDS else doneness
