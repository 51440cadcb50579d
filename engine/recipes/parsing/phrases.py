"""The stock phrases round a recipe: headings, card facts, site furniture and small talk."""

import re
import unicodedata
from enum import Enum, auto

from engine.recipes.parsing.markup import LINK
from engine.recipes.parsing.wording import is_instruction, sentences


class Heading(Enum):
    INGREDIENTS = auto()
    STEPS = auto()
    EQUIPMENT = auto()
    NOTES = auto()
    END = auto()


INGREDIENT_WORDS = r"ingredients?|ingr[eé]dients|ingredientes|ingredienti|ingredi[eë]nten|zutaten|材料|食材|用料"
STEP_WORDS = (
    r"instructions?|directions?|method|steps|procedure|pr[eé]paration|[eé]tapes|zubereitung|anleitung|pasos"
    r"|preparaci[oó]n|elaboraci[oó]n|instrucciones|preparazione|procedimento|istruzioni|modo de (?:preparo|fazer)"
    r"|preparacao|preparo|instrucoes|bereiding(?:swijze)?|werkwijze|做法|步骤"
)
_FOR_WHOM = r"(?: (?:for|pour|fur|para|per|voor|serves|makes|\d)[\w ]{0,40})?"
_HEADINGS = {
    Heading.INGREDIENTS: rf"(?:\w+ ){{0,3}}(?:{INGREDIENT_WORDS})(?: list| needed| checklist| you ll need)?{_FOR_WHOM}"
    rf"|(?:here s |here is )?(?:what |all |things )?(?:you|u) (?:ll |will )?need{_FOR_WHOM}|shopping list|materials"
    r"|supplies|what goes in(?: it)?|benodigdheden|ingredients (?:and|us|metric)[\w ]{0,30}",
    Heading.STEPS: rf"(?:\w+ ){{0,3}}(?:instructions|directions|method)|(?:the |cooking |recipe |preparation )?"
    rf"(?:{STEP_WORDS}){_FOR_WHOM}|step by step|what (?:to|you) do"
    r"|(?:here s )?how(?: to)?|(?:steps )?to make(?: it)?"
    r"|(?:here s )?how (?:to|you|i|do you) (?:make|cook|prepare|bake|do)\b[\w ]{0,60}|let s (?:cook|make it)"
    r"|(?:directions|instructions) checklist|method of preparation|make it",
    Heading.EQUIPMENT: r"(?:special |recommended |kitchen )?(?:equipment|tools|utensils)(?: needed| you ll need)?"
    r"|ustensiles|utensilios",
    Heading.NOTES: r"(?:(?:recipe|cook|chef|baker|editor|pro|top|expert|quick|optional|helpful"
    r"|serving|storage|cooking) "
    r"(?:s )?)?(?:notes?|tips?|variations?|substitutions?)"
    r"(?: (?:and|for|tricks)[\w ]{0,40})?"
    r"|nutrition(?:al)?(?: facts| info| information)?(?: per \w+)?|storage|how to store[\w ]{0,40}|make ahead|faqs?"
    r"|frequently asked questions|serving suggestions?|why (?:you|this|we|i) [\w ]{0,50}|(?:recipe )?video|sources?"
    r"|conseils?|astuces?|tipps?|nahrwerte|notas?|consejos?|consigli|dicas?|opmerkingen|contribution",
    Heading.END: r"(?:\d+ |reader |all )?(?:comments?|reviews?|responses?|replies)(?: \d+)?|leave a (?:reply|comment)"
    r"[\w ]{0,30}|(?:related|more|similar|popular) (?:\w+ ){0,3}(?:recipes|posts)[\w ]{0,30}|about (?:me|the author)"
    r"|comments questions[\w ]{0,20}"
    r"|you (?:may|might) also (?:like|enjoy)|reader interactions|sent from my [\w ]{1,30}|commentaires|kommentare"
    r"|(?:lots of |much |with )?love|cheers|(?:all the )?best(?: wishes)?|(?:kind |best |warm )?regards|sincerely"
    r"|(?:many )?thanks|hugs|warmly|take care|(?:talk|speak) soon|xx+|(?:xo)+",
}
_FACT = re.compile(
    r"(?:(?:prep(?:aration)?|cook(?:ing)?|bak(?:e|ing)|total|active|rest(?:ing)?|chill(?:ing)?|additional) time"
    r"|time|ready in|temps de \w+|\w+zeit|tiempo(?: \w+){0,2}|tempo(?: \w+){0,2}|\w+tijd)(?: ?:? ?\d.*|:.*|)"
    r"|(?:prep(?:aration)?|préparation|cook|total|cuisson|zubereitung) ?: ?"
    r"(?:\d[\d -]*+[a-z]+\.? ?){1,2}(?:[|·,].*|\w+:.*)?"
    r"|(?:serves|servings?|yields?|makes|portions?|portionen|raciones|calories|kcal)(?::.*| (?:about )?\d[^.]*\.?|)"
    r"|(?:course|cuisine|category|keywords?|author|difficulty|diet|tags) ?:.*"
    r"|(?:protein|fat|carbs): ?\d+ ?g"
    r"|(?:course|cuisine|keyword|author) (?-i:[A-Z]).{1,40}|\d+ (?:servings|people|portions|kcal|calories)"
    r"|(?:(?:jump|skip) to (?:the )?(?:recipe|video)"
    r"|(?:print|pin|save|rate|share)(?: (?:this |the )?recipe)?|\W)+"
    r"|[\d.]+ (?:from \d.*|stars?(?: \W.*)?|out of \d.*|\([\d,]+(?: ratings| reviews| votes)?\))"
    r"|\(?[\d,]+\)? (?:ratings?|votes?|reviews?)\)?",
    re.I,
)
_FURNITURE = re.compile(
    r"advertisement.*|ads?|sponsored.*|.*continues? (?:reading )?below.*|skip to (?:\w+ )?content|cook mode.*"
    r"|\W?(?:prevent your screen from going|keep (?:the |your )?screen awake).*"
    r"|(?:(?:us customary|metric|imperial|us|original|scale|units|[\d/.½]+x)\W*+)+|original recipe \(.*|local offers"
    r"|(?:©|copyright ).*|.*all rights reserved.*|(?:recipe|written|posted|adapted) (?:by|from) .*"
    r"|(?-i:[Bb]y(?: [A-Z][\w'.-]*+){1,3})"
    r"|(?:published|updated|posted|last updated|printed)\b.*\d.*|.*affiliate links?.*|home ?[>»/›].*|home|menu|search"
    r"|add (?:all )?(?:\w+ )?to (?:\w+ )?(?:shopping list|grocery list|cart|basket)|(?:get|shop) (?:the )?ingredients"
    r"|i made (?:it|this)|(?:show|see|read) (?:more|less)|(?:de)?select all|watch (?:how|the video).*|log in|sign in"
    r"|(?:\d+ (?:hours?|hrs?|minutes?|mins?) ?)+"
    r"|\[(?:image|photo|ad)\b[^\]]*\]|(?:image|photo|ad):|(?:fig\.|figure) \d.*|\W*",
    re.I,
)
_PHOTO_CREDIT = re.compile(
    r"(?:photos?|photograph[sy]?|photographer|images?|credits?|(?:food|prop) styl\w+|source)(?: credits?)?"
    r"(?: ?:| by | courtesy).*|.*(?:dotdash meredith|getty images|shutterstock).*"
    r"|(?:the spruce|serious eats|simply recipes|allrecipes)\b.*",
    re.I,
)
_SITE_AND_NAME = re.compile(r"[A-Z][\w'&.]++(?: [A-Z&][\w'.-]*+){0,3} ?/ ?[A-Z][\w'.-]++(?: [A-Z][\w'.-]*+){1,3}")
# Buttons on a recipe site that can be steps in some other procedure.
BUTTON_OR_STEP = re.compile(r"print|pin|save|share|rate|scale|search|select all|log in|sign in", re.I)
_PLEA = re.compile(
    r"\b(?:let me know|hope (?:you|this|it|that)|would you like (?:me|an?|some|to)|want me to|i can also"
    r"|if you(?:['’]d| would) like,? i|follow (?:me|us|for|@\w+)|link in (?:my )?bio|double tap|comment below"
    r"|save this (?:for later|post|recipe|reel)|tag (?:me|us|a friend|someone)|subscribe|newsletter|feel free to ask"
    r"|leave a (?:comment|review|rating)|like and (?:share|follow)|call me|see you)\b",
    re.I,
)
_PLEASANTRY = re.compile(
    r"(?:hi|hey|hello|dear|hiya|good (?:morning|evening|luck)|thanks|thank you|thx|ty|sure|of course|certainly"
    r"|absolutely|no problem|you're welcome|lol|haha+|omg|yum+y?|p\.?s|bon app[eé]tit|happy \w+ing|that's it|love you"
    r"|here(?:'s| is| you go| it is| are)|tried this|did you)\b"
    r"|(?:ok|okay|yes|yeah|yep|great|perfect|got it|will do|bye)\W*$",
    re.I,
)
_REMARK = re.compile(r"(?:[\w'’]+ )?(?:note|tip|hint|n\.?b\.?|tipp|astuce|nota) ?:", re.I)


