"""Read a line of an ingredient list: which foods it names, how much of them, and how they are cut."""

import html
import re
import unicodedata
from dataclasses import dataclass

from engine.recipes.states.lexicon.amounts import find_amounts, measure
from engine.recipes.states.lexicon.foods import Food, find_food, find_foods, food_names
from engine.recipes.states.lexicon.phrases import WORD, Phrases
from engine.recipes.states.lexicon.state_words import read_state

# A line names its food at the start, so the rest of a very long one is not read.
_LONGEST_LINE = 400
_LONGEST_NAME = 5  # In words.

_HEADING = (
    r"^\W*(?:for (?:the |a )?[^:\d,]*|(?:to (?:serve|garnish|finish|decorate|assemble|make|brush|coat)|notes?\b)"
    r"[^:\d,]*|(?:(?:dry|wet|other|main|optional|the) )?(?:ingredients?|"
    r"toppings?|fillings?|garnish(?:es)?|equipment|assembly|"
    r"optional|extras?|add-ins?|mix-ins?)|[^\d]*:)\W*$"
)
_EQUIPMENT_NAMES = (
    "pan|skillet|saucepan|tin|dish|bowl|tray|baking sheet|cookie sheet|paper|parchment|foil|plastic wrap|cling film|"
    "skewer|toothpick|cocktail stick|lollipop stick|popsicle stick|twine|string|thermometer|blender|mixer|processor|"
    "cutter|liner|muffin case|cupcake case|piping bag|piping tip|nozzle|mould|mold|ramekin|jar|cheesecloth|muslin|"
    "knife|whisk|spatula|rolling pin|rack|grater|sieve|oven|cooker|fryer|instant pot|towel|torch|mat|wood chip"
)
_EQUIPMENT = Phrases([(True, _EQUIPMENT_NAMES.split("|"))])
_BRACKETS = r"\([^()]*\)|\[[^\[\]]*\]"
_CLAUSE_END = r"[,;:*(]|\s[-–—]+\s|[–—]|\.\s|\s-|-\s"
_REMARK = (
    r"\s(?:for|to|plus|such|as|if|at|from|with|without|in|into|like|about|around|approx|preferably|ideally|cut|that|"
    r"which|i|you|we|see|use|per|on|of (?:your )?choice|of your|depending|e\.?g|mixed|dissolved|\+)(?![\w-])"
)
# Words that a cook leaves out when naming a food, unless they are part of its name, as in "crushed tomatoes".
_FILLER_WORDS = (
    "a an the of x and or some any your my few little more extra additional about around approx approximately "
    "optional each total plus to up favorite favourite good best high quality good-quality high-quality organic "
    "small medium large big jumbo extra-large medium-large medium-sized medium-size large-sized size sized "
    "thumb-sized thumb-size thumb heaped heaping level rounded scant generous packed loosely firmly tightly lightly "
    "fresh freshly finely roughly coarsely thinly thickly very well just ripe raw uncooked pure whole homemade "
    "store-bought shop-bought store bought boneless skinless bone-in skin-on cold warm lukewarm boiling chilled room "
    "temperature temp softened melted divided sifted rinsed washed trimmed cleaned thawed defrosted pitted seeded "
    "deseeded cored hulled deveined stemmed removed peeled halved quartered sliced diced chopped minced cubed "
    "shredded grated crumbled crushed mashed cracked beaten whisked drained soaked torn squeezed juiced zested "
    "julienned separated needed taste only fine piece pieces can cans tin tins jar package packages pkg pack packet "
    "box bag block bottle carton container tub cup cups tbsp tsp tablespoon tablespoons teaspoon teaspoons g ml oz "
    "recipe couple drops other preferred full-fat low-fat non-fat reduced-fat fat-free low-sodium free-range"
)
_FILLER = frozenset(_FILLER_WORDS.split())
_PART_OF_FOOD = r" (?:leaves|sprigs|wedges|slices|halves|fillets)$"
_CITRUS_PART = r"\b(zest|juice|rind|peel)(?: (?:and|&|\+) (?:\w+ )?(zest|juice|rind))? (?:of|from) (?=\S)"
_CITRUS_GRAMS = {"juice": 0.4, "zest": 0.04}  # As a share of the whole fruit.


