"""Tell an instruction from an ingredient by its words, and split a paragraph into sentences."""

import re
from itertools import pairwise


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = _words("""
    add adjust air-fry align allow apply arrange assemble attach bake baste beat begin bind blanch blend blitz boil
    braise break bring broil brush bung caramelise caramelize carve change char check chill choose chop chuck clean
    click close coat combine connect continue cook cool core cover crack crimp crumble crush cut debone decorate
    deep-fry deglaze defrost deseed detach dice dilute dip discard disconnect dissolve divide do don't dollop drain
    draw dredge dress drill drizzle drop dump dunk dust eat empty enjoy ensure enter fasten fill finish fit flatten
    flip fluff fold form freeze fry garnish gather get give glaze grab grate grease grill grind halve hang heat hold
    increase inflate insert install keep knead ladle lay layer leave let lift line load lock loosen lower make
    marinate mash massage measure melt microwave mince mix moisten mount move open pack pan-fry parboil pare park
    pass pat peel pick pierce pile pipe place plug plunge poach pop pour pre-heat preheat prep prepare press prick
    bruise cleanse drink proceed prove send singe slit smother swap truss
    pull pulse pump push put raise reduce refrigerate reheat reinstall release remove repeat replace reserve rest
    restart return rinse roast roll rotate rub run saute sauté scald scatter scoop score scramble scrape screw scrub
    seal sear season secure select separate serve set sew shake shape shave shred sieve sift simmer skim slice slide
    smash smear soak soften spoon spray spread sprinkle squeeze stack start steam steep stew stick stir stir-fry stop
    store strain stretch stuff sweat sweeten swirl switch take tap taste tear test thaw thicken thread throw tie
    tighten tip toast top toss transfer trim tuck turn twist uncover unplug unscrew unwrap use wait wash weigh whip
    whisk whizz wipe work wrap
    ajouter battre chauffer couper cuire éplucher faire faites laisser mélanger mettre préchauffer servir verser
    agrega agregar añade añadir bate batir calentar calienta cocer cocina cocinar corta cortar deja dejar freír fríe
    hornea hornear mezcla mezclar pela pelar pon poner precalienta precalentar sirve aggiungere aggiungi cuocere
    cuoci mescola mescolare servire taglia tagliare versa versare acrescente adicione asse bata coloque corte cozinhe
    deixe leve misture sirva bak doe giet klop kook laat meng roer schil serveer snijd verhit verwarm voeg
""")
# These also begin ingredients ("brown sugar"), so they need an object or a full stop to count as verbs.
_NOUN_LIKE_VERBS = _words("""
    bone bottle brown butter cream crisp cube dry flavor flavour flour frost ice juice oil plate pound puree purée
    quarter salt sand shell skin smooth stand warm water wet zest
""")
_OBJECTS = _words("the a an your it them everything each both all up off out down together")
_NOT_VERBS = _words("""
    the a an i we you he she they it this that these those there here my our your his her their its is are was were
    be been has had am and but or so as of in on at to for with from by about around over under after before when
    while if once until not what what's who why how which where half quite such just only all both each thank thanks
    love loved like hope it's that's here's there's i'm we're you're can could will would should may might did does
    serves makes into during through since because than also even still now then today yesterday perhaps maybe
""")
_OPENER = re.compile(
    r"(?:(?:first|second|third|next|then|now|last|after that|afterwards?|meanwhile|and|so|ok|okay|just|also|always"
    r"|never|again|well|please|(?!apply\b)[a-z]{2,12}ly)\b[,:]? (?:(?:i|we) )?){0,4}"
    r"(?:you(?:'ll)? (?:just |then |can |should |will )?(?:(?:need|want|have) to )?)?"
)
_CLAUSE_OPENERS = _words("in on with using when once after before while if as to for at over into from meanwhile")
_NOT_AN_ORDER = re.compile(r"let(?:'s| me| us)\b|do you|\w+ of\b|(?:serve|make) \d+$|top \d|\w+ (?:is|was|are)\b")
_GERMAN_VERB_LAST = re.compile(
    r"(?:rühren|geben|schneiden|backen|kochen|braten|lassen|mischen|heizen|servieren|schälen|würzen|erhitzen)\W?$"
)
_UNITS = (
    r"(?:k?g|grams?|ml|l|oz|ounces?|lbs?|pounds?|cups?|tb?sps?|tbs|(?:tea|table)spoons?|cloves?|cans?|tins?|pinch"
    r"|dash|handful|bunch|sprigs?|knob|splash|sticks?|slices?)\b"
)
_QUANTITY = re.compile(
    r"(?:about |approx\.? |~ ?)?(?:[\d¼-¾⅐-⅞](?![\d\s-]{0,6}(?:min|hour|sec|°|deg|f\b|st\b|nd\b|rd\b|th\b))"
    r"|(?:one|two|three|four|five|six|eight|ten|twelve|half|a few|a little|some) (?!of |min|hour|thing|day)"
    rf"|(?:an? )?(?:\w+ )?{_UNITS} of |(?:a )?(?:pinch|dash|handful) |(?:juice|zest) (?:of|from|and) )",
    re.I,
)
_AMOUNT_ANYWHERE = re.compile(rf"[\d¼-¾⅐-⅞] ?{_UNITS}|\bto taste\b|\bfor \w+ing$|\bto serve$|\boptional\b", re.I)
_SENTENCE_BREAK = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][)\"”])) (?=[^\W_]|[¿¡])|(?<=[。！])(?=\w)")
_ABBREVIATION = re.compile(
    r"\b(?:approx|appr|aka|ca|e\.g|i\.e|incl|no|nr|st|mr|mrs|dr|vs|z\. ?b|z|bzw|ggf|evtl|env|aprox|(?:gas|mark) \d)\.$",
    re.I,
)
_UNIT_ABBREVIATION = re.compile(
    rf"(?:\b|\d)(?:{_UNITS}|[a-z]|mins?|secs?|hrs?|fl|pt|qt|in|cm|pkg|deg|temp|med|lg|sm|el|tl|etc)\.$", re.I
)
_DANGLING = re.compile(r"(?:\b(?:the|a|an|and|or|of|with|to|into|until|for|at|about|your|then|approx\.)|&)$", re.I)


