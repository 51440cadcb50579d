"""How a caption words one item: "four eggs", "golden diced onion", "pale yellow batter"."""

from collections.abc import Sequence

from engine.recipes.states.colours import colour_word
from engine.recipes.states.items import Item, walk

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ROASTED_GROUPS = ("vegetable", "meat", "poultry", "nut")
_PIECES = ("wedges", "chunks", "strips")
_CUTS = {"peeled", "halved", "sliced", "diced", "chopped", "minced", "shredded", "grated", "crumbled", "mashed"}
_CUTS |= {"pureed", "ground", "flattened", "drained", *_PIECES}
# What can be seen to have been done to a food with no pieces, by its group, and to a soft mixture.
_WORKED = {"egg": ("beaten", "whipped"), "fat": ("creamed", "diced"), "dairy": ("whipped",), "liquid": ("whipped",)}
_WORKED |= {"pastry": ("rolled",), "cheese": ("beaten",)}
_WORKED_MIXTURE = ("whipped", "kneaded", "risen", "rolled", "shaped", "pureed", "mashed", "flattened", "sliced")
_FORM_WORDS = {"rolled": "rolled-out", "pureed": "puréed"}
_COLOURED = ("batter", "dough", "sauce", "paste", "puree", "smoothie", "drink", "frosting", "soup")
_BROWNED = ("golden", "browned", "charred", "baked")
_BATHS = ("sauce", "gravy", "broth", "marinade", "syrup", "soup", "dressing")


def listed(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def is_seasoning(item: Item) -> bool:
    """Salt, spices, raising agents, oil and small splashes change a picture little."""
    if item.mixture:
        return item.mixture.name == "spice mix"
    is_splash = not item.is_solid and item.grams < 12
    return item.food is not None and (item.food.group in ("spice", "leavening", "oil") or is_splash)


def is_liquid(item: Item) -> bool:
    """Whether solid foods can be said to lie in it."""
    if item.mixture:
        return item.mixture.name in _BATHS
    food = item.food
    if food and food.group in ("liquid", "sauce") and food.shape == "liquid":
        return item.grams >= 100 or item.entity.grams is None
    return food is not None and food.group == "oil" and item.grams > 150


def noun_phrase(item: Item, doneness: bool = True, terse: bool = False) -> str:
    """A ``terse`` phrase gives the doneness or else the form, and not both."""
    name, form = item.short_name, _form(item)
    if item.entity.form == "juiced" and "juice" not in name and not item.mixture:
        return f"{item.food.name if item.food else name} juice"
    done = _doneness(item) if doneness else ""
    form = "" if (done and terse) or (form == "drained" and terse) else form
    colour = colour_word(item) if item.mixture and item.mixture.name in _COLOURED and not terse else ""
    adjectives = [done, "" if form in _PIECES else _FORM_WORDS.get(form, form), "" if done in _BROWNED else colour]
    if item.group == "egg" and not form and item.entity.count in range(2, 11) and name.endswith("s"):
        adjectives.insert(0, _NUMBERS[int(item.entity.count or 0) - 2])
    # "Mashed" would be said twice of mash, and so would "sliced" of bread slices.
    said = [word for word in adjectives if word and word[:4] not in name]
    return " ".join([*said, f"{form} of {name}" if form in _PIECES and form not in name else name])


def _form(item: Item) -> str:
    form = item.entity.form
    if item.mixture and item.is_solid:
        is_cut = form in ("sliced", *_PIECES) and not item.name.endswith("s")
        return "sliced" if is_cut else form if form == "risen" and not item.entity.doneness else ""
    if item.mixture:
        return form if form in _WORKED_MIXTURE else ""
    return form if form in _WORKED.get(item.group, ()) or (form in _CUTS and item.is_solid) else ""


def _doneness(item: Item) -> str:
    doneness, group = item.entity.doneness, item.group
    if item.mixture and item.is_solid and doneness in ("", "chilled"):
        parts = list(walk(item.parts))
        if any(part.group == "flour" and part.entity.doneness in ("", "chilled") for part in parts):
            return "uncooked"
    if doneness in ("simmering", "thickened"):
        return "" if item.is_solid or is_seasoning(item) or group in ("flour", "fat", "sugar", "egg") else doneness
    if item.mixture:
        is_soft_and_cooked = not item.is_solid and doneness in ("cooked", "softened") and item.mixture.kind == "pieces"
        return "" if doneness in ("melted", "hot", "softened") or is_soft_and_cooked else doneness
    if item.entity.form == "melted" or (group in ("fat", "cheese") and doneness in ("hot", "baked", "cooked")):
        return "melted" if group in ("fat", "cheese", "sweet", "sugar") else ""
    if doneness == "hot":
        return doneness if group in ("oil", "liquid") else ""
    if not item.is_solid:
        is_heated = doneness not in ("", "chilled", "frozen", "softened")
        return {"fat": "melted", "egg": "cooked", "oil": "hot"}.get(group, "") if is_heated else ""
    if doneness == "softened":
        return "wilted" if group == "leafy" else doneness if group in ("vegetable", "fruit") else ""
    if group == "herb" or doneness in ("chilled", "melted"):
        return ""
    return "roasted" if doneness == "baked" and group in _ROASTED_GROUPS else doneness
