"""Read a saved page: by recipe-scrapers' rules for its site, else by its recipe data, else by its main text."""

import re
import warnings
from contextlib import suppress

lazy import recipe_scrapers
lazy import trafilatura
lazy from lxml.html import HtmlElement, HTMLParser, document_fromstring, tostring

from engine.errors import InputError
from engine.recipes.parsing.markup import BLOCK_TAGS
from engine.recipes.parsing.plain import plain_fields
from engine.recipes.parsing.structured import Record, load_json, recipe_records, record_fields, without_blanks

MAX_TAGS = 50_000
MAX_DEPTH = 200

_PAGE_START = re.compile(
    r"<(?:!doctype|!--|\?xml|html|head|body|meta|script|div|article|section|main|h[1-3]|[uo]l|p|table|span)\b", re.I
)
_JSON_LD = re.compile(r"<script\b[^<>]{0,300}?ld\+json[^<>]*+>(.*?)(?:</script|\Z)", re.I | re.S)
_SCOPES = "//*[contains(@itemtype, 'Recipe') or contains(@typeof, 'Recipe') or contains(@class, 'hrecipe')]"
_HRECIPE = {"fn": "name", "ingredient": "ingredients", "instructions": "recipeInstructions", "summary": "description"}
_SITE_FACTS = ("title", "description", "author", "yields", "prep_time", "cook_time", "total_time", "notes")
_ADVICE = "Copy the recipe's text and paste that instead."


def is_page(text: str) -> bool:
    return bool(_PAGE_START.match(text) or _JSON_LD.search(text) or re.search(r"<(?:html|body)\b", text[:2000], re.I))


def page_fields(text: str) -> Record:
    page = _parsed(text)
    html, names = tostring(page, encoding="unicode"), _names(page)
    data, fault = [], None
    for script in _JSON_LD.findall(text):
        try:
            data.append(load_json(re.sub(r"\A[^{\[]*", "", script)))
        except InputError as error:
            fault = error  # The page may still show what its data gets wrong.
    _lay_out(page)
    fields = _own_recipe(recipe_records(data), names)
    if not fields.keys() >= {"steps", "ingredients"}:
        fields = _own_recipe([_marked_up(scope) for scope in page.xpath(_SCOPES)[:10]], names) | fields
    with warnings.catch_warnings(action="ignore"):  # Both libraries warn of things that a user cannot act on.
        fields = _with_site_rules(fields, page, html)
        fields = _with_shown_text(without_blanks(title=names[0]) | fields, page, html)
    if "steps" not in fields:
        raise fault or InputError(f"No recipe could be read from this page. {_ADVICE}")
    return fields


def _parsed(text: str) -> HtmlElement:
    if text.count("<") > 2 * MAX_TAGS:
        raise InputError(f"This page has more than {MAX_TAGS:,} tags. {_ADVICE}")
    # The added tag keeps a page of nothing but comments from being an error of lxml's.
    page = document_fromstring(
        f"{text}<!-- --><p>".encode(errors="replace"), HTMLParser(encoding="utf-8", huge_tree=True)
    )
    if page.xpath("/*" * MAX_DEPTH):
        raise InputError(f"This page's tags are nested too deeply. {_ADVICE}")
    return page


def _names(page: HtmlElement) -> list[str]:
    """What the page calls itself, best first. A heading that its title repeats is not the site's logo."""
    given = page.xpath("//meta[@property='og:title']/@content") + page.xpath("//head/title/text()")
    titles = [re.split(r" [|–—•»-] ", " ".join(title.split()))[0] for title in given]
    headings = [" ".join(heading.text_content().split()) for heading in page.xpath("//h1")[:10]]
    names = [name for name in headings if any(name.lower() in title.lower() for title in titles)]
    return [*filter(None, names + (titles + headings if len(given) > 1 else headings + titles)), ""]