@dataclass(frozen=True, slots=True)
class Ingredient:
    name: str  # In the line's own words.
    food: Food | None
    count: float | None = None
    grams: float | None = None
    form: str = ""


def read_ingredient(line: str) -> list[Ingredient]:
    """The foods that a line asks for. A heading or a piece of equipment gives none, and a choice gives its first."""
    text = " ".join(unicodedata.normalize("NFC", html.unescape(line[:_LONGEST_LINE])).lower().split())
    text = text.replace("’", "'")
    if re.match(_HEADING, text):
        return []
    label, colon, rest = text.partition(":")
    if colon and not re.search(r"[\d(]", label) and find_foods(rest):
        text = rest.strip()
    if parts_of_fruit := _read_citrus(text):
        return parts_of_fruit
    ingredients = [_read_one(part) for part in _split_list(text)]
    return list({item.name: item for item in ingredients if item}.values())


def _read_citrus(text: str) -> list[Ingredient]:
    """Read "zest and juice of 1 lemon" as lemon zest and lemon juice."""
    parts = re.search(_CITRUS_PART, _without_brackets(text))
    if not parts or find_foods(parts.string[: parts.start()]):
        return []
    fruit = _read_one(parts.string[parts.end() :])
    if not fruit or not fruit.food or fruit.food.shape != "citrus":
        return []
    ingredients = []
    for part in filter(None, parts.groups()):
        name = f"{fruit.name.removesuffix('s')} {part}"
        grams = (fruit.grams or fruit.food.grams) * _CITRUS_GRAMS.get(part, _CITRUS_GRAMS["zest"])
        ingredients.append(Ingredient(name, find_food(name), grams=round(grams, 2)))
    return ingredients


def _without_brackets(text: str) -> str:
    removed = 1
    while removed:
        text, removed = re.subn(_BRACKETS, " ", text)
    return " ".join(text.split())


def _hide_foods(text: str) -> str:
    """The text with its foods' names struck out, so that the "and" of "half and half" is not read as a word."""
    for mention in find_foods(text):
        text = text[: mention.start] + "_" * (mention.end - mention.start) + text[mention.end :]
    return text


def _split_list(text: str) -> list[str]:
    """The items of a list of foods, or else the whole line."""
    plain = _without_brackets(text)
    hidden = _hide_foods(plain)
    remark = re.search(rf"{_REMARK}|\sor\s|;", hidden)
    end = remark.start() if remark else len(plain)
    cuts = [cut.span() for cut in re.finditer(r",(?!\d)(?: and )?| (?:and|&) (?![\d¼-¾]+/)", hidden[:end])]
    bounds = [0, *(index for cut in cuts for index in cut), end]
    items: list[str] = []
    for start, stop in zip(bounds[::2], bounds[1::2], strict=True):
        item = plain[start:stop].strip()
        # After a measured food, a comma starts a remark: "2 cups cheese, cheddar is best".
        is_remark = plain[:start].endswith(",") and find_amounts(plain[:start]) and "each" not in plain[:start]
        if items and is_remark:
            break
        name, foods = _name(item), tuple(item[m.start : m.end] for m in find_foods(item))
        if name.endswith(foods) or re.sub(_PART_OF_FOOD, "", name).endswith(foods):
            items.append(item)
        elif not items:
            break
    return items if len(items) > 1 else [text]


def _read_one(text: str) -> Ingredient | None:
    clauses = re.split(_CLAUSE_END, _without_amounts(_without_brackets(text)))
    names = [name for clause in clauses if (name := _name(clause))]
    if not names:
        names = [name for clause in re.split(_CLAUSE_END, _without_amounts(text)) if (name := _name(clause))]
    if not names or _is_equipment(names[0]):
        return None
    name = next((name for name in names[:3] if find_food(name)), names[0])
    food = find_food(name) or find_food(" ".join(re.findall(_BRACKETS, text)))  # "Lau (bottle gourd)".
    count, grams = measure(text, food)
    if name == "pepper" and count:
        food = find_food("peppers")
        count, grams = measure(text, food)
    return Ingredient(name, food, count, grams and round(grams, 2), _form(text, food))


