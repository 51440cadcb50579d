"""Turn an author's correction of a step into its new note. A correction changes only what it contradicts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.errors import InputError
from engine.recipes.recipe import Recipe, one_line
from engine.recipes.states.caption_edits import caption_changes
from engine.recipes.states.captions import captioned
from engine.recipes.states.ledger import NO_CAPTION, Entity, Ledger, StepState, replay
from engine.recipes.states.lexicon import find_food, find_vessel, read_state
from engine.recipes.states.notation import DISCARDED, EXACTLY, FRESH, Change, Source, change_lines, read_line, read_note

__all__ = ["Placement", "change_lines", "corrected_note", "placed_note"]

MAX_CAPTION_CHARACTERS = 500
MAX_CHANGES_CHARACTERS = 6000
MAX_FIELD_CHARACTERS = 80


@dataclass(frozen=True)
class Placement:
    """A food's place and state after the step, as the author gives them. ``was`` is the entity that it corrects."""

    name: str
    place: str
    state: str
    was: Entity | None = None


def corrected_note(
    recipe: Recipe, states: Sequence[StepState], index: int, caption: str | None, changes: str | None
) -> str | None:
    """The note for a corrected caption, corrected lines of changes or both. None if neither differs."""
    step, before, after = _around(recipe, states, index)
    old = read_note(step.note).changes
    caption = None if caption is None or one_line(caption) == step.caption else _checked_caption(caption)
    if changes is not None and changes.split() != change_lines(step.note).split():
        return _note(before, _typed(changes, step, after), caption)
    if caption is None:
        return None
    return _note(before, [*old, *(caption_changes(step, after, caption) if caption != NO_CAPTION else ())], caption)


def placed_note(
    recipe: Recipe, states: Sequence[StepState], index: int, foods: Sequence[Placement], caption: str | None = None
) -> str | None:
    """The note for foods whose name, place or state the author has chosen. None if nothing differs."""
    if not foods:
        return corrected_note(recipe, states, index, caption, None)
    step, before, after = _around(recipe, states, index)
    caption = None if caption is None or one_line(caption) == step.caption else _checked_caption(caption)
    return _note(before, _amended(step, after, foods), caption)


def _around(recipe: Recipe, states: Sequence[StepState], index: int) -> tuple[StepState, Ledger, Ledger]:
    before, _ = replay(recipe, [state.note for state in states[:index]])
    after = before.copy()
    after.record("", states[index].note)
    return states[index], before, after


def _note(before: Ledger, changes: Sequence[Change], caption: str | None) -> str:
    """Without the author's own caption, one is written from the corrected ledger."""
    if len("".join(map(str, changes))) > MAX_CHANGES_CHARACTERS:
        raise InputError(f"A step's changes must fit in {MAX_CHANGES_CHARACTERS} characters.")
    note = captioned(before, changes)
    return str(replace(note, caption=None if caption == NO_CAPTION else caption or note.caption))


def _amended(step: StepState, after: Ledger, foods: Sequence[Placement]) -> list[Change]:
    """The step's changes, then the author's. The pictured vessel stays the same, unless they empty it."""
    amendments, trial = [_amendment(food) for food in foods], after.copy()
    for change in amendments:
        trial.apply(change)
    if step.vessel in trial.places and trial.vessel != step.vessel:
        amendments.append(Change(step.vessel, (Source(place=step.vessel),)))
    return [*read_note(step.note).changes, *amendments]


def _amendment(food: Placement) -> Change:
    name, place, state = _field(food.name, "name"), _field(food.place, "place"), _field(food.state, "")
    if food.was is None:
        return Change(place, (Source(name, share=FRESH),), state=state or None)
    source = Source(food.was.name, food.was.location, renamed="" if name == food.was.name else name)
    return Change(place, (source,), state=state + EXACTLY if state and state != food.was.state else None)


def _field(text: str, required: str) -> str:
    """The author's words, without the marks that mean something in the notation. A state may keep its commas."""
    words = one_line(re.sub(r"[^\w\s'’,-]|->", " ", text.lower().replace(",", " " if required else ",")))
    if len(words) > MAX_FIELD_CHARACTERS:
        raise InputError(f"A food's name, place and state may each have up to {MAX_FIELD_CHARACTERS} characters.")
    if required and not re.search(r"[^\W\d_]", words):
        raise InputError(f"Each food needs a {required}.")
    return words


def _typed(text: str, step: StepState, after: Ledger) -> list[Change]:
    """Lines in the notation replace the step's own. A line such as ``onion: golden`` corrects that one food."""
    if len(text) > MAX_CHANGES_CHARACTERS:
        raise InputError(f"A step's changes must fit in {MAX_CHANGES_CHARACTERS} characters.")
    changes: list[Change] = []
    foods = []
    for line in filter(None, map(one_line, text.lower().splitlines())):
        head, _, rest = (part.strip() for part in line.partition(":"))
        is_place = head == DISCARDED or head in after.places or (find_vessel(head) and not find_food(head))
        found = None if is_place or "(" in rest else after.find(head, step.vessel or "")
        if found and rest:
            foods.append(Placement(found[1].name, found[0], rest, replace(found[1].entity, location=found[0])))
            continue
        read, facets = read_line(line), read_state(rest)
        is_state = rest and not is_place and "(" not in rest and (find_food(head) or facets.form or facets.doneness)
        if is_state:
            raise InputError(f"There is no {head} at this step. To add it, write: {step.vessel or 'bowl'}: {head}")
        if not read or not head[:1].isalnum() or sum(bool(change.state) for change in read) != line.count("("):
            raise InputError(f'Cannot read "{line}". Write it like this: skillet: onion (softened), garlic (minced)')
        changes += read
    return [*changes, *map(_amendment, foods)] if changes or not foods else _amended(step, after, foods)


def _checked_caption(caption: str) -> str:
    if not 0 < len(one_line(caption)) <= MAX_CAPTION_CHARACTERS:
        raise InputError(f"A caption must have from 1 to {MAX_CAPTION_CHARACTERS} characters.")
    return one_line(caption)
