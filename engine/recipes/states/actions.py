"""Split a step into its actions: clauses that each have one cooking verb."""

import re
from collections.abc import Sequence

from engine.errors import InputError
from engine.recipes.parsing.wording import sentences

_VERBS = """
    add allow arrange assemble bake baste beat blanch blend blitz boil braise break bring broil brush carve chill chop
    coat combine continue cook cool core cover crack crumble crush cut decorate deep-fry deglaze dice dip discard
    dissolve divide dollop dot drain dredge dress drizzle drop dump dust empty fill finish flatten flip fluff fold form
    freeze fry garnish grate grease grill grind halve heat knead ladle lay layer leave let lift lower make marinate mash
    massage melt microwave mince mix move nestle pack pat peel pile pipe place poach pop pour preheat press process pull
    pulse puree purée push put reduce refrigerate reheat remove repeat reserve return rinse roast roll rub saute sauté
    scatter scoop scrape seal sear season serve set shake shape shred sieve sift simmer slice slide smash soak spoon
    spread sprinkle squeeze steam stir stir-fry strain stuff swirl take tear thread throw tip top toss transfer trim
    turn use whip whisk wrap
"""
# These also name foods ("and brown sugar"), so they count only before an object.
_NOUN_LIKE_VERBS = "brown butter cream flour frost glaze juice oil plate salt toast warm zest"
_RARER_VERBS = "char clean eat enjoy keep open prepare rest rise scramble smoke steep taste temper thaw wait wash"
_OBJECT = "(?:the|it|them|each|both)"
_ADVERB = r"(?:(?:\w+ly|then|now|just|also) ){0,2}"
_VERB = (
    rf"{_ADVERB}(?:(?:{'|'.join(_VERBS.split())})(?![\w-])(?! of\b)"
    rf"|(?:{'|'.join(_NOUN_LIKE_VERBS.split())})(?= {_OBJECT}\b))"
)
_HAS_VERB = re.compile(rf"(?:^|[,;:] |\b(?:and|then|you|we|i) ){_VERB}", re.IGNORECASE)
_ENGLISH = re.compile(
    rf"(?:^\W*|[.;:] )(?:{'|'.join(f'{_VERBS} {_NOUN_LIKE_VERBS} {_RARER_VERBS}'.split())})\b"
    r"|\b(?:the|and|with|until|into|then|your|it|them|from|add|cook|serve)\b",
    re.IGNORECASE,
)
_AFTER_NUMBER = re.compile(r"(?<=\d\.) (?=[A-Z])")  # "... to Gas 4. Grease a tin."
_BREAK = re.compile(rf"(?<=;) |(?:(?<=,) (?:and |& )?| (?:and|&) | (?=then ))(?={_VERB})", re.IGNORECASE)


def split_actions(step: str) -> list[str]:
    """The step's text, in order and complete. An opening such as "In a large bowl," stays with its verb."""
    actions = []
    for sentence in (part for whole in sentences(step) for part in _AFTER_NUMBER.split(whole)):
        start = 0
        for gap in _BREAK.finditer(sentence):
            clause = sentence[start : gap.start()]
            if clause.count("(") == clause.count(")") and (start or _HAS_VERB.search(clause) or clause.endswith(";")):
                actions.append(clause)
                start = gap.start() + 1
        actions.append(sentence[start:])
    return actions


def check_english(steps: Sequence[str]) -> None:
    """Names of foods cross borders, so only verbs and small words tell the language. Nearly every step has some."""
    english = sum(len(step) for step in steps if _ENGLISH.search(step))
    if english < sum(map(len, steps)) / 3:
        raise InputError(
            "This does not seem to be a recipe in English, the only language that the built-in writer reads. "
            "Translate it, or choose a multilingual model as the writer."
        )
