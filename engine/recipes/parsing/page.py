"""Read a recipe from a saved page: its JSON-LD, else its microdata, else the text that it shows."""

import html
import re
from itertools import count
from typing import Any

from bs4 import BeautifulSoup, NavigableString, Tag

from engine.errors import InputError
from engine.recipes.parsing.lines import read_line
from engine.recipes.parsing.markup import BLOCK_TAGS
from engine.recipes.parsing.plain import read_plain
from engine.recipes.parsing.structured import find_recipe, load_json
from engine.recipes.recipe import Recipe

MAX_TAGS = 50_000
MAX_DEPTH = 200

_PAGE_START = re.compile(
    r"<(?:!doctype|!--|\?xml|html|head|body|meta|script|div|article|section|main|h[1-3]|[uo]l|p|table|span)\b", re.I
)
_JSON_LD = re.compile(r"<script\b[^<>]{0,300}?ld\+json[^<>]*+>(.*?)(?:</script|\Z)", re.I | re.S)
# Every branch may run to the end of the text, so none is tried twice over the same characters.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|svg|noscript|template|title|textarea)\b.*?(?:</\1\s*+>|\Z)|<[!?][^>]*+>?"
    r"|<(/?[a-z][\w:-]*+)((?:=\"[^\"]*+\"|[^>])*+)>?|[<&]",
    re.I | re.S,
)
_ATTRIBUTE = re.compile(
    r"\s(class|id|itemprop|itemtype|property|typeof|content)=(?:\"([^\"]*)\"|'([^']*)'|([^\s\"']+))", re.I
)
_VOID_TAGS = ("br", "hr", "img", "input", "meta", "link", "source", "wbr", "area", "col", "embed", "track")
_CLOSED_BY_SIBLING = ("p", "li", "td", "tr", "dd", "dt", "option")
_UNSEEN_TAGS = frozenset(["nav", "footer", "aside", "button", "select", "figcaption"])
_UNSEEN_NAMES = re.compile(r"(?:comments?(?:-area|-list)?|sidebar|ads?|advert\w*|share|breadcrumbs?|sr-only|related)")
_PROPERTIES = {
    "recipeInstructions": {"recipeinstructions", "instructions", "instruction", "e-instructions"},
    "recipeIngredient": {"recipeingredient", "ingredients", "ingredient", "p-ingredient"},
    "name": {"name", "fn", "p-name"},
    "description": {"description", "summary", "p-summary"},
}


class _Soup(BeautifulSoup):
    """Closes list items as browsers do, and refuses the deep nesting that takes quadratic time."""

    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        if name in _CLOSED_BY_SIBLING and self.tagStack[-1].name == name:
            self.handle_endtag(name)
        if len(self.tagStack) > MAX_DEPTH:
            raise InputError("Its tags are nested too deeply.")
        return super().handle_starttag(name, *args, **kwargs)


def is_page(text: str) -> bool:
    return bool(_PAGE_START.match(text) or _JSON_LD.search(text) or re.search(r"<(?:html|body)\b", text[:2000], re.I))


def read_page(text: str) -> Recipe:
    fault = None
    for script in _JSON_LD.finditer(text):
        try:
            if recipe := find_recipe(load_json(re.sub(r"\A[^{\[]*", "", script[1]))):
                return recipe
        except InputError as error:
            fault = error  # The page may still show what its data gets wrong.
    try:
        soup = _Soup(f"<body>{_simplified(text)}", "html.parser")
        return _marked_up_recipe(soup) or read_plain(_shown_text(soup))
    except InputError as error:
        raise fault or InputError(
            f"No recipe could be read from this page. Copy the recipe's text and paste that instead. ({error})"
        ) from error


def _simplified(text: str) -> str:
    """Well-formed tags and nothing else: html.parser takes quadratic time over broken ones."""

    seen = count(1)

    def rewrite(found: re.Match[str]) -> str:
        if next(seen) > MAX_TAGS:
            raise InputError(f"It has more than {MAX_TAGS:,} tags.")
        if found[2] is None:
            return {"<": "&lt;", "&": "&amp;"}.get(found[0], "")
        attributes = "".join(
            f' {name}="{html.escape("".join(value))}"' for name, *value in _ATTRIBUTE.findall(found[3])
        )
        is_void = found[2].lower() in _VOID_TAGS
        return f"<{found[2]}{attributes}{'/' * is_void}>"

    return _MARKUP.sub(rewrite, text)


def _marked_up_recipe(soup: Tag) -> Recipe | None:
    """Microdata, RDFa and hRecipe all label elements with schema names, in different attributes."""
    for scope in soup.find_all(True):
        is_microformat = not {"hrecipe", "h-recipe"}.isdisjoint(_labels(scope, "class"))
        if is_microformat or "recipe" in _labels(scope, "itemtype", "typeof"):
            record: dict[str, list[str]] = {}
            _collect(scope, ("class",) if is_microformat else ("itemprop", "property"), record)
            return find_recipe(record)
    return None


def _collect(scope: Tag, attributes: tuple[str, ...], record: dict[str, list[str]]) -> None:
    for tag in scope.find_all(True, recursive=False):
        labels = _labels(tag, *attributes)
        name = next((name for name, aliases in _PROPERTIES.items() if aliases & labels), None)
        if name:
            inner = tag.find_all(itemprop="text")
            texts = [str(part.get("content") or _shown_text(part)) for part in inner or [tag]]
            is_list = name == "recipeIngredient" and tag.find("li")
            record.setdefault(name, []).extend(map(_shown_text, tag.find_all("li")) if is_list else texts)
        elif not _labels(tag, "itemtype", "typeof"):  # An author or a review has its own name.
            _collect(tag, attributes, record)


def _labels(tag: Tag, *attributes: str) -> set[str]:
    values = " ".join(value for name in attributes for value in tag.get_attribute_list(name) if value)
    return {re.split(r"[/:#]", label)[-1] for label in values.lower().split()}


def _shown_text(parent: Tag) -> str:
    """What a reader sees, as Markdown."""
    parts, number = [], 0
    for child in parent.children:
        if isinstance(child, NavigableString):
            parts.append(str(child) if parent.name == "pre" else re.sub(r"\s+", " ", child))
        elif isinstance(child, Tag) and not _is_unseen(child):
            text = _shown_text(child)
            if child.name == "li" and text.strip():
                number += 1
                parts.append(_list_item(text, number if parent.name == "ol" else None))
            elif re.fullmatch(r"h[1-6]", child.name):
                parts.append(f"\n\n{'#' * int(child.name[1])} {' '.join(text.split())}\n")
            elif BLOCK_TAGS.fullmatch(child.name):
                parts.append("\n" if child.name == "br" else f"\n\n{text.strip()}\n\n")
            else:
                parts.append(f"{text} " if child.name in ("td", "th", "label") else text)
    return "".join(parts)


def _list_item(text: str, number: int | None) -> str:
    lines = [line.strip().lstrip("# ") for line in text.split("\n") if line.strip()]
    marker = f"{number}. " if number and not read_line(lines[0][:40]).marker else "- "
    # Indented, the paragraphs and lists within an item stay part of it.
    return f"\n{marker}" + "\n    ".join(lines)


def _is_unseen(tag: Tag) -> bool:
    return tag.name in _UNSEEN_TAGS or any(map(_UNSEEN_NAMES.fullmatch, _labels(tag, "class", "id")))
