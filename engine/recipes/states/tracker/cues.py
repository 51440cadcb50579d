"""Tags that the recipe's own words suggest, such as the wok in "heat a wok".

Most vessels and mixtures are too rare in the labels for the network to learn each one, so a suggested tag's logit gets
a bonus. Training fits one bonus for each kind of cue.
"""

import re
from collections.abc import Iterator, Set
from functools import lru_cache

from engine.recipes.states.items import walk
from engine.recipes.states.lexicon import MIXTURES, Facets, find_vessel, read_state
from engine.recipes.states.tracker.kitchen import Kitchen

LOOKAHEAD = 8
"""How many actions later a mixture may be named, for the name to count as a cue."""
DISHES = {mixture.name for mixture in MIXTURES if mixture.kind in ("shaped", "assembled")}
_FIRST_VERB = re.compile(r"\W*(?:(?:and|then|\w+ly) )*([a-z]+)")


def cues(kitchen: Kitchen, index: int) -> Iterator[tuple[str, str, Set[str]]]:
    """Each kind of cue at action ``index``: its name, the tag that it is about, and the values that it suggests."""
    reading = kitchen.reading
    action, earlier, later = reading.actions[index], reading.actions[:index], reading.actions[index + 1 :]
    in_use = {vessel.name for place in kitchen.visits if (vessel := find_vessel(place))}
    yield "vessel named", "vessel", set(action.vessels)
    yield "vessel made ready", "vessel", {name for each in earlier[-40:] for name in each.vessels} - in_use
    yield "vessel just named", "vessel", {name for each in earlier[-2:] for name in each.vessels} - in_use
    yield "vessel named next", "vessel", {name for each in later[:3] for name in each.vessels} - in_use
    made = {item.mixture.name for items in kitchen.ledger.places.values() for item in walk(items) if item.mixture}
    yield "mixture named", "mixture", set(action.mixtures) - made
    yield "mixture just named", "mixture", {name for each in earlier[-3:] for name in each.mixtures} - made
    yield "mixture named later", "mixture", {name for each in later[:LOOKAHEAD] for name in each.mixtures} - made
    yield "dish in the title", "mixture", (reading.title_mixtures & DISHES) - made
    yield "mixture in the title", "mixture", set(reading.title_mixtures) - DISHES - made
    yield "mixture made already", "mixture", made
    for source, facets in zip(("verb", "words"), _facets(action.text), strict=True):
        for tag in ("form", "doneness", "position"):
            yield f"{tag} of the {source}", tag, {getattr(facets, tag)} - {""}


@lru_cache(maxsize=1024)
def _facets(text: str) -> tuple[Facets, Facets]:
    """What the action's verb would leave a food as ("dice" gives "diced"), and what its other words say."""
    verb = match[1] if (match := _FIRST_VERB.match(text.lower())) else ""
    participles = (f"{verb}d", f"{verb}ed", f"{verb}{verb[-1:]}ed", f"{verb[:-1]}ied", f"{verb}n", f"{verb}en")
    return read_state(", ".join(participles)), read_state(text)