def is_instruction(text: str) -> bool:
    """Whether the text starts with a command: "Cut ...", "Then you add ...", "In a bowl, whisk ..."."""
    lowered = text[:300].lower().replace("’", "'").lstrip('(["“')
    if lowered.endswith("?"):
        return False
    if _starts_with_verb(lowered, ends_sentence(text)):
        return True
    label, colon, rest = lowered.partition(": ")
    if colon and len(label) < 40 and _starts_with_verb(rest, ends_sentence(text)):
        return True
    words = re.findall(r"[\w'-]+", lowered)
    if words and words[0] in _CLAUSE_OPENERS:
        if any(_starts_with_verb(clause, False) for clause in lowered.split(", ")[1:]):
            return True
        return words[0] in ("in", "when", "once", "after", "using") and any(
            word in _VERBS or (word in _NOUN_LIKE_VERBS and after in _OBJECTS)
            for word, after in pairwise([*words[2:12], ""])
        )
    return bool(_GERMAN_VERB_LAST.search(lowered))


def _starts_with_verb(clause: str, is_sentence: bool) -> bool:
    clause = _OPENER.sub("", clause, count=1)
    words = re.findall(r"[\w'-]+", clause[:80])
    if not words or not words[0][0].isalpha() or _NOT_AN_ORDER.match(clause):
        return False
    verb = words[0]
    if verb in _VERBS or (len(verb) > 4 and verb.endswith("ez")):
        return True
    is_clause = len(words) > 2 and (is_sentence or words[1].isdigit())
    if verb in _NOUN_LIKE_VERBS and is_clause and not _AMOUNT_ANYWHERE.search(clause[:40]):
        return True
    # No list holds every verb, but "jack up the car" and "unbox the printer" are shaped like commands.
    has_object = len(words) > 1 and words[1] in _OBJECTS and clause.startswith(f"{verb} ")
    return has_object and verb not in _NOT_VERBS and not re.search(r"(?:[^e]ed|..[^r]ing|[^s]s)$", verb)


def has_amount(text: str) -> bool:
    """Whether the text reads as a measured ingredient: "2 leeks", "flour, 200 g", "salt to taste"."""
    if _QUANTITY.match(text):
        return len(text) < 160
    return len(text) < 70 and bool(_AMOUNT_ANYWHERE.search(text)) and not is_instruction(text)


def is_phrase(text: str) -> bool:
    """Whether the text is a few words that are neither a sentence nor a command."""
    return len(text) < 70 and len(text.split()) <= 8 and not ends_sentence(text) and not is_instruction(text)


def ends_sentence(text: str) -> bool:
    return text.rstrip(")\"”'’").endswith((".", "!", "?", "。", "…"))


def dangles(text: str) -> bool:
    """Whether the text stops at a word that no sentence ends with."""
    return bool(_DANGLING.search(text[-12:]))


def content_words(text: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"[^\W\d]{4,}", text.lower()) if not re.fullmatch(_UNITS, word)}


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for gap in _SENTENCE_BREAK.finditer(text):
        before, after = text[max(start, gap.start() - 16) : gap.start()], text[gap.end() : gap.end() + 60]
        if _ABBREVIATION.search(before) or (_UNIT_ABBREVIATION.search(before) and not _starts_afresh(after)):
            continue
        found.append(text[start : gap.start()])
        start = gap.end()
    return [*found, text[start:]]


def _starts_afresh(text: str) -> bool:
    return _starts_with_verb(text.lower(), False) or (text[0].isupper() and text.split()[0].lower() in _NOT_VERBS)