def heading_of(text: str) -> Heading | None:
    if len(text) > 90 or (text.endswith(".") and not text.istitle() and not text.isupper()):
        return None
    letters = unicodedata.normalize("NFKD", re.sub(r"\([^()]*\)", "", text.lower()))
    name = " ".join(re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", letters)))
    for heading, pattern in _HEADINGS.items():
        if re.fullmatch(pattern, name):
            is_order = is_instruction(name) and not re.match(
                r"make (?:it|ahead)|you |here |let s|top tip|tip$|cook s|leave a|take care", name
            )
            return None if is_order else heading
    return None


def is_card_fact(text: str) -> bool:
    """Whether the line is one of those that head a recipe card: times, servings, ratings and buttons."""
    return len(text) < 200 and bool(re.search(r"\w", text)) and bool(_FACT.fullmatch(text))


def is_furniture(text: str) -> bool:
    return len(text) < 160 and bool(_FURNITURE.fullmatch(LINK.sub("", text).strip()))


def is_credit(text: str, among_steps: bool) -> bool:
    """Whether the line credits a photo. Only among steps is "Site / Name" one: "Ghee / Olive Oil" looks the same."""
    return len(text) < 160 and bool(_PHOTO_CREDIT.fullmatch(text) or (among_steps and _SITE_AND_NAME.fullmatch(text)))


def is_plea(text: str) -> bool:
    return bool(_PLEA.search(text))


def is_small_talk(text: str) -> bool:
    return text.endswith("?") or is_plea(text) or bool(_PLEASANTRY.match(text.replace("’", "'")))


def has_work(text: str) -> bool:
    """Whether any sentence tells the cook to do something. "Follow me for more" does not."""
    return any(is_instruction(part) and not is_small_talk(part) for part in sentences(text))


def is_remark(text: str) -> bool:
    label, colon, _ = text.partition(":")
    return bool(_REMARK.match(text)) or (bool(colon) and heading_of(label) is Heading.NOTES)
