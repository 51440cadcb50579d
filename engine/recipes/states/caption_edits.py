"""The changes to a ledger that an author's new caption calls for: only those where it contradicts the ledger."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from engine.recipes.states.items import Item, walk
from engine.recipes.states.ledger import Ledger, StepState
from engine.recipes.states.lexicon import find_foods, find_mixtures, find_vessel, find_vessels, read_state
from engine.recipes.states.notation import DISCARDED, EXACTLY, POSITION_WORDS, Change, Source
from engine.recipes.states.words import stems, stems_with_spans

_NEGATED = re.compile(r"\b(?:no|without)(?: (?:the|any))? $")
_PHRASE_BREAK = re.compile(r"[,;.]|\b(?:and|with|in|on|of|to|into|over)\b")
_OPENING_POSITION = re.compile(r"\b(?:topped|sprinkled|garnished|drizzled|dusted) with\b")


def caption_changes(step: StepState, ledger: Ledger, caption: str) -> list[Change]:
    """``ledger`` is as ``step`` left it."""
    text, old_text = caption.lower(), step.caption.lower()
    vessel = next(iter(find_vessels(text)[-1:]), None)
    place = step.vessel or next((at for at in ledger.places if vessel and find_vessel(at) == vessel), None)
    place = place or (ledger.new_place(vessel.name) if vessel else ledger.vessel or "counter")
    items = list(walk(ledger.places.get(place, ())))
    changes = [*_food_changes(text, old_text, place, items)]
    wholes = [item for item in ledger.places.get(place, ()) if item.mixture]
    if items and (named := _new_mixture(text, old_text, items)):
        changes.append(Change(place, (Source(place=place),), named, wholes[0].entity.state if wholes else None))
    if items and vessel and vessel != find_vessel(place) and vessel not in find_vessels(old_text):
        changes.append(Change(place, (Source(place=place, renamed=ledger.new_place(vessel.name)),)))
    return changes or ([] if step.visible or not items else [Change(place, (Source(place=place),))])


def _food_changes(text: str, old_text: str, place: str, items: list[Item]) -> Iterator[Change]:
    mentions, old_mentions = _mentions(text, items), _mentions(old_text, items)
    still_named = {item.key for _, _, item in mentions if item}
    old_words = {item.key: _words_before(old_text, first) for first, _, item in old_mentions if item}
    for first, last, item in mentions:
        name, words = text[first:last], _words_before(text, first)
        facets = read_state(words)
        if _NEGATED.search(text, 0, first):
            yield from [Change(DISCARDED, (Source(item.name, place),))] if item else []
            continue
        source = Source(item.name, place) if item else None
        if not item and (old := _replaced(old_text, text, first, old_mentions)) and old.key not in still_named:
            item, source = old, Source(old.name, place, renamed=name)
        if item and source:
            said = (facets.form, facets.doneness, facets.count, "raw" in words.split())
            held = ("", item.entity.form), ("", item.entity.doneness), (None, item.entity.count), (False,)
            differs = words != old_words.get(item.key) and any(a not in b for a, b in zip(said, held, strict=True))
            if differs or source.renamed:
                yield Change(place, (source,), state=words + EXACTLY if differs else None)
        elif name not in old_text:
            on_top = [POSITION_WORDS["top"]] if _OPENING_POSITION.search(text, 0, first) else []
            state = [words] if facets.form or facets.doneness or facets.count else []
            yield Change(place, (Source(name),), state=", ".join([*state, *on_top]) or None)


def _mentions(text: str, items: list[Item]) -> list[tuple[int, int, Item | None]]:
    """Where the text names a food or one of ``items``, and which item that is."""
    words, found = stems_with_spans(text), []
    for item in sorted(items, key=lambda item: -len(item.key)):
        for at in range(len(words) - len(item.key) + 1 if item.key else 0):
            run = words[at : at + len(item.key)]
            if tuple(stem for stem, _ in run) == item.key:
                found.append((run[0][1][0], run[-1][1][1], item))
    foods: list[tuple[int, int, Item | None]] = []
    for food in find_foods(text):
        said = set(stems(text[food.start : food.end]))
        foods.append(
            (food.start, food.end, next((i for i in items if i.food is food.food or said <= set(i.key)), None))
        )
    kept: list[tuple[int, int, Item | None]] = []
    for mention in sorted([*found, *foods], key=lambda mention: mention[0] - mention[1]):
        if not any(mention[0] < last and first < mention[1] for first, last, _ in kept):
            kept.append(mention)
    kept.sort(key=lambda mention: mention[0])
    # An unknown food before another name only describes it, as in "banana bread", and "sauce" names a mixture.
    followed = {first[0] for first, second in pairwise(kept) if not text[first[1] : second[0]].strip()}
    return [m for m in kept if m[2] or not (m[0] in followed or find_mixtures(" ".join(text[m[0] :].split()[:2])))]


def _words_before(text: str, start: int) -> str:
    """The adjectives of the name that begins at ``start``."""
    return " ".join(re.findall(r"[^\W_][\w'-]*", _PHRASE_BREAK.split(text[:start])[-1])).removeprefix("a ")


def _replaced(old: str, new: str, start: int, old_mentions: list[tuple[int, int, Item | None]]) -> Item | None:
    """The item whose name stood in the old caption where the word at ``start`` stands in the new one."""
    old_words, new_words = stems_with_spans(old), stems_with_spans(new)
    edits = SequenceMatcher(None, [stem for stem, _ in old_words], [stem for stem, _ in new_words]).get_opcodes()
    for kind, old_first, old_last, first, last in edits:
        is_local = kind != "delete" and max(old_last - old_first, last - first) <= 4
        if is_local and new_words[first][1][0] <= start < new_words[last - 1][1][1]:
            # "Onion" becomes "red onion" by an insertion just before the old name.
            reach = old_words[old_first : old_last + (kind == "insert")]
            starts = [span[0] for _, span in reach]
            named = (item for at, end, item in old_mentions if item and any(at <= each < end for each in starts))
            inserted_apart = (
                kind == "insert"
                and last < len(new_words)
                and not any(food.start <= start and new_words[last][1][0] < food.end for food in find_foods(new))
            )
            return None if inserted_apart else next(named, None)
    return None


def _new_mixture(text: str, old_text: str, items: list[Item]) -> str | None:
    held = {item.mixture for item in items} | set(find_mixtures(old_text))
    names = " ".join(item.name for item in items)
    # Only the caption's subject can be what everything has become: "toast with jam" is not jam.
    subject = _PHRASE_BREAK.split(text)[0]
    return next((m.name for m in find_mixtures(subject)[-1:] if m not in held and m not in find_mixtures(names)), None)