def _is_equipment(name: str) -> bool:
    foods_end = max((mention.end for mention in find_foods(name)), default=0)
    return any(match.end == len(name) > foods_end for match in _EQUIPMENT.find(name))


def _without_amounts(text: str) -> str:
    """The text without its amounts. A unit stays if it is the food itself, as in "4 cloves"."""
    mentions = find_foods(text)
    for amount in reversed(find_amounts(text)):
        end = amount.end
        for mention in mentions:
            if (
                amount.start <= mention.start < end
                and find_food(text[end : mention.end]) != mention.food
                and (mention.end > end or len(mentions) == 1)
            ):
                end = mention.start
        text = f"{text[: amount.start]} {text[end:]}"
    return text


def _name(clause: str) -> str:
    clause = _without_amounts(clause).strip(" /")
    hidden = _hide_foods(clause)
    for remark in re.finditer(_REMARK, hidden):
        if _name_words(clause[: remark.start()]):
            clause, hidden = clause[: remark.start()], hidden[: remark.start()]
            break
    cuts = [index for cut in re.finditer(r"\b(?:and/)?or\b|/", hidden) for index in cut.span()]
    bounds = [0, *cuts, len(clause)]
    choices = [words for a, b in zip(bounds[::2], bounds[1::2], strict=True) if (words := _name_words(clause[a:b]))]
    return " ".join(_first_choice(choices)[-_LONGEST_NAME:]) if choices else ""


def _first_choice(choices: list[list[str]]) -> list[str]:
    """The first of several foods, with the noun that it may share: "chicken or beef stock" is chicken stock."""
    first = choices[0]
    for other in choices[1:]:
        for start in range(1, len(other)):
            if food_names().exact(" ".join(first[-1:] + other[start:])):
                return first + other[start:]
    if not find_food(" ".join(first)):
        for other in choices[1:]:
            if find_food(" ".join(other)):
                shared = first + other[1:]
                return shared if find_food(" ".join(shared)) else other
    return first


def _name_words(text: str) -> list[str]:
    hidden = _hide_foods(text)
    words: list[str] = []
    has_food = False
    for token in re.finditer(rf"(?:{WORD.pattern})(?:-(?:{WORD.pattern}))*", text):
        # The "bone" of "bone-in" is no food.
        in_food = "_" in hidden[token.start() : token.end()] and not ("-" in token[0] and token[0] in _FILLER)
        word = "".join(char for char in token[0].replace("&", "and") if char.isalpha() or char in "-'")
        if in_food or (word and word not in _FILLER):
            words.append(word)
            has_food |= in_food
        elif has_food and "_" not in hidden[token.end() :]:  # What follows is advice: "onion chopped very small".
            break
    return words


def _form(text: str, food: Food | None) -> str:
    hidden = re.sub(r"(?:\bor\b|\bplus\b|\bwith\b|\bin _|\bif\b|\bsee\b)[^,()]*", "", _hide_foods(text))
    # "2 slices of bread" and "3 sticks of celery" count the food, and do not cut it.
    for amount in reversed(find_amounts(hidden)):
        if amount.unit != "slice" and "_" in hidden[amount.end :]:
            hidden = hidden[: amount.start] + hidden[amount.end :]
    form = read_state(re.sub(r"\b(?:pieces?|sticks?|balls?)(?=[^,]*_)|(?<=_ )sticks?", "", hidden)).form
    if food and food.shape in ("liquid", "powder", "crystal"):
        return form if form == "whipped" or (food.group == "egg" and form == "beaten") else ""
    if food and form == "cracked" and food.group != "egg":
        return ""
    if food and food.name in ("garlic", "ginger") and form in ("crumbled", "flattened"):
        return "minced"
    return form
