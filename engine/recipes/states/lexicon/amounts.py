"""Read amounts, such as "1 ½ cups" or "2 x 400g tins", and estimate what they weigh."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from engine.recipes.states.lexicon.foods import Food


def _units(sizes: dict[str, float]) -> dict[str, float]:
    return {name: size for names, size in sizes.items() for name in names.split("|")}


_GRAMS = _units({"g|gr|gm|gram|gramme": 1, "kg|kilo|kilogram": 1000, "oz|ounce": 28.35, "lb|pound": 453.6})
_MILLILITRES = _units({
    "ml|millilitre|milliliter|cc": 1, "cl": 10, "dl": 100, "l|litre|liter|ltr": 1000, "tsp|teaspoon|t|ts": 5,
    "dessertspoon": 10, "tbsp|tbs|tbl|tblsp|tb|tablespoon|spoonful|spoon": 15, "fl oz|fl. oz|floz|fluid ounce": 30,
    "cup|c|glass|mug": 240, "pint|pt": 473, "quart|qt": 946, "gallon": 3785, "drop": 0.05, "pinch": 0.4,
    "dash|sprinkle|grind|grating": 0.6, "drizzle|squeeze": 8, "splash|glug|knob|pat": 15, "dollop|shot": 35,
    "handful|scoop|ladle|ladleful": 90,
})  # fmt: skip
# The usual weights in grams, for a line that does not give one.
_PACKS = _units({
    "can|tin|box": 400, "jar|tub|carton|container|block|pot": 300, "bottle": 500, "bag|package|pkg|pack|packet": 250,
    "sachet|envelope": 7, "bunch|bundle": 100, "punnet": 250,
})  # fmt: skip
# Counted parts of a food, in grams. At 0, the part is the unit that foods.csv weighs.
_PARTS = _units({
    "clove|stalk|rib|ear|piece|pc|sheet|rasher|fillet|link|ball|cube|head|bulb|stick|bar|loaf": 0,
    "slice|strip|leaf|leaves": 25, "sprig|stem": 1,
})  # fmt: skip
_OTHER_MEASURES = _units({'inch|in|"|”|″|cm|centimetre|centimeter|mm|%|percent|°|degree|minute|min|hour': 0})
_SPECIAL_PARTS = {("stick", "fat"): 113.0, ("head", "garlic"): 50.0, ("bulb", "garlic"): 50.0}
_SMALL_PACKS = {"leavening": 7.0, "spice": 28.0, "herb": 30.0}
# Grams in a millilitre, as a cup holds it.
_DENSITIES = _units({
    "leafy|herb": 0.15, "bread|pasta|cheese": 0.42, "flour|spice|nut": 0.53, "fat|oil": 0.93,
    "vegetable|fruit|seed|sweet|meat|poultry|fish|shellfish": 0.65,
    "sugar|grain|legume": 0.8, "syrup": 1.38,
})  # fmt: skip
_SIZES = _units({"small|little": 0.7, "large|big": 1.3})
_NUMBER_WORDS = _units({
    "a|an|one": 1, "two|a couple of|a couple": 2, "three|a few|few": 3, "four|several": 4, "five": 5, "six": 6,
    "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve|a dozen|dozen": 12, "half|half a|half an|a half": 0.5,
    "a quarter": 0.25,
})  # fmt: skip
_UNITS = _GRAMS | _MILLILITRES | _PACKS | _PARTS | _OTHER_MEASURES
_GLYPHS = "[¼-¾⅐-⅞]"
_NUMBER = (
    rf"(?:\d{{1,3}}(?: and | & |[ -]))?\d{{1,2}} ?[/⁄] ?[1-9]\d?(?!\d)(?![.,]\d|{_GLYPHS})"
    rf"|(?:\d{{1,3}}(?: and | & |[ -])?)?{_GLYPHS}|\d{{1,5}}(?:[.,]\d{{1,3}})?|\.\d{{1,3}}"
)


@dataclass(frozen=True, slots=True)
class Amount:
    start: int
    end: int
    number: float
    unit: str

    @property
    def is_count(self) -> bool:
        return not self.unit or self.unit in _PARTS


@cache
def _pattern() -> re.Pattern[str]:
    def either(names: dict[str, float]) -> str:
        return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))

    # A cook may leave out the number before these: "pinch of salt".
    bare = "pinch|dash|handful|bunch|splash|knob|drizzle|squeeze|dollop|glug|sprig|can|tin|jar|pack|packet"
    size = "heaped|heaping|level|rounded|scant|generous|good|packed|small|medium|large|big|thick|thin"
    return re.compile(
        rf"(?:(?<![\d.])(?P<low>{_NUMBER})(?:(?: ?[-–—] ?| to | or )(?P<high>{_NUMBER}))?"
        rf"|(?<![\w-])(?P<word>{either(_NUMBER_WORDS)})(?= )(?! (?:and|&|n) half| spice)(?<!and half)(?<!& half)"
        rf"|\b(?=(?:{bare})(?:e?s)?\b))"
        rf"(?:[ -]{{0,3}}(?:(?:{size}) ){{0,3}}"
        rf"(?P<unit>{either(_UNITS)})(?:e?s)?(?![^\W\d_¼-¾⅐-⅞]|['’])\.?)?"
    )


def _read_number(text: str) -> float:
    if text[-1].isnumeric() and not text[-1].isdecimal():
        return sum(map(float, re.findall(r"\d+", text))) + unicodedata.numeric(text[-1])
    if re.search("[/⁄]", text):
        *whole, top, bottom = map(float, re.findall(r"\d+", text))
        if not whole and top > 10 and top % 10 < bottom < 10:  # "2 1/2" that has lost its space.
            return top // 10 + top % 10 / bottom
        return sum(whole) + top / bottom
    return float(re.sub(r",(?=\d{3})", "", text).replace(",", "."))


def find_amounts(text: str) -> list[Amount]:
    """The amounts in a lower-case text. A range counts as its lower end."""
    return [
        Amount(
            *match.span(),
            _read_number(match["low"]) if match["low"] else _NUMBER_WORDS.get(match["word"], 1),
            match["unit"] or "",
        )
        for match in _pattern().finditer(text)
        if match[0]
    ]


def measure(line: str, food: Food | None) -> tuple[float | None, float | None]:
    """How many of a food a lower-case line asks for, and their weight in grams."""
    amounts = [a for a in find_amounts(line) if a.unit or line[a.start : a.end] not in ("a", "an") or not a.start]
    lengths = [amount for amount in amounts if amount.unit in _OTHER_MEASURES]
    amounts = [amount for amount in amounts if amount not in lengths]
    if not amounts:
        return None, None
    first = amounts[0]
    if lengths and lengths[0].start < first.start and first.is_count:  # "1 inch ginger, cut in 4"
        return None, None
    packed = re.search(rf"\b(?:{'|'.join(_PACKS)})(?:e?s)?\b", line[: first.end + 30]) is not None
    stated = next((amount for units in (_GRAMS, _MILLILITRES) for amount in amounts if amount.unit in units), None)
    count = first.number if first.is_count and not (packed and stated) else None
    if stated is None:
        return count, _weigh(first, food, line)
    grams = _weigh(stated, food, line)
    # "2 (14 oz) cans" and "4 fillets, 150 g each" give the weight of one, but "2 leeks (300 g)" gives that of all.
    follows = re.fullmatch(r"[\s(x×-]*", line[first.end : stated.start]) and (packed or not first.unit)
    if grams and (first.is_count or first.unit in _PACKS) and (follows or "each" in line[stated.end :]):
        grams *= first.number
    return count, grams


def _weigh(amount: Amount, food: Food | None, line: str) -> float | None:
    number, unit = amount.number, amount.unit
    group = food.group if food else ""
    if unit in _GRAMS:
        return number * _GRAMS[unit]
    if unit in _MILLILITRES:
        is_powder = food is not None and food.shape == "powder"
        return number * _MILLILITRES[unit] * _DENSITIES.get("flour" if is_powder else group, 1)
    if unit in _PACKS:
        return number * min(_PACKS[unit], _SMALL_PACKS.get(group, _PACKS[unit]))
    if food is None:
        return None
    special = _SPECIAL_PARTS.get((unit, group)) or _SPECIAL_PARTS.get((unit, food.name))
    size = next((_SIZES[word] for word in line[: amount.end + 12].split() if word in _SIZES), 1)
    # Large is the usual size of an egg.
    return number * (special or min(_PARTS.get(unit) or food.grams, food.grams) * (1 if group == "egg" else size))
