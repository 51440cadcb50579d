"""What foods become together, as docs/labelling.md lists it."""

from dataclasses import dataclass

from engine.recipes.states.lexicon.phrases import Phrases


@dataclass(frozen=True, slots=True)
class Mixture:
    name: str
    aliases: tuple[str, ...]
    kind: str  # "smooth", "pieces", "shaped" or "assembled".


_ALIASES_BY_KIND = {
    "smooth": {
        "flour mixture": "dry ingredients|dry mixture|dry mix|flour mix|seasoned flour|dredge",
        "spice mix": "spice mixture|spice blend|seasoning mix|seasoning mixture|seasoning blend|rub|masala|"
        "cinnamon sugar",
        "egg mixture": "wet ingredients|wet mixture|egg mix|egg wash|yolk mixture|beaten eggs",
        "butter mixture": "creamed mixture|creamed butter|sugar mixture|compound butter",
        "cream mixture": "milk mixture|cream cheese mixture|cheese mixture|yogurt mixture|ricotta mixture|"
        "mascarpone mixture",
        "meat mixture": "beef mixture|pork mixture|mince mixture|turkey mixture|lamb mixture|sausage mixture|"
        "meatball mixture|burger mixture",
        "crumbs": "crumb mixture|breadcrumb mixture|breading|streusel|crumble topping|crumb topping|crumble mixture",
        "batter": "cake mixture|pancake mixture|brownie mixture|muffin mixture|slurry",
        "dough": "pastry|masa|dough ball|cookie mixture",
        "roux": "",
        "paste": "",
        "puree": "coulis|pulp",
        "dip": "hummus|guacamole|tzatziki|raita|aioli|pesto|tapenade",
        "dressing": "vinaigrette",
        "marinade": "brine",
        "glaze": "",
        "syrup": "cordial",
        "caramel": "toffee|butterscotch|dulce de leche",
        "ganache": "chocolate mixture",
        "frosting": "buttercream|butter cream|icing",
        "whipped cream": "chantilly|chantilly cream|whipped topping",
        "meringue": "pavlova",
        "custard": "pastry cream|creme patissiere|creme anglaise|creme brulee|pudding|curd|flan|panna cotta",
        "mousse": "fool",
        "jam": "jelly|compote|marmalade|preserves|chutney",
        "mash": "mashed potatoes",
        "porridge": "oatmeal|overnight oats|congee|rice pudding|kheer",
        "smoothie": "milkshake|lassi",
        "drink": "cocktail|mocktail|lemonade|punch|latte|hot chocolate|margarita|sangria|beverage",
        "ice cream": "gelato|sorbet|sherbet|frozen yogurt|kulfi",
    },
    "pieces": {
        "mixture": "",
        "sauce": "ragu|bolognese|marinara|bechamel",
        "gravy": "jus",
        "broth": "stock|dashi",
        "soup": "chowder|bisque|gazpacho|minestrone",
        "stew": "goulash|gumbo|chili con carne|chilli con carne|ragout|hotpot|cassoulet",
        "curry": "dal|dhal|daal|korma|vindaloo|tikka masala",
        "filling": "stuffing",
        "salad": "slaw|coleslaw|tabbouleh",
        "salsa": "pico de gallo|relish",
        "risotto": "paella|pilaf|pilau|pulao|biryani|jambalaya",
        "granola": "muesli",
        "scrambled eggs": "scramble|bhurji",
    },
    "shaped": {
        "cookies": "biscuits|shortbread|biscotti|macarons|macaroons|snickerdoodles|crackers",
        "muffins": "cupcakes|fairy cakes",
        "cake": "sponge|bundt|torte|gateau",
        "cheesecake": "cheese cake",
        "brownies": "blondies",
        "bars": "flapjacks|traybake|fudge",
        "loaf": "banana bread|zucchini bread|pumpkin bread|quick bread|loaf cake|pound cake",
        "bread": "focaccia|baguette|sourdough|brioche|challah|ciabatta|cornbread",
        "buns": "dinner rolls|bread rolls|bagels|baps",
        "swirl rolls": "sweet rolls|cinnamon rolls|cinnamon buns|sticky buns|pinwheels|swiss roll|roulade",
        "scones": "buttermilk biscuits|shortcakes",
        "flatbread": "flat bread|naan|roti|chapati|paratha|pita|tortillas",
        "pancakes": "hotcakes|pikelets|blini",
        "crepes": "dosa",
        "waffles": "pizzelle",
        "doughnuts": "donuts|beignets",
        "fritters": "latkes|pakoras|bhajis|hash browns|rosti|croquettes",
        "patties": "fishcakes|fish cakes|crab cakes|burger patties|rissoles|tikki",
        "meatballs": "meat balls|kofta",
        "meatloaf": "meat loaf",
        "balls": "arancini|truffles|energy bites|falafel|ladoo",
        "crust": "pie shell|tart shell|pastry case|pastry shell|pizza base|biscuit base",
        "omelette": "omelet",
        "frittata": "egg bites|spanish omelette|spanish tortilla",
    },
    "assembled": {
        "pie": "",
        "tart": "tartlets|galette",
        "quiche": "",
        "pizza": "",
        "lasagna": "lasagne|moussaka",
        "casserole": "strata|gratin|pasta bake|hotdish|shepherd's pie|cottage pie|bread pudding",
        "crumble": "cobbler|apple crisp|fruit crisp",
        "tacos": "tostadas",
        "wraps": "burritos|fajitas|gyros|shawarma",
        "rolls": "spring rolls|egg rolls|enchiladas|sushi|cannelloni|taquitos|roll ups",
        "quesadilla": "",
        "sandwich": "sloppy joes|tuna melt|patty melt|panini|toastie|grilled cheese",
        "burger": "hamburger|cheeseburger|sliders",
        "dumplings": "gyoza|potstickers|wontons|pierogi|momos|ravioli",
        "turnovers": "strudel|sausage rolls|empanadas|pasties|hand pies|samosas|calzone",
        "skewers": "kebabs|kabobs|satay|souvlaki",
        "layer cake": "layered cake|sandwich cake",
        "parfait": "trifle|tiramisu|sundae",
    },
}

MIXTURES = tuple(
    Mixture(name, tuple(filter(None, aliases.split("|"))), kind)
    for kind, mixtures in _ALIASES_BY_KIND.items()
    for name, aliases in mixtures.items()
)

_NAMES = Phrases([(mixture, (mixture.name, *mixture.aliases)) for mixture in MIXTURES])


def find_mixture(name: str) -> Mixture | None:
    """The mixture that a name is about: "cookie dough" is dough."""
    return _NAMES.head(name)


def find_mixtures(text: str) -> list[Mixture]:
    """The mixtures that a text mentions, in order."""
    return [match.value for match in _NAMES.find_nouns(text)]
