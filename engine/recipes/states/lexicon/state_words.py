"""Read free words about a food's state as the tags of docs/labelling.md."""

import re
from dataclasses import dataclass

from engine.recipes.states.lexicon.amounts import find_amounts
from engine.recipes.states.lexicon.phrases import Phrases

_FORMS = {
    "peeled": "skinned|shelled|husked|shucked|pared",
    "halved": "halves|in half|split|butterflied",
    "wedges": "quartered|quarters|segments|segmented|eighths",
    "sliced": "slices|rings|rounds|coins|half moons|carved|shaved|slivered",
    "diced": "dice|small cubes|finely cubed|brunoise",
    "chopped": "chop|snipped|torn|cut up|small pieces",
    "minced": "mince|very finely chopped",
    "chunks": "cubed|cubes|pieces|florets|bite size|bite sized|chunked|squares",
    "strips": "julienned|julienne|matchsticks|batons|ribbons|sticks|spiralized|spiralised|slivers",
    "shredded": "shreds|pulled|flaked|chiffonade",
    "grated": "zested|microplaned|riced",
    "crumbled": "crushed|crumbly|broken|broken up|crumbs",
    "mashed": "smashed|squashed",
    "pureed": "blended|blitzed|liquidised|liquidized|processed",
    "ground": "powdered|milled|pulverized|pulverised",
    "juiced": "squeezed|juice",
    "flattened": "pounded|pressed|spatchcocked",
    "cracked": "separated",
    "beaten": "whisked|frothy|foamy",
    "whipped": "soft peaks|stiff peaks|firm peaks",
    "creamed": "light and fluffy|pale and fluffy",
    "kneaded": "elastic",
    "risen": "doubled|proofed|proved|puffy",
    "rolled": "rolled out|stretched",
    "shaped": "formed|scooped|piped|moulded|molded|rolled up|cut out|braided|balls|rolled into balls",
    "spread": "spread out|smoothed|levelled|leveled",
    "drained": "strained|squeezed dry",
    "soaked": "soaking|rehydrated|steeped|bloomed",
}
_DONENESS = {
    "hot": "heated|warm|warmed|reheated|lukewarm|shimmering|sizzling|scalded|steaming",
    "melted": "melting|molten|melty",
    "softened": "soft|sauteed|translucent|wilted|sweated|fragrant",
    "simmering": "simmered|boiling|bubbling|bubbly",
    "cooked": "boiled|steamed|poached|blanched|parboiled|tender|al dente|braised|stewed|scrambled|set|opaque|done",
    "thickened": "thick|reduced|syrupy",
    "golden": "golden brown|toasted|fried|crisp|crispy|lightly browned",
    "browned": "brown|seared|caramelized|caramelised|roasted",
    "charred": "grilled|blackened|blistered|broiled|barbecued|burnt|scorched",
    "baked": "oven baked",
    "chilled": "cold|cool|cooled|refrigerated",
    "frozen": "churned",
}
_POSITIONS = {
    "mixed": "stirred|stirred in|combined|tossed|folded in|whisked in|whisked together|incorporated|dissolved",
    "top": "topped|topping|sprinkled|drizzled|poured over|scattered|garnish|garnished|layered|dusted|spread on",
    "coating": "coated|rubbed|brushed|seasoned|dredged|marinated|marinating|breaded|battered|glazed|basted",
    "inside": "stuffed|filled|filling|wrapped|enclosed|tucked in",
    "beside": "alongside|on the side|next to",
}

FORMS = tuple(_FORMS)
DONENESS = tuple(_DONENESS)
POSITIONS = tuple(_POSITIONS)

# One table serves all three rows, so that "soft peaks" is not also read as "soft".
_TAGS = Phrases([(tag, (tag, *words.split("|"))) for tag, words in (_FORMS | _DONENESS | _POSITIONS).items()])
# These yield to any other form: "sliced and drained" is sliced, and "diced into small pieces" is diced.
_WEAK_WORDS = frozenset({"pieces", "small pieces"})
_WEAK_FORMS = frozenset({"peeled", "drained", "soaked"})
_NEGATION = re.compile(r"\b(?:not|never|no longer)\s+(?:yet\s+|too\s+|be\s+)?\w+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Facets:
    form: str = ""
    doneness: str = ""
    position: str = ""
    count: float | None = None


def read_state(text: str) -> Facets:
    """The tags that a text gives. Of two in one row the later wins, as in "halved and sliced"."""
    text = _NEGATION.sub(",", text).lower()
    matches = _TAGS.find(text)
    matches.sort(key=lambda match: (match.value not in _WEAK_FORMS, text[match.start : match.end] not in _WEAK_WORDS))
    form, doneness, position = (
        next((match.value for match in reversed(matches) if match.value in row), "")
        for row in (FORMS, DONENESS, POSITIONS)
    )
    counts = (a.number for a in find_amounts(text) if a.is_count and not text[a.start].isalpha())
    count = next(counts, None)
    return Facets(form, doneness, position, count)
