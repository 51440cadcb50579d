"""Read a saved page: by recipe-scrapers' rules for its site, else by its recipe data, else by its main text."""

import logging
import re
import warnings
from contextlib import suppress

lazy import recipe_scrapers
lazy import trafilatura
lazy from lxml.etree import strip_elements
lazy from lxml.html import HtmlElement, HTMLParser, document_fromstring, tostring

from engine.errors import InputError
from engine.recipes.parsing.markup import BLOCK_TAGS
from engine.recipes.parsing.plain import plain_fields
from engine.recipes.parsing.structured import Record, load_json, recipe_records, record_fields, without_blanks

MAX_TAGS = 100_000
MAX_DEPTH = 200

_PAGE_START = re.compile(
    r"<(?:!doctype|!--|\?xml|html|head|body|meta|script|div|article|section|main|h[1-3]|[uo]l|p|table|span)\b", re.I
)
_JSON_LD = re.compile(r"<script\b[^<>]{0,300}?ld\+json[^<>]*+>(.*?)(?:</script|\Z)", re.I | re.S)
_NOT_CONTENT = ("head", "script", "style", "svg", "button", "select", "nav", "footer", "aside", "figcaption")
_SITE_FACTS = ("title", "description", "author", "yields", "prep_time", "cook_time", "total_time", "notes")
_ADVICE = "Copy the recipe's text and paste that instead."

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # It logs every page that has no main text.


def is_page(text: str) -> bool:
    return bool(_PAGE_START.match(text) or _JSON_LD.search(text) or re.search(r"<(?:html|body)\b", text[:2000], re.I))


def page_fields(text: str) -> Record:
    page = _parsed(text)
    html, names, data = tostring(page, encoding="unicode"), _names(page), []
    for script in _JSON_LD.findall(text):
        with suppress(InputError):  # The page may still show what its data gets wrong.
            data.append(load_json(re.sub(r"\A[^{\[]*", "", script)))
    with warnings.catch_warnings(action="ignore"):  # Both libraries warn of things that a user cannot act on.
        fields = _with_site_rules(_own_recipe(recipe_records(data), names), page, html)
        fields = _with_shown_text(without_blanks(title=names[0]) | fields, page, html)
    if "steps" not in fields:
        raise InputError(f"No recipe could be read from this page. {_ADVICE}")
    return fields


def _parsed(text: str) -> HtmlElement:
    if text.count("<") > MAX_TAGS:
        raise InputError(f"This page has more than {MAX_TAGS:,} tags. {_ADVICE}")
    content = f"{text}<!-- --><p>".encode(errors="replace")  # lxml refuses a page that has only comments.
    page = document_fromstring(content, HTMLParser(encoding="utf-8", huge_tree=True))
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
    """recipe-scrapers reads microdata, and knows hundreds of sites by their address. It fetches nothing."""
    addresses = page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    address = next((url for url in addresses if url.startswith("http")), "https://unknown.invalid")
    record: Record = {}
    # A site's rules can fail in any way once the site changes. What they gave until then is kept.
    with suppress(Exception):
        site = recipe_scrapers.scrape_html(html, address, supported_only=False)
        for name in _SITE_FACTS:
            with suppress(Exception):
                record[name] = getattr(site, name)()
        with suppress(Exception):
            if site.ingredients() != site.schema.ingredients():
                record["ingredients"] = site.ingredients()
            if len(groups := site.ingredient_groups()) > 1:
                record["ingredients"] = list(map(vars, groups))
        # Where the rules only repeat the page's data, our own reading of it tells steps from section names.
        if "steps" not in fields:
            fields = record_fields(site.schema.data) | fields  # Microdata.
        if "steps" not in fields or site.instructions() != site.schema.instructions():
            record["instructions"] = site.instructions_list()
            if "steps" in fields and not record["instructions"]:
                fields = fields | {
                    "doubt": "The steps are not where this site usually has them, so some may be missing."
                }
    ruled = record_fields(record)
    if "steps" not in ruled and ruled.get("title") != fields.get("title"):
        return fields  # The rules took the first record, which is a related recipe.
    return ruled | fields | {name: ruled[name] for name in ("title", "steps", "ingredients") if name in ruled}


def _with_shown_text(fields: Record, page: HtmlElement, html: str) -> Record:
    """Fill in from the page's main text, and then from all of it: trafilatura often drops an ingredient list."""
    if fields.keys() >= {"steps", "ingredients"}:
        return fields
    strip_elements(page, *_NOT_CONTENT, with_tail=False)
    source = " ".join(tostring(page, encoding="unicode").split())
    whole = re.sub(r"</?(\w+)[^<>]*>", lambda tag: "\n" * bool(BLOCK_TAGS.fullmatch(tag[1])), source)
    shown: Record = {}
    for text in (whole, trafilatura.extract(html, output_format="markdown", include_comments=False)):
        with suppress(InputError):
            shown |= plain_fields(text or "")
    doubt = "This page has no recipe data, so the steps were picked out of its text."
    return shown | {"doubt": "" if "steps" in fields else doubt} | fields
