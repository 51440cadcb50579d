"""The places where food can be, as docs/labelling.md lists them."""

import re
from dataclasses import dataclass

from engine.recipes.states.lexicon.phrases import Phrases


@dataclass(frozen=True, slots=True)
class Vessel:
    name: str
    aliases: tuple[str, ...]
    heated: bool  # Whether food is cooked in it, on the stove or in the oven.
    preposition: str


def _vessel(name: str, aliases: str, heated: bool = False, preposition: str = "in") -> Vessel:
    return Vessel(name, tuple(aliases.split("|")), heated, preposition)


VESSELS = (
    _vessel(
        "skillet",
        "pan|frying pan|fry pan|frypan|saute pan|cast iron|omelette pan|crepe pan|paella pan|braiser|tawa|tava",
        heated=True,
    ),
    _vessel(
        "saucepan", "sauce pan|saucepot|small pot|milk pan|double boiler|pan of water|pan of boiling water", heated=True
    ),
    _vessel(
        "pot",
        "dutch oven|stockpot|casserole|casserole pot|deep fryer|fryer|rice cooker|tagine|handi|cauldron",
        heated=True,
    ),
    _vessel("wok", "kadai|kadhai|karahi", heated=True),
    _vessel("slow cooker", "crockpot|crock pot|crock", heated=True),
    _vessel("pressure cooker", "instant pot|instapot|multicooker|multi cooker|cooker|inner pot", heated=True),
    _vessel(
        "griddle", "griddle pan|grill pan|flat top|hot plate|comal|plancha|panini press", heated=True, preposition="on"
    ),
    _vessel("grill", "barbecue|barbeque|bbq|grate|grill grate|smoker", heated=True, preposition="on"),
    _vessel("waffle iron", "waffle maker", heated=True),
    _vessel("air fryer", "airfryer|air fryer basket|fryer basket", heated=True),
    _vessel("steamer", "steamer basket|steaming basket|bamboo basket", heated=True),
    _vessel("bowl", "mixing bowl|mixer|stand mixer|mixer bowl|basin|container|shallow dish|tub"),
    _vessel("small bowl", "little bowl|small dish|small mixing bowl|cup|saucer"),
    _vessel("colander", "sieve|strainer|salad spinner"),
    _vessel("blender", "liquidiser|liquidizer|blender jar|blender jug|grinder|mixie"),
    _vessel("food processor", "processor|mini chopper|food processor bowl|bowl of a food processor"),
    _vessel("mortar", "mortar and pestle|pestle and mortar|molcajete"),
    _vessel("cutting board", "board|chopping board|carving board|butcher block", preposition="on"),
    _vessel(
        "counter",
        "countertop|worktop|work surface|floured surface|surface|bench|benchtop|table|sushi mat",
        preposition="on",
    ),
    _vessel("rack", "wire rack|cooling rack", preposition="on"),
    _vessel("bag", "ziplock|ziploc|freezer bag|piping bag|pastry bag"),
    _vessel("jar", "mason jar|glass jar|bottle"),
    _vessel("jug", "pitcher|measuring cup|measuring jug|carafe|gravy boat"),
    _vessel("shaker", "cocktail shaker|mixing glass"),
    _vessel(
        "baking sheet",
        "sheet|tray|sheet pan|baking tray|cookie sheet|oven tray|jelly roll pan|swiss roll tin|"
        "pizza stone|pizza pan|baking stone",
        heated=True,
        preposition="on",
    ),
    _vessel(
        "baking dish",
        "dish|baking pan|baking tin|casserole dish|roasting pan|roasting tin|roasting tray|roaster|"
        "square pan|square tin|brownie pan|brownie tin|gratin dish|ovenproof dish",
        heated=True,
    ),
    _vessel(
        "cake pan",
        "tin|cake tin|springform|springform pan|springform tin|bundt pan|bundt tin|tube pan|"
        "round pan|sandwich tin|mould|mold",
        heated=True,
    ),
    _vessel("loaf pan", "loaf tin|bread pan|bread tin|terrine", heated=True),
    _vessel(
        "muffin tin",
        "muffin pan|muffin tray|muffin cup|muffin case|cupcake pan|cupcake tin|cupcake liner|"
        "paper case|doughnut pan|donut pan",
        heated=True,
    ),
    _vessel("pie dish", "pie plate|pie pan|pie tin|tart pan|tart tin|flan tin|quiche dish|quiche pan", heated=True),
    _vessel("ramekins", "custard cup|souffle dish|dariole|pudding mould", heated=True),
    _vessel("plate", "dinner plate|serving plate", preposition="on"),
    _vessel("platter", "serving platter|serving dish|serving tray|serving board|cake stand", preposition="on"),
    _vessel("serving bowl", "salad bowl|soup bowl|pasta bowl|individual bowl|dessert bowl"),
    _vessel("glass", "tumbler|highball|coupe|flute|goblet"),
    _vessel("mug", "teacup|tea cup|coffee cup"),
)

# Groups of those names.
FLAT_PLATES = ("plate", "platter")
PLATES = (*FLAT_PLATES, "serving bowl")
PLATES_AND_BOARD = (*PLATES, "cutting board")
SERVING_VESSELS = (*PLATES, "glass", "mug")
MIXING_BOWLS = ("bowl", "small bowl")
MIXING_VESSELS = ("blender", "food processor", "jug", "shaker", "bag", "mortar")
"""Food is mixed in these, but never takes its final shape there."""
WORK_SURFACES = ("cutting board", "counter")
POTS = ("pot", "saucepan", "pressure cooker")
PANS = ("skillet", "wok")
BAKING_TINS = ("baking dish", "cake pan", "loaf pan", "pie dish")
OVENWARE = (*BAKING_TINS, "baking sheet", "muffin tin", "ramekins")
ON_HEAT = tuple(vessel.name for vessel in VESSELS if vessel.heated and vessel.name not in OVENWARE)
OPEN_VESSELS = ("rack", "grill", "colander", "air fryer", "steamer", "cutting board")
"""They hold no liquid."""
ONE_LAYER_VESSELS = ("baking sheet", "grill", "griddle", "waffle iron", "rack")

_NAMES = Phrases([(vessel, (vessel.name, *vessel.aliases)) for vessel in VESSELS])
# A bare "pan" is a skillet, but one with two sides, such as a "9x13 pan", is for the oven.
_OBLONG_PAN = re.compile(r"\d\W{0,3}(?:x|×|by)\W{0,3}\d{1,2}\W{0,3}(?:inch|in|cm)?\W{0,3}(?:pan|tin)\b", re.IGNORECASE)
# In a sentence, these words are seldom a vessel: "a cup of milk", "grate the cheese".
_AMBIGUOUS = frozenset({"cup", "cups", "grate", "sheet", "sheets", "surface"})


def find_vessel(name: str) -> Vessel | None:
    """The vessel that a name is about: a "large frying pan" is a skillet."""
    return _NAMES.head(_OBLONG_PAN.sub(" baking dish", name))


def find_vessels(text: str) -> list[Vessel]:
    """The vessels that a text mentions, in order."""
    text = _OBLONG_PAN.sub(" baking dish", text)
    return [vessel for start, end, vessel in _NAMES.find(text) if text[start:end].lower() not in _AMBIGUOUS]