def _lay_out(page: HtmlElement) -> None:
    """Break the text of the tree into lines as a browser does, keeping each list item and table row on one."""
    for tag in page.xpath("//script | //style | //title | //svg | //button | //select | //noscript"):
        tag.drop_tree()
    for tag in page.iterdescendants("*"):
        is_in_item = next(tag.iterancestors("li"), None) is not None or tag.xpath("parent::td[count(*) = 1]")
        is_block = BLOCK_TAGS.fullmatch(tag.tag)
        gap = "\n" if is_block and (tag.tag == "li" or not is_in_item) else " " * bool(is_block or tag.tag == "td")
        with suppress(ValueError):  # lxml reads control characters, but does not write them.
            tag.text = gap + re.sub(r"\s+", "\\g<0>" if tag.tag == "pre" else " ", tag.text or "")
            tag.tail = gap + re.sub(r"\s+", " ", tag.tail or "")


def _marked_up(scope: HtmlElement) -> Record:
    """Microdata, RDFa and hRecipe all label elements with property names, in different attributes."""
    record: Record = {}
    for tag in scope.iterdescendants("*"):
        names = [re.split("[/:]", name)[-1] for name in (tag.get("itemprop") or tag.get("property") or "").split()]
        names += [_HRECIPE[name] for name in tag.classes if name in _HRECIPE and "hrecipe" in scope.classes]
        # An author or a review is a scope with a name of its own.
        if names and not any(scope in inner.iterancestors() for inner in tag.xpath("ancestor::*[@itemtype][1]")):
            parts = tag.xpath(".//*[@itemprop='text']") or tag.xpath("self::*[@itemtype]//*[@itemprop='name']") or [tag]
            for part in parts:
                text = part.get("content") or part.get("datetime") or part.text_content()
                is_one_line = "ingredient" in names[0].lower() and not part.xpath(".//li | .//br")
                record.setdefault(names[0], []).append(" ".join(text.split()) if is_one_line else text)
    return record


def _own_recipe(records: list[Record], names: list[str]) -> Record:
    """Pages carry the data of related recipes too. The page's own is the one that it is named after."""

    def share_named(recipe: Record) -> float:
        words = re.findall(r"\w+", recipe.get("title", "").lower())
        return sum(word in " ".join(names).lower() for word in words) / max(1, len(words))

    recipes = [record_fields(record) for record in records]
    best = max(recipes, key=lambda recipe: (share_named(recipe), len(recipe.get("steps", []))), default={})
    parts = [recipe for recipe in recipes if recipe.get("title") in (None, best.get("title"))]
    is_unclear = len(parts) < len(recipes) and share_named(best) < 0.5
    doubt = {"doubt": "This page holds several recipes, and this one may not be its own."} if is_unclear else {}
    return {name: value for recipe in [*reversed(parts), best, doubt] for name, value in recipe.items()}


def _with_site_rules(fields: Record, page: HtmlElement, html: str) -> Record:
    """recipe-scrapers knows hundreds of sites by their address. It is handed the page, and fetches nothing."""
    addresses = page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    record: Record = {}
    # The site may be unknown, and its rules can fail in any way once it changes. What they gave until then is kept.
    with suppress(Exception):
        site = recipe_scrapers.scrape_html(html, next(url for url in addresses if url.startswith("http")))
        for name in (*_SITE_FACTS, "ingredients"):
            with suppress(Exception):
                record[name] = getattr(site, name)()
        with suppress(Exception):
            record["ingredients"] = [vars(group) for group in site.ingredient_groups()]
        # Where the rules only repeat the page's data, our own reading of it tells steps from section names.
        if "steps" not in fields or site.instructions() != site.schema.instructions():
            record["instructions"] = site.instructions_list()
    ruled = record_fields(record)
    if "steps" not in ruled and ruled.get("title") != fields.get("title"):
        return fields  # The rules took the first record, which is a related recipe.
    return ruled | fields | {name: ruled[name] for name in ("title", "steps", "ingredients") if name in ruled}


def _with_shown_text(fields: Record, page: HtmlElement, html: str) -> Record:
    """Fill in from the page's main text, and then from all of it: trafilatura often drops an ingredient list."""
    if fields.keys() >= {"steps", "ingredients"}:
        return fields
    for tag in page.xpath("//nav | //footer | //aside | //figcaption"):
        tag.drop_tree()
    shown: Record = {}
    for text in (page.text_content(), trafilatura.extract(html, output_format="markdown", include_comments=False)):
        with suppress(InputError):
            shown |= plain_fields(text or "")
    doubt = "This page has no recipe data, so the steps were picked out of its text."
    return shown | {"doubt": "" if "steps" in fields else doubt} | fields
