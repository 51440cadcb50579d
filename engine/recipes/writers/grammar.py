"""What a writer may say about a step, so that its note parses and names nothing that is not there yet."""

from functools import partial

import regex

from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Entity, Ledger
from engine.recipes.states.notation import CAPTION_MARK, FRESH
from engine.recipes.states.words import food_words, stem, stems

MAX_ITEMS = 16
MAX_CAPTION_CHARACTERS = 220
# With one of these, a step can use an ingredient without naming it.
_COLLECTIVES = set(
    stems("ingredients everything all remaining rest vegetables veggies veg spices herbs season seasoning aromatics")
)
_HEATING = set(stems("heat fry cook sauté saute simmer boil bake roast sear soften sweat melt pan skillet pot wok"))
_CUTTING = (
    "cut cutting chop chopping chopped slice slicing sliced dice diced mince minced peel trim grate shred halve "
    "quarter cube crush carve board rest prepare"
)
_LIFTING = (
    "plate platter serve serving aside remove transfer take out off lift drain rest reserve slide keep towel batch"
)
# A small model likes to put what it fries back on the board, or on a plate. The step must give it a reason.
_PLACE_NEEDS = {"cut": set(stems(_CUTTING)), "plat": set(stems(_LIFTING))}
_EXCEPTION = regex.compile(r"\b(?:except|excluding|apart from)\b(?:(?! (?:in|into|to|then) )[^.;)])*")
_PHRASE = r"\p{Ll}[\p{Ll} '-]{0,30}"


def not_yet_used(recipe: Recipe, index: int) -> list[str]:
    """The ingredients that a later step names or this one excepts, and no step up to this one uses or could mean."""
    step = recipe.steps[index].lower()
    so_far = " ".join([*recipe.steps[:index], _EXCEPTION.sub("", step)]).lower()
    excepted = set(stems(" ".join(_EXCEPTION.findall(step))))
    later = set(stems(" ".join(recipe.steps[index + 1 :])))
    names = [
        [stem(word) for word in food_words(item) if len(word) > 2 and word != "and"] for item in recipe.ingredients
    ]
    nouns = {name[-1] for name in names if name}
    # Where olives are an ingredient, they are not a mention of the olive oil.
    named = [(item, set(name) - nouns | set(name[-1:])) for item, name in zip(recipe.ingredients, names, strict=True)]
    # By substring, so that "breadcrumbs" in a step is the list's "bread crumbs".
    barred = excepted if _COLLECTIVES & set(stems(step)) else excepted | later
    return [item for item, name in named if name & barred and not any(word in so_far for word in name)]


class Grammar:
    """The lines that may come next at step ``index``, given the ledger so far."""

    def __init__(self, recipe: Recipe, index: int, ledger: Ledger, caption_only: bool = False) -> None:
        early, said = not_yet_used(recipe, index), set(stems(recipe.steps[index]))
        usable = [item for item in recipe.ingredients if item not in early]
        known = " ".join(
            [
                "water",
                *usable,
                *recipe.steps[:index],
                _EXCEPTION.sub("", recipe.steps[index].lower()),
                *(entity.name for entity in ledger.entities),
            ]
        )
        early_nouns = {stem(noun) for item in early for noun in food_words(item)[-1:]} - set(stems(known))
        self._unseen = early_nouns | (_nouns_elsewhere(ledger) - said)
        self._known = set(stems(known))
        heating = bool(said & _HEATING)
        self._wrong_places = tuple(place for place, needs in _PLACE_NEEDS.items() if heating and not said & needs)
        caption = rf"{CAPTION_MARK}[^\n<>\[\]=+|\ufffd]{{8,{MAX_CAPTION_CHARACTERS}}}"
        lines = [caption] if caption_only else [caption, _change_line(known, ledger.entities)]
        self._match = partial(regex.compile(f"(?:{'|'.join(lines)})\n", cache_pattern=False).fullmatch, partial=True)

    def can_become(self, beginning: str) -> bool:
        if beginning.startswith(CAPTION_MARK) and any(map(self._is_unseen, stems(beginning))):
            return False
        if beginning.startswith(self._wrong_places):
            return False
        return self._match(beginning) is not None

    def _is_unseen(self, word: str) -> bool:
        """Barred from "melon", a model would write "meloni"."""
        dodges = word not in self._known and any(len(noun) > 3 and word.startswith(noun) for noun in self._unseen)
        return dodges or word in self._unseen


def _nouns_elsewhere(ledger: Ledger) -> set[str]:
    """What a photo of the step's vessel cannot show."""
    here = {word for entity in ledger.entities if entity.location == ledger.vessel for word in stems(entity.name)}
    return {noun for entity in ledger.entities for noun in stems(entity.name)[-1:]} - here


def _change_line(known: str, entities: list[Entity]) -> str:
    word = f"(?:{'|'.join(sorted(set(stems(known))))})(?:s|es|ies?|ves?|y|e|fe?)?"
    contents = "".join(rf"|\[{regex.escape(place)}\]" for place in sorted({entity.location for entity in entities}))
    source = f"(?:(?:{FRESH})?{word}(?:[ '-]{word}){{0,3}}{contents})"
    state = rf" \({_PHRASE}\)"
    # Defined once and called, because the list of words is long.
    item = rf"(?&source)(?:(?: \+ (?&source)){{0,{MAX_ITEMS}}} = {_PHRASE}{state}|{state})?"
    return rf"(?(DEFINE)(?<source>{source})){_PHRASE}: {item}(?:, {item}){{0,{MAX_ITEMS}}}"
